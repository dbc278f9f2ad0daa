from hypothesis import example, given
from hypothesis import strategies as st

from radar_hooks.index.build import sections
from radar_hooks.index.language import unseen
from radar_hooks.vault.markdown.headers import header
from radar_hooks.vault.markdown.note import Note

SCRAPS = [
    "---\n",
    "a: ",
    "[",
    "]",
    "&x ",
    "*x",
    "\n",
    "\r\n",
    "# ",
    "```",
    "ä",
    "\t",
    "{",
    '"',
    "1.2",
    "/",
    "_",
    "word ",
]
MARKDOWN = st.lists(st.sampled_from(SCRAPS) | st.text(max_size=3), max_size=30).map("".join)


@given(MARKDOWN)
@example("a: \x1b---\n")
def test_every_indexed_line_stands_where_its_number_says(text):
    note = Note("n.md", text.replace("\0", "").encode())
    for section in sections.cut(note):
        assert sections.Analyser().fields("t", section)["terms"].count("\n") == max(
            0, len(section.lines) - 1
        )
        assert all(
            line in unseen.for_showing(note.lines[number - 1])
            for number, line in zip(section.numbers, section.lines, strict=True)
        )


def test_header_scalars_stay_as_written_and_aliases_are_refused():
    assert header.parse("---\nA: no\nb: 1.10\nc: 2026-02-30\n---\n").values == {
        "a": "no",
        "b": "1.10",
        "c": "2026-02-30",
    }
    assert "aliases" in header.parse("---\na: &x [1]\nb: *x\n---\n").problem
    assert header.parse("---\ntitle: Fix: x\nkind: dated\n---\n").values == {
        "title": "Fix: x",
        "kind": "dated",
    }
    assert header.parse("---\nJust prose.\n---\n").body_start == 0
