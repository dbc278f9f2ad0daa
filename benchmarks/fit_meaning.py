"""As fit.py, for recall by meaning: its share of the score, and the gate that goes with it."""

import functools
from pathlib import Path
from statistics import mean

import fit
from fit import Case, Weights

from radar_hooks.index.meaning import fusion, vectors
from radar_hooks.index.meaning.model import Model
from radar_hooks.index.meaning.space import Space
from radar_hooks.index.rank import ranking
from radar_hooks.index.rank.query import Query
from radar_hooks.index.rank.signals import Candidate
from radar_hooks.index.store import Index

SHARES = (0.3, 0.4, 0.5, 0.6, 0.7)


class Semantic(fit.Plain):
    judged_by = fusion.GATE
    thresholds = fusion.THRESHOLDS

    def __init__(self, folder: Path, database: str) -> None:
        model = Model(folder)
        self._stored = vectors.Vectors(database, model)
        self._embed = functools.cache(model.embed)
        self._space = functools.lru_cache(1)(self._embed_notes)
        self._plain: dict[Query, list[Candidate]] = {}

    def _embed_notes(self, index: Index) -> Space:
        wanted = index.sections()
        self._stored.embed(index, wanted, lambda missing: None)
        return self._stored.space(wanted)

    def candidates(self, query: Query, text: str) -> list[Candidate]:
        found, space = super().candidates(query, text), self._space(query.index)
        self._plain[query] = ranking.order(found)
        similarities = space.similarities(self._embed(fusion.subject(text)))
        answer = space.answer(
            similarities, [candidate.text_hash for candidate in found], fusion.CANDIDATES
        )
        return fusion.widened(query, found, answer, [], fusion.CANDIDATES)

    def fit(self, cases: list[Case]) -> Weights:
        """The share with the best reciprocal rank among five hits. Every set counts the same."""
        asked = [case for case in cases if case.right and case.group == case.source]
        sets = [
            [case for case in asked if case.source == source]
            for source in {case.source for case in asked}
        ]

        def found(case: Case, weights: Weights) -> float:
            places = enumerate(self.order(case, weights)[:5], 1)
            return next(
                (1 / place for place, candidate in places if candidate.path in case.right), 0
            )

        tries = [{"meaning": share} for share in SHARES]
        return max(
            tries,
            key=lambda weights: mean(mean(found(case, weights) for case in one) for one in sets),
        )

    def order(self, case: Case, weights: Weights) -> list[Candidate]:
        return fusion.order(
            case.query, self._plain[case.query], case.candidates, weights["meaning"]
        )

    def features(self, query: Query, ranked: list[Candidate]) -> Weights:
        return fusion.features(query, ranked)


if __name__ == "__main__":
    parser = fit.options(__doc__)
    parser.add_argument("--model", type=Path, required=True, help="a folder from export_model.py")
    parser.add_argument(
        "--vectors", default=":memory:", help="a file that keeps this model's vectors between runs"
    )
    args = parser.parse_args()
    fit.run(Semantic(args.model, args.vectors), args)
