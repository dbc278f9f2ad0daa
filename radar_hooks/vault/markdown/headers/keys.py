"""Which header key holds one of our values.

A key that a note already uses for something else stays the note's.
"""

from typing import Any

from radar_hooks.vault.markdown import dates
from radar_hooks.vault.markdown.headers.header import Header

KINDS = {"dated": "dated", "datiert": "dated", "durable": "durable", "dauerhaft": "durable"}
# `art` comes before our own key because every release reads it.
_KIND_KEYS = ("kind", "art", "radar_kind")
_NEEDED_FIELD = {"verified": "by", "revised": "by", "rechecked": "by", "sources": "resource"}
RETIRED = ("deprecated", "superseded")  # values of `status`


def is_free(header: Header, key: str) -> bool:
    return header.values.get(key) in (None, "", [], "null", "~")


def for_kind(header: Header) -> str:
    for key in _KIND_KEYS:
        if header.text(key).lower() in KINDS:
            return key
    for key in _KIND_KEYS:
        if is_free(header, key):
            return key
    return _KIND_KEYS[-1]


def ours(header: Header, key: str) -> str:
    """Return the key, or its spare `radar_KEY` if the note keeps something of its own there."""
    spare = f"radar_{key}"
    if spare in header.values:
        return spare
    if is_free(header, key) or _has_our_shape(header, key):
        return key
    return spare


def _has_our_shape(header: Header, key: str) -> bool:
    if key == "as_of":
        return bool(dates.parse(header.text(key)))
    entries = header.values[key]
    if not isinstance(entries, list):
        entries = [entries]
    mappings = header.mappings(key)
    return len(mappings) == len(entries) and all(_NEEDED_FIELD[key] in entry for entry in mappings)


def signatures(header: Header, key: str) -> list[dict[str, Any]]:
    """Return who verified, revised or rechecked the note, from the key and from its spare."""
    return [*header.mappings(f"radar_{key}"), *header.mappings(key)]
