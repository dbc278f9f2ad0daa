"""A note's properties as they are written, for the macro in `properties.html`."""

from collections.abc import Iterator
from itertools import islice
from typing import TypedDict

from radar_hooks.core.secrets import secrets
from radar_hooks.faces.desk import rendering
from radar_hooks.vault.markdown.note import Note

_MAX_PROPERTIES = 100
_MAX_ENTRIES = 50  # of one list
_MAX_CHARACTERS = 2000  # of one entry
# The page of a note shows these in other ways, or they mean nothing to a reader.
SHOWN_ELSEWHERE = ("id", "title", "tags", "sources", "generated", "revised", "verified")


class Property(TypedDict):
    name: str  # a nested key comes after those above it, as in `server.port`
    entries: list[str]  # as HTML


def shown(
    note: Note, find: rendering.Find, language: str, without: tuple[str, ...] = SHOWN_ELSEWHERE
) -> list[Property]:
    values = {key: one for key, one in note.header.spelled.items() if key.lower() not in without}
    found = []
    for keys, texts in islice(_leaves([], values), _MAX_PROPERTIES):
        entries = [
            rendering.value_html(_masked(keys, text), note.path, find, language)
            for text in texts[:_MAX_ENTRIES]
        ]
        if len(texts) > _MAX_ENTRIES:
            entries.append("…")
        found.append(Property(name=".".join(keys), entries=entries))
    return found


def _leaves(keys: list[str], value: object) -> Iterator[tuple[list[str], list[str]]]:
    """Yield the keys that lead to each text or list of texts. Empty ones are left out."""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _leaves([*keys, secrets.mask(key)], inner)
        return
    items = value if isinstance(value, list) else [value]
    texts = [item.strip() for item in items if isinstance(item, str) and item.strip()]
    if texts:
        yield keys, texts
    for number, item in enumerate(items, 1):
        if isinstance(item, dict):
            yield from _leaves([*keys, str(number)], item)
        elif isinstance(item, list) and len(item) == 1 and isinstance(item[0], str):
            yield keys, [f"[[{item[0]}]]"]  # to YAML, a link without quotes is a list in a list
        elif isinstance(item, list):
            yield from _leaves(keys, item)


def _masked(keys: list[str], text: str) -> str:
    """A password is known by a key before it."""
    for key in keys:
        text = secrets.mask(f"{key}: {text}").removeprefix(f"{key}: ")
    if len(text) > _MAX_CHARACTERS:
        return text[:_MAX_CHARACTERS] + " …"
    return text
