"""Read the session files of Pi. This imports no more than a hook may."""

from __future__ import annotations

from radar_hooks.core.fastjson import Json
from radar_hooks.hosts.pi.wire import WIRE, file_path, without_skill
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


def turns(path: str, tail_bytes: int | None = None) -> Iterator[Turn]:
    cwd = ""
    for record in records(path, tail_bytes, containing=(b'"session"', b'"user"', b'"assistant"')):
        if record.get("type") == "session":
            cwd = text_field(record, "cwd")
        turn = _turn(record, cwd)
        if turn:
            yield turn


def _turn(record: Json, cwd: str = "") -> Turn | None:
    message = object_field(record, "message")
    role = _ROLES.get(text_field(message, "role"))
    if not role:
        return None
    blocks = [text_field(block, "text") for block in objects_field(message, "content")]
    text = spoken_text(without_skill(text_field(message, "content") or "\n".join(blocks)))
    if not text:
        return None
    return Turn(role, text, text_field(record, "timestamp"), cwd)


class TailReader(Reader):
    wanted = (b'"assistant"', b'"user"')
    unwanted = (b'"role":"toolResult"', b'"role":"system"', b'"type":"custom')
    compacted = (b'{"type":"compaction"',)

    def __init__(self) -> None:
        self._failed: set[str] = set()

    def wants(self, head: bytes, line: bytes) -> bool:
        return super().wants(head, line) or b'"isError":true' in line

    def turn(self, record: Json) -> Turn | None:
        return _turn(record)

    def looks(self, record: Json) -> list[Look]:
        message = object_field(record, "message")
        if message.get("isError"):
            self._failed.add(text_field(message, "toolCallId"))
        found = []
        for block in objects_field(message, "content"):
            if block.get("type") != "toolCall":
                continue
            call = text_field(block, "id")
            if call in self._failed:
                self._failed.remove(call)  # some providers use an id again
            else:
                found.append(_look(block))
        return found


def _look(call: Json) -> Look:
    tool = text_field(call, "name")
    given = object_field(call, "arguments")
    look = Look()
    if tool == "read":
        look.file = file_path(text_field(given, "path"))
    elif tool in WIRE.shell_tools:
        look.command = text_field(given, "command")
        look.powershell = WIRE.is_powershell(tool)
    elif is_our_read(tool):
        look.note = text_field(given, "note")
    return look
