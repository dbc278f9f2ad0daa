"""VS Code runs Copilot CLI's hooks. These payloads follow its source, not a real run."""

import json
import subprocess

import pytest
from support.machine import NAS_PROMPT

from radar_hooks.hosts import command
from radar_hooks.hosts.copilot.wire import WIRE

TRANSCRIPT = "/storage/GitHub.copilot-chat/transcripts/one.jsonl"
PATCH = "*** Begin Patch\n*** Delete File: a.md\n*** End Patch"


def sender(payload):
    return WIRE.of_sender(json.dumps(payload).encode())


@pytest.mark.parametrize(
    ("tool", "given", "paths"),
    [
        ("create_file", {"filePath": "a.md"}, ["a.md"]),
        ("replace_string_in_file", {"filePath": "a.md"}, ["a.md"]),
        ("multi_replace_string_in_file", {"replacements": [{}, {"filePath": "a.md"}]}, ["a.md"]),
        ("apply_patch", {"input": PATCH}, ["a.md"]),
        ("read_file", {"filePath": "a.md"}, []),
    ],
)
def test_the_guard_learns_what_each_tool_writes(tool, given, paths):
    payload = {"tool_name": tool, "tool_input": given}
    assert sender(payload).parse(payload)["paths"] == paths


def test_only_vs_code_gets_its_message_within_the_one_object():
    reply = {"message": "Look", "context": "text"}
    for path in (TRANSCRIPT, TRANSCRIPT.replace("/", "\\")):
        printed = sender({"transcript_path": path}).render("SessionStart", reply)
        assert json.loads(printed)["systemMessage"] == "Look"
    assert sender({"transcript_path": "/transcripts/session-state/one/events.jsonl"}) is WIRE
    assert sender({"prompt": TRANSCRIPT}) is WIRE


def test_briefing_recall_and_denial_come_in_its_form(machine, vault):
    def answer(event, **fields):
        payload = {"session_id": "one", "cwd": str(machine.project), "transcript_path": TRANSCRIPT}
        argv = command.hook("copilot", event)[:6]
        data = json.dumps(payload | fields).encode()
        output = json.loads(subprocess.check_output(argv, input=data, env=machine.env))
        return output["hookSpecificOutput"]

    assert "the measurement wins" in answer("SessionStart", source="new")["additionalContext"]
    assert "nas-export.md" in answer("UserPromptSubmit", prompt=NAS_PROMPT)["additionalContext"]
    given = {"command": f"echo x > '{vault}/a.md'"}
    denial = answer("PreToolUse", tool_name="run_in_terminal", tool_input=given)
    assert denial["permissionDecision"] == "deny"
