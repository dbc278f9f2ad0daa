"""Prompts that were searched once and kept, so that fit_lines.py can try weights quickly."""

import json
import pickle
import random
import tarfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import harness
from harness import RetrievalSet

from radar_hooks.index.rank.conversation import Conversation
from radar_hooks.index.rank.novelty import Known
from radar_hooks.index.rank.query import Query
from radar_hooks.index.rank.signals import Candidate
from radar_hooks.index.recall import Recall
from radar_hooks.index.store import Index
from radar_hooks.knowledge.catalog.index import refresh
from radar_hooks.vault import marker

STRAY = "other/"
_QUESTIONS = 150  # of each retrieval set, and as many unrelated prompts
_FEW = 10
_SMALL_SIZES = (3, 5, 10, 10, 20, 60)

Talk = list[dict[str, Any]]  # turns, each with `prompt`, `reply` and `helpful`


@dataclass
class Turn:
    helpful: list[str] | None  # None if nobody judged the turn
    query: Query
    ranked: list[Candidate]
    known: Known
    conversation: Conversation  # which `known` reads


@dataclass
class Replay:
    kind: str
    source: str  # the project or set, which is left out as a whole
    row: str  # of the report
    talks: list[list[Turn]]


class _Searched(Recall):
    def chosen(self) -> list[Candidate]:
        return []  # spares reading the notes


class Notes:
    """A vault under `work`, which is written and indexed once."""

    def __init__(self, work: Path, name: str, notes: dict[str, str]) -> None:
        root = work / "vaults" / name
        if not root.exists():
            for path, text in {**notes, ".radar/vault.toml": ""}.items():
                (root / path).parent.mkdir(parents=True, exist_ok=True)
                (root / path).write_text(text, encoding="utf-8")
        self._vault = marker.reach(str(root))
        refresh(self._vault)
        self._index = Index(self._vault.root)

    def replay(self, kind: str, source: str, row: str, talks: list[Talk]) -> Replay:
        return Replay(kind, source, row, [list(self._turns(talk)) for talk in talks])

    def _turns(self, talk: Talk) -> Iterator[Turn]:
        before = Conversation()
        for turn in talk:
            found = _Searched(self._vault, self._index, turn["prompt"], conversation=before)
            _make_storable(found)
            yield Turn(turn["helpful"], found.query, found.ranked, found.known, before)
            before = Conversation(turn["prompt"], turn["reply"])


def _make_storable(found: Recall) -> None:
    """An open index cannot be stored, and the notes' text would make the dump slow."""
    query: Any = found.query
    query.index = SimpleNamespace(size=query.index.size)
    query._lexicon = None
    query.pairs = set()
    for one in found.sections:
        one.terms, one.term_list, one.term_set = "", [], {one.path}
        one.shown = {"file": one.shown["file"]}


def _single(asked: str, helpful: Any = ()) -> Talk:
    return [{"prompt": asked, "reply": "", "helpful": list(helpful)}]


def _talks(folder: Path) -> list[Talk]:
    return [row["turns"] for row in harness.rows(folder / "conversations.jsonl")]


def _notes(folder: Path) -> dict[str, str]:
    return {row["path"]: row["text"] for row in harness.rows(folder / "notes.jsonl")}


def _mixed(archive: Path) -> dict[str, str]:
    with tarfile.open(archive) as tar:
        files = [one for one in tar if one.isfile() and one.name.endswith(".md")]
        return {STRAY + one.name: tar.extractfile(one).read().decode() for one in files}


def project_of(folder: Path) -> str:
    """Sets whose names start with another's are one project."""
    return min(one.name for one in folder.parent.iterdir() if folder.name.startswith(one.name))


def alone(work: Path, folder: Path) -> Iterator[Replay]:
    notes = Notes(work, folder.name, _notes(folder))
    project = project_of(folder)
    yield notes.replay("alone", project, folder.name, _talks(folder))
    lines = (folder.parent / "german.jsonl").read_text(encoding="utf-8").splitlines()
    rows = [json.loads(line) for line in lines]
    own = [_single(row["german"], row["helpful"]) for row in rows if row["set"] == folder.name]
    others = [_single(row["german"]) for row in rows if not row["set"].startswith(project)]
    if own:
        yield notes.replay("german", project, "all", own + others)


def among(work: Path, folder: Path, archive: Path) -> Iterator[Replay]:
    notes = Notes(work, f"{folder.name}-among", _notes(folder) | _mixed(archive))
    yield notes.replay("among", project_of(folder), folder.name, _talks(folder))


def strangers(work: Path, folder: Path, archive: Path) -> Iterator[Replay]:
    talks = [[turn | {"helpful": []} for turn in talk] for talk in _talks(folder)]
    notes = Notes(work, "mixed", _mixed(archive))
    yield notes.replay("strangers", project_of(folder), "all", talks)


def few_strangers(work: Path, folder: Path, archive: Path) -> Iterator[Replay]:
    """In a new vault every word is rare. Each prompt is also asked as a first one."""
    mixed = _mixed(archive)
    talks = [[turn | {"helpful": []} for turn in talk] for talk in _talks(folder)]
    talks += [_single(turn["prompt"]) for talk in talks for turn in talk]
    names = random.Random(folder.name).sample(sorted(mixed), _FEW)
    notes = Notes(work, f"{folder.name}-few", {name: mixed[name] for name in names})
    yield notes.replay("few", project_of(folder), "all", talks)


def questions(work: Path, folder: Path, unrelated: list[str]) -> Iterator[Replay]:
    data = RetrievalSet.load(folder, _QUESTIONS)
    talks = [_single(*question) for question in data.questions]
    talks += map(_single, harness.some(unrelated, _QUESTIONS))
    yield Notes(work, data.name, data.notes).replay("questions", data.name, data.name, talks)


def small(work: Path, folder: Path, unrelated: list[str]) -> Iterator[Replay]:
    """Real vaults are often smaller than a retrieval set, so small ones are drawn from it."""
    data = RetrievalSet.load(folder, _QUESTIONS)
    chance = random.Random(1)
    for number, size in enumerate(size for size in _SMALL_SIZES if size < len(data.notes)):
        asked = chance.sample(data.questions, min(size, 8))
        names = {min(right) for _, right in asked}
        names.update(chance.sample(sorted(data.notes), size - len(names)))
        # A long question is also asked by its first line alone.
        asked += [(text.partition("\n")[0], right) for text, right in asked if "\n" in text]
        talks = [_single(*question) for question in asked]
        talks += map(_single, chance.sample(unrelated, 10))
        # People also change the subject, so half of the questions follow an unrelated turn.
        for talk in talks[: len(asked) : 2]:
            earlier, reply = chance.sample(unrelated, 2)
            talk.insert(0, {"prompt": earlier, "reply": reply, "helpful": []})
        notes = Notes(work, f"{data.name}-{number}", {name: data.notes[name] for name in names})
        yield notes.replay("small", data.name, data.name, talks)


def kept(dump: Path, replays: Iterator[Replay]) -> list[Replay]:
    """Search only if there is no dump yet."""
    if not dump.exists():
        dump.write_bytes(pickle.dumps(list(replays)))
    return pickle.loads(dump.read_bytes())
