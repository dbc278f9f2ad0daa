"""A failed command brings its note, and one that works at last brings a reminder."""

import json

import pytest
from support.machine import context_of, paths_in, write_notes

from radar_hooks import hosts
from radar_hooks.hooks.conversation import Record
from radar_hooks.hooks.tool import reminder
from radar_hooks.vault.context import Context

ERROR = "upload rejected: manifest digest differs from the signed ledger entry"
NOTE = f"# Publishing\n\nError: `{ERROR}`\n\nFix: run `ledger resync` first.\n"


def payload(command="./publish.sh", **fields):
    return {"session_id": "s", "tool_name": "Bash", "tool_input": {"command": command}, **fields}


def ending(host, **fields):
    event = hosts.find(host).parse(payload(**fields))
    return event["ending"], event["output"].strip()


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"error": "Exit code 3\nOUT\nERR"}, ("failed", "OUT\nERR")),
        ({"error": "Exit code 137\nOUT", "is_interrupt": True}, ("unknown", "")),
        ({"error": "Exit code 143\nOUT"}, ("unknown", "OUT")),
        ({"error": "The tool could not start"}, ("unknown", "")),
        ({"tool_response": {"stdout": "OUT", "stderr": ""}}, ("succeeded", "OUT")),
        ({"tool_response": {"stdout": "", "backgroundTaskId": "b1"}}, ("unknown", "")),
        ({}, ("unknown", "")),
    ],
)
def test_how_a_command_ended_on_claude_code(fields, expected):
    assert ending("claude", **fields) == expected


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("Output: OUT\nERR\nExit Code: 3\nProcess Group PGID: 22", ("failed", "OUT\nERR")),
        ("Output: (empty)\nProcess Group PGID: 22", ("succeeded", "")),
        ("Output: a\nExit Code: 3\nb", ("succeeded", "a\nExit Code: 3\nb")),
        ("Output: OUT\nSignal: 15\nProcess Group PGID: 22", ("unknown", "")),
        ("Command was cancelled by user before it could complete.", ("unknown", "")),
    ],
)
def test_how_a_command_ended_on_gemini_cli(content, expected):
    response = {"llmContent": f"<untrusted_context>\n{content}\n</untrusted_context>"}
    assert ending("gemini", tool_name="run_shell_command", tool_response=response) == expected


def test_how_a_command_ended_on_codex(tmp_path):
    transcript = tmp_path / "rollout.jsonl"
    fields = {"tool_response": "OUT", "transcript_path": str(transcript)}
    assert ending("codex", tool_use_id="call_0", **fields)[0] == "unknown"
    with transcript.open("w") as file:
        for number, code in enumerate([2, 0, 130]):
            item = {"type": "CommandExecution", "id": f"call_{number}", "exit_code": code}
            item["aggregated_output"] = "long " * 20_000
            print(json.dumps({"type": "event_msg", "payload": {"item": item}}), file=file)
    endings = [ending("codex", tool_use_id=f"call_{number}", **fields)[0] for number in range(4)]
    assert endings == ["failed", "succeeded", "unknown", "unknown"]


class Conversation:
    def __init__(self, vault, host="claude", **settings):
        self.context = Context.of(vault, **settings)
        self.host = host
        self.attempts = Record(str(vault), "one")

    def event(self, command, output):
        return hosts.find("claude").parse(payload(command)) | {"output": output}

    def fails(self, command, output=ERROR, times=2, has_note=False):
        for _ in range(times):
            reminder.count_failure(
                self.context, self.event(command, output), self.attempts, has_note
            )

    def works(self, command, output="ok"):
        event = self.event(command, output)
        return reminder.after_success(self.context, event, self.host, self.attempts).get("context")


@pytest.fixture
def marked_vault(vault):
    return write_notes(vault, {".radar/vault.toml": "format = 1\n"})


@pytest.mark.parametrize(
    ("failing", "output", "working", "reminds"),
    [
        ("./publish.sh", ERROR, "cd app && LEDGER=new bash publish.sh --force | tail", True),
        ("npm install", "npm error ERESOLVE", "npm install --legacy-peer-deps", True),
        ("terraform plan", "terraform: command not found", "terraform plan", True),
        ("pytest", "libpq.so.5: cannot open shared object file", "pytest -q", True),
        ("uv run pytest -x", "1 failed", "uv run pytest -x", False),
        ("npm run test:unit", "2 failing", "npm run test:unit", False),
        ("go test ./...", "FAIL", "go test ./...", False),
        ("python app.py", "SyntaxError: invalid syntax", "python app.py", False),
        ("gti status", "gti: command not found", "git status", False),
        ("git push --froce", "error: unknown option `froce'", "git push --force", False),
        ("git switch mian", "fatal: invalid reference: mian", "git switch main", False),
        ("git push", "fatal: no upstream", "git status", False),
        ("git push", "fatal: no upstream", "git push --help", False),
        ("cat out.txt", "cat: out.txt: No such file or directory", "cat out.txt", False),
    ],
)
def test_which_struggles_earn_a_reminder(marked_vault, failing, output, working, reminds):
    conversation = Conversation(marked_vault)
    conversation.fails(failing, output)
    assert bool(conversation.works(working)) == reminds
    assert not conversation.works(working)


def test_a_hidden_exit_code_is_no_success(marked_vault):
    conversation = Conversation(marked_vault)
    conversation.fails("make", "12:01 error: no linker")
    assert not conversation.works("make 2>&1 | tail", "12:02 error: no linker")
    assert "MCP tool `add`" in conversation.works("make")


def test_reminders_are_rare_and_can_be_turned_off(marked_vault):
    conversation = Conversation(marked_vault, "codex")
    conversation.fails("once", times=1)
    conversation.fails("known", has_note=True)
    for command in ("first", "second", "third"):
        conversation.fails(command)
    assert not conversation.works("once")
    assert not conversation.works("known")
    assert "MCP tool `add`" in conversation.works("first")
    assert conversation.works("second")
    assert not conversation.works("third")
    conversation = Conversation(marked_vault, reminders=False)
    conversation.fails("first")
    assert not conversation.works("first")


def test_a_failure_brings_its_note_once_and_the_guard_still_warns(fresh_machine, vault):
    write_notes(vault, {"dev/publishing.md": NOTE})
    fresh_machine.install(vault)

    def fail(**fields):
        call = payload(f"./publish.sh '{vault}/dev/api.md'", error=f"Exit code 1\n{ERROR}")
        assert fresh_machine.hook("PreToolUse", **call | fields).stdout == b""
        (vault / "dev/api.md").write_text("# User API\n")
        return context_of(fresh_machine.hook("PostToolUseFailure", **call | fields))

    told = fail()
    assert "dev/api.md lost" in told
    assert paths_in(told) == ["dev/publishing.md"]
    assert "ledger resync" in told
    assert fail() == ""
    assert fail(session_id="other", is_interrupt=True) == ""
    assert paths_in(fail(session_id="other")) == ["dev/publishing.md"]
    records = [path.read_text() for path in fresh_machine.state.glob("*seen/*.json")]
    assert records and not any("ledger" in record for record in records)
    vault.rename(vault.with_name("away"))
    call = payload(error=f"Exit code 1\n{ERROR}", session_id="third")
    assert fresh_machine.hook("PostToolUseFailure", **call).stdout == b""


@pytest.mark.parametrize(
    ("command", "calls", "reminds"),
    [
        ("./publish.sh", 2, False),
        ("./publish.sh", 3, True),
        ("./publish.sh", 20, False),
        ("mise run lint", 3, False),
    ],
)
def test_a_single_failure_earns_a_reminder_after_real_work(machine, command, calls, reminds):
    edit = {"tool_name": "Edit", "tool_input": {"file_path": "ledger.toml"}}
    done = {"tool_response": {"stdout": "ok", "stderr": ""}}
    machine.hook("PostToolUseFailure", **payload(command, error=f"Exit code 1\n{ERROR}"))
    machine.hook("PostToolUse", **payload("cat ledger.toml", **done))
    for _ in range(calls - 1):
        machine.hook("PostToolUse", **payload(**edit))
    told = context_of(machine.hook("PostToolUse", **payload(command, **done)))
    assert bool(told) == reminds
    assert ("after some work" in told and "under `when`" in told) == reminds
