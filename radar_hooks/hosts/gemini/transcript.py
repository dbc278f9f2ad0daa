"""Read the transcripts of Gemini CLI. This imports no more than a hook may."""

from __future__ import annotations

import os

from radar_hooks.core.fastjson import Json
from radar_hooks.hosts.tail import Look, Reader, Tail, is_our_read
from radar_hooks.hosts.transcript import (
    Turn,
    object_field,
    objects_field,
    parse,
    records,
    spoken_text,
    text_field,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from radar_hooks.hosts.transcript import Role

_ROLES: dict[str, Role] = {"user": "user", "gemini": "assistant"}
_MAX_DOCUMENT_BYTES = 1_000_000


def turns(path: str, tail_bytes: int | None = None) -> Iterator[Turn]:
    """A message is written again whenever it grows, and its last record counts."""
    by_id: dict[str | int, Turn] = {}
    for number, message in enumerate(messages_of(path, tail_bytes)):
        turn = _turn(message)
        if turn:
            by_id[text_field(message, "id") or number] = turn
    for turn in by_id.values():
        if turn.text:
            yield turn


def _turn(message: Json) -> Turn | None:
    role = _ROLES.get(text_field(message, "type"))
    if not role:
        return None
    text = spoken_text(message.get("content"), injected_tag="hook_context")
    return Turn(role, text, text_field(message, "timestamp"), "")


def messages_of(path: str, tail_bytes: int | None) -> Iterator[Json]:
    if not path.endswith(".json"):
        yield from records(path, tail_bytes, containing=(b'"user"', b'"gemini"'))
        return
    # Older clients keep one JSON document, whose tail cannot be parsed alone.
    if tail_bytes is not None and os.path.getsize(path) > tail_bytes:
        return
    with open(path, "rb") as file:
        messages = parse(file.read()).get("messages")
    if isinstance(messages, list):
        yield from (message for message in messages if isinstance(message, dict))


class TailReader(Reader):
    wanted = (b'"gemini"', b'"user"')
    unwanted = (b'"content":[{"functionResponse"', b'{"$set"')
    compacted = (b'"<state_snapshot>',)  # the summary that replaces the conversation

    def read(self, path: str, start: int, new_from: int, give_up: float) -> Tail:
        if not path.endswith(".json"):
            return super().read(path, start, new_from, give_up)
        # One document does not show which of its parts are new, so only the last exchange counts.
        tail = Tail(os.path.getsize(path), os.path.getmtime(path))
        if tail.size == start:
            return tail
        for message in reversed(list(messages_of(path, _MAX_DOCUMENT_BYTES))):
            self.take(message, tail, is_new=tail.size != new_from)
            if tail.prompt:
                break
        return tail

    def turn(self, record: Json) -> Turn | None:
        return _turn(record)

    def looks(self, record: Json) -> list[Look]:
        found = []
        for call in objects_field(record, "toolCalls"):
            if call.get("status") != "success":
                continue
            tool = text_field(call, "name")
            given = object_field(call, "args")
            if tool == "read_file":
                file = text_field(given, "file_path") or text_field(given, "absolute_path")
                found.append(Look(file=file))
            elif tool == "run_shell_command":
                command = text_field(given, "command")
                found.append(Look(text_field(given, "dir_path"), command=command))
            elif is_our_read(tool):
                found.append(Look(note=text_field(given, "note")))
        return found
