"""Bytes as editors save them, to text and back without changing one."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from charset_normalizer import CharsetMatch

# Of several possible readings the first counts, so valid UTF-8 is never taken for anything else.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "utf_16_le", "utf_16_be"]
# The library names no byte order, and a note must be written back with the mark that it had.
_BOMS = {
    b"\xef\xbb\xbf": "utf-8",
    b"\xff\xfe\0\0": "utf-32-le",
    b"\0\0\xfe\xff": "utf-32-be",
    b"\xff\xfe": "utf-16-le",
    b"\xfe\xff": "utf-16-be",
}
# UTF-8's accented letters, punctuation and emoji, as they look in cp1252.
_GARBLED = rb"[\xc2\xc3][\x80-\xbf]|\xe2[\x80-\x9e][\x80-\xbf]|\xf0\x9f"
_NO_TEXT = "it is binary, or text in another encoding than UTF-8, UTF-16 or cp1252"
# Bytes of a file name or an argument that are no valid UTF-8 arrive as surrogates from here on.
_FIRST_SURROGATE = 0xDC00


class Decoded:
    def __init__(self, raw: str, encoding: str, bom: bytes = b"") -> None:
        self.raw = raw
        self.encoding = encoding
        self.bom = bom

    @property
    def text(self) -> str:
        """This is for reading: it has LF line ends, and the same line numbers as `raw`."""
        text = self.raw
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        return text

    @property
    def newline(self) -> str:
        crlf = self.raw.count("\r\n")
        counts = {
            "\n": self.raw.count("\n") - crlf,
            "\r\n": crlf,
            "\r": self.raw.count("\r") - crlf,
        }
        return max(counts, key=counts.__getitem__)

    def encode(self, raw: str) -> bytes:
        errors = "surrogateescape"
        if self.encoding.startswith(("utf-16", "utf-32")):
            errors = "surrogatepass"
        return self.bom + raw.encode(self.encoding, errors)


def readable(text: str) -> str:
    """Return the text without surrogates, which Tantivy and terminals refuse.

    Those that stand for stray bytes are read as cp1252.
    """
    try:
        text.encode()
    except UnicodeEncodeError:
        characters = bytes(range(128, 256)).decode("cp1252", "replace")
        stray_bytes = dict(enumerate(characters, _FIRST_SURROGATE + 128))
        return text.translate(stray_bytes).encode(errors="replace").decode()
    return text


def decode(data: bytes) -> Decoded:
    """Raise ValueError, with the cause, for what is no text. This is too slow for a hook."""
    if b"\0" not in data and not _byte_order_mark(data):
        try:
            return Decoded(data.decode(), "utf-8")
        except UnicodeDecodeError:
            pass
    return _detect(data)


def _detect(data: bytes) -> Decoded:
    import charset_normalizer  # slow, and nearly all text is plain UTF-8

    # By default the library drops a reading that looks untidy, as short or symbol-heavy UTF-8
    # does, and believes a note that merely mentions a charset.
    readings = charset_normalizer.from_bytes(
        data,
        steps=1,
        chunk_size=64,
        threshold=float("inf"),
        cp_isolation=_ENCODINGS,
        preemptive_behaviour=False,
    )
    bom = _byte_order_mark(data)
    objections = []
    for reading in sorted(readings, key=lambda reading: _ENCODINGS.index(reading.encoding)):
        objection = _objection(reading, bom)
        if not objection:
            return Decoded(str(reading), _BOMS.get(bom, reading.encoding.replace("_", "-")), bom)
        objections.append(objection)
    if objections:
        raise ValueError(objections[0])
    raise ValueError(_NO_TEXT)


def _byte_order_mark(data: bytes) -> bytes:
    for mark in _BOMS:
        if data.startswith(mark):
            return mark
    return b""


def _objection(reading: CharsetMatch, bom: bytes) -> str:
    """Say why this would be a misreading. Nearly any bytes pass for cp1252 or UTF-16."""
    import re

    text = str(reading)
    if bom and not reading.bom:
        return f"its {_BOMS[bom].upper()} text is cut off or damaged"
    tolerated_nulls = max(2, len(text) / 500)
    if text.count("\0") > tolerated_nulls:
        return "it is binary, not text"
    if reading.encoding == "cp1252":
        if re.search(_GARBLED, reading.raw):
            return "it mixes UTF-8 with bytes of another encoding"
        tolerated_accents = max(12, len(text) / 2)
        if len(re.findall(rb"[\x80-\xff]", reading.raw)) > tolerated_accents:
            return _NO_TEXT
    looks_like_words = text.isascii() or " " in text or "\n" in text
    if reading.encoding in ("utf_16_le", "utf_16_be") and not looks_like_words:
        return _NO_TEXT
    return ""
