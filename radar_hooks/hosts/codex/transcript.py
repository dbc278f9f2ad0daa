"""Read the transcripts of Codex. This imports no more than a hook may."""

from __future__ import annotations

from radar_hooks.core.fastjson import Json
from radar_hooks.hosts.tail import Look, Reader, is_our_read
from radar_hooks.hosts.transcript import Turn, object_field, parse, records, spoken_text, text_field

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from radar_hooks.hosts.transcript import Role

_ROLES: dict[str, Role] = {"user": "user", "assistant": "assistant"}
_WANTED = (b'"message"', b'"session_meta"', b'"turn_context"')


def turns(path: str, tail_bytes: int | None = None) -> Iterator[Turn]:
    """Read the `response_item` records. The `event_msg` records say the same again."""
    cwd = ""
    for record in records(path, tail_bytes, containing=_WANTED):
        if record.get("type") in ("session_meta", "turn_context"):
            cwd = text_field(object_field(record, "payload"), "cwd") or cwd
            continue
        turn = _turn(record, cwd)
        if turn:
            yield turn


def _turn(record: Json, cwd: str) -> Turn | None:
    payload = object_field(record, "payload")
    role = _ROLES.get(text_field(payload, "role"))
    if not role or (role == "user" and _is_from_codex(payload)):
        return None
    text = spoken_text(payload.get("content"))
    if not text:
        return None
    return Turn(role, text, text_field(record, "timestamp"), cwd)


def _is_from_codex(message: Json) -> bool:
    """Codex also sends its own instructions in the user's role, and labels their kind."""
    labels = message.get("internal_chat_message_metadata_passthrough")
    if not isinstance(labels, dict):
        return False
    kinds = labels.get("content_item_kinds")
    if not isinstance(kinds, list) or not kinds:
        return False
    return not any(str(kind).startswith(("user.", "unknown")) for kind in kinds)


class TailReader(Reader):
    wanted = (b'"function_call"', b'"CommandExecution"', b'"McpToolCall"', b'"message"')
    unwanted = (b'_call_output"', b'"reasoning"')
    compacted = (b'"type":"compacted"', b'"type": "compacted"')

    def turn(self, record: Json) -> Turn | None:
        return _turn(record, "")

    def looks(self, record: Json) -> list[Look]:
        """A call that a script makes is only among the completed items, so both are read."""
        payload = object_field(record, "payload")
        item = object_field(payload, "item")
        if item.get("type") == "CommandExecution":
            cwd = text_field(item, "cwd").removeprefix("file://")
            return [Look(cwd, command=script_of(item.get("command")))]
        if item.get("type") == "McpToolCall":
            tool = f"{text_field(item, 'server')}_{text_field(item, 'tool')}"
            return _looks(tool, object_field(item, "arguments"))
        if payload.get("type") == "function_call":
            tool = f"{text_field(payload, 'namespace')}_{text_field(payload, 'name')}"
            return _looks(tool, parse(text_field(payload, "arguments").encode(errors="replace")))
        return []


def _looks(tool: str, given: Json) -> list[Look]:
    if is_our_read(tool):
        return [Look(note=text_field(given, "note"))]
    if tool.endswith(("_exec_command", "_shell", "_shell_command")):
        command = script_of(given.get("cmd") or given.get("command"))
        return [Look(text_field(given, "workdir"), command=command)]
    return []


def script_of(command: object) -> str:
    """A command is a line for the shell, or words such as `bash -lc LINE`."""
    if isinstance(command, str):
        return command
    if not isinstance(command, list):
        return ""
    words = [str(word) for word in command]
    if len(words) > 2 and words[-2] in ("-lc", "-c", "-Command"):
        return words[-1]
    return " ".join(f"'{word}'" for word in words)
