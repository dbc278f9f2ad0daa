"""Fit which lines earn their place in a conversation, and score each project left out in turn.

A set is a folder with notes.jsonl (`path`, `text`) and conversations.jsonl (`turns`, each with
`prompt`, `reply` and `helpful`: a list of paths, or null if nobody judged the turn). Sets whose
names start with another's are one project. Each turn is searched once and kept under --work, so a
second run only fits. Delete the dump there after a change to ranking or gate.

found      share of turns with a helpful note where one was shown, then or earlier
noise      share of turns without a helpful note on which the hook speaks
precision  share of the lines in judged turns that point to a helpful note
lines      lines a turn
"""

import argparse
import itertools
import os
import pickle
from dataclasses import dataclass
from pathlib import Path
from statistics import mean
from types import SimpleNamespace
from typing import Any, NamedTuple

import harness
import numpy as np

from radar_hooks.index.language import prompt
from radar_hooks.index.meaning import fusion
from radar_hooks.index.rank import novelty, selection, usefulness
from radar_hooks.index.rank.conversation import Conversation, Mention
from radar_hooks.index.rank.decision import Decision, Verdict
from radar_hooks.index.rank.query import Query
from radar_hooks.index.rank.signals import Candidate
from radar_hooks.index.recall import Recall
from radar_hooks.index.store import Index
from radar_hooks.knowledge.catalog.index import refresh
from radar_hooks.vault import marker

Weights = dict[str, float]
FIRST_BARS = (0.11, 0.13, 0.15, 0.17)
FURTHER_BARS = (0.05, 0.06, 0.07, 0.09, 0.11)
_RATED = 8  # notes of each turn
_DAMPING = 2.0


@dataclass
class Turn:
    asked: str
    helpful: list[str] | None
    query: Query
    sections: list[Candidate]
    ranked: list[Candidate]
    verdict: Verdict
    crowding: float


class Figures(NamedTuple):
    found: float
    noise: float
    precision: float
    lines: float

    def __str__(self) -> str:
        return "  ".join(f"{name} {value:.3f}" for name, value in self._asdict().items())


Sets = dict[str, list[list[Turn]]]


class Embedder:
    """Takes the place of `Meaning`, and embeds in this process."""

    def __init__(self, folder: Path, database: Path) -> None:
        from radar_hooks.index.meaning import vectors
        from radar_hooks.index.meaning.model import Model

        self._model = Model(folder)
        self._stored = vectors.Vectors(str(database), self._model)
        self.asked = ""

    def load(self, index: Index) -> None:
        wanted = index.sections()
        self._stored.embed(index, wanted, lambda missing: None)
        self._space = self._stored.space(wanted)

    def fused(
        self, query: Query, plain: list[Candidate], candidates: list[Candidate], *_: Any, **__: Any
    ) -> list[Candidate]:
        similarities = self._space.similarities(self._model.embed(fusion.subject(self.asked)))
        hashes = [candidate.text_hash for candidate in candidates]
        answer = self._space.answer(similarities, hashes, fusion.CANDIDATES)
        widened = fusion.widened(query, candidates, answer, [], fusion.CANDIDATES)
        return fusion.order(query, plain, widened)


def search_all(folder: Path, work: Path, embedder: Any) -> list[list[Turn]]:
    root = work / "v" / folder.name
    if not root.exists():
        notes = {row["path"]: row["text"] for row in harness.rows(folder / "notes.jsonl")}
        for path, text in {**notes, ".radar/vault.toml": ""}.items():
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            (root / path).write_text(text, encoding="utf-8")
    vault = marker.reach(str(root))
    refresh(vault)
    index = Index(vault.root)
    if embedder:
        embedder.load(index)
    conversations = []
    for row in harness.rows(folder / "conversations.jsonl"):
        before = Conversation()
        turns = []
        for turn in row["turns"]:
            if embedder:
                embedder.asked = turn["prompt"]
            recalled = Recall(vault, index, turn["prompt"], meaning=embedder, conversation=before)
            turns.append(_kept(recalled, turn["prompt"], turn["helpful"]))
            before = Conversation(turn["prompt"], turn["reply"])
        conversations.append(turns)
    return conversations


def _kept(recalled: Recall, asked: str, helpful: list[str] | None) -> Turn:
    """Keep what a decision needs. An open index cannot be stored."""
    query: Any = recalled.query
    query.index = SimpleNamespace(size=query.index.size)
    query._lexicon = None
    typed = prompt.passages(asked)[0][0]
    return Turn(
        typed,
        helpful,
        query,
        recalled.sections,
        recalled.ranked,
        recalled.verdict,
        recalled.crowding,
    )


def replay(turns: list[Turn], model: usefulness.Model, setting: str) -> list[list[str]]:
    """Return the paths that the hook shows in each turn."""
    conversation = Conversation()
    shown = []
    for turn in turns:
        known = novelty.Known(conversation, turn.asked, "vault", turn.sections)
        strictness = usefulness.STRICTNESS[setting] * turn.crowding
        chosen = Decision(turn.query, turn.ranked, turn.verdict, known, model, strictness).chosen
        for one in chosen[: selection.LINES]:
            conversation.shown.append(Mention(one.path, novelty.section_of(one), one.version))
        shown.append([one.path for one in chosen])
    return shown


def score(conversations: list[list[Turn]], model: usefulness.Model) -> Figures:
    found, noise, precision, lines = [], [], [], []
    for turns in conversations:
        so_far: set[str] = set()
        for turn, paths in zip(turns, replay(turns, model, "normal"), strict=True):
            so_far.update(paths)
            lines.append(len(paths))
            if turn.helpful is None:
                continue
            precision += [path in turn.helpful for path in paths]
            if turn.helpful:
                found.append(not so_far.isdisjoint(turn.helpful))
            else:
                noise.append(bool(paths))
    return Figures(*(float(np.mean(values or [0])) for values in (found, noise, precision, lines)))


def average(figures: list[Figures]) -> Figures:
    return Figures(*map(mean, zip(*figures, strict=True)))


def fit_weights(sets: Sets, names: list[str]) -> Weights:
    """Fit a logistic regression to the best notes of each judged turn, by Newton's method."""
    rows, labels = [], []
    for turn in itertools.chain(*itertools.chain(*sets.values())):
        if turn.helpful is None:
            continue
        known = novelty.Known(Conversation(), turn.asked, "vault", [])
        for place, candidate in enumerate(turn.ranked[:_RATED]):
            if not known.reason(candidate):
                found = usefulness.features(turn.query, turn.ranked, place, turn.verdict.chance)
                rows.append([found[name] for name in names])
                labels.append(candidate.path in turn.helpful)
    values = np.array(rows)
    damping = np.diag([_DAMPING * (name != "bias") for name in names])
    weights = np.zeros(len(names))
    for _ in range(10):
        chances = 1 / (1 + np.exp(-values @ weights))
        curvature = (values.T * chances * (1 - chances)) @ values + damping
        weights -= np.linalg.solve(curvature, values.T @ (chances - labels) + damping @ weights)
    return dict(zip(names, weights.round(2).tolist(), strict=True))


def fit(sets: Sets, names: list[str], keep: float) -> usefulness.Model:
    """Choose the most precise bars that keep this share of what is found without any bar."""
    weights = fit_weights(sets, names)

    def figures(model: usefulness.Model) -> Figures:
        return average([score(conversations, model) for conversations in sets.values()])

    least = keep * figures(usefulness.Model(weights, 0, 0)).found

    def merit(model: usefulness.Model) -> tuple[float, float]:
        reached = figures(model)
        return min(reached.found, least), reached.precision

    bars = itertools.product(FIRST_BARS, FURTHER_BARS)
    return max((usefulness.Model(weights, a, b) for a, b in bars if a >= b), key=merit)


def report(sets: Sets, shipped: usefulness.Model, keep: float) -> None:
    names = list(shipped.weights)
    projects = {name: min(other for other in sets if name.startswith(other)) for name in sets}
    print("Each project left out in turn, bars included:")
    left_out = []
    for project in sorted(set(projects.values())):
        model = fit({name: sets[name] for name in sets if projects[name] != project}, names, keep)
        for name in sets:
            if projects[name] == project:
                left_out.append(score(sets[name], model))
                print(f"{name:20} {left_out[-1]}  bars {model.first} {model.further}")
    print(f"{'mean':20} {average(left_out)}")
    model = fit(sets, names, keep)
    print("Fitted on all:", vars(model))
    no_bars = usefulness.Model(shipped.weights, 0, 0)
    for label, one in (("that fit", model), ("as shipped", shipped), ("without bars", no_bars)):
        print(f"{label:20} {average([score(turns, one) for turns in sets.values()])}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("sets", nargs="+", type=Path)
    parser.add_argument("--work", type=Path, required=True, help="a folder for indexes and dumps")
    parser.add_argument("--model", type=Path, help="a folder from export_model.py")
    parser.add_argument("--keep", type=float, default=0.93, help="of `found` without any bar")
    args = parser.parse_args()
    work = args.work.resolve()
    (work / "home").mkdir(parents=True, exist_ok=True)
    os.environ.clear()
    os.environ.update(harness.Home(work / "home").env)
    embedder = None
    shipped = usefulness.PLAIN
    dump = work / "plain.pickle"
    if args.model:
        embedder = Embedder(args.model, work / "vectors.db")
        shipped = fusion.USEFULNESS
        dump = work / "semantic.pickle"
    sets: Sets = {}
    if dump.exists():
        sets = pickle.loads(dump.read_bytes())
    for folder in args.sets:
        if folder.name not in sets:
            sets[folder.name] = search_all(folder, work, embedder)
            dump.write_bytes(pickle.dumps(sets))
    report({folder.name: sets[folder.name] for folder in args.sets}, shipped, args.keep)


if __name__ == "__main__":
    main()
