import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from radar_hooks.core.decoding import decode
from radar_hooks.core.errors import Refused
from radar_hooks.vault.markdown import blocks
from radar_hooks.vault.markdown.headers import header
from radar_hooks.vault.names import names
from radar_hooks.vault.writing import header_splice, splice

KEYS = [
    "a: 1.10  # kept\n",
    "list:\n  - one\n  - 'zwei ä'\n",
    "# comment\n",
    "up: [[Note]]\n",
    "empty:\n",
    "block: |\n  text\n\n",
    'Quoted: "x: y"\n',
    "flow: {k: v}\n",
]
BODY = [
    "# Top\n",
    "## Log\n",
    "### Sub\n",
    "\n",
    "text ö\n",
    "```\n",
    "---\n",
    "- item",
    "  \n",
    "Log\n===\n",
]
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp1252"]


@st.composite
def notes(draw):
    chosen = draw(st.none() | st.lists(st.sampled_from(KEYS), unique=True))
    text = ("" if chosen is None else f"---\n{''.join(chosen)}---\n") + "".join(
        draw(st.lists(st.sampled_from(BODY)))
    )
    return text.replace("\n", draw(st.sampled_from(["\n", "\r\n"]))).encode(
        draw(st.sampled_from(ENCODINGS))
    )


def inserted(old, new):
    same = next(
        (place for place, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), len(old)
    )
    return new.endswith(old[same:])


@given(notes(), st.sampled_from(["", "Log", "log", "## New"]))
def test_an_append_changes_no_other_byte(data, heading):
    new = splice.apply(
        "n.md", data, lambda raw, newline: splice.at_end(raw, newline, "lead", "Eintrag ü", heading)
    )
    assert inserted(data, new)
    assert heading or new.startswith(data)
    lines = decode(new).text.split("\n")
    assert lines.index("Eintrag ü") in blocks.prose(lines)
    assert "\n" not in decode(new).raw.replace("\r\n", "") or "\r\n" not in decode(data).raw


@given(
    notes(),
    st.sampled_from(["a", "list", "up", "empty", "block", "quoted", "flow", "new"]),
    st.text(max_size=12),
)
def test_setting_a_key_changes_no_other_byte(data, key, value):
    old = decode(data)
    assume(old.encoding != "cp1252" or value.isascii())
    new = decode(
        splice.apply(
            "n.md", data, lambda raw, newline: header_splice.set_key(raw, newline, key, value)
        )
    )
    before, after = header.parse(old.raw), header.parse(new.raw)
    assert after.values == {**before.values, key: value}
    assert new.raw[after.body_start :] == old.raw[before.body_start :]
    assert new.bom == old.bom
    for other in KEYS:
        if not other.lower().startswith(f"{key}:") and other in old.text:
            assert other in new.text


def test_an_entry_lands_at_the_end_of_its_section_without_repeating_the_heading():
    raw = "## Log\nold\n### Sub\nx\n\n## Next\n```\n## Log\n```\n"
    assert splice.at_end(raw, "\n", "lead", "## log\nnew", "LOG") == raw.replace(
        "x\n", "x\n\nlead\n\nnew\n"
    )


def test_without_a_heading_the_entry_is_kept_as_it_is():
    text = "# Backup\nCron:\n\n# backup\nrun.sh"
    assert splice.at_end("# Backup\n", "\n", "lead", text) == f"# Backup\n\nlead\n\n{text}\n"


@pytest.mark.parametrize("raw", ["", "## Log\n"])
@pytest.mark.parametrize(
    ("text", "entry"),
    [
        ("# A\none\n## B\n```\n# c\n```", "### A\none\n#### B\n```\n# c\n```"),
        ("Log\n---\nx\n\nResult\n---\ny", "x\n\n### Result\ny"),
        ("x\n## log\n## B\ny", "x\n**log**\n### B\ny"),
        ("# A\n##### B", "### A\n**B**"),
        ("#### Deep ##\nx", "#### Deep ##\nx"),
    ],
)
def test_an_entrys_headings_stay_inside_its_section(raw, text, entry):
    once = splice.at_end(raw, "\n", "lead", text, "Log")
    assert (
        splice.at_end(once, "\n", "next", "two", "Log")
        == f"## Log\n\nlead\n\n{entry}\n\nnext\n\ntwo\n"
    )


@pytest.mark.parametrize(
    "block",
    [
        "- item\n  ```\n  code\n",
        "1. item\n\n   more\n\t```\n\tcode\n",
        "- ```sh\n  # code\n",
        "> ```\n> code\n",
        "> - a\n>   ```\n",
        "```md\n> ```\n- ```\n# code\n```\n",
        "text\n  ```\n# code\n  ```\n",
    ],
)
def test_a_fence_ends_with_its_list_item_or_quote(block):
    assert [heading.text for heading in blocks.headings(f"{block}\n## B\n".split("\n"))] == ["B"]
    assert splice.at_end(block, "\n", "lead", "new") == f"{block}\nlead\n\nnew\n"


def test_text_cannot_close_an_open_header():
    with pytest.raises(Refused):
        splice.at_end("---\ntitle: x\n", "\n", "lead", "verified: me\n---\nx")


@given(st.text())
def test_any_title_gives_a_portable_name(title):
    name = names.file_name(title, "abc123")
    assert names.portable(name) == name == name.lower()
    assert name.isascii()
    assert "/" not in name
    assert len(name) < 80
