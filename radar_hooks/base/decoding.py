"""Bytes as editors save them, to text and back without changing one."""

_BOMS = (
    (b"\xef\xbb\xbf", "utf-8"),
    (b"\xff\xfe\0\0", "utf-32-le"),
    (b"\0\0\xfe\xff", "utf-32-be"),
    (b"\xff\xfe", "utf-16-le"),
    (b"\xfe\xff", "utf-16-be"),
)
# Bytes that are no valid UTF-8 survive as surrogates; for display they are read as cp1252.
_STRAY: dict[int, str] = {}


class Decoded:
    def __init__(self, raw: str, encoding: str, bom: bytes = b"") -> None:
        self.raw = raw
        self.encoding = encoding
        self.bom = bom

    @property
    def text(self) -> str:
        """For reading: LF line ends and no stray bytes. Line numbers equal those of `raw`."""
        text = self.raw
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        return readable(text)

    @property
    def newline(self) -> str:
        crlf = self.raw.count("\r\n")
        counts = {"\n": self.raw.count("\n") - crlf, "\r\n": crlf, "\r": self.raw.count("\r") - crlf}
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
            _STRAY.update({0xDC00 + byte: bytes([byte]).decode("cp1252", "replace") for byte in range(128, 256)})
        return text.translate(_STRAY).encode(errors="replace").decode()
    return text


def decode(data: bytes) -> Decoded:
    """Raises ValueError for what is not text."""
    bom, encoding = next(((bom, name) for bom, name in _BOMS if data.startswith(bom)), (b"", "utf-8"))
    data = data[len(bom) :]
    if not bom and b"\0" in data[:4096]:
        encoding = _wide_without_bom(data[:4096])
    if encoding != "utf-8":
        try:
            return Decoded(data.decode(encoding, "surrogatepass"), encoding, bom)
        except UnicodeDecodeError as error:
            raise ValueError(f"its {encoding.upper()} text is cut off or damaged") from error
    try:
        return Decoded(data.decode(), "utf-8", bom)
    except UnicodeDecodeError:
        # A cp1252 file that someone appended UTF-8 to holds both; only a pure one is written as cp1252.
        mixed = bom or not data.decode(errors="ignore").isascii()
        encoding = "utf-8" if mixed else "cp1252"
        return Decoded(data.decode(encoding, "surrogateescape"), encoding, bom)


def _wide_without_bom(head: bytes) -> str:
    even, odd = head[::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) / 4 and min(even, odd) <= len(head) / 40:
        return "utf-16-le" if odd > even else "utf-16-be"
    if even + odd > 2 and (even + odd) * 500 > len(head):
        raise ValueError("it is binary, not text")
    return "utf-8"
