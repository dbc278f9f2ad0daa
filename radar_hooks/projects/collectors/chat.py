"""The last request and answer of a session, from the host's transcript."""

import json
import os
import re
from collections.abc import Iterator
from typing import Any

from radar_hooks.base import secrets, text

_TAIL = 2_000_000
_EXCERPT = 300
_INJECTED = re.compile(r"<(hook_context|system-reminder)>.*?</\1>", re.DOTALL)
_ROLES = {"user": "user", "assistant": "assistant", "gemini": "assistant", "model": "assistant"}


def excerpt(transcript: str) -> str:
    with open(transcript, "rb") as file:
        file.seek(max(0, os.path.getsize(transcript) - _TAIL))
        data = file.read().decode(errors="replace")
    last = {role: said for record in _records(data) for role, said in _messages(record)}
    parts = (("Asked", last.get("user")), ("Answered", last.get("assistant")))
    return " ".join(
        f"{label}: {text.one_line(secrets.mask(said[:20_000]), _EXCERPT)}"
        for label, said in parts
        if said
    )


def _records(data: str) -> Iterator[Any]:
    for part in [data] if data.startswith("{\n") else data.split("\n"):
        try:
            yield json.loads(part)
        except (ValueError, RecursionError):
            continue  # the tail starts in the middle of a line


def _messages(record: Any) -> Iterator[tuple[str, str]]:
    if not isinstance(record, dict) or record.get("isMeta") or record.get("isSidechain"):
        return
    listed = record["messages"] if isinstance(record.get("messages"), list) else []
    for inner in [record.get("message"), record.get("payload"), *listed]:
        yield from _messages(inner)
    role, content = _ROLES.get(str(record.get("role") or record.get("type"))), record.get("content")
    blocks = (
        [block.get("text") for block in content if isinstance(block, dict)]
        if isinstance(content, list)
        else [content]
    )
    blocks = [_INJECTED.sub("", block).strip() for block in blocks if isinstance(block, str)]
    said = [block for block in blocks if block and not block.startswith("<")]
    if role and said:
        yield role, "\n".join(said)
