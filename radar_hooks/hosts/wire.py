"""The JSON that most hosts exchange with a hook. A host overrides the parts in which it differs.

Hooks use `parse` and `render`. Doctor plays the host with `payload` and the `read_` methods.
This module is on the prompt path.
"""

from __future__ import annotations

import os
import sys

from radar_hooks.core import fastjson
from radar_hooks.core.fastjson import Json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from radar_hooks.hosts.records import Ending, EventKind, HookEvent, HookReply

_KINDS = ("prompt", "start", "subagent", "pre-tool", "post-tool", "compact", "end")
# Ctrl-C and a request to end, as shells report them, and Ctrl-C on Windows, unsigned and signed.
_INTERRUPTED = (130, 143, 0xC000013A, 0xC000013A - 2**32)
# Several hosts give their events these names.
USUAL_EVENTS: dict[str, EventKind] = {
    "UserPromptSubmit": "prompt",
    "SessionStart": "start",
    "SubagentStart": "subagent",
    "PreToolUse": "pre-tool",
    "PostToolUse": "post-tool",
    "PreCompact": "compact",
    "SessionEnd": "end",
}


def ending_of(exit_code: int) -> Ending:
    if exit_code == 0:
        return "succeeded"
    if exit_code in _INTERRUPTED:
        return "unknown"
    return "failed"


def ending_named(exit_code: str) -> Ending:
    """The same for a code that was cut out of a text, and may be none."""
    try:
        return ending_of(int(exit_code))
    except ValueError:
        return "unknown"


class Wire:
    read_tools: tuple[str, ...] = ()
    read_arguments: tuple[str, ...] = ("file_path",)  # the names under which those get a file
    write_tools: tuple[str, ...] = ()
    calls_after_edits = True  # whether the post-tool hook is registered for `write_tools`
    shell_tools: tuple[str, ...] = ()
    task_tools: tuple[str, ...] = ()  # they start a subagent, whose task no other hook gets
    folder_argument = ""  # the one by which a tool is told to work in another folder
    # True where the default sandbox is so tight that our commands fail in the agent's shell.
    shell_is_sandboxed = False
    actor_name = ""  # how its agents sign notes, if not by the host's name
    mcp_client_names: tuple[str, ...] = ()  # how it may begin its name towards an MCP server
    added_tool_arguments: tuple[str, ...] = ()  # its own, which it also sends to MCP tools
    shell_variables: tuple[str, ...] = ()  # set for its agent's shell, and nowhere else
    terminal_variables: tuple[str, ...] = ()  # also set in terminals where a person types
    # What it loads from a project's folders. Of each group it takes the first file that exists.
    instruction_files: tuple[tuple[str, ...], ...] = ()
    instructions_import = False  # whether a line "@path" in them loads that file too
    instruction_bytes = 200_000  # the most that it is taken to read of one

    def __init__(self, events: dict[str, EventKind]) -> None:
        """The keys are the host's names for its events. Any kind of event may be missing."""
        for kind in events.values():
            if kind not in _KINDS:
                raise ValueError(f"{kind!r} is no kind of event; use one of {_KINDS}")
        self.events = events

    def of_sender(self, data: bytes) -> Wire | None:
        """Other programs borrow the host's hooks. Return None for one that we do not answer."""
        return self

    def parse(self, payload: object) -> HookEvent:
        """Raise ValueError if the payload is not that of a hook."""
        if not isinstance(payload, dict):
            raise ValueError("not an object")
        tool = _text(payload, "tool_name")
        arguments = self.tool_arguments(payload)
        command = ""
        ending: Ending = "unknown"
        output = ""
        if tool in self.shell_tools:
            command = arguments.get("command", "")
            ending, output = self.shell_result(payload)
        task = ""
        if tool in self.task_tools:
            task = arguments.get("prompt", "")
        return {
            "prompt": self.prompt(payload),
            "cwd": self.working_folder(_text(payload, "cwd"), arguments),
            "source": _text(payload, "source"),
            "conversation": _text(payload, "session_id"),
            "agent": _text(payload, "agent_id"),
            "transcript": _text(payload, "transcript_path"),
            "trigger": _text(payload, "trigger"),
            "tool": tool,
            "call": _text(payload, "tool_use_id") or command,
            "command": command,
            "ending": ending,
            "output": output,
            "powershell": self.is_powershell(tool),
            "paths": self.written_paths(tool, arguments),
            "read_paths": self.read_paths(tool, arguments),
            "task": task,
            "task_arguments": payload["tool_input"] if task else {},
        }

    def prompt(self, payload: Json) -> str:
        return _text(payload, "prompt")

    def tool_arguments(self, payload: Json) -> dict[str, str]:
        given = payload.get("tool_input")
        if not isinstance(given, dict):
            return {}
        return {key: value for key, value in given.items() if isinstance(value, str)}

    def shell_result(self, payload: Json) -> tuple[Ending, str]:
        """Return how a shell tool's command ended, and what it printed."""
        return "unknown", ""

    def working_folder(self, cwd: str, arguments: dict[str, str]) -> str:
        if self.folder_argument and arguments.get(self.folder_argument):
            return os.path.join(cwd, arguments[self.folder_argument])
        return cwd

    def read_paths(self, tool: str, arguments: dict[str, str]) -> list[str]:
        if tool not in self.read_tools:
            return []
        return [arguments[key] for key in self.read_arguments if arguments.get(key)]

    def written_paths(self, tool: str, arguments: dict[str, str]) -> list[str]:
        if tool not in self.write_tools:
            return []
        return [arguments[key] for key in ("file_path", "notebook_path") if key in arguments]

    def is_powershell(self, tool: str) -> bool:
        return sys.platform == "win32"

    def really_compacts(self, trigger: str) -> bool:
        return True

    def render(self, event: str, reply: HookReply) -> str:
        """Return what the hook prints, which may be nothing."""
        output: Json = {}
        if reply.get("deny"):
            output.update(self.denial(event, reply["deny"]))
        if reply.get("context"):
            output["hookSpecificOutput"] = {
                "hookEventName": event,
                "additionalContext": reply["context"],
            }
        if reply.get("arguments"):
            output["hookSpecificOutput"] = {
                "hookEventName": event,
                "updatedInput": reply["arguments"],
            }
        if reply.get("message"):
            output["systemMessage"] = reply["message"]
        if not output:
            return ""
        return fastjson.dumps(output)

    def denial(self, event: str, reason: str) -> Json:
        return {
            "hookSpecificOutput": {
                "hookEventName": event,
                "permissionDecision": "deny",
                "permissionDecisionReason": reason,
            }
        }

    def payload(
        self,
        event: str,
        conversation: str,
        cwd: str,
        prompt: str = "",
        source: str = "",
        command: str = "",
    ) -> Json:
        """Return what the host would send to a hook."""
        payload: Json = {"session_id": conversation, "cwd": cwd, "hook_event_name": event}
        if prompt:
            payload["prompt"] = prompt
        if source:
            payload["source"] = source
        if command:
            payload["tool_name"] = self.shell_tools[0]
            payload["tool_input"] = {"command": command}
        return payload

    def read_context(self, event: str, printed: str) -> str:
        """Return what the host would give the model, or raise ValueError with why it would not."""
        specific = one_object(printed).get("hookSpecificOutput")
        if not isinstance(specific, dict) or specific.get("hookEventName") != event:
            raise ValueError(
                f"the hook's JSON has no hookSpecificOutput for {event}, so it is dropped"
            )
        return str(specific.get("additionalContext") or "")

    def read_denial(self, event: str, printed: str) -> bool:
        """Say whether the host would stop the tool call. It ignores another host's form."""
        output = one_object(printed)
        return output == self.denial(event, self.denial_reason(output))

    def denial_reason(self, output: Json) -> str:
        specific = output.get("hookSpecificOutput")
        if not isinstance(specific, dict):
            return ""
        return _text(specific, "permissionDecisionReason")


def _text(values: Json, key: str) -> str:
    value = values.get(key) or ""
    if not isinstance(value, str):
        raise ValueError(f"`{key}` is not text")
    return value


def one_object(printed: str) -> Json:
    try:
        output = fastjson.loads(printed)
    except ValueError:
        output = None
    if not isinstance(output, dict) or None in output.values():
        raise ValueError(f"the hook printed something other than one JSON object: {printed[:80]!r}")
    return output
