"""Cursor runs Claude Code's hooks. These payloads follow its documentation, not a real run."""

import json
import subprocess

import pytest
from support.machine import NAS_PROMPT, snapshot


def payloads(machine, vault):
    common = {
        "conversation_id": "one",
        "session_id": "one",
        "cursor_version": "3.18.0",
        "workspace_roots": [str(machine.home / "other")],
        "transcript_path": None,
        "cwd": "",
    }
    write = {"tool_name": "Write", "tool_input": {"file_path": str(vault / "new.md")}}
    events = {
        "SessionStart": {"hook_event_name": "sessionStart"},
        "UserPromptSubmit": {"hook_event_name": "beforeSubmitPrompt", "prompt": NAS_PROMPT},
        "PreToolUse": {"hook_event_name": "preToolUse", **write},
        "PostToolUseFailure": {"hook_event_name": "postToolUseFailure", "tool_name": "Shell"},
        "PreCompact": {"hook_event_name": "preCompact", "trigger": "auto"},
        "SessionEnd": {"hook_event_name": "sessionEnd", "cwd": str(machine.project)},
    }
    return {event: json.dumps(common | fields).encode() for event, fields in events.items()}


@pytest.mark.parametrize("trouble", ["none", "lost vault", "bad config"])
def test_cursor_gets_no_answer_and_leaves_no_trace(machine, vault, trouble):
    machine.run("project", "add", ".")
    machine.settle()
    if trouble == "lost vault":
        vault = vault.rename(vault.with_name("away"))
    if trouble == "bad config":
        machine.config.write_text("{")
    before = snapshot(vault), written_state(machine)
    for event, data in payloads(machine, vault).items():
        done = machine.hook(event, raw=b"\xef\xbb\xbf" + data)  # as it arrives on Windows
        assert (done.returncode, done.stdout, done.stderr) == (0, b"", b""), event
    machine.settle()
    assert (snapshot(vault), written_state(machine)) == before


def written_state(machine):
    return {name: data for name, data in snapshot(machine.state).items() if data}


def test_claude_code_is_answered_in_cursors_terminal_and_about_cursor(machine):
    machine.env |= {"CURSOR_VERSION": "3.18.0", "CURSOR_TRACE_ID": "1"}
    assert "nas-export.md" in machine.ask(NAS_PROMPT, tool_input={"cursor_version": "1"})


def test_a_handler_without_its_args_blocks_nothing(machine, vault):
    """Cursor is reported to drop `args`. Python then takes the payload for a program."""
    python = machine.argv("PreToolUse")[0]
    for data in payloads(machine, vault).values():
        done = subprocess.run([python], input=data, env=machine.env, capture_output=True)
        assert done.returncode != 2
        assert done.stdout == b""
