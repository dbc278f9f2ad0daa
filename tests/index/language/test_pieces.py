from hypothesis import given
from hypothesis import strategies as st

from radar_hooks.index.language import pieces


@given(st.lists(st.text("ab .#", max_size=600), max_size=12))
def test_pieces_hold_every_word_once(lines):
    found = pieces.cut("T", lines)
    words = [word[:40] for line in lines for word in line.split()]
    assert [word for _, text in found for word in text.split()[1:]] == words
    assert not words or all(lines[place].split() for place, _ in found)
