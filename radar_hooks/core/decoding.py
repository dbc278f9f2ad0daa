"""Bytes as editors save them, to text and back without changing one."""

# The library's default takes short notes with many symbols for binary files.
_UNTIDIEST = 2.0
# A note is written back with the mark that it had.
_BOMS = {
    b"\xef\xbb\xbf": "utf-8",
    b"\xff\xfe\0\0": "utf-32-le",
    b"\0\0\xfe\xff": "utf-32-be",
    b"\xff\xfe": "utf-16-le",
    b"\xfe\xff": "utf-16-be",
}
_NO_TEXT = "it is binary, damaged, or text in another encoding than UTF-8, UTF-16 or cp1252"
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

    def encode_or_utf8(self, raw: str) -> bytes:
        """Keep the encoding only if the text is then read back as it is."""
        try:
            data = self.encode(raw)
            if decode(data).raw == raw:
                return data
        except ValueError:
            pass  # the encoding lacks a character
        return raw.encode()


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
    """Raise ValueError, with the cause, for what is no text."""
    for bom, encoding in _BOMS.items():
        if data.startswith(bom):
            try:
                return Decoded(data.removeprefix(bom).decode(encoding), encoding, bom)
            except UnicodeDecodeError:
                raise ValueError(f"its {encoding.upper()} text is cut off or damaged") from None
    candidates = ["utf_8", "utf_16_le", "utf_16_be"]
    if b"\0" not in data:  # so it is no UTF-16, whose English is valid UTF-8 too
        try:
            return Decoded(data.decode(), "utf-8")
        except UnicodeDecodeError:
            candidates = ["cp1252"]
    import charset_normalizer  # too slow for hooks and everyday commands

    reading = charset_normalizer.from_bytes(
        data,
        cp_isolation=candidates,
        threshold=_UNTIDIEST,
        preemptive_behaviour=False,  # a note may merely mention a charset
        enable_fallback=False,
    ).best()
    if reading is None:
        raise ValueError(_NO_TEXT)
    return Decoded(str(reading), reading.encoding.replace("_", "-"))
