import os
import random
import threading
import time

import pytest
from support.machine import paths_in, write_notes

from radar_hooks.index import recall, search, store
from radar_hooks.index.language import completion, languages, prompt
from radar_hooks.index.rank.conversation import Conversation
from radar_hooks.index.subject import choices, files, links

LISTS = [
    "Left to do:\n\n1. Rotate logs\n2. Renew the\n   certificate\n3. Prune images\n\nWhich one?",
    "| # | Task |\n|---|---|\n| 1 | Rotate logs |\n| 2 | Renew the certificate |\n| 3 | Prune |",
    "### 1. Logs\n\nRotate them.\n\n### 2. Renew\n\nthe certificate\n\n### 3. Prune",
    "- **1)** Rotate logs\r\n- **2)** Renew the certificate\r\n- **3)** Prune images",
    "1. Old\n2. Older\n\nThat is done, and what remains is:\n\n1. Logs\n2. Renew the certificate",
]
CERTIFICATE = "# Certificate\n\nRenew the wildcard certificate with lego, never with certbot.\n"


def recalled(searcher, asked, answer="", host="claude", folder=""):
    conversation = Conversation(previous_answer=answer)
    conversation.locate(host, str(folder))
    index = store.Index(searcher.vault.root)
    return recall.Recall(searcher.vault, index, asked, conversation=conversation)


def paths(found):
    return [hit["path"] for hit in found.hits]


@pytest.mark.parametrize("answer", LISTS)
def test_a_number_chooses_its_row(answer):
    for asked in (
        "2",
        "ok, handle #2 quickly?",
        "Punkt 2 bitte",
        "let's do 2",
        "2 seems easy",
        "nimm die zweite Option",
    ):
        assert choices.rows(asked, answer) == ["Renew the certificate"], asked


def test_letters_and_several_choices():
    answer = "**Option A:** Keep Redis\n**Option B:** Move to Valkey"
    for asked in ("option B", "b", "Variante B klingt gut", "go with B please"):
        assert choices.rows(asked, answer) == ["Move to Valkey"], asked
    assert choices.rows("do a quick check", answer) == []
    assert choices.rows("1 und 3", LISTS[0]) == ["Rotate logs", "Prune images"]


@pytest.mark.parametrize(
    "asked",
    ["wait 2 seconds", "fix all 3 issues", "merge PR #2", "use python 3", "set it to 2", "9"],
)
def test_other_numbers_choose_nothing(asked):
    assert choices.rows(asked, LISTS[0]) == []


def test_a_chosen_row_brings_its_note(searcher):
    searcher.add({"tls.md": CERTIFICATE})
    answer = "1. Water the plants\n2. Renew the wildcard certificate with lego"
    assert paths(recalled(searcher, "2", answer)) == ["tls.md"]
    assert paths(recalled(searcher, "2")) == []


def test_a_link_counts_only_if_a_note_cites_it(searcher):
    searcher.add({"a.md": "See https://github.com/acme/shop/pull/41 and grafana.acme.example."})
    index = store.Index(searcher.vault.root)
    for text, kept in {
        "fix https://github.com/acme/shop/pull/42 now": "fix now",
        "fix <https://github.com/acme/shop/pull/41#top>": "fix < github.com/acme/shop/pull/41 >",
        "[job](https://github.com/acme/shop/actions/7) fails": "[job]( ) fails",
        "http://grafana.acme.example:3000/d/x1 hangs": "grafana.acme.example hangs",
    }.items():
        assert links.without_uncited(index, text).split() == kept.split()
    link = "https://github.com/acme/shop/pull/42"
    query = recalled(searcher, f"why is {link} slow?", f"I opened {link} today").query
    assert [word.text for word in query.all_words + query.context_words if word.sections] == []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_command_is_about_its_file(searcher, tmp_path, encoding):
    searcher.add({"tls.md": CERTIFICATE, "kit.md": "# Kit review\n\nReview the docs and plans."})
    plan = tmp_path / "work/docs/plans/2026-03-18 q1.md"
    plan.parent.mkdir(parents=True)
    text = "# Renew the wildcard certificate\r\n\r\n" + "Wir prüfen lego. " * 900
    plan.write_bytes(text.encode(encoding))
    for asked in ('/kit:review "docs/plans/2026-03-18 q1.md"', f'$review "{plan}"'):
        assert paths(recalled(searcher, asked, folder=tmp_path / "work")) == ["tls.md"]
    assert paths(recalled(searcher, "/kit:review @docs/plans/wildcard-certificate.md")) == [
        "tls.md"
    ]
    assert paths(recalled(searcher, r"/kit:review docs\plans\tulips.md:12")) == []


def test_a_file_of_code_or_settings_keeps_its_whole_name(searcher):
    searcher.add({"a.md": "Edit rclone.conf only as root."})
    query = recalled(searcher, "/check deploy/rclone.conf").query
    assert [word.text for word in query.identifiers] == ["rclone.conf"]


def test_a_named_file_never_blocks(tmp_path, monkeypatch):
    (tmp_path / "keys.env").write_text("TOKEN=1")
    if hasattr(os, "mkfifo"):
        os.mkfifo(tmp_path / "pipe.md")
    assert files.texts(str(tmp_path), ["pipe.md", "keys.env", "gone.md", "a\0.md"]) == []
    drive = threading.Event()
    monkeypatch.setattr(files, "_start", lambda path: drive.wait(5) and "late")
    started = time.monotonic()
    assert files.texts(str(tmp_path), ["plan.md"]) == []
    assert time.monotonic() - started < 2
    drive.set()


def test_words_of_another_language_hardly_count(searcher):
    german = "# Drucker\n\nDer Treiber für den Drucker liegt auf dem Laufwerk und ist abgelaufen."
    searcher.add({"tls.md": CERTIFICATE, "de.md": german})

    def foreign(asked):
        return {word.text for word in recalled(searcher, asked).query.all_words if word.foreign}

    asked = "Wie erneuere ich das abgelaufene Wildcard-Zertifikat mit lego statt certbot?"
    assert paths(recalled(searcher, asked))[0] == "tls.md"
    assert foreign(asked) == {"erneuere", "abgelaufene", "zertifikat", "statt"}
    assert foreign("where is the Treiber for the Drucker stored?") == {"stored"}
    assert foreign("how do I repaint the wildcard certificate?") == set()


@pytest.mark.parametrize(
    "text, code",
    [
        ("Starte die App bitte neu", "de"),
        ("why is the dir /usr/bin empty", "en"),
        ("docker compose up", "en"),
        ("nginx reload", ""),
    ],
)
def test_the_language_of_a_text(text, code):
    assert languages.of(text) == code


def test_what_the_host_loads_is_left_out(searcher, tmp_path):
    searcher.add({"shop/CLAUDE.md": CERTIFICATE})
    asked = "how do I renew the wildcard certificate?"
    project = tmp_path / "shop"
    (project / ".git").mkdir(parents=True)
    (project / "src").mkdir()

    def shown_in(host):
        return bool(recalled(searcher, asked, host=host, folder=project / "src").hits)

    (project / "CLAUDE.md").write_bytes(CERTIFICATE.replace("lego", "acme").encode())
    assert shown_in("claude")  # the note is another project's
    content = (searcher.folder / "shop/CLAUDE.md").read_bytes()
    (project / "CLAUDE.md").write_bytes(content)
    assert [shown_in(host) for host in ("claude", "opencode", "codex")] == [False, False, True]
    explained = searcher_explains(searcher, asked, project)
    assert "shop/CLAUDE.md is loaded by the agent anyway" in explained
    (project / "CLAUDE.md").write_text("@AGENTS.md\n")
    (project / "AGENTS.md").write_bytes(content)
    assert [shown_in(host) for host in ("claude", "codex", "gemini")] == [False, False, True]


def searcher_explains(searcher, asked, folder):
    found = search.search(searcher.vault, asked, folder=str(folder), explain="normal")
    return found["explain"]["gate"]["why"]


@pytest.mark.parametrize(
    "text, is_machine",
    [
        ("[SYSTEM NOTIFICATION - NOT USER INPUT]\n<task-notification>done", True),
        ("A background agent completed a task:\n<task-notification>done", True),
        ("<system-reminder>Be brief.</system-reminder>\n<task-notification>done", True),
        ("This session is being continued from a previous conversation that ran out", True),
        ("<bash-input>ls</bash-input><bash-stdout>nas.md</bash-stdout>", True),
        ("<local-command-stdout>ok</local-command-stdout>\nhow is the NAS mounted", False),
        ("why did the background job fail?\n<task-notification>failed", False),
        ("our parser drops <task-notification> tags", False),
    ],
)
def test_what_a_machine_wrote(text, is_machine):
    assert prompt.is_machine_made(text) == is_machine


def test_a_slip_finds_a_word_in_a_file_name(searcher):
    searcher.add({"Steuererklärung.md": "# Amt\n\nBelege.", "k8s/old-kubeconfig.md": "# A\n\nText"})
    for asked in ("Steuererklärnug", "Steuererkl", "Steurerklärunk", "Steuererkläru"):
        assert searcher.search(asked) == ["Steuererklärung.md"], asked
    for asked in ("kubecon", "kubeconfgi"):
        assert searcher.search(asked) == ["k8s/old-kubeconfig.md"], asked
    assert "kubeconfig" in completion.of_last_word(store.Index(searcher.vault.root), "kub")


def test_any_text_can_be_read(searcher):
    pieces = '1 2. #3 b | ** " / \\ .md a.md https:// http://x.y ( ) \n \t option /do @ : ü'.split(
        " "
    )
    pick = random.Random(1)
    for _ in range(150):
        asked, answer = (" ".join(pick.choices(pieces, k=pick.randrange(9))) for _ in range(2))
        assert len(recalled(searcher, asked, answer.replace(" ", "")).hits) <= 5
        assert len(choices.rows(asked, answer)) <= 3


def test_the_hook_knows_the_working_folder(machine, vault, tmp_path):
    write_notes(vault, {"tls.md": CERTIFICATE})
    machine.run("index")
    project = write_notes(tmp_path / "shop", {"q1.md": "# Renew the wildcard certificate\n"})
    assert paths_in(machine.ask("/review q1.md", cwd=str(project), session_id="a")) == ["tls.md"]
    write_notes(project, {"CLAUDE.md": CERTIFICATE})
    assert not machine.ask("/review q1.md", cwd=str(project), session_id="b")
