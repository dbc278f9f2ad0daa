"""Each host's JSON, to and from our events. This module is on the prompt path."""

from __future__ import annotations

import os
import sys

from radar_hooks.base import fastjson
from radar_hooks.base.fastjson import Json

_FIELDS = {"prompt": "prompt", "cwd": "cwd", "source": "source", "session_id": "conversation"}
_FIELDS |= {"tool_name": "tool", "tool_use_id": "call", "transcript_path": "transcript"}
_FIELDS |= {"agent_id": "agent", "trigger": "trigger"}
_COMMON = {"UserPromptSubmit": "prompt", "SessionStart": "start", "SubagentStart": "subagent"}
_COMMON |= {
    "PreToolUse": "pre-tool",
    "PostToolUse": "post-tool",
    "PreCompact": "compact",
    "SessionEnd": "end",
}


class Wire:
    """Claude Code's format, from which the other hosts depart."""

    events = _COMMON | {
        "PostToolUseFailure": "post-tool"
    }  # our kind of event by the host's name for it
    write_tools: tuple[str, ...] = ("Write", "Edit", "MultiEdit", "NotebookEdit")
    shell_tools: tuple[str, ...] = ("Bash", "PowerShell", "Monitor")
    shell_is_sandboxed = False  # by default, and so tightly that our commands fail there

    def parse(self, payload: object) -> Json:
        if not isinstance(payload, dict):
            raise ValueError("not an object")
        event: Json = {ours: payload.get(theirs) or "" for theirs, ours in _FIELDS.items()}
        if not all(isinstance(value, str) for value in event.values()):
            raise ValueError("not text")
        given = payload.get("tool_input")
        given = (
            {key: value for key, value in given.items() if isinstance(value, str)}
            if isinstance(given, dict)
            else {}
        )
        event["command"] = given.get("command", "") if event["tool"] in self.shell_tools else ""
        event["paths"] = self.paths(event["tool"], given)
        event["powershell"] = self.is_powershell(event["tool"])
        event["call"] = event["call"] or event["command"]
        if folder := given.get("dir_path"):
            event["cwd"] = os.path.join(event["cwd"], folder)
        return event

    def paths(self, tool: str, given: dict[str, str]) -> list[str]:
        """The files that a tool call writes."""
        return [
            given[key]
            for key in ("file_path", "notebook_path")
            if key in given and tool in self.write_tools
        ]

    def is_powershell(self, tool: str) -> bool:
        return tool == "PowerShell"

    def really_compacts(self, trigger: str) -> bool:
        return True

    def deny(self, event: str, reason: str) -> Json:
        decision = {"permissionDecision": "deny", "permissionDecisionReason": reason}
        return {"hookSpecificOutput": {"hookEventName": event, **decision}}

    def render(self, event: str, result: Json) -> str:
        output = self.deny(event, result["deny"]) if result.get("deny") else {}
        if result.get("context"):
            output["hookSpecificOutput"] = {
                "hookEventName": event,
                "additionalContext": result["context"],
            }
        if result.get("message"):
            output["systemMessage"] = result["message"]
        return fastjson.dumps(output) if output else ""


class Codex(Wire):
    events = _COMMON
    write_tools = ("apply_patch",)
    shell_tools = ("Bash",)
    shell_is_sandboxed = True

    def paths(self, tool: str, given: dict[str, str]) -> list[str]:
        patch = given.get("command", "")
        if tool not in self.write_tools and not patch.lstrip().startswith("apply_patch"):
            return []
        starts = ("*** Add File:", "*** Update File:", "*** Delete File:", "*** Move to:")
        return [
            line.partition(":")[2].strip() for line in patch.split("\n") if line.startswith(starts)
        ]

    def is_powershell(self, tool: str) -> bool:
        return sys.platform == "win32"


class Gemini(Wire):
    events = {
        "BeforeAgent": "prompt",
        "SessionStart": "start",
        "PreCompress": "compact",
        "SessionEnd": "end",
    } | {
        "BeforeTool": "pre-tool",
        "AfterTool": "post-tool",
    }
    write_tools = ("write_file", "replace")
    shell_tools = ("run_shell_command",)

    def is_powershell(self, tool: str) -> bool:
        return sys.platform == "win32"

    def really_compacts(self, trigger: str) -> bool:
        """The automatic event comes before every model call, and before Gemini has decided."""
        return trigger == "manual"

    def deny(self, event: str, reason: str) -> Json:
        return {"decision": "deny", "reason": reason}


WIRES = {"claude": Wire(), "codex": Codex(), "gemini": Gemini()}
