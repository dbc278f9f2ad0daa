"""Hidden text stays hidden, and nothing is written into it."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from radar_hooks.index.build import sections
from radar_hooks.vault.markdown import blocks, comments
from radar_hooks.vault.markdown.note import Note
from radar_hooks.vault.writing import splice

SCRAPS = [
    "%%",
    "<!--",
    "-->",
    "\n",
    "\n\n",
    "```\n",
    "`",
    "## Log\n",
    "## Other",
    "word ",
    "- ",
    "    ",
    "> ",
]
TEXTS = st.lists(st.sampled_from(SCRAPS), max_size=14).map("".join)


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("a %%b%% c <!-- d --> e", "a  c  e"),
        ("a\n%%\nb\n\nc\n%%\nd", "a\n\n\n\n\n\nd"),
        ("a %%b\nc", "a \n"),
        ("<!--\nb %%\n-->c", "\n\nc"),
        ("%% <!-- %% a <!--> b", " a  b"),
        ("%%\n```\n%%\na %%b%%", "\n\n\na "),
        ("a ` b %%c%%", "a ` b "),
        ("- a\n\n    %%b%%", "- a\n\n    "),
        ("%% kanban:settings\n```\n{}\n```\n%%\na", "\n\n\n\n\na"),
        ("<!-- radar: is what I call it -->a", "a"),
        ("<!-- radar:entry 1 --> a <!-- b -->", "<!-- radar:entry 1 --> a "),
        ("`<!-- radar:a` %%b%% -->", "`<!-- radar:a`  -->"),
        (f"<!-- radar:{'a' * 1001} -->b", "b"),
    ],
)
def test_comments_are_taken_out_and_every_line_keeps_its_number(text, left):
    assert comments.strip(text) == left


@pytest.mark.parametrize(
    "text",
    [
        "`%%` a ``<!-- ` -->`` b",
        "```\n%%\n```\na",
        "a\n\n    printf('%%')\n\nb",
        "a <!-- radar:entry 1f -->\nb",
    ],
)
def test_code_and_our_marks_are_no_comments(text):
    assert comments.strip(text) == text


def test_line_ends_are_kept():
    assert comments.blank(["a %%b\r\n", "c\r\n", "%%d"]) == ["a \r\n", "\r\n", "d"]


def test_no_title_tag_alias_or_section_holds_hidden_text():
    head = '---\ntitle: "%%zeus%%"\naliases: a, <!-- zeus, zeus -->\nabout: b %%zeus%%\n---\n'
    note = Note(
        "n.md", f"{head}%%\n# zeus\n#zeus\n%%\n# Backup <!-- zeus -->\n#nas %% #zeus\nzeus".encode()
    )
    assert (note.title, note.aliases, note.tags, note.unclosed_comment) == (
        "Backup",
        ["a"],
        ["nas"],
        11,
    )
    assert sections.cut(note)[0].lines == ["aliases: a,", "about: b", "# Backup", "#nas"]


@given(TEXTS, TEXTS, st.sampled_from(["", "Log", "New %%"]))
def test_an_entry_is_never_hidden_and_hides_no_later_one(body, entry, heading):
    raw = splice.at_end(f"{body}\n", "\n", "FIRST", f"entry {entry}", heading)
    raw = splice.at_end(raw, "\n", "SECOND", "text", heading)
    raw = splice.at_top(raw, "\n", "> [!warning] NOTICE\n> why %% and <!--")
    visible = Note("n.md", raw.encode()).visible
    assert {"FIRST", "SECOND", "> [!warning] NOTICE"} <= {
        visible[number] for number in blocks.prose(visible)
    }


def test_a_hidden_heading_neither_ends_a_section_nor_takes_an_entry():
    raw = "## Log\n\n%%\n## Old\n%%\n\n## End\n"
    assert (
        splice.at_end(raw, "\n", "by", "new", "Log")
        == "## Log\n\n%%\n## Old\n%%\n\nby\n\nnew\n\n## End\n"
    )
    assert splice.at_end(raw, "\n", "by", "new", "Old") == f"{raw}\n## Old\n\nby\n\nnew\n"


def test_a_comment_in_an_entrys_heading_is_kept():
    new = splice.at_end("## Log\n", "\n", "by", "## Log %%one%%\n\n## Cause %%two%%", "Log")
    assert new.endswith("**Log %%one%%**\n\n### Cause %%two%%\n")
