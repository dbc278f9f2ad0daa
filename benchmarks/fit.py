"""Fit the weights of ranking and gate, and report each set with weights fitted on the others.

Real vaults are smaller and more mixed than retrieval sets, so the gate also learns from small
vaults drawn from them.
"""

import argparse
import os
import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

import harness
import numpy as np
import operations
from harness import RetrievalSet
from scipy.optimize import minimize

from radar_hooks.index.language import prompt
from radar_hooks.index.rank import gate, ranking, selection
from radar_hooks.index.rank.query import Query
from radar_hooks.index.rank.signals import Candidate
from radar_hooks.index.store import Index
from radar_hooks.knowledge.catalog.index import refresh
from radar_hooks.vault import marker

Weights = dict[str, float]
SMALL_SIZES = (10, 10, 10, 25, 25, 60, 150)


@dataclass
class Case:
    source: str  # the set that it was drawn from
    group: str  # the set itself, or its small vaults
    query: Query
    candidates: list[Candidate]
    right: set[str] | None  # None for an unrelated prompt
    bm25: bool = False


class Plain:
    """What is fitted for search without a model. fit_meaning.py has its counterpart."""

    judged_by = gate.WEIGHTS
    thresholds = gate.THRESHOLDS

    def candidates(self, query: Query, text: str) -> list[Candidate]:
        return ranking.measured(query, 5, [])

    def fit(self, cases: list[Case]) -> Weights:
        return fit_ranking(cases, list(ranking.WEIGHTS))

    def order(self, case: Case, weights: Weights) -> list[Candidate]:
        return ranking.order(case.candidates, weights)

    def features(self, query: Query, ranked: list[Candidate]) -> Weights:
        return gate.features(query, ranked)


def ask(
    mode: Plain, data: RetrievalSet, source: str, unrelated: list[str], home: Path
) -> Iterator[Case]:
    root = data.write(home / os.urandom(4).hex())
    (root / ".radar").mkdir()
    (root / ".radar/vault.toml").touch()
    refresh(marker.reach(str(root)))
    index = Index(str(root))
    asked = [
        *zip(data.questions, data.baseline(), strict=True),
        *(((text, None), False) for text in unrelated),
    ]
    for (text, right), bm25 in asked:
        query = Query(index, prompt.passages(text), chat=True)
        candidates = mode.candidates(query, text)
        for candidate in candidates:  # thousands of cases are held at once
            candidate.terms, candidate.term_list, candidate.shown["lines"] = "", [], []
        yield Case(source, data.name, query, candidates, right, bm25)


def small_vault(data: RetrievalSet, size: int, chance: random.Random) -> RetrievalSet:
    """Some answers among other notes. A long question is also asked by its first line alone."""
    questions = chance.sample(data.questions, max(8, size // 3))
    names = {min(right) for _, right in questions}
    names.update(chance.sample(sorted(data.notes), size - len(names)))
    questions += [(text.partition("\n")[0], right) for text, right in questions if "\n" in text]
    return RetrievalSet(
        f"small {data.name}", {name: data.notes[name] for name in sorted(names)}, questions
    )


def collect(mode: Plain, args: argparse.Namespace, home: Path) -> list[Case]:
    unrelated = [row["text"] for row in harness.rows(args.unrelated)]
    chance, cases = random.Random(1), []
    for folder in [*args.sets, operations.write(home / "operations")]:
        data = RetrievalSet.load(folder, args.questions)
        cases += ask(mode, data, data.name, unrelated, home)
        for size in SMALL_SIZES if len(data.notes) > 2 * max(SMALL_SIZES) else ():
            cases += ask(
                mode, small_vault(data, size, chance), data.name, chance.sample(unrelated, 50), home
            )
    return cases


def _minimum(
    loss: Callable[[np.ndarray], tuple[float, np.ndarray]], size: int, least: float | None
) -> np.ndarray:
    return minimize(loss, np.ones(size), jac=True, bounds=[(least, None)] * size).x


def fit_ranking(cases: list[Case], names: list[str]) -> Weights:
    """Softmax over each question's candidates. All sets count the same; no weight is negative."""
    cases = [
        c
        for c in cases
        if c.group == c.source and any(one.path in (c.right or ()) for one in c.candidates)
    ]
    signals = np.zeros((len(cases), max(len(case.candidates) for case in cases), len(names)))
    right = np.zeros(signals.shape[:2])
    for row, case in enumerate(cases):
        for column, candidate in enumerate(case.candidates):
            signals[row, column] = [candidate.signals[name] for name in names]
            right[row, column] = candidate.path in (case.right or ())
    share = _shares([case.group for case in cases])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = np.exp(signals @ weights) * signals.any(axis=2)
        every, good = (
            odds / odds.sum(1, keepdims=True),
            odds * right / (odds * right).sum(1, keepdims=True),
        )
        slope = np.einsum("q,qc,qcs->s", share, every - good, signals)
        return -share @ np.log(
            (every * right).sum(1)
        ) + 0.003 * weights @ weights, slope + 0.006 * weights

    weights = _minimum(loss, len(names), 0)
    return {
        name: round(float(weight / weights.sum()), 2)
        for name, weight in zip(names, weights, strict=True)
    }


def _shares(groups: list[object]) -> np.ndarray:
    counts = {group: groups.count(group) for group in set(groups)}
    return np.array([1 / (max(counts[group], 100) * len(counts)) for group in groups])


@dataclass
class Judged:
    case: Case
    features: Weights  # empty if nothing matched
    found: bool  # by search
    if_open: bool  # by the hook, if the gate lets it speak
    if_shut: bool  # by the hook, through an identifier alone
    pinned: bool


def judge(mode: Plain, cases: list[Case], weights: Weights) -> list[Judged]:
    judged = []
    for case in cases:
        ranked = mode.order(case, weights)
        lists = [selection.for_search(ranked, 5)[:5]]
        for good in (selection.good(ranked), []):
            lists.append(selection.with_identifiers(case.query, ranked, good))
        found = [any(one.path in (case.right or ()) for one in shown) for shown in lists]
        features = mode.features(case.query, ranked)
        judged.append(Judged(case, features, found[0], found[1], found[2], bool(lists[2])))
    return judged


def fit_gate(judged: list[Judged], names: list[str]) -> Weights:
    rows = [one for one in judged if one.features and (one.if_open or one.case.right is None)]
    values = np.array([[one.features[name] for name in names] for one in rows])
    speak = np.array([one.if_open for one in rows])
    share = _shares([(one.case.group, one.if_open) for one in rows])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        z = values @ weights
        slope = values.T @ (share * (1 / (1 + np.exp(-z)) - speak))
        return share @ (
            np.logaddexp(0, z) - speak * z
        ) + 0.0005 * weights @ weights, slope + 0.001 * weights

    return dict(
        zip(
            names,
            (round(float(weight), 2) for weight in _minimum(loss, len(names), None)),
            strict=True,
        )
    )


def figures(judged: list[Judged], weights: Weights, threshold: float) -> Weights:
    def speaks(one: Judged) -> bool:
        return gate.chance(one.features, weights) >= threshold

    asked = [one for one in judged if one.case.right is not None]
    bm25 = mean(one.case.bm25 for one in asked)
    return {
        "search/bm25": mean(one.found for one in asked) / bm25,
        "hook/bm25": mean(one.if_open if speaks(one) else one.if_shut for one in asked) / bm25,
        "noise": mean(speaks(one) or one.pinned for one in judged if one.case.right is None),
    }


def report(mode: Plain, cases: list[Case]) -> None:
    rows: dict[tuple[str, str], Weights] = {}
    for source in dict.fromkeys(case.source for case in cases):
        judged = judge(mode, cases, mode.fit([case for case in cases if case.source != source]))
        weights = fit_gate(
            [one for one in judged if one.case.source != source], list(mode.judged_by)
        )
        for group in dict.fromkeys(case.group for case in cases if case.source == source):
            for setting, threshold in mode.thresholds.items():
                rows[setting, group] = figures(
                    [one for one in judged if one.case.group == group], weights, threshold
                )
    print("Each set left out in turn:")
    for (setting, group), values in sorted(rows.items()):
        print(f"{setting:7}{group:26}", *(f"{name} {value:.3f} " for name, value in values.items()))
    weights = mode.fit(cases)
    print(
        "Fitted on all:\nranking",
        weights,
        "\ngate",
        fit_gate(judge(mode, cases, weights), list(mode.judged_by)),
    )


def options(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("sets", nargs="+", type=Path, help="folders in the BEIR layout")
    parser.add_argument(
        "--unrelated", type=Path, required=True, help="JSON Lines with a `text` each"
    )
    parser.add_argument("--questions", type=int, default=700)
    return parser


def run(mode: Plain, args: argparse.Namespace) -> None:
    with harness.home() as home:
        os.environ.clear()
        os.environ.update(home.env)
        report(mode, collect(mode, args, home.folder))


if __name__ == "__main__":
    run(Plain(), options(__doc__).parse_args())
