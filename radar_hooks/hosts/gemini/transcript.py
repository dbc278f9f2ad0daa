"""Read the transcripts of Gemini CLI. This imports no more than a hook may."""

from __future__ import annotations

import os

from radar_hooks.base.fastjson import Json
from radar_hooks.hosts.transcript import Turn, parse, records, spoken_text, text_field

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from radar_hooks.hosts.transcript import Role

_ROLES: dict[str, Role] = {"user": "user", "gemini": "assistant"}


def turns(path: str, tail_bytes: int | None = None) -> Iterator[Turn]:
    """A message is written again whenever it grows, and its last record counts."""
    by_id: dict[str | int, Turn] = {}
    for number, message in enumerate(_messages(path, tail_bytes)):
        role = _ROLES.get(text_field(message, "type"))
        if role:
            text = spoken_text(message.get("content"), injected_tag="hook_context")
            turn = Turn(role, text, text_field(message, "timestamp"), "")
            by_id[text_field(message, "id") or number] = turn
    for turn in by_id.values():
        if turn.text:
            yield turn


def _messages(path: str, tail_bytes: int | None) -> Iterator[Json]:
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
