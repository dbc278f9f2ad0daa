"""A refresh of single notes leaves all that a refresh of the whole vault would."""

import random
from pathlib import Path

import pytest

from radar_hooks.core.store import kinds, local
from radar_hooks.index import store
from radar_hooks.index.build import catalogue, indexer
from radar_hooks.knowledge.catalog import index
from radar_hooks.vault import marker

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


def test_a_damaged_list_of_notes_is_rebuilt(vault):
    file = Path(kinds.CATALOGUE_NOTES.path(vault.root, store.state(vault.root)["generation"]))
    file.write_bytes(file.read_bytes().replace(b"first", b"fir5t"))
    assert index.refresh(vault)["rebuilt"]
