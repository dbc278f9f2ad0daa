"""Plain recall beside recall by meaning, in process, for the hook and for `search`.

A set is a folder in the BEIR layout, or one with notes.jsonl and conversations.jsonl.

found      share of turns with a helpful note where one was shown, then or earlier
noise      share of turns without a helpful note on which the hook speaks
precision  share of the lines in judged turns that point to a helpful note
added      the lines that meaning added in judged turns: helpful ones, and all
search     share of first turns with a helpful note where `search` has one among five
"""

import argparse
import json
import os
import sqlite3
from pathlib import Path
from statistics import mean
from typing import Any

import harness
import numpy as np

from radar_hooks.index import search
from radar_hooks.index.language import pieces
from radar_hooks.index.meaning import client
from radar_hooks.index.meaning.meaning import Meaning
from radar_hooks.index.meaning.model import Model, Vector
from radar_hooks.index.meaning.records import Answer
from radar_hooks.index.meaning.space import Space
from radar_hooks.index.rank.conversation import Conversation
from radar_hooks.index.recall import Recall
from radar_hooks.index.store import Index
from radar_hooks.knowledge.catalog.index import refresh
from radar_hooks.vault import marker

Turns = list[dict[str, Any]]


class CachedModel(Model):
    """Embeds each text once, however often the index or the ranking changes."""

    def __init__(self, folder: Path, cache: Path) -> None:
        self._cache = sqlite3.connect(cache, isolation_level=None)
        self._cache.execute("CREATE TABLE IF NOT EXISTS v (t TEXT PRIMARY KEY, d BLOB)")
        super().__init__(folder)

    def embed(self, text: str) -> Vector:
        row = self._cache.execute("SELECT d FROM v WHERE t = ?", (text,)).fetchone()
        if not row:
            row = (super().embed(text).astype(np.float16).tobytes(),)
            self._cache.execute("INSERT OR REPLACE INTO v VALUES (?, ?)", (text, *row))
        return np.frombuffer(row[0], np.float16).astype(np.float32)


def space_of(index: Index, model: Model) -> Space:
    sections = index.sections()
    counts, vectors = [], []
    for address in sections.values():
        shown = json.loads(index.searcher.doc(address)["shown"][0])
        texts = [text for _, text in pieces.cut(shown["title"], shown["lines"])]
        counts.append(len(texts))
        vectors += map(model.embed, texts)
    return Space(list(sections), counts, np.array(vectors), model.floor)


def answer_in_process(model: Model, space: Space) -> None:
    """Put a stand-in where the hook and `search` ask the model's process."""

    class Question:
        problem = ""

        def __init__(self, key: str, root: str, text: str, **options: float) -> None:
            self._text = text

        def answer(self, hashes: list[int], closest: int, seconds: float) -> Answer:
            return space.answer(space.similarities(model.embed(self._text)), hashes, closest)

        def close(self) -> None:
            pass

    vars(client)["Question"] = Question


def load(folder: Path, args: argparse.Namespace) -> tuple[dict[str, str], list[Turns]]:
    if any(folder.glob("notes.jsonl*")):
        notes = {row["path"]: row["text"] for row in harness.rows(folder / "notes.jsonl")}
        return notes, [row["turns"] for row in harness.rows(folder / "conversations.jsonl")]
    data = harness.RetrievalSet.load(folder, args.questions)
    asked = list(data.questions)
    if args.unrelated:
        unrelated = harness.some(harness.rows(args.unrelated), args.questions)
        asked += [(row["text"], set()) for row in unrelated]
    return data.notes, [[{"prompt": text, "reply": "", "helpful": right}] for text, right in asked]


def replay(vault: marker.Vault, conversations: list[Turns], model: str, setting: str) -> str:
    index = Index(vault.root)
    found, noise, precision, added, searched = [], [], [], [], []
    for turns in conversations:
        before = Conversation()
        for turn in turns:
            asked, helpful = turn["prompt"], turn["helpful"]
            meaning = Meaning(model, vault.root, asked) if model else None
            recalled = Recall(vault, index, asked, setting, "", meaning, before)
            shown = before.shown + recalled.mentions(recalled.hits)
            before = Conversation(asked, turn["reply"], shown=shown)
            if helpful is None:
                continue
            right = [hit["path"] in helpful for hit in recalled.hits]
            precision += right
            added += right[recalled.lines_by_words :]
            if not helpful:
                noise.append(bool(right))
                continue
            found.append(any(mention.path in helpful for mention in shown))
            if turn is turns[0]:
                hits = search.search(vault, asked, model=model)["hits"]
                searched.append(any(hit["path"] in helpful for hit in hits))
    figures = {"found": found, "noise": noise, "precision": precision, "search": searched}
    parts = [f"{name} {mean(values):.3f}" for name, values in figures.items() if values]
    return "  ".join([*parts, f"added {sum(added)} of {len(added)}"])


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("sets", nargs="+", type=Path)
    parser.add_argument("--model", type=Path, required=True, help="a folder from export_model.py")
    parser.add_argument("--work", type=Path, required=True, help="a folder for this model's runs")
    parser.add_argument("--unrelated", type=Path, help="JSON Lines with a `text` each")
    parser.add_argument("--questions", type=int, default=150)
    parser.add_argument("--recall", default="normal", choices=("quiet", "normal", "eager"))
    args = parser.parse_args()
    work = args.work.resolve()
    (work / "home").mkdir(parents=True, exist_ok=True)
    os.environ.clear()
    os.environ.update(harness.Home(work / "home").env)
    model = CachedModel(args.model, work / "cache.db")
    for folder in args.sets:
        notes, conversations = load(folder, args)
        root = work / "v" / folder.name
        if not root.exists():
            for path, text in {**notes, ".radar/vault.toml": ""}.items():
                (root / path).parent.mkdir(parents=True, exist_ok=True)
                (root / path).write_text(text, encoding="utf-8")
        vault = marker.reach(str(root))
        refresh(vault)
        answer_in_process(model, space_of(Index(vault.root), model))
        for label, key in (("plain", ""), ("meaning", "model")):
            figures = replay(vault, conversations, key, args.recall)
            print(f"{folder.name:22}{label:9}{figures}", flush=True)


if __name__ == "__main__":
    main()
