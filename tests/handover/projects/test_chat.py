"""What a conversation leaves for "where was I?"."""

import json

import pytest
from support.git import commit

from radar_hooks.core import small_talk
from radar_hooks.handover.projects.collectors import chat, next_step

WORK = ("Fix the login", "The login works. Next step: add the logout.")


@pytest.mark.parametrize(
    ("answer", "step"),
    [
        ("Done.\n\n**Next step:** ship v1.2. Then rest.", "ship v1.2."),
        ("Fertig. Als Nächstes: z. B. Hilfe schreiben.", "z. B. Hilfe schreiben."),
        ("## ▶ Next up\n\n---\n**Search** in the shop", "Search in the shop"),
        ("Nächste Schritte:\n1. Bauen\n   - mit make\n2. Testen\n\nViel Glück", "Bauen; Testen"),
        ("To do:\n- [x] Build\n- [ ] Test", "Test"),
        ("Next:\n```sh\nmake deploy\n```", "`make deploy`"),
        ("It builds. The next step is to sign it.", "The next step is to sign it."),
        ("Läuft. Als Nächstes würde ich es messen.", "Als Nächstes würde ich es messen."),
        ("Läuft. Es fehlt noch die Doku.", "Es fehlt noch die Doku."),
        ("Next: build.\nIt is built.\nNext: test.", "test."),
        ("Behoben. Soll ich das committen?", "Soll ich das committen?"),
        ("Next: test.\nWant me to commit?", "test."),
        ("Fixed. Would you like me to do anything else?", ""),
        ("Committed. Ready to push when you are.", "Ready to push when you are."),
        ("Committed. Ready for the next task.", ""),
        ("Fixed. What's next?", ""),
        ("Next time it will work. Next.js is updated.", ""),
        ("Remaining issues: none.", ""),
        ("Offen ist nichts mehr.", ""),
        ("```yaml\nnext: page2\n```", ""),
    ],
)
def test_the_stated_next_step(answer, step):
    assert next_step.stated_in(answer) == step


def test_farewells_are_told_from_requests_with_their_words():
    for said in (
        "Feierabend, morgen weiter",
        "Danke, das war's für heute!",
        "Ich mach jetzt Schluss für heute",
        "OK, let's call it a day.",
        "I'm done for today, we'll continue tomorrow",
        "Commit it. Good night 👋",
    ):
        assert small_talk.is_farewell(said), said
    for said in (
        "print good night",
        "show the report for today",
        "tomorrow",
        "thanks",
        "Das muss bis morgen fertig sein",
        "do it for today",
        "Mach das bis morgen fertig",
    ):
        assert not small_talk.is_farewell(said), said


@pytest.mark.parametrize(
    ("prompt", "expected"),
    [
        ("thanks, bye", WORK),
        ("Danke, das war's!", WORK),
        ("Alright, schönen Feierabend", WORK),
        ("Feierabend, morgen weiter", WORK),
        ("Let's continue tomorrow", WORK),
        ("Ich bin zurück. Wo war ich?", WORK),
        ("/where-was-i shop", WORK),
        ("/radar-hooks:hand-over", WORK),
        ("yes, go on", (WORK[0], "Reply")),
        ("proceed", (WORK[0], "Reply")),
        ("Push it, then bye", ("Push it, then bye", "Reply")),
        ("Continue where we left off", ("Continue where we left off", "Reply")),
    ],
)
def test_a_request_is_paired_with_its_own_reply(prompt, expected):
    work = chat.last_work([chat.Exchange(*WORK), chat.Exchange(prompt, "Reply")])
    assert (work.prompt, work.answer) == expected


def transcript(machine, *said):
    path = machine.home / "transcript.jsonl"
    records = [
        {"message": {"role": ("user", "assistant")[number % 2], "content": words}}
        for number, words in enumerate(said)
    ]
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return str(path)


COMMAND = "<command-message>x</command-message>\n<command-name>/review</command-name>"
NOTICE = "<task-notification>\n<status>completed</status></task-notification>"
PAIR = f"Asked: {WORK[0]} Answered: {WORK[1]}"


@pytest.mark.parametrize(
    ("more", "expected"),
    [
        (
            [f"{COMMAND}\n<command-args>12</command-args>", "Sound."],
            ["Asked: /review 12 Answered: Sound."],
        ),
        ([[{"type": "text", "text": COMMAND}], "Sound."], ["Asked: /review Answered: Sound."]),
        (["<command-name>/exit</command-name>"], [PAIR, "add the logout."]),
        ([NOTICE, "It built."], [f"{PAIR} Later: It built.", "add the logout."]),
        ([NOTICE, "Next: mend it."], [f"{PAIR} Later: Next: mend it.", "mend it."]),
        ([NOTICE, "It built.", "go on", "Done."], [f"Asked: {WORK[0]} Answered: Done."]),
    ],
)
def test_a_reply_to_a_command_or_notice_does_not_answer_the_request(fresh_machine, more, expected):
    path = transcript(fresh_machine, *WORK, *more)
    filler = {"role": "assistant", "model": "<synthetic>", "content": "No response requested."}
    with open(path, "a") as file:
        file.write(json.dumps({"message": filler}) + "\n")
    assert [one.text for one in chat.statements("claude", path, "session", 1, "alpha")] == expected


def resume_after(machine, *said):
    machine.hook("SessionEnd", transcript_path=transcript(machine, *said))
    machine.settle()
    return machine.run("resume").stdout


@pytest.fixture
def shop(machine):
    commit(machine.project, {"app.py": "one\n"})
    machine.run("project", "add", str(machine.project))
    return machine.project


def test_the_step_stays_here_and_outlives_the_question_but_not_later_work(machine, vault, shop):
    shown = resume_after(machine, *WORK)
    assert "Next step [inferred]: add the logout." in shown
    assert "A session" not in shown and "Last activity" not in shown
    assert not any(b"logout" in path.read_bytes() for path in vault.rglob("*") if path.is_file())
    assert resume_after(machine, "Wo war ich?", "Als Nächstes: raten.") == shown
    edit = {"type": "tool_use", "id": "1", "name": "Edit", "input": {"file_path": "app.py"}}
    reply = [edit, {"type": "text", "text": "It is fixed."}]
    later = resume_after(machine, "Where was I? Fix that.", reply)
    assert "It is fixed." in later and "logout" not in later


def test_the_step_stands_beside_an_earlier_checkpoint_and_lapses_with_a_later_one(machine, shop):
    machine.run("checkpoint", "Half", "--next", "Mine")
    shown = resume_after(machine, *WORK)
    assert "]: Mine" in shown and "Next step in the last chat [inferred]: add the logout" in shown
    machine.run("checkpoint", "All done")
    assert machine.json("resume")["points"][0]["next_step"] is None


def test_a_farewell_asks_once_for_a_checkpoint_while_work_is_open(machine, shop):
    def asks(conversation, answer="It works.", **more):
        path = transcript(machine, "Fix it", answer)
        fields = {"session_id": conversation, "transcript_path": path, **more}
        return b"`checkpoint`" in machine.hook("UserPromptSubmit", prompt="Bye!", **fields).stdout

    assert not asks("a")
    assert asks("a", WORK[1])
    assert not asks("a", WORK[1])
    assert not asks("b", WORK[1], cwd=str(machine.home))
    (shop / "app.py").write_text("two\n")
    assert asks("c")
    machine.run("config", "reminders", "false")
    assert not asks("d")


def test_a_newer_chats_step_comes_before_the_checkpoints(machine, shop):
    machine.run("checkpoint", "Half", "--next", "Mine")
    shown = resume_after(machine, *WORK)
    assert shown.index("]: add the logout") < shown.index("]: Mine")


def leave_open(machine, **more):
    machine.hook("SessionStart", session_id="open")
    path = transcript(machine, *WORK)
    machine.hook(
        "UserPromptSubmit", prompt=WORK[0], session_id="open", transcript_path=path, **more
    )
    machine.settle()


@pytest.mark.parametrize("is_registered", [True, False])
def test_a_new_window_knows_the_step_of_a_conversation_without_an_end(machine, is_registered):
    commit(machine.project, {"app.py": "one\n"})
    if is_registered:
        machine.run("project", "add", ".")
    leave_open(machine)
    answer = machine.hook("UserPromptSubmit", prompt="Where was I?", session_id="new")
    assert "]: add the logout." in str(answer)


def test_an_open_chat_outlives_an_empty_session_but_not_a_checkpoint(machine, shop):
    leave_open(machine)
    machine.hook("SessionEnd", session_id="empty")
    machine.settle()
    assert "]: add the logout." in machine.run("resume").stdout
    machine.run("checkpoint", "All done")
    transcript(machine, *WORK, "thanks", "You are welcome.")
    assert machine.json("resume")["points"][0]["next_step"] is None


def test_a_subagents_transcript_is_no_chat(machine, shop):
    leave_open(machine, agent_id="transcript")
    assert "logout" not in machine.run("resume").stdout
