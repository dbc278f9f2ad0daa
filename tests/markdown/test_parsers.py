import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from radar_hooks.base import fastjson, outcomes
from radar_hooks.base.decoding import decode
from radar_hooks.markdown import header
from radar_hooks.markdown.note import Note
from radar_hooks.search import analysis, sections
from radar_hooks.vault import links

JSON = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats(allow_nan=False, allow_infinity=False)
    | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
)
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


@given(JSON)
def test_fast_json_agrees_with_json(value):
    assert json.loads(fastjson.dumps(value)) == value == fastjson.loads(json.dumps(value))


@given(
    st.binary(max_size=60)
    | st.tuples(st.text(), st.sampled_from(["utf-8", "utf-16"])).map(lambda t: str.encode(*t))
)
def test_decoding_and_encoding_again_changes_no_byte(data):
    try:
        decoded = decode(data)
    except ValueError:
        return
    assert decoded.encode(decoded.raw) == data
    decoded.text.encode()


@given(MARKDOWN)
def test_every_indexed_line_stands_where_its_number_says(text):
    note = Note("n.md", text.replace("\0", "").encode())
    for section in sections.cut(note):
        assert sections.Analyser().fields("t", section)["terms"].count("\n") == max(
            0, len(section.lines) - 1
        )
        assert all(
            line in note.lines[number - 1]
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


@pytest.mark.parametrize(
    ("one", "other", "meet"),
    [
        ("1.9.7", "9.7.1", False),
        ("1.9.7", "1.9.8", False),
        ("1.9.7-rc1", "1.8.7-rc2", False),
        ("v1.9.7,", "nginx-1.9.7.tar.gz", True),
        ("10.0.0.5:8080", "10.0.0.5", True),
        ("10.0.0.5/24", "10.0.0.5", True),
        ("/etc/fstab", "fstab", True),
        (r"C:\Users\hosts.ini", "hosts.ini", True),
        ("caching", "cached", True),
        ("Häuser", "Haus", True),
        ("Straße", "STRASSE", True),
    ],
)
def test_which_spellings_meet(one, other, meet):
    assert bool(set(analysis.terms(one)) & set(analysis.terms(other))) == meet


def test_camel_and_snake_case_are_one_identifier():
    assert (
        analysis.split("getUserId()")
        == analysis.split("get_user_id")
        == (["get", "user", "id"], ["getuserid"])
    )


@pytest.mark.parametrize(
    ("chunk", "addresses"),
    [
        ("[2001:DB8::17]:443", ["2001:db8::17"]),
        ("addr:fe80::1%eth0", ["fe80::1"]),
        ("aa:bb:cc:11:22:33:", ["aa:bb:cc:11:22:33"]),
        ("09:00:30", []),
        ("Face::add", []),
    ],
)
def test_addresses_with_colons_stay_whole(chunk, addresses):
    assert [name for name in analysis.split(chunk)[1] if ":" in name] == addresses


def test_the_log_is_bounded(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    for number in range(9000):
        outcomes.record("prompt", "hits", number, 1.0, {})
    assert (
        sum(path.stat().st_size for path in tmp_path.rglob("*.json*")) < 2.01 * outcomes.MAX_BYTES
    )
    assert outcomes.recent()[-1]["at"] == 8999


def test_a_link_finds_the_note_beside_it_and_otherwise_the_shallowest():
    resolver = links.Resolver(["a/b/index.md", "c/index.md", "d/e/b/index.md"])
    assert resolver.find("d/e/b/n.md", "index") == "d/e/b/index.md"
    assert resolver.find("n.md", "Index") == "c/index.md"
    assert resolver.find("n.md", "b/index") == "a/b/index.md"
    assert resolver.find("n.md", "dex") is None
