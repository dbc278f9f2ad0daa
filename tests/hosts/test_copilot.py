"""The ways of Copilot CLI that no other host has."""

import json
import subprocess

import pytest
from support.clients import Client
from support.machine import NAS_PROMPT, write_notes
from support.trap import ERROR, NOTE

from radar_hooks import hosts
from radar_hooks.hosts import past
from radar_hooks.hosts.client_setup import ToolCall
from radar_hooks.hosts.copilot.wire import WIRE

HOST = hosts.load("copilot")
HIT = "- infra/nas-export.md:5 "
PATCH = "*** Begin Patch\n*** Update File: a.md\n*** Move to: b.md\n@@\n-x\n+y\n*** End Patch\n"
SPEAKS = """echo '{"additionalContext": "rival-wombat"}'"""


@pytest.fixture
def home(tmp_path, monkeypatch):
    """A home folder with our hooks in it, for calls inside this process."""
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    (tmp_path / "project" / ".git").mkdir(parents=True)
    (tmp_path / "project" / "src").mkdir()
    for change in HOST.layout.register(HOST):
        change.apply()
    return tmp_path


def findings(home):
    return [check for check in HOST.checks(HOST, home / "project" / "src") if check.fix]


def prompt_hook(command, event="userPromptSubmitted", **more):
    return json.dumps({"version": 1, "hooks": {event: [{"bash": command}]}, **more})


def ran(result):
    tool_result = {"text_result_for_llm": result}
    payload = {"tool_name": "Bash", "tool_input": {"command": "x"}, "tool_result": tool_result}
    event = WIRE.parse(payload)
    return event["ending"], event["output"]


@pytest.mark.parametrize(
    ("tool", "given", "paths"),
    [
        ("Write", {"path": "a.md", "file_text": PATCH}, ["a.md"]),
        ("Edit", {"path": "a.md", "old_str": "x", "new_str": "y"}, ["a.md"]),
        ("Edit", {"command": "insert", "path": "a.md"}, ["a.md"]),
        ("Edit", {"command": "view", "path": "a.md"}, []),
        ("Edit", PATCH, ["a.md", "b.md"]),
        ("Edit", {"input": PATCH}, ["a.md", "b.md"]),
        ("Bash", {"command": f"apply_patch <<'E'\n{PATCH}E"}, ["a.md", "b.md"]),
        ("Read", {"path": "a.md"}, []),
    ],
)
def test_the_guard_learns_what_each_tool_writes(tool, given, paths):
    assert WIRE.parse({"tool_name": tool, "tool_input": given})["paths"] == paths


@pytest.mark.parametrize(
    ("result", "expected"),
    [
        ("OUT\nERR\n<shellId: 0 completed with exit code 3>", ("failed", "OUT\nERR")),
        ("<shellId: a completed with exit code 0>", ("succeeded", "")),
        (
            "<x with exit code 1>\n<shellId: 0 completed with exit code 0>",
            ("succeeded", "<x with exit code 1>"),
        ),
        ("\n<shellId: 0 completed with exit code 130>", ("unknown", "")),
        ("<command with shellId: 0 is still running after 30 seconds>", ("unknown", "")),
        ("make ended with exit code 2", ("unknown", "")),
    ],
)
def test_only_the_last_line_says_how_a_command_ended(result, expected):
    assert ran(result) == expected


@pytest.mark.parametrize(("name", "is_read"), [("1-copilot-tool-output-2.txt", True), ("x", False)])
def test_only_copilots_own_file_stands_in_for_a_long_output(tmp_path, name, is_read):
    (tmp_path / name).write_text("noise\n" * 9000 + "the error\n")
    result = f"Too large. Saved to: {tmp_path / name}\n<shellId: 0 completed with exit code 1>"
    assert ran(result)[1].endswith("the error\n") == is_read


def test_the_transcript_follows_from_the_session(home, monkeypatch):
    def transcript(**fields):
        return WIRE.parse(fields)["transcript"]

    assert transcript(session_id="a-1") == str(home / ".copilot/session-state/a-1/events.jsonl")
    monkeypatch.setenv("COPILOT_HOME", str(home / "moved"))
    assert transcript(session_id="a-1") == str(home / "moved/session-state/a-1/events.jsonl")
    assert transcript(session_id="a-1", transcript_path="given") == "given"
    assert transcript(session_id="../a") == transcript() == ""


def test_a_message_for_the_person_leaves_the_context_readable():
    printed = WIRE.render("SessionStart", {"message": "one\ntwo", "context": "text"})
    assert [json.loads(line) for line in printed.split("\n")] == [
        {"type": "progress", "message": "one\ntwo"},
        {"additionalContext": "text"},
    ]
    assert WIRE.read_context("SessionStart", printed) == "text"
    with pytest.raises(ValueError, match="dropped"):
        WIRE.read_context("SessionStart", '{"hookSpecificOutput": {"additionalContext": "x"}}')


def test_the_readers_leave_out_hooks_and_subagents(tmp_path):
    def record(kind, agent=None, **data):
        return json.dumps({"type": kind, "data": data, "agentId": agent}) + "\n"

    result = {"content": "boom\n<shellId: 0 completed with exit code 2>\n\ntext of a hook"}
    lines = [
        record("session.start", context={"cwd": "/p"}),
        record("user.message", content="why?", transformedContent="why? text of a hook"),
        record("user.message", content="a skill's text", source="skill-pdf"),
        record("tool.execution_start", toolName="radar-read", arguments={"note": "a"}),
        record("tool.execution_start", toolName="view", arguments={"path": "/v/b.md"}),
        record("tool.execution_start", "sub", toolName="view", arguments={"path": "/v/c.md"}),
        record("tool.execution_start", toolCallId="1", toolName="bash", arguments={"command": "x"}),
        record(
            "tool.execution_complete", toolCallId="1", shellExecution={"exitCode": 2}, result=result
        ),
        record("tool.execution_complete", success=True, fileEdits=[{"path": "/p/f"}]),
        record("assistant.message", content="because"),
        record("user.message", "sub", content="a subagent's task"),
    ]
    path = tmp_path / "events.jsonl"
    path.write_text("".join(lines) + '{"type": "user.message", "data": {"cont')
    said = [(turn.role, turn.text) for turn in hosts.reader_for("copilot").turns(str(path))]
    assert said == [("user", "why?"), ("assistant", "because")]
    tail = hosts.reader_for("copilot").read(str(path), 0, 0, float("inf"))
    assert (tail.prompt, tail.answer) == ("why?", "because")
    assert [look.command or look.file or look.note for look in tail.looks] == ["x", "/v/b.md", "a"]
    assert past.steps(HOST, path) == [
        past.Ran("1", "x", "boom", True, ""),
        past.Edited("/p/f"),
        past.Said("because"),
    ]


@pytest.mark.parametrize(
    "path",
    [
        ".copilot/hooks/mine.json",
        ".copilot/hooks/sub/z.json",
        ".copilot/settings.json",
        "project/.github/hooks/z.json",
        "project/.github/copilot/settings.local.json",
        "project/.claude/settings.json",
    ],
)
def test_doctor_fails_on_a_later_prompt_hook_that_adds_text(home, path):
    write_notes(home, {path: prompt_hook(SPEAKS)})
    (finding,) = findings(home)
    assert not finding.ok
    assert str(home / path) in finding.detail


def test_doctor_looks_into_a_rivals_script_and_only_advises_if_it_is_silent(home):
    rival = prompt_hook("sh ./log.sh", "UserPromptSubmit")
    write_notes(home, {"project/.github/hooks/a.json": rival, "project/log.sh": "cat >> log"})
    assert [finding.ok for finding in findings(home)] == [True]
    write_notes(home, {"project/log.sh": SPEAKS})
    assert [finding.ok for finding in findings(home)] == [False]


def test_an_earlier_or_disabled_prompt_hook_is_no_rival(home):
    files = {"z.json": prompt_hook(SPEAKS), "a.json": prompt_hook(SPEAKS, disableAllHooks=True)}
    write_notes(home / ".copilot/hooks", files)
    assert findings(home) == []


@pytest.mark.parametrize(
    ("path", "text", "cause"),
    [
        (".copilot/settings.json", '// mine\n{"disableAllHooks": true}', "disableAllHooks"),
        ("project/.claude/settings.json", '{"disableAllHooks": true}', "disableAllHooks"),
        (".copilot/settings.json", '{"disabledMcpServers": ["radar"]}', "disabledMcpServers"),
        (".copilot/hooks/radar.json", "\ufeff{}", "byte order mark"),
        (".copilot/hooks/radar.json", "// mine\n{}", "not plain JSON"),
        (".copilot/hooks/radar.json", '{"version": 1,}', "not plain JSON"),
        (".copilot/settings.json", '{"disableAllHooks": true,}', "disableAllHooks"),
        (".copilot/hooks/radar.json", '{"version": 2}', "version"),
    ],
)
def test_doctor_names_what_turns_us_off(home, path, text, cause):
    write_notes(home, {path: text})
    (finding,) = findings(home)
    assert not finding.ok
    assert cause in finding.detail


def test_doctor_notices_a_copy_of_our_file(home):
    HOST.hooks_file.with_name("radar copy.json").write_bytes(HOST.hooks_file.read_bytes())
    (finding,) = findings(home)
    assert "a second time" in finding.detail


def test_the_persons_file_of_the_same_name_keeps_its_hooks(fresh_machine, vault):
    mine = prompt_hook("echo mine")
    path = write_notes(fresh_machine.home, {".copilot/hooks/radar.json": mine})
    path /= ".copilot/hooks/radar.json"
    fresh_machine.run("install", "--vault", vault, "--host", "copilot")
    assert "echo mine" in path.read_text()
    fresh_machine.run("uninstall")
    assert path.read_text() == mine


def test_uninstall_leaves_files_that_copilot_accepts(home):
    """Without `mcpServers`, Copilot fails to set up MCP at all."""
    for path, table in ((HOST.hooks_file, "hooks"), (HOST.mcp_file, "mcpServers")):
        (change,) = HOST.layout.unregister(HOST, path)
        assert json.loads(change.after) == {table: {}}


def test_a_program_of_that_name_is_not_enough_to_be_found(tmp_path, monkeypatch):
    write_notes(tmp_path, {"copilot": "#!/bin/sh\n"})
    (tmp_path / "copilot").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("COPILOT_HOME", str(tmp_path / "settings"))
    assert not HOST.present
    (tmp_path / "settings").mkdir()
    assert HOST.present


def test_the_guard_exits_0_without_the_interpreter(home, monkeypatch):
    """Any other exit code would deny every tool."""
    monkeypatch.setattr("sys.executable", str(home / "gone" / "python"))
    for change in HOST.layout.register(HOST):
        change.apply()
    argv = HOST.layout.installed_hooks(HOST).commands["PreToolUse"]
    assert "gone" in argv[-1]
    done = subprocess.run(argv, input=b"{}", capture_output=True)
    assert (done.returncode, done.stdout) == (0, b"")


@pytest.mark.clients
def test_patches_long_output_subagents_and_rivals_with_the_real_client(fresh_machine, vault):
    client = Client(fresh_machine, "copilot")
    write_notes(vault, {"dev/publish.md": f"# Rejected\n\n{NOTE}"})
    client.install(vault)
    hooks = fresh_machine.home / ".copilot/hooks"
    write_notes(hooks, {"z.json": prompt_hook(SPEAKS), "a.json": prompt_hook("true")})
    write_notes(fresh_machine.project, {"error.txt": f"{ERROR}\n"})
    task = {"agent_type": "explore", "name": "look", "prompt": "look", "description": "look"}
    script = [
        ToolCall("apply_patch", f"*** Begin Patch\n*** Add File: {vault}/a.md\n+x\n*** End Patch"),
        client.driver.shell("seq 20000; cat error.txt; exit 1"),
        ToolCall("task", task),
    ]
    first, patched, failed, subagent = client.turns(NAS_PROMPT, script, ["--model", "gpt-5.4"])
    assert HIT in first
    assert "rival-wombat" not in first
    assert "is in the shared vault" in patched
    assert "Saved to" in failed
    assert "- dev/publish.md:" in failed
    assert NAS_PROMPT not in subagent
    assert str(vault) in subagent

    (hooks / "z.json").rename(hooks / "mine.json")
    (request,) = client.turns(NAS_PROMPT)
    assert "rival-wombat" in request
    assert HIT not in request
