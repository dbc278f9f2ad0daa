"""A file is read as it was meant, or it is named with the cause and left alone."""

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from radar_hooks.core.decoding import decode
from radar_hooks.core.errors import BadConfig, RadarError, Refused
from radar_hooks.core.settings import config
from radar_hooks.vault.writing import splice

GERMAN = [
    "„Schönen Gruß“",
    "Maß",
    "ä",
    "Übergabe",
    "5 €",
    "20 °C",
    "Café",
    "»groß«",
    "# Log\n",
    "and",
]


@settings(max_examples=600)
@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff")))
@example("Ã¼ and â€“ are mojibake")
@example('<meta charset="windows-1252"> ü')
@example("┌─┬─┐│✓│✗│ ±§¶ \x1b[0m")
@example("# Log\n\nA crash has left a stray \0 byte in this note.\n")
def test_valid_utf8_is_read_as_utf8(text):
    decoded = decode(text.encode())
    assert (decoded.raw, decoded.encoding) == (text, "utf-8")


@given(
    st.lists(st.sampled_from(GERMAN), min_size=1, max_size=20).map(" ".join),
    st.sampled_from(["cp1252", "utf-8-sig", "utf-16", "utf-32", "utf-16-le", "utf-16-be"]),
)
def test_other_encodings_are_read_and_written_back(words, encoding):
    text = f"Text: {words}\n"
    decoded = decode(text.encode(encoding))
    assert decoded.raw == text
    assert decoded.encode(text) == text.encode(encoding)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"\xef\xbb\xbfM\xfcller", "UTF-8 text is cut off or damaged"),
        ("Text".encode("utf-16")[:-1], "UTF-16-LE text is cut off"),
        (bytes(4096), "binary"),
    ],
)
def test_what_cannot_be_read_is_named_and_never_written_to(data, cause):
    with pytest.raises(RadarError, match=cause):
        splice.apply("n.md", data, lambda raw, newline: raw + "more")


@pytest.mark.parametrize("text", ["} 5 €\n", ") Tür\n", "Café – „é“ … ©\n", "`a`, `b`, `c` ü\n"])
def test_a_short_note_of_symbols_is_still_text(text):
    assert decode(text.encode("cp1252")).raw == text


def test_a_note_in_two_encodings_keeps_every_byte():
    data = "Müller\n".encode("cp1252") + "Übergabe\n".encode()
    assert splice.apply("n.md", data, lambda raw, newline: raw + "more") == data + b"more"


def test_a_write_that_would_make_a_note_unreadable_is_refused():
    with pytest.raises(Refused, match="would not read back"):
        splice.apply("n.md", "Müller\n".encode("cp1252"), lambda raw, newline: "MÃ¼ller")


def test_the_config_is_read_as_editors_save_it(tmp_path, monkeypatch):
    file = tmp_path / "config.json"
    monkeypatch.setattr(config, "path", lambda: str(file))
    for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"):
        file.write_bytes('{"vault": "/Büro"}\r\n'.encode(encoding))
        assert config.stored() == {"vault": "/Büro"}
    file.write_bytes(bytes(100))
    with pytest.raises(BadConfig, match="binary"):
        config.stored()
