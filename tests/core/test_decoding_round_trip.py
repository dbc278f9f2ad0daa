import contextlib

from hypothesis import given
from hypothesis import strategies as st

from radar_hooks.core.decoding import decode

TEXT = st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff"))


@given(TEXT, st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32"]))
def test_unicode_text_is_read_as_written_and_written_back_as_it_was(text, encoding):
    text = f"# Note\n{text}"
    data = text.encode(encoding)
    decoded = decode(data)
    assert decoded.raw == text
    assert decoded.encode(decoded.raw) == data


@given(st.binary(max_size=60))
def test_whatever_bytes_are_accepted_are_written_back_as_they_were(data):
    decoded = None
    with contextlib.suppress(ValueError):
        decoded = decode(data)
    if decoded:
        assert decoded.encode(decoded.raw) == data
        decoded.text.encode()  # it holds no surrogates
