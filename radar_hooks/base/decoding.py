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
# Bytes of a file name or an argument that are no valid UTF-8 arrive as surrogates. They are shown as cp1252.
_STRAY: dict[int, str] = {}


class Decoded:
    def __init__(self, raw: str, encoding: str, bom: bytes = b"") -> None:
        self.raw = raw
        self.encoding = encoding
        self.bom = bom

    @property
    def text(self) -> str:
        """For reading: LF line ends and the same line numbers as `raw`."""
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
        errors = "surrogatepass" if self.encoding[4:6] in ("16", "32") else "surrogateescape"
        return self.bom + raw.encode(self.encoding, errors)


def readable(text: str) -> str:
    """The text without surrogates, which Tantivy and terminals refuse."""
    try:
        text.encode()
    except UnicodeEncodeError:
        if not _STRAY:
            _STRAY.update(
                {
                    0xDC00 + byte: bytes([byte]).decode("cp1252", "replace")
                    for byte in range(128, 256)
                }
            )
        return text.translate(_STRAY).encode(errors="replace").decode()
    return text


def decode(data: bytes) -> Decoded:
    """Raises ValueError, with the cause, for what cannot be read as text. Too slow an import for a prompt."""
    import charset_normalizer

    # By default the library drops a reading that looks untidy, as short or symbol-heavy UTF-8 does, and
    # believes a note that merely mentions a charset.
    readings = charset_normalizer.from_bytes(
        data,
        steps=1,
        chunk_size=64,
        threshold=float("inf"),
        cp_isolation=_ENCODINGS,
        preemptive_behaviour=False,
    )
    bom = next((mark for mark in _BOMS if data.startswith(mark)), b"")
    objections = []
    for reading in sorted(readings, key=lambda reading: _ENCODINGS.index(reading.encoding)):
        objection = _objection(reading, bom)
        if not objection:
            return Decoded(str(reading), _BOMS.get(bom, reading.encoding.replace("_", "-")), bom)
        objections.append(objection)
    raise ValueError(objections[0] if objections else _NO_TEXT)


def _objection(reading: CharsetMatch, bom: bytes) -> str:
    """Why this reading would be a misreading. Nearly any bytes pass for cp1252 or UTF-16."""
    import re

    text = str(reading)
    if bom and not reading.bom:
        return f"its {_BOMS[bom].upper()} text is cut off or damaged"
    if text.count("\0") > max(2, len(text) / 500):
        return "it is binary, not text"
    if reading.encoding == "cp1252":
        if re.search(_GARBLED, reading.raw):
            return "it mixes UTF-8 with bytes of another encoding"
        if len(re.findall(rb"[\x80-\xff]", reading.raw)) > max(12, len(text) / 2):
            return _NO_TEXT
    if reading.encoding in ("utf_16_le", "utf_16_be") and not (
        text.isascii() or " " in text or "\n" in text
    ):
        return _NO_TEXT
    return ""
