"""Read one session of OpenCode. This imports no more than a hook may."""

from __future__ import annotations

import time

from radar_hooks.hosts.opencode import places
from radar_hooks.hosts.opencode.database import Database, Message
from radar_hooks.hosts.opencode.wire import typed_text
from radar_hooks.hosts.tail import Look, Reader, Tail, is_our_read
from radar_hooks.hosts.transcript import Turn, object_field, spoken_text, text_field

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from radar_hooks.core.fastjson import Json
    from radar_hooks.hosts.transcript import Role

_ROLES: dict[str, Role] = {"user": "user", "assistant": "assistant"}
_MAX_LOOK_BACK = 50  # messages before the previous prompt, in which tool calls are looked for


def turns(path: str, tail_bytes: int | None = None) -> Iterator[Turn]:
    for message in messages_of(path, tail_bytes):
        turn = turn_of(message)
        if turn:
            yield turn


def messages_of(path: str, tail_bytes: int | None) -> list[Message]:
    """Return the messages of the session at that address, oldest first."""
    file, session = places.split(path)
    found = []
    size = 0
    with Database(file) as database:
        for message in database.messages_backwards(session):
            found.append(message)
            size += message.size
            if tail_bytes is not None and size >= tail_bytes:
                break
    return found[::-1]


def turn_of(message: Message) -> Turn | None:
    role = _ROLES.get(text_field(message.values, "role"))
    is_compaction_summary = message.values.get("summary") is True
    if not role or is_compaction_summary:
        return None
    text = spoken_text([{"text": typed_text(part.values)} for part in message.parts])
    if not text:
        return None
    return Turn(role, text, message.at, text_field(object_field(message.values, "path"), "cwd"))


def completed_call(part: Json) -> Json:
    """Return the state of a tool call that came to its end, or an empty one."""
    state = object_field(part, "state")
    if part.get("type") != "tool" or state.get("status") != "completed":
        return {}
    return state


class TailReader(Reader):
    """A place in a session is not a byte, but the time at which a part last changed."""

    def size(self, path: str) -> int:
        file, session = places.split(path)
        with Database(file) as database:
            return database.last_change(session)

    def raw_end(self, path: str, most_bytes: int) -> bytes:
        messages = messages_of(path, most_bytes)
        return b"\n".join(part.data for message in messages for part in message.parts)

    def read(self, path: str, start: int, new_from: int, give_up: float) -> Tail:
        file, session = places.split(path)
        with Database(file, give_up) as database:
            changed = database.last_change(session)
            tail = Tail(changed, changed / 1000)
            looked_back = 0
            for message in database.messages_backwards(session):
                if tail.prompt:
                    looked_back += 1
                    if message.created <= new_from or looked_back > _MAX_LOOK_BACK:
                        break
                self._take_new_parts(message, tail, new_from)
                self.take_turn(turn_of(message), tail)
                if time.time() > give_up:
                    break
        return tail

    def _take_new_parts(self, message: Message, tail: Tail, new_from: int) -> None:
        for part in reversed(message.parts):
            if part.changed <= new_from or tail.has_forgotten:
                continue
            if part.values.get("type") == "compaction":
                tail.has_forgotten = True
            tail.looks += self.looks(part.values)

    def looks(self, record: Json) -> list[Look]:
        call = completed_call(record)
        if not call or object_field(call, "time").get("compacted"):  # its output was dropped
            return []
        tool = text_field(record, "tool")
        given = object_field(call, "input")
        if tool == "read":
            return [Look(file=text_field(given, "filePath"))]
        if tool == "bash":
            return [Look(text_field(given, "workdir"), command=text_field(given, "command"))]
        if is_our_read(tool):
            return [Look(note=text_field(given, "note"))]
        return []
