"""Read one session of OpenCode. This imports no more than a hook may."""

from __future__ import annotations

import time

from radar_hooks.hosts.opencode import places
from radar_hooks.hosts.opencode.database import Database, Message
from radar_hooks.hosts.opencode.wire import result_of, typed_text
from radar_hooks.hosts.reader import ROLES, Call, Reader, Result, Tail, Turn
from radar_hooks.hosts.transcript import object_field, spoken_text, text_field

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from radar_hooks.core.fastjson import Json
    from radar_hooks.hosts.records import Ending

_MAX_LOOK_BACK = 50  # messages before the previous prompt, in which tool calls are looked for


class Transcript(Reader):
    """A place in a session is not a byte, but the time at which a part last changed."""

    def records(self, path: str, tail_bytes: int | None = None) -> Iterator[Json]:
        return map(_record, _messages(path, tail_bytes))

    def turn(self, record: Json) -> Turn | None:
        role = ROLES.get(text_field(record, "role"))
        is_compaction_summary = record.get("summary") is True
        if not role or is_compaction_summary:
            return None
        return Turn(role, spoken_text([{"text": typed_text(part)} for part in record["parts"]]))

    def calls(self, record: Json) -> list[Call]:
        return [
            self.call(place, text_field(part, "tool"), object_field(part["state"], "input"))
            for place, part in _completed_calls(record).items()
        ]

    def results(self, record: Json) -> list[Result]:
        found = []
        for place, part in _completed_calls(record).items():
            # A forked session copies the call under a new id, but with its old time.
            started = object_field(part["state"], "time").get("start")
            identity = f"{text_field(part, 'callID')} {started}"
            found.append(Result(place, part["state"], identity=identity))
        return found

    def shell_result(self, call: Call, result: Result) -> tuple[Ending, str]:
        ending, output = result_of(result.values)
        return ending, output.partition("\n\n<hook_context>")[0]

    def size(self, path: str) -> int:
        file, session = places.split(path)
        with Database(file) as database:
            return database.last_change(session)

    def raw_end(self, path: str, most_bytes: int) -> bytes:
        messages = _messages(path, most_bytes)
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
                self.take_turn(_record(message), tail)
                if time.time() > give_up:
                    break
        return tail

    def _take_new_parts(self, message: Message, tail: Tail, new_from: int) -> None:
        for part in reversed(message.parts):
            if part.changed <= new_from or tail.has_forgotten:
                continue
            if part.values.get("type") == "compaction":
                tail.has_forgotten = True
            times = object_field(object_field(part.values, "state"), "time")
            if not times.get("compacted"):  # or else its output was dropped
                self.take_calls({"parts": [part.values]}, tail)


def _messages(path: str, tail_bytes: int | None) -> list[Message]:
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


def _record(message: Message) -> Json:
    parts = [part.values for part in message.parts]
    return {**message.values, "timestamp": message.at, "parts": parts}


def _completed_calls(record: Json) -> dict[str, Json]:
    """Return them by their place, since each holds its own result."""
    found = {}
    for place, part in enumerate(record["parts"]):
        if part.get("type") == "tool" and object_field(part, "state").get("status") == "completed":
            found[str(place)] = part
    return found
