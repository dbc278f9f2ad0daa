"""Read the transcripts of Qwen Code. This imports no more than a hook may."""

from __future__ import annotations

from radar_hooks.core.fastjson import Json
from radar_hooks.hosts.tail import Look, Reader, is_our_read
from radar_hooks.hosts.transcript import (
    Turn,
    object_field,
    objects_field,
    records,
    spoken_text,
    text_field,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from radar_hooks.hosts.transcript import Role

_ROLES: dict[str, Role] = {"user": "user", "assistant": "assistant"}
# The other subtypes are the client's own messages, such as notifications and timed prompts.
_SPOKEN_SUBTYPES = ("", "mid_turn_user_message")


def turns(path: str, tail_bytes: int | None = None) -> Iterator[Turn]:
    for record in records(path, tail_bytes, containing=(b'"user"', b'"assistant"')):
        turn = turn_of(record)
        if turn:
            yield turn


def turn_of(record: Json) -> Turn | None:
    role = _ROLES.get(text_field(record, "type"))
    if not role or record.get("isSidechain"):
        return None
    if text_field(record, "subtype") not in _SPOKEN_SUBTYPES:
        return None
    typed = text_field(object_field(record, "systemPayload"), "displayText")
    said = [part for part in parts_of(record) if not part.get("thought")]
    text = spoken_text(typed or said, injected_tag="system-reminder")
    if not text:
        return None
    return Turn(role, text, text_field(record, "timestamp"), text_field(record, "cwd"))


def parts_of(record: Json) -> list[Json]:
    return objects_field(object_field(record, "message"), "parts")


class TailReader(Reader):
    wanted = (b'"assistant"', b'"user"')
    unwanted = (b'"type":"system"', b'"type":"tool_result"')
    compacted = (b'"subtype":"chat_compression"',)

    def __init__(self) -> None:
        self._failed: set[str] = set()

    def wants(self, head: bytes, line: bytes) -> bool:
        return super().wants(head, line) or b'"response":{"error"' in head

    def turn(self, record: Json) -> Turn | None:
        return turn_of(record)

    def looks(self, record: Json) -> list[Look]:
        if record.get("isSidechain"):
            return []
        found = []
        for part in parts_of(record):
            result = object_field(part, "functionResponse")
            if "error" in object_field(result, "response"):
                self._failed.add(text_field(result, "id"))
            call = object_field(part, "functionCall")
            if call and text_field(call, "id") not in self._failed:
                found.append(_look(call, text_field(record, "cwd")))
        return found


def _look(call: Json, cwd: str) -> Look:
    tool = text_field(call, "name")
    given = object_field(call, "args")
    if tool == "tool_call":  # the bridge to tools that were not offered up front, such as ours
        tool = text_field(given, "name")
        given = object_field(given, "arguments")
    look = Look(text_field(given, "directory") or cwd)
    if tool == "read_file":
        look.file = text_field(given, "file_path")
    elif tool == "run_shell_command":
        look.command = text_field(given, "command")
    elif is_our_read(tool):
        look.note = text_field(given, "note")
    return look
