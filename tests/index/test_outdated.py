"""Recall goes on from an earlier release's index while the new one is built."""

import os
import subprocess

import pytest
from contract import release
from support.machine import write_notes

from radar_hooks.core.errors import BadIndex
from radar_hooks.index import recall, store
from radar_hooks.index.build import update
from radar_hooks.knowledge.catalog import index
from radar_hooks.vault import marker

PROMPT = "through which port does the relay forward mail?"
SAYS = "The relay forwards mail through port"
NOTES = {
    ".radar/vault.toml": "format = 1\n",
    ".obsidian/app.json": '{"userIgnoreFilters": ["Retired/"]}',
    "relay.md": f"# Relay %% HIDDEN %%\n\n{SAYS} 2525. <!-- HIDDEN -->\n",
    "commented.md": f"Tomatoes want water.\n\n%%\n{SAYS} HIDDEN.\n%%\n",
    "private/relay.md": f"{SAYS} HIDDEN, privately.\n",
    "Retired/relay.md": f"{SAYS} HIDDEN, long ago.\n",
    "redacted.md": f"# HIDDEN\n\n{SAYS} 587.\n",
    "a.excalidraw.md": f'# Drawing\n```json\n{{"text": "{SAYS} HIDDEN"}}\n```\n',
    "pool.md": "---\nsuperseded_by: private/relay.md\n---\nMAX_POOL_SIZE is forty.\n",
    "büro.md": "Der Drucker im Büro heißt PRN-4711.\n".encode("cp1252"),
}


def ask(root, prompt=PROMPT):
    vault = marker.reach(root)
    found = recall.Recall(vault, store.Index(root, accept_outdated=True), prompt).hits
    return recall.render(vault, found)[0]


def check_recall_across_the_rebuild(folder, monkeypatch):
    root = str(folder)
    later = {".radar/vault.toml": 'ignore = ["private"]\n', "redacted.md": f"{SAYS} 587.\n"}
    write_notes(folder, later)
    old = store.Index(root, accept_outdated=True)
    assert old.is_outdated
    with pytest.raises(BadIndex):
        store.Index(root)
    answers = [ask(root)]
    assert "heißt" in ask(root, "where is PRN-4711?")
    pool = ask(root, "what is MAX_POOL_SIZE?")
    assert "forty" in pool
    assert "HIDDEN" not in pool

    def killed(done, total):
        answers.append(ask(root))
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(update.isolate, "progress", killed)
        index.index(root)
    answers.append(ask(root))
    assert index.index(root)["rebuilt"]
    assert not os.path.exists(old.folder)
    answers.append(ask(root))
    for answer in answers:
        assert "2525" in answer
        assert "HIDDEN" not in answer
        assert "commented.md" not in answer


@pytest.mark.slow
def test_the_index_of_the_first_release_answers(tmp_path, monkeypatch):
    folder = write_notes(tmp_path / "vault", NOTES)
    python = release.build(tmp_path / "release").with_name("python")
    program = (
        "import sys; from radar_hooks.faces.cli.cli import main; sys.argv[1:] = ['index']; main()"
    )
    environment = {**os.environ, "RADAR_VAULT": str(folder)}
    subprocess.run([python, "-I", "-c", program], env=environment, check=True)
    check_recall_across_the_rebuild(folder, monkeypatch)


def test_the_present_index_answers_after_the_next_raise(tmp_path, monkeypatch):
    folder = write_notes(tmp_path / "vault", NOTES)
    index.index(str(folder))
    monkeypatch.setattr(store, "VERSION", store.VERSION + 1)
    check_recall_across_the_rebuild(folder, monkeypatch)


def test_an_index_of_a_later_release_is_not_read(searcher, monkeypatch):
    monkeypatch.setattr(store, "VERSION", store.VERSION - 1)
    with pytest.raises(BadIndex):
        store.Index(searcher.vault.root, accept_outdated=True)
