"""Each host's JSON, to and from our events. This module is on the prompt path."""

from __future__ import annotations

from radar_hooks.base import fastjson
from radar_hooks.base.fastjson import Json

# Our kind of event by the host's name for it.
EVENTS = {
    "claude": {
        "UserPromptSubmit": "prompt",
        "SessionStart": "start",
        "PreToolUse": "pre-tool",
        "PostToolUse": "post-tool",
        "PostToolUseFailure": "post-tool",
        "PreCompact": "compact",
        "SessionEnd": "end",
    },
}
WRITE_TOOLS = {"claude": ("Write", "Edit", "MultiEdit", "NotebookEdit")}
SHELL_TOOLS = {"claude": ("Bash", "PowerShell", "Monitor")}
_FIELDS = {"prompt": "prompt", "cwd": "cwd", "source": "source", "session_id": "conversation"}
_FIELDS |= {"tool_name": "tool", "tool_use_id": "call", "transcript_path": "transcript"}


def kind(host: str, event: str) -> str:
    return EVENTS[host][event]


def parse(host: str, payload: object) -> Json:
    if not isinstance(payload, dict):
        raise ValueError("not an object")
    event: Json = {ours: payload.get(theirs) or "" for theirs, ours in _FIELDS.items()}
    if not all(isinstance(value, str) for value in event.values()):
        raise ValueError("not text")
    given = payload.get("tool_input")
    given = {key: value for key, value in given.items() if isinstance(value, str)} if isinstance(given, dict) else {}
    writes = event["tool"] in WRITE_TOOLS[host]
    event["paths"] = [given[key] for key in ("file_path", "notebook_path") if writes and key in given]
    event["command"] = given.get("command", "") if event["tool"] in SHELL_TOOLS[host] else ""
    event["powershell"] = event["tool"] == "PowerShell"
    event["call"] = event["call"] or event["command"]
    return event


def render(host: str, event: str, result: Json) -> str:
    output: Json = {}
    if result.get("context"):
        output["hookSpecificOutput"] = {"hookEventName": event, "additionalContext": result["context"]}
    if result.get("deny"):
        decision = {"permissionDecision": "deny", "permissionDecisionReason": result["deny"]}
        output["hookSpecificOutput"] = {"hookEventName": event, **decision}
    if result.get("message"):
        output["systemMessage"] = result["message"]
    return fastjson.dumps(output) if output else ""
