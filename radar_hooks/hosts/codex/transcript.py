"""Read the transcripts of Codex. This imports no more than a hook may."""

from __future__ import annotations

from radar_hooks.hosts.codex.wire import ending_of_item
from radar_hooks.hosts.reader import ROLES, Call, Reader, Result, Turn, is_our_read
from radar_hooks.hosts.transcript import object_field, parse, spoken_text, text_field
from radar_hooks.hosts.wire import ending_named

TYPE_CHECKING = False
if TYPE_CHECKING:
    from radar_hooks.core.fastjson import Json
    from radar_hooks.hosts.records import Ending

_SHELL_TOOLS = ("_exec_command", "_shell", "_shell_command")
_EXIT_LABELS = ("Process exited with code ", "Exit code: ")


class Transcript(Reader):
    """Older clients record only the model's calls and their outputs.

    Newer ones add a completed item between the two, and have only that for a script's call.
    """

    wanted = (b'"function_call"', b'"CommandExecution"', b'"McpToolCall"', b'"message"')
    unwanted = (b'_call_output"', b'"reasoning"')
    answers = (b'"function_call_output"', b'"FileChange"')
    compacted = (b'"type":"compacted"', b'"type": "compacted"')

    def turn(self, record: Json) -> Turn | None:
        """Read the `response_item` records. The `event_msg` records say the same again."""
        payload = object_field(record, "payload")
        role = ROLES.get(text_field(payload, "role"))
        if not role or (role == "user" and _is_from_codex(payload)):
            return None
        return Turn(role, spoken_text(payload.get("content")))

    def calls(self, record: Json) -> list[Call]:
        payload = object_field(record, "payload")
        if payload.get("type") == "function_call":
            tool = f"{text_field(payload, 'namespace')}_{text_field(payload, 'name')}"
            given = parse(text_field(payload, "arguments").encode(errors="replace"))
            return [_call(text_field(payload, "call_id"), tool, given)]
        item = object_field(payload, "item")
        if not item:
            return []
        call = Call(text_field(item, "id"), text_field(item, "cwd").removeprefix("file://"))
        if item.get("type") == "McpToolCall":
            tool = f"{text_field(item, 'server')}_{text_field(item, 'tool')}"
            return [_call(call.id, tool, object_field(item, "arguments"))]
        if item.get("type") == "CommandExecution":
            call.command = _script_of(item.get("command"))
        elif item.get("type") == "FileChange" and item.get("status") == "completed":
            call.edited = list(object_field(item, "changes"))
        return [call]

    def results(self, record: Json) -> list[Result]:
        payload = object_field(record, "payload")
        if payload.get("type") == "function_call_output":
            return [Result(text_field(payload, "call_id"), payload)]
        item = object_field(payload, "item")
        if not item:
            return []
        return [Result(text_field(item, "id"), item)]

    def shell_result(self, call: Call, result: Result) -> tuple[Ending, str]:
        if result.values.get("type") == "CommandExecution":
            return ending_of_item(result.values), text_field(result.values, "aggregated_output")
        head, _, output = text_field(result.values, "output").partition("Output:\n")
        for line in head.splitlines():
            if line.startswith(_EXIT_LABELS):
                return ending_named(line.rpartition(" ")[2]), output
        return "unknown", ""


def _is_from_codex(message: Json) -> bool:
    """Codex also sends its own instructions in the user's role, and labels their kind."""
    labels = message.get("internal_chat_message_metadata_passthrough")
    if not isinstance(labels, dict):
        return False
    kinds = labels.get("content_item_kinds")
    if not isinstance(kinds, list) or not kinds:
        return False
    return not any(str(kind).startswith(("user.", "unknown")) for kind in kinds)


def _call(id: str, tool: str, given: Json) -> Call:
    call = Call(id, text_field(given, "workdir"))
    if is_our_read(tool):
        call.note = text_field(given, "note")
    elif tool.endswith(_SHELL_TOOLS):
        call.command = _script_of(given.get("cmd") or given.get("command"))
    return call


def _script_of(command: object) -> str:
    """A command is a line for the shell, or words such as `bash -lc LINE`."""
    if isinstance(command, str):
        return command
    if not isinstance(command, list):
        return ""
    words = [str(word) for word in command]
    if len(words) > 2 and words[-2] in ("-lc", "-c", "-Command"):
        return words[-1]
    return " ".join(f"'{word}'" for word in words)
