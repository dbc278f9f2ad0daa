"""Fit the chance that a line helps, and score each project and set with weights from the others.

A conversation set is a folder with notes.jsonl (`path`, `text`) and conversations.jsonl (`turns`,
each with `prompt`, `reply` and `helpful`: a list of paths, or null if nobody judged the turn).
german.jsonl lies beside these folders, with `set`, `german` and `helpful` in each row. Each prompt
is searched once and kept under --work, so delete that folder after a change to query or ranking.

alone      conversations against their project's notes
among      the same, with the notes of --mixed added
strangers  the same, against the notes of --mixed alone
few        the same, against ten of those notes
german     German first prompts, against their own project's notes and those of the others
questions  a retrieval set's questions, and unrelated prompts
small      the same, in vaults of 3 to 60 notes, and half of the questions after another subject

found      share of turns with a helpful note where one was shown, then or earlier
noise      share of turns without a helpful note on which the hook speaks
precision  share of the lines in judged turns that point to a helpful note
lines      lines a turn
strays     those of them that point to the notes of --mixed
"""

import argparse
import os
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import harness
import numpy as np
import operations
import replays
from replays import Replay, Turn

from radar_hooks.index.rank import chance, decision, novelty
from radar_hooks.index.rank.conversation import Mention


class Cost(NamedTuple):
    """What a wrong decision on one line costs in the fit."""

    missed: float = 1.0
    beside_an_answer: float = 1.0  # an unhelpful line, where another note helps
    needless: float = 1.0  # an unhelpful line, where none does


# A retrieval set labels few of the notes that answer a question, so the others are hardly wrong.
COSTS = {
    "alone": Cost(),
    "among": Cost(),
    "strangers": Cost(needless=1.5),
    "few": Cost(),
    "german": Cost(3, 0.5, 1),
    "questions": Cost(3, 0.15, 1.5),
    "small": Cost(2, 0.3, 1.5),
}
_EMPHASIS = {"operations": 2}  # the only set like a person's own notes, and a small one
_DAMPING = 2.0


class Lines:
    """The best notes of each judged turn, as the rows of a logistic regression."""

    def __init__(self, everything: list[Replay]) -> None:
        rows = [row for replay in everything for row in self._rows(replay)]
        self._values, self._helps, self._costs, self._sources = map(
            np.array, zip(*rows, strict=True)
        )

    def _rows(self, replay: Replay) -> Iterator[tuple[list[float], bool, float, str]]:
        costs = COSTS[replay.kind]
        for turn in (turn for talk in replay.talks for turn in talk if turn.helpful is not None):
            evidence = chance.Evidence(turn.query, turn.ranked)
            for candidate in turn.ranked[: decision.RATED]:
                features = evidence.of(candidate)
                if not features or turn.known.reason(candidate):
                    continue
                helps = candidate.path in turn.helpful
                cost = costs.beside_an_answer if turn.helpful else costs.needless
                values = [features[name] for name in chance.WEIGHTS]
                if helps:
                    cost = costs.missed
                yield values, helps, cost * _EMPHASIS.get(replay.source, 1), replay.source

    def fit(self, left_out: str = "") -> dict[str, float]:
        """Use Newton's method."""
        costs = self._costs * (self._sources != left_out)
        values = self._values
        damping = np.diag([_DAMPING * (name != "bias") for name in chance.WEIGHTS])
        weights = np.zeros(len(chance.WEIGHTS))
        for _ in range(10):
            chances = 1 / (1 + np.exp(-values @ weights))
            curvature = (values.T * costs * chances * (1 - chances)) @ values + damping
            slope = values.T @ (costs * (chances - self._helps)) + damping @ weights
            weights -= np.linalg.solve(curvature, slope)
        return dict(zip(chance.WEIGHTS, weights.round(2).tolist(), strict=True))


def score(talk: list[Turn], model: chance.Model, tally: dict[str, list[float]]) -> None:
    """Replay one conversation through the hook's own decision."""
    shown: list[Mention] = []
    for turn in talk:
        turn.conversation.shown = shown
        chosen = decision.Decision(turn.query, turn.ranked, turn.known, model).chosen
        shown = shown + [Mention(one.path, novelty.section_of(one), one.version) for one in chosen]
        tally["lines"].append(len(chosen))
        tally["strays"].append(sum(one.path.startswith(replays.STRAY) for one in chosen))
        if turn.helpful is None:
            continue
        tally["precision"] += [one.path in turn.helpful for one in chosen]
        if turn.helpful:
            tally["found"].append(any(one.path in turn.helpful for one in shown))
        else:
            tally["noise"].append(bool(chosen))


def report(everything: list[Replay], models: dict[str, chance.Model]) -> None:
    """`models` has one for each source."""
    names = ("found", "noise", "precision", "lines", "strays")
    for kind in COSTS:
        tallies: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
        for replay in (replay for replay in everything if replay.kind == kind):
            for talk in replay.talks:
                score(talk, models[replay.source], tallies[replay.row])
        rows = {row: [np.mean(one[name] or 0) for name in names] for row, one in tallies.items()}
        rows["mean"] = np.mean(list(rows.values()), axis=0)
        for row, values in rows.items():
            figures = [f"{name} {value:.3f} " for name, value in zip(names, values, strict=True)]
            print(f"{kind:10}{row:20}", *figures)


def collect(args: argparse.Namespace, work: Path) -> list[Replay]:
    unrelated = [row["text"] for row in harness.rows(args.unrelated)]
    searches = {}
    for folder in args.conversations:
        searches[f"alone-{folder.name}"] = replays.alone(work, folder)
        searches[f"among-{folder.name}"] = replays.among(work, folder, args.mixed)
        searches[f"strangers-{folder.name}"] = replays.strangers(work, folder, args.mixed)
        searches[f"few-{folder.name}"] = replays.few_strangers(work, folder, args.mixed)
    for folder in [*args.questions, operations.write(work / "operations")]:
        searches[f"questions-{folder.name}"] = replays.questions(work, folder, unrelated)
        searches[f"small-{folder.name}"] = replays.small(work, folder, unrelated)
    everything = []
    for name, search in searches.items():
        everything += replays.kept(work / f"{name}.pickle", search)
    return everything


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--conversations", nargs="+", type=Path, required=True)
    parser.add_argument("--questions", nargs="+", type=Path, required=True, help="BEIR folders")
    parser.add_argument("--mixed", type=Path, required=True, help="a tar archive of notes")
    parser.add_argument("--unrelated", type=Path, required=True, help="JSON Lines with `text`")
    parser.add_argument("--work", type=Path, required=True, help="a folder for indexes and dumps")
    args = parser.parse_args()
    work = args.work.resolve()
    (work / "home").mkdir(parents=True, exist_ok=True)
    os.environ.clear()
    os.environ.update(harness.Home(work / "home").env)
    everything = collect(args, work)
    lines = Lines(everything)
    weights = {source: lines.fit(source) for source in {one.source for one in everything}}
    for setting, bars in chance.MODELS.items():
        print(f"At {setting}, each project and set left out in turn:")
        models = {
            source: chance.Model(bars.first, bars.further, fitted)
            for source, fitted in weights.items()
        }
        report(everything, models)
    print("Fitted on all:", lines.fit())


if __name__ == "__main__":
    main()
