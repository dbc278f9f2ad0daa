"""A refresh of single notes leaves all that a refresh of the whole vault would."""

import random
from pathlib import Path

import pytest

from radar_hooks.core.store import kinds, local
from radar_hooks.index import store
from radar_hooks.index.build import catalogue, documents, indexer, update
from radar_hooks.knowledge.catalog import announce, index
from radar_hooks.vault import marker
from radar_hooks.vault.files import listing

PATHS = ["a.md", "b.md", "sub/a.md", "sub/Größe.md", "sub/[b], [[.md", "c.md", "d.md"]
HEADERS = [
    "",
    "",
    "",
    "id: one",
    "type: capture",
    "type: capture\nstatus: digested",
    "status: deprecated",
    "superseded_by: '[[a]]'",
    "superseded_by: GRÖSSE",
    "when: [terraform apply]",
    "when: always",
    "sources: [{resource: /b.md}]",
    "sources: [{resource: /elsewhere.md, note: one, version: x}]",
]


@pytest.fixture
def vault(tmp_path):
    root = tmp_path / "notes"
    (root / "sub").mkdir(parents=True)
    (root / ".radar").mkdir()
    (root / marker.MARKER).write_text(f"format = {marker.FORMAT}\n")
    (root / "first.md").write_text("The first note.\n")
    found = marker.reach(str(root))
    index.refresh(found)
    return found


def derived(root):
    return {
        "entries": indexer.catalogue(root),
        "count": store.state(root)["notes"],
        "relations": store.Index(root).relations,
        "triggers": local.read_bytes(kinds.TRIGGERS.path(root)),
        "rules": local.read_json(kinds.RULES.path(root)),
    }


@pytest.mark.parametrize("seed", range(3))
def test_single_notes_give_what_a_whole_refresh_gives(vault, monkeypatch, seed):
    monkeypatch.setattr(catalogue, "_MOST_CHANGES", 3)
    draw = random.Random(seed)
    for step in range(60):
        path = draw.choice(PATHS)
        file = Path(vault.path(path))
        if draw.random() < 0.35:
            file.unlink(missing_ok=True)
        else:
            file.write_text(f"---\n{draw.choice(HEADERS)}\n---\nStep {step}.\n", encoding="utf-8")
        index.refresh(vault, only=[path])
        quick = derived(vault.root)
        report = index.refresh(vault)
        assert not any(report[key] for key in ("added", "changed", "removed", "rebuilt"))
        assert quick == derived(vault.root), (step, path)


def test_a_plain_note_needs_no_other_entry(vault, monkeypatch):
    monkeypatch.delattr(catalogue.Catalogue, "notes")
    Path(vault.path("new.md")).write_text("---\nid: two\nkind: dated\n---\nNew.\n")
    Path(vault.path("first.md")).write_text("Another text.\n")
    report = index.refresh(vault, only=["new.md", "first.md"])
    assert (report["added"], report["changed"], report["notes"]) == (1, 1, 2)


def test_signatures_are_read_whatever_the_path_holds(vault, monkeypatch):
    monkeypatch.setattr(catalogue, "_MOST_CHANGES", 0)
    known = catalogue.load_catalogue(vault.root)
    for path in ['a", [[1, 2, 3], .md', "b\\", "c\n[.md", "Größe.md"]:
        known.put(path, known.get("first.md"))
    known.save(kinds.CATALOGUE.folder(vault.root, known.state["generation"]))
    signatures = {path: entry.signature for path, entry in known.notes.items()}
    assert catalogue.load_catalogue(vault.root).signatures == signatures


def test_a_note_is_analysed_once_for_its_announcement_and_the_index(vault, monkeypatch):
    Path(vault.path("new.md")).write_text("New.\n")
    announce.announce(vault, ["new.md", "first.md"], "id")
    Path(vault.path("first.md")).write_text("An editor came between.\n")
    built = []
    build = documents.build
    monkeypatch.setattr(
        documents, "build", lambda note, *args: built.append(note.path) or build(note, *args)
    )
    report = index.refresh(vault, only=["new.md", "first.md"])
    assert (report["added"], report["changed"], built) == (1, 1, ["first.md"])


def test_a_damaged_list_of_notes_is_rebuilt(vault):
    file = Path(kinds.CATALOGUE_NOTES.path(vault.root, store.state(vault.root)["generation"]))
    file.write_bytes(file.read_bytes().replace(b"first", b"fir5t"))
    assert index.refresh(vault)["rebuilt"]


@pytest.mark.parametrize("seed", range(2))
def test_a_refresh_notices_whatever_an_editor_did(vault, monkeypatch, seed):
    monkeypatch.setattr(catalogue, "_MOST_CHANGES", 3)
    monkeypatch.setattr(update, "_REREAD", 1)  # or rereading would find every change
    draw = random.Random(seed)
    for step in range(20):
        file, other = (Path(vault.path(path)) for path in draw.sample(PATHS, 2))
        if file.exists() and draw.random() < 0.5:
            file.replace(other)
        else:
            file.write_text(f"---\n{draw.choice(HEADERS)}\n---\nStep {step}.\n", encoding="utf-8")
        index.refresh(vault)
        notes = index.note_set(vault)  # nothing has changed now
        quick = derived(vault.root)
        assert notes.signatures == listing.scan(vault).notes
        assert notes.facts == {
            path: one.facts for path, one in quick["entries"].items() if one.facts
        }
        if step % 5 == 4:
            index.refresh(vault, rebuild=True)
            assert quick == derived(vault.root), step


def test_an_unchanged_vault_needs_only_the_entries_with_facts(vault, monkeypatch):
    Path(vault.path("new.md")).write_text("---\nid: two\n---\nNew.\n")
    index.refresh(vault, only=["new.md"])
    monkeypatch.delattr(catalogue.Catalogue, "notes")
    notes = index.note_set(vault)
    assert (sorted(notes.signatures), list(notes.facts)) == (["first.md", "new.md"], ["new.md"])


def test_a_few_saves_of_an_editor_need_no_other_entry(vault, monkeypatch):
    monkeypatch.delattr(catalogue.Catalogue, "notes")
    Path(vault.path("first.md")).rename(vault.path("second.md"))
    report = index.refresh(vault)
    assert (report["added"], report["removed"], report["notes"]) == (1, 1, 1)


def test_two_notes_that_swap_their_names_do_not_match(vault):
    """On Windows a renamed file keeps its whole signature."""
    Path(vault.path("new.md")).write_text("New.\n")
    index.refresh(vault)
    listed = listing.scan(vault).notes
    known = indexer.last_catalogue(vault.root)
    assert not known.matches(dict(zip(listed, reversed(listed.values()), strict=True)))
    assert known.matches(listed)
