"""What the hosts' transcript readers share. It imports no more than a hook may."""

from __future__ import annotations

import os

from radar_hooks.core import fastjson
from radar_hooks.core.fastjson import Json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator


def records(path: str, tail_bytes: int | None, containing: tuple[bytes, ...]) -> Iterator[Json]:
    """Yield the objects of a JSON Lines file. Only lines with one of those strings are parsed."""
    with open(path, "rb") as file:
        size = os.fstat(file.fileno()).st_size
        if tail_bytes is not None and size > tail_bytes:
            file.seek(size - tail_bytes - 1)
            file.readline()  # the rest of the line in which the tail begins
        for line in file:
            if any(wanted in line for wanted in containing):
                record = parse(line)
                if record:
                    yield record


def parse(data: bytes) -> Json:
    """Return the JSON object, or an empty one for anything else."""
    text = data.decode(errors="replace").lstrip("\ufeff").strip()
    if not text.endswith("}"):  # the host is still writing it
        return {}
    try:
        value = fastjson.loads(text)
    except (ValueError, RecursionError):
        return {}
    if not isinstance(value, dict):
        return {}
    return value


def text_field(record: Json, key: str) -> str:
    value = record.get(key)
    if isinstance(value, str):
        return value
    return ""


def object_field(record: Json, key: str) -> Json:
    value = record.get(key)
    if isinstance(value, dict):
        return value
    return {}


def objects_field(record: Json, key: str) -> list[Json]:
    value = record.get(key)
    if isinstance(value, list):
        return [item for item in value if isinstance(item, dict)]
    return []


def spoken_text(content: object, injected_tag: str = "") -> str:
    """Join a message's text, given whole or in blocks, and leave out what the host added."""
    blocks = []
    if isinstance(content, str):
        blocks = [content]
    elif isinstance(content, list):
        blocks = [text_field(block, "text") for block in content if isinstance(block, dict)]
    spoken = []
    for block in blocks:
        if injected_tag:
            block = _without_element(block, injected_tag)
        block = block.strip()
        # Hosts put their own messages in tags, and keep inventing new ones.
        if block and not block.startswith("<"):
            spoken.append(block)
    return "\n".join(spoken)


def _without_element(text: str, tag: str) -> str:
    kept: list[str] = []
    while True:
        before, _, inside = text.partition(f"<{tag}>")
        _, closing, after = inside.partition(f"</{tag}>")
        if not closing:
            return "".join(kept) + text
        kept.append(before)
        text = after
