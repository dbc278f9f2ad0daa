"""Count the contradictions that `add` queues: in labelled pairs, or among a vault's real notes.

Usage: run.py fitted | held-out | VAULT [SEED]
"""

import os
import random
import shutil
import sys
import tempfile
import time
from pathlib import Path

from radar_hooks.core.actor import Actor
from radar_hooks.core.errors import Refused
from radar_hooks.knowledge.catalog import index
from radar_hooks.knowledge.notes import add
from radar_hooks.knowledge.notes.comparing import clashes
from radar_hooks.vault.context import Context
from radar_hooks.vault.markdown.note import Note
from radar_hooks.vault.writing.writer import Writer

ADDED = 300


def indexed(root: Path) -> Context:
    (root / ".radar").mkdir()
    (root / ".radar/vault.toml").touch()
    context = Context.of(str(root), Actor("agent", "bench"))
    index.refresh(context.vault)
    return context


def conflicts(context: Context, title: str, text: str) -> list[str]:
    added = add.add(Writer(context, time.time(), os.urandom(8).hex()), title, text, "durable")
    return [conflict["path"] for conflict in added.get("conflicts", [])]


def pairs(folder: Path, half: int) -> None:
    lines = Path(__file__).with_name("pairs.txt").read_text("utf-8").splitlines()
    rows = [line.replace("\\n", "\n").split(" ;; ") for line in lines if line[0] != "#"][half::2]
    queued = {"yes": 0, "no": 0}
    for number, (label, old_title, old, title, text) in enumerate(rows):
        root = folder / str(number)
        root.mkdir()
        (root / "old.md").write_text(f"# {old_title}\n\n{old}\n", "utf-8")
        is_queued = bool(conflicts(indexed(root), title, text))
        queued[label] += is_queued
        if is_queued != (label == "yes"):
            print(f"wrong ({label}): {old!r} / {text!r}")
    for label, count in queued.items():
        print(f"{label}: {count} of {sum(row[0] == label for row in rows)} queued")


def real_notes(folder: Path, vault: str, seed: int) -> None:
    root = Path(shutil.copytree(vault, folder / "vault"))
    notes = []
    for file in random.Random(seed).sample(sorted(root.rglob("*.md")), ADDED):
        notes.append(Note(file.name, file.read_bytes()))
        file.unlink()
    context = indexed(root)
    alarms = refused = 0
    for note in notes:
        try:
            found = conflicts(context, note.title, note.body)
        except Refused:
            refused += 1
            continue
        alarms += bool(found)
        for path in found:
            clash = clashes.find(note, Note(path, (root / path).read_bytes()))
            print(note.title, path, *(one.text for one in clash or []), sep="\n  ")
    print(f"{alarms} of {ADDED - refused} added notes raised a conflict")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        os.environ.clear()
        os.environ["HOME"] = temporary
        if sys.argv[1] in ("fitted", "held-out"):
            pairs(Path(temporary), int(sys.argv[1] == "held-out"))
        else:
            real_notes(Path(temporary), sys.argv[1], int(sys.argv[2]) if sys.argv[2:] else 0)
