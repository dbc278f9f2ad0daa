"""Fit the weights of the ranking, and report each set with weights fitted on the others."""

import argparse
import os
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

import harness
import numpy as np
import operations
from harness import RetrievalSet
from scipy.optimize import minimize

from radar_hooks.index.language import prompt
from radar_hooks.index.rank import ranking, selection
from radar_hooks.index.rank.query import Query
from radar_hooks.index.rank.signals import Candidate
from radar_hooks.index.store import Index
from radar_hooks.knowledge.catalog.index import refresh
from radar_hooks.vault import marker

Weights = dict[str, float]


@dataclass
class Case:
    source: str  # the set that it was drawn from
    candidates: list[Candidate]
    right: set[str]
    bm25: bool


def ask(data: RetrievalSet, home: Path) -> Iterator[Case]:
    root = data.write(home / os.urandom(4).hex())
    (root / ".radar").mkdir()
    (root / ".radar/vault.toml").touch()
    refresh(marker.reach(str(root)))
    index = Index(str(root))
    for (text, right), bm25 in zip(data.questions, data.baseline(), strict=True):
        query = Query(index, prompt.passages(text), chat=True)
        candidates = ranking.measured(query, selection.LINES, [])
        for candidate in candidates:  # thousands of cases are held at once
            candidate.terms, candidate.term_list, candidate.shown["lines"] = "", [], []
        yield Case(data.name, candidates, right, bm25)


def fit(cases: list[Case]) -> Weights:
    """Softmax over each question's candidates. All sets count the same; no weight is negative."""
    names = list(ranking.WEIGHTS)
    cases = [case for case in cases if any(one.path in case.right for one in case.candidates)]
    signals = np.zeros((len(cases), max(len(case.candidates) for case in cases), len(names)))
    right = np.zeros(signals.shape[:2])
    for row, case in enumerate(cases):
        for column, candidate in enumerate(case.candidates):
            signals[row, column] = [candidate.signals[name] for name in names]
            right[row, column] = candidate.path in case.right
    counts = Counter(case.source for case in cases)
    share = np.array([1 / (max(counts[case.source], 100) * len(counts)) for case in cases])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = np.exp(signals @ weights) * signals.any(axis=2)
        every = odds / odds.sum(1, keepdims=True)
        good = odds * right / (odds * right).sum(1, keepdims=True)
        value = -share @ np.log((every * right).sum(1)) + 0.003 * weights @ weights
        slope = np.einsum("q,qc,qcs->s", share, every - good, signals) + 0.006 * weights
        return value, slope

    weights = minimize(loss, np.ones(len(names)), jac=True, bounds=[(0, None)] * len(names)).x
    return dict(zip(names, (weights / weights.sum()).round(2).tolist(), strict=True))


def is_found(case: Case, weights: Weights) -> bool:
    ranked = selection.for_search(ranking.order(case.candidates, weights), selection.LINES)
    return any(one.path in case.right for one in ranked[: selection.LINES])


def report(cases: list[Case]) -> None:
    print("Each set left out in turn:")
    for source in dict.fromkeys(case.source for case in cases):
        weights = fit([case for case in cases if case.source != source])
        asked = [case for case in cases if case.source == source]
        found = mean(is_found(case, weights) for case in asked)
        print(f"{source:26} search/bm25 {found / mean(case.bm25 for case in asked):.3f}")
    print("Fitted on all:", fit(cases))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="+", type=Path, help="folders in the BEIR layout")
    parser.add_argument("--questions", type=int, default=700)
    args = parser.parse_args()
    with harness.home() as home:
        os.environ.clear()
        os.environ.update(home.env)
        cases = []
        for folder in [*args.sets, operations.write(home.folder / "operations")]:
            cases += ask(RetrievalSet.load(folder, args.questions), home.folder)
        report(cases)


if __name__ == "__main__":
    main()
