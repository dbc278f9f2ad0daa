"""Read the transcripts of Claude Code. This imports no more than a hook may."""

from __future__ import annotations

from radar_hooks.hosts.transcript import Turn, records, spoken_text, text_field

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from radar_hooks.hosts.transcript import Role

_ROLES: dict[str, Role] = {"user": "user", "assistant": "assistant"}
_NOT_THE_CONVERSATION = ("isMeta", "isSidechain", "isCompactSummary")


def turns(path: str, tail_bytes: int | None = None) -> Iterator[Turn]:
    for record in records(path, tail_bytes, containing=(b'"user"', b'"assistant"')):
        role = _ROLES.get(text_field(record, "type"))
        message = record.get("message")
        if not role or not isinstance(message, dict):
            continue
        if any(record.get(flag) for flag in _NOT_THE_CONVERSATION):
            continue
        text = spoken_text(message.get("content"), injected_tag="system-reminder")
        if text:
            yield Turn(role, text, text_field(record, "timestamp"), text_field(record, "cwd"))
