"""The last request and answer of a session."""

from radar_hooks import hosts
from radar_hooks.base import secrets, text

_TAIL_BYTES = 2_000_000
_MOST_MASKED = 20_000  # characters; far more than is shown, so that no secret is cut in two
_LONGEST_EXCERPT = 300
_LABELS = {"user": "Asked", "assistant": "Answered"}


def excerpt(host: str, transcript: str) -> str:
    last: dict[str, str] = {}
    for turn in hosts.turns(host, transcript, tail_bytes=_TAIL_BYTES):
        last[turn.role] = turn.text
    parts = []
    for role, label in _LABELS.items():
        if role in last:
            masked = secrets.mask(last[role][:_MOST_MASKED])
            parts.append(f"{label}: {text.one_line(masked, _LONGEST_EXCERPT)}")
    return " ".join(parts)
