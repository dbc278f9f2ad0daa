"""Read the transcripts of Gemini CLI. This imports no more than a hook may."""

from __future__ import annotations

import os

from radar_hooks.hosts.reader import Call, Reader, Result, Tail, Turn
from radar_hooks.hosts.transcript import object_field, objects_field, parse, spoken_text, text_field
from radar_hooks.hosts.wire import ending_named

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from radar_hooks.core.fastjson import Json
    from radar_hooks.hosts.reader import Role
    from radar_hooks.hosts.records import Ending

_ROLES: dict[str, Role] = {"user": "user", "gemini": "assistant"}
_MAX_DOCUMENT_BYTES = 1_000_000
_EMPTY_FIELDS = ("(none)", "(empty)")


class Transcript(Reader):
    wanted = (b'"gemini"', b'"user"')
    unwanted = (b'"content":[{"functionResponse"', b'{"$set"')
    compacted = (b'"<state_snapshot>',)  # the summary that replaces the conversation

    def records(self, path: str, tail_bytes: int | None = None) -> Iterator[Json]:
        """A message is written again whenever it grows, and its last record counts."""
        messages: Iterable[Json] = super().records(path, tail_bytes)
        if path.endswith(".json"):
            messages = _messages_of_document(path, tail_bytes)
        by_id: dict[str | int, Json] = {}
        for number, message in enumerate(messages):
            by_id[text_field(message, "id") or number] = message
        return iter(by_id.values())

    def read(self, path: str, start: int, new_from: int, give_up: float) -> Tail:
        if not path.endswith(".json"):
            return super().read(path, start, new_from, give_up)
        # One document does not show which of its parts are new, so only the last exchange counts.
        tail = Tail(os.path.getsize(path), os.path.getmtime(path))
        if tail.size == start:
            return tail
        for message in reversed(_messages_of_document(path, _MAX_DOCUMENT_BYTES)):
            self.take(message, tail, is_new=tail.size != new_from)
            if tail.prompt:
                break
        return tail

    def turn(self, record: Json) -> Turn | None:
        role = _ROLES.get(text_field(record, "type"))
        if not role:
            return None
        return Turn(role, spoken_text(record.get("content"), injected_tag="hook_context"))

    def calls(self, record: Json) -> list[Call]:
        return [
            self.call(place, text_field(call, "name"), object_field(call, "args"))
            for place, call in _completed_calls(record).items()
        ]

    def results(self, record: Json) -> list[Result]:
        return [Result(place, call) for place, call in _completed_calls(record).items()]

    def shell_result(self, call: Call, result: Result) -> tuple[Ending, str]:
        """Unlike the hooks, this also meets the labels of older clients."""
        said = "\n"
        for part in objects_field(result.values, "result"):
            response = object_field(object_field(part, "functionResponse"), "response")
            said += text_field(response, "output")
        said = said.partition("<hook_context>")[0]
        ending: Ending = "succeeded"
        before, has_code, after = said.rpartition("\nExit Code: ")
        if has_code:
            ending = ending_named(after.partition("\n")[0])
            said = before
        said = said.partition("\nOutput: ")[2] or said.partition("\nStdout: ")[2] or said
        lines = [line for line in said.split("\n") if line.split(": ", 1)[-1] not in _EMPTY_FIELDS]
        return ending, "\n".join(lines)


def _completed_calls(message: Json) -> dict[str, Json]:
    """Return them by their place, since each holds its own result. A failed command is one too."""
    calls = enumerate(objects_field(message, "toolCalls"))
    return {str(place): call for place, call in calls if call.get("status") == "success"}


def _messages_of_document(path: str, most_bytes: int | None) -> list[Json]:
    """Older clients keep one JSON document, whose tail cannot be parsed alone."""
    if most_bytes is not None and os.path.getsize(path) > most_bytes:
        return []
    with open(path, "rb") as file:
        return objects_field(parse(file.read()), "messages")
