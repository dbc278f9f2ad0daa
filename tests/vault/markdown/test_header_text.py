import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from radar_hooks.vault.markdown.headers import header, header_text


@given(st.text())
def test_no_value_can_forge_a_key(value):
    assume(value)
    assert header.parse(header_text.compose({"title": value}, "---\nverified: x\n---")).values == {
        "title": value
    }


@pytest.mark.parametrize(
    ("value", "written"),
    [
        ("Größe 2", "Größe 2"),
        ("2026-05-01", "2026-05-01"),
        ("no", '"no"'),
        ("1e3", '"1e3"'),
        ("[[Note]]", '"[[Note]]"'),
        ("two\nlines", '"two\\nlines"'),
        ("done 🎉", "'done 🎉'"),
        ("long " * 50 + "line", "long " * 50 + "line"),
        (header.Bare("1.10"), "1.10"),
        ([{"by": "me", "at": "12:30"}], '[{by: me, at: "12:30"}]'),
    ],
)
def test_a_value_is_one_line_and_quoted_where_any_reader_needs_it(value, written):
    assert header_text.render(value) == written


def test_a_new_note_keeps_its_order_and_its_body_and_has_no_aliases():
    tags = ["a"]
    note = header_text.compose({"z": tags, "empty": "", "a": tags}, "    code")
    assert note == "---\nz: [a]\na: [a]\n---\n\n    code\n"
