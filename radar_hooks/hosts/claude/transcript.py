"""Read the transcripts of Claude Code. This imports no more than a hook may."""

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
_NOT_THE_CONVERSATION = ("isMeta", "isSidechain", "isCompactSummary")
_INTERRUPTION = "[Request interrupted by user"
_FAILED = (b'"is_error":true', b'"is_error": true')


def turns(path: str, tail_bytes: int | None = None) -> Iterator[Turn]:
    for record in records(path, tail_bytes, containing=(b'"user"', b'"assistant"')):
        turn = _turn(record)
        if turn:
            yield turn


def _turn(record: Json) -> Turn | None:
    message = object_field(record, "message")
    role = _ROLES.get(text_field(record, "type") or text_field(message, "role"))
    if not role or any(record.get(flag) for flag in _NOT_THE_CONVERSATION):
        return None
    text = spoken_text(message.get("content"), injected_tag="system-reminder")
    if not text or text.startswith(_INTERRUPTION):
        return None
    return Turn(role, text, text_field(record, "timestamp"), text_field(record, "cwd"))


class TailReader(Reader):
    wanted = (b'"assistant"', b'"user"')
    unwanted = (b'"tool_result"', b'"api-request', b'"attachment"')
    compacted = (b'"compact_boundary"',)
    cleared = (b'"<command-name>/clear<',)

    def __init__(self) -> None:
        self._failed: set[str] = set()

    def wants(self, head: bytes, line: bytes) -> bool:
        return super().wants(head, line) or _FAILED[0] in head or _FAILED[1] in head

    def turn(self, record: Json) -> Turn | None:
        return _turn(record)

    def looks(self, record: Json) -> list[Look]:
        if record.get("isSidechain"):
            return []
        found = []
        for block in objects_field(object_field(record, "message"), "content"):
            if block.get("is_error"):
                self._failed.add(text_field(block, "tool_use_id"))
            elif block.get("type") == "tool_use" and text_field(block, "id") not in self._failed:
                found.append(_look(block, text_field(record, "cwd")))
        return found


def _look(call: Json, cwd: str) -> Look:
    tool = text_field(call, "name")
    given = object_field(call, "input")
    look = Look(cwd)
    if tool == "Read":
        look.file = text_field(given, "file_path")
    elif tool in ("Bash", "PowerShell"):
        look.command = text_field(given, "command")
        look.powershell = tool == "PowerShell"
    elif is_our_read(tool):
        look.note = text_field(given, "note")
    return look
