"""Read the transcripts of Codex. This imports no more than a hook may."""

from __future__ import annotations

from radar_hooks.base.fastjson import Json
from radar_hooks.hosts.transcript import Turn, records, spoken_text, text_field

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
        payload = record.get("payload")
        if not isinstance(payload, dict):
            continue
        if record.get("type") in ("session_meta", "turn_context"):
            cwd = text_field(payload, "cwd") or cwd
            continue
        role = _ROLES.get(text_field(payload, "role"))
        if not role or (role == "user" and _is_from_codex(payload)):
            continue
        text = spoken_text(payload.get("content"))
        if text:
            yield Turn(role, text, text_field(record, "timestamp"), cwd)


def _is_from_codex(message: Json) -> bool:
    """Codex also sends its own instructions in the user's role, and labels their kind."""
    labels = message.get("internal_chat_message_metadata_passthrough")
    if not isinstance(labels, dict):
        return False
    kinds = labels.get("content_item_kinds")
    if not isinstance(kinds, list) or not kinds:
        return False
    return not any(str(kind).startswith(("user.", "unknown")) for kind in kinds)
