"""Lists stay lists, a note has one header, and other tools' headers stay at the top."""

import json
import time
import uuid

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from support.machine import write_notes

from radar_hooks.core.actor import Actor
from radar_hooks.core.errors import Refused
from radar_hooks.knowledge.capture import article, capture
from radar_hooks.knowledge.catalog import facts
from radar_hooks.knowledge.notes import add, append, correct, revise, set_key
from radar_hooks.knowledge.notes.past import versions
from radar_hooks.knowledge.review import confirm, recheck, supersede
from radar_hooks.vault.context import Context
from radar_hooks.vault.markdown import lists
from radar_hooks.vault.markdown.note import Note
from radar_hooks.vault.writing import write
from radar_hooks.vault.writing.writer import Writer


class Folder:
    def __init__(self, root):
        self.root = write_notes(root, {".radar/vault.toml": "format = 1\n", "new.md": "# New\n"})

    def writer(self, name="codex"):
        return Writer(
            Context.of(self.root, Actor(name, "alpha")), time.time(), uuid.uuid4().hex[:16]
        )

    def page(self, text):
        (self.root / "page.md").write_bytes(text.encode())
        return write.sha256(text.encode())

    def note(self, path="page.md"):
        return Note(path, (self.root / path).read_bytes())

    def yaml(self, path="page.md"):
        return yaml.safe_load(self.note(path).text.split("---\n")[1])


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path / "vault")


@pytest.mark.parametrize(
    ("key", "typed", "expected"),
    [
        ("tags", '["mail", "ops"]', ["mail", "ops"]),
        ("tags", "'mail', „ops“, 2026", ["mail", "ops", "2026"]),
        ("people", "[Ada, Ben]", ["Ada", "Ben"]),
        ("People", "Cleo", ["Cleo"]),
        ("people", "", []),
        ("people", "O'Neil, D'Arcy", ["O'Neil", "D'Arcy"]),
        ("people", "[\"Doe, Jo\", 'it''s', \"a]\"]", ["Doe, Jo", "it's", "a]"]),
        ("people", "[[Doe, Jo]]", ["[[Doe, Jo]]"]),
        ("people", "[[a]], [[b|c, d]]", ["[[a]]", "[[b|c, d]]"]),
        ("people", "[[[a]], [[b]]]", ["[[a]]", "[[b]]"]),
        ("people", "[a, b](c), Jo (x, y)", ["[a, b](c)", "Jo (x, y)"]),
        ("people", "- Doe, Jo\n- 'Ben'", ["Doe, Jo", "Ben"]),
        ("ports", '[80, "443"]', [80, "443"]),
        ("remark", "one, two", "one, two"),
        ("remark", "[draft]", "[draft]"),
        ("link", "[[Doe, Jo]]", "[[Doe, Jo]]"),
        ("next_action", "[call, then write]", "[call, then write]"),
    ],
)
def test_set_reads_a_list_as_it_is_typed(folder, key, typed, expected):
    folder.page("---\npeople:\n  - Ada\nlink: [[Old]]\n---\nText.\n")
    set_key.set_key(folder.writer(), "page.md", key, typed)
    assert folder.yaml()[key.lower()] == expected


@pytest.mark.parametrize(
    ("key", "typed"), [("tags", '["a, b]'), ("tags", "[a, b"), ("status", '["deprecated"]')]
)
def test_set_refuses_an_unclosed_list_and_a_retirement_in_one(folder, key, typed):
    folder.page("---\nstatus: [open]\n---\n")
    with pytest.raises(Refused):
        set_key.set_key(folder.writer(), "page.md", key, typed)


@given(st.lists(st.text("ab ,[]()'\"\\ä", min_size=1).map(str.strip).filter(bool)))
def test_a_json_list_reads_as_json_does(items):
    assert [item.text for item in lists.items(json.dumps(items))] == items


BROUGHT = """---
title: Their title
Tags: [ops]
draft: true
Verified: [{by: "human:owner", at: "2026-01-01T00:00:00Z"}]
generated: {by: "human:owner"}
status: deprecated
---

The rota changes on Mondays.
"""


@pytest.mark.parametrize("operation", ["add", "capture", "revise", "append"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_brought_header_loses_no_text_and_forges_nothing(folder, operation, newline):
    sha = folder.page("---\ntype: project\n---\nOld.\n")
    text = BROUGHT.replace("\n", newline)
    writer = folder.writer()
    written = {
        "add": lambda: add.add(writer, "Rota", text, "durable"),
        "capture": lambda: capture.capture(writer, **article.extract(text)),
        "revise": lambda: revise.revise(writer, "page.md", text, sha),
        "append": lambda: append.append(writer, "page.md", text),
    }[operation]()
    note = folder.note(written["path"])
    assert note.lines.count("---") == 2
    for kept in ("Their title", "ops", "draft: true", "human:owner", "deprecated", "Mondays"):
        assert kept in note.text
    assert "human" not in str(note.header.values)
    assert not facts.read(note).keys() & {"trust", "deprecated"}
    if operation != "append":
        assert note.tags == ["ops"]
        assert folder.yaml(note.path)["draft"] is True
        assert "`Verified`" in written["warnings"][0]


@pytest.mark.parametrize(
    "head",
    [
        '+++\ntags = ["ops"]\nowner = "wombat"\n+++',
        "tags:: [[ops]]\nowner:: wombat",
        "---\ntags: [ops] # wombat\n---",
        "---\ntags: [wombat]\ntags: [ops]\n---",
        "---\ntags: [ops]\nowner: a: wombat\n  - [\n---",
    ],
)
def test_add_takes_any_header(folder, head):
    note = folder.note(add.add(folder.writer(), "Rota", f"{head}\n\nText.", "durable")["path"])
    assert (note.tags, note.header.problem) == (["ops"], "")
    assert note.body.startswith("\nText.")
    assert "wombat" in note.text


def test_add_takes_the_type_date_and_topics_that_the_command_leaves_open(folder):
    text = "---\ntype: decision\nas_of: 2026-05-14\ntopics: [b]\n---\nText."
    note = folder.note(add.add(folder.writer(), "Rota", text, "dated", topics=["a"])["path"])
    assert (note.header.text("type"), note.header.text("as_of")) == ("decision", "2026-05-14")
    assert (note.topics, note.body) == (["a", "b"], "\nText.\n")


def test_revise_with_the_notes_own_header_repeats_nothing(folder):
    text = "---\ntype: project # ours\ngenerated: {by: codex}\n---\nOld.\n"
    sha = folder.page(text)
    written = revise.revise(folder.writer(), "page.md", text.replace("Old", "New"), sha)
    assert (folder.note().body, written.get("warnings")) == ("\nNew.\n", None)


def test_an_article_keeps_no_login_and_plans_nothing(folder):
    text = "---\nsource: https://jo:pw@example.org/a\nnext_action: pay\n---\nText."
    note = folder.note(capture.capture(folder.writer(), **article.extract(text))["path"])
    assert "jo:pw" not in note.text
    assert "next_action: pay" in note.body
    assert not capture.capture(folder.writer(), "Again", "Text.")["changed"]


OTHER_HEADERS = [
    '+++\n# a remark\ntitle = "Farm"\ntags = ["ci", "ops"]\naliases = ["A, B"]\n+++\n',
    '+++\r\ntitle = "Farm"\r\nbad\r\ntags = ["ci", "ops"]\r\naliases = ["A, B"]\r\n+++\r\n',
    "title:: Farm\ntags:: [[ci]], #ops\nalias:: [[A, B]]\n",
    "- Title:: Farm\n  tags:: ci, ops\n  alias:: [[A, B]]\n",
]


@pytest.mark.parametrize("head", OTHER_HEADERS)
def test_another_tools_header_is_read_and_stays_at_the_top(folder, head):
    sha = folder.page(f"{head}- Six runners.\n")
    person = folder.writer("human:owner")
    for refused in (
        lambda: set_key.set_key(person, "page.md", "status", "draft"),
        lambda: set_key.set_key(person, "page.md", "kind", "dated"),
        lambda: confirm.confirm(person, "page.md"),
        lambda: recheck.recheck(person, "page.md"),
        lambda: supersede.supersede(person, "page.md", "new.md", "Newer."),
        lambda: supersede.retire(person, "page.md", "new.md", "Newer."),
        lambda: revise.revise(person, "page.md", "New.", sha),
    ):
        with pytest.raises(Refused, match=r"TOML|Logseq"):
            refused()
    correct.correct(folder.writer(), "page.md", "Seven now.")
    append.append(folder.writer(), "page.md", "Eight.", heading="a remark")
    note = folder.note()
    assert note.data.startswith(head.encode())
    assert (note.title, note.tags, note.aliases) == ("Farm", ["ci", "ops"], ["A, B"])
    assert facts.read(note)["corrected"] == "Seven now."


@pytest.mark.parametrize(
    ("headings", "expected"),
    [
        (["📝 Notes", "Later"], "📝 Notes"),
        (["2. **Notes**:", "Later"], "2. **Notes**:"),
        (["Notes", "📝 Notes"], "Notes"),
        (["Notes: Ada", "Notes: Ben"], "Notes"),
        (["✅ Notes", "❌ Notes"], "Notes"),
    ],
)
def test_append_finds_a_heading_through_decoration_and_never_guesses(folder, headings, expected):
    folder.page("".join(f"## {heading}\n\nText.\n\n" for heading in headings))
    append.append(folder.writer(), "page.md", "First.\n\n### **Notes**\n\nMore.", heading="Notes")
    append.append(folder.writer(), "page.md", "Second.", heading="Notes")
    note = folder.note()
    above = [one for one in note.headings if one.line < note.lines.index("Second.")]
    assert [one.text for one in above if one.level == 2][-1] == expected
    assert note.text.count("\n## ") + 1 == len({*headings, expected})


def test_versions_finds_a_note_by_a_title_that_is_no_valid_path(folder):
    path = add.add(folder.writer(), ".NET", "Text.", "durable")["path"]
    assert versions.list_versions(Context.of(folder.root), ".NET")["path"] == path
    with pytest.raises(Refused):
        versions.list_versions(Context.of(folder.root), "../outside.md")


@pytest.mark.parametrize(
    "text",
    [
        "rating:: 5\n\nA good book.\n",
        "tags:: #book\r\nup:: [[Books]]\r\n# Dune\r\n- Sand\r\n",
        "due:: 2026-05-01\n- [ ] Return it\n",
        "- author:: Herbert\n- Sand\n\nA good book.\n",
    ],
)
def test_a_note_that_starts_with_a_dataview_field_takes_a_header(folder, text):
    folder.page(text)
    tags = folder.note().tags
    person = folder.writer("human:owner")
    set_key.set_key(person, "page.md", "kind", "dated")
    confirm.confirm(person, "page.md")
    note = folder.note()
    assert (note.header.text("kind"), note.tags) == ("dated", tags)
    assert note.data.endswith(text.encode())


@pytest.mark.parametrize(
    "text",
    ["type:: book\n\n- Sand\n  id:: 64f0\n\t- Worms\n-\n", "type:: book\n", "alias:: D\nx\n"],
)
def test_a_logseq_page_stays_one_after_we_wrote_in_it(folder, text):
    folder.page(text)
    correct.correct(folder.writer(), "page.md", "Seven now.")
    append.append(folder.writer(), "page.md", "Eight.", heading="Log")
    with pytest.raises(Refused, match="Logseq"):
        set_key.set_key(folder.writer(), "page.md", "rating", "5")
    folder.page(f"---\n---\n{text}")  # as the refusal advises
    set_key.set_key(folder.writer(), "page.md", "rating", "5")
    assert folder.note().text == f"---\nrating: 5\n---\n{text}"
