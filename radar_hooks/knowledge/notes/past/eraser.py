"""Mask given secrets in each spelling that our own files give them."""

import contextlib
import html
import json
import unicodedata

from radar_hooks.core.decoding import decode
from radar_hooks.core.secrets import secrets
from radar_hooks.vault import reports

MIN_CHARS = 4
# A record stops working without these, and they hold no text of a note.
_STRUCTURAL_KEYS = frozenset(
    "id root operation note notes note_ids path sha256 kind state status source_type "
    "by at machine actor marks note_key pieces".split()
)


class Eraser:
    def __init__(self, texts: list[str]) -> None:
        spellings = {spelling for text in texts for spelling in _spellings(text)}
        self._spellings = sorted(spellings, key=len, reverse=True)

    def text(self, text: str) -> str:
        for spelling in self._spellings:
            text = text.replace(spelling, secrets.MASK)
        return text

    def file(self, data: bytes) -> bytes:
        """Clean a record value by value, so that it stays valid, and any other file as text."""
        with contextlib.suppress(ValueError):
            return self._record(data)
        with contextlib.suppress(ValueError):
            return self._text_file(data)
        return self.text(data.decode(errors="surrogateescape")).encode(errors="surrogateescape")

    def _record(self, data: bytes) -> bytes:
        record = json.loads(data)
        cleaned = self._value(record)
        if cleaned == record:
            return data
        return json.dumps(cleaned, indent=1).encode()

    def _text_file(self, data: bytes) -> bytes:
        decoded = decode(data)
        cleaned = self._excerpt(decoded.raw)
        if cleaned == decoded.raw:
            return data
        return decoded.encode(cleaned)

    def _value(self, value: object) -> object:
        if isinstance(value, str):
            return self._excerpt(value)
        if isinstance(value, list):
            return [self._value(item) for item in value]
        if isinstance(value, dict):
            cleaned = dict(value)
            for key in value.keys() - _STRUCTURAL_KEYS:
                cleaned[key] = self._value(value[key])
            return cleaned
        return value

    def _excerpt(self, text: str) -> str:
        """Also mask the start of a secret at which a line was cut short."""
        *cut, rest = self.text(text).split("…")
        return "…".join([*map(self._with_masked_end, cut), rest])

    def _with_masked_end(self, text: str) -> str:
        for spelling in self._spellings:
            for length in range(min(len(spelling), len(text)), MIN_CHARS - 1, -1):
                if text.endswith(spelling[:length]):
                    return text[:-length] + secrets.MASK
        return text


def _spellings(text: str) -> set[str]:
    forms = (
        text,
        " ".join(text.split()),
        unicodedata.normalize("NFC", text),
        unicodedata.normalize("NFD", text),
    )
    found = set()
    for form in forms:
        in_json = json.dumps(form)[1:-1]
        in_unescaped_json = json.dumps(form, ensure_ascii=False)[1:-1]
        in_yaml = form.replace("'", "''")
        in_html = html.escape(form, quote=False).replace('"', "&#34;").replace("'", "&#39;")
        found |= {form, in_json, in_unescaped_json, in_yaml, in_html, reports.escaped(form)}
    return {spelling for spelling in found if len(spelling) >= MIN_CHARS}
