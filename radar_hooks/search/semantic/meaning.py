"""One prompt's question to the helper, and which mode answered it in the end."""

from __future__ import annotations

import time

from tantivy import Query as Clause

from radar_hooks.base.fastjson import Json
from radar_hooks.search import selection
from radar_hooks.search.query import Query
from radar_hooks.search.semantic import client, fusion
from radar_hooks.search.signals import Candidate

_SHARE = 0.5  # of what is left of a hook's deadline
_MARGIN = 0.05  # seconds, for fusing and for handing the answer over
_PATIENCE = 15  # seconds; a person who searches would rather wait than get the lesser answer
_AMONG_FILTERED = 2000  # closest sections, of which a filter may pass few


class Meaning:
    """Made before the index is opened, so that the helper works meanwhile. A hook gives its `deadline`."""

    def __init__(self, key: str, root: str, asked: str, deadline: float | None = None) -> None:
        self._deadline = deadline
        self._question = client.Question(
            key, root, fusion.subject(asked), 0 if deadline else _PATIENCE
        )

    def fused(
        self,
        query: Query,
        plain: list[Candidate],
        candidates: list[Candidate],
        conditions: list[Clause],
        wanted: int = selection.LINES,
        reserve: float = 0,
    ) -> list[Candidate]:
        """The ranking with meaning, or nothing. `reserve` is the time that the caller needs afterwards."""
        seconds: float = _PATIENCE
        if self._deadline:
            left = self._deadline - time.time()
            seconds = min(_SHARE * left, left - reserve - _MARGIN)
        question = self._question
        most = max(fusion.CANDIDATES, 2 * wanted)
        answer = question.answer(
            [candidate.gist for candidate in candidates],
            max(most, _AMONG_FILTERED * bool(conditions)),
            seconds,
        )
        if question.problem:
            return []
        if not {candidate.gist for candidate in plain[: selection.LINES]} <= {
            row[0] for row in answer["sections"]
        }:
            question.problem = (
                client.BEHIND
            )  # without its vector, that note would lose to every other
            return []
        return fusion.order(
            query, plain, fusion.widened(query, candidates, answer, conditions, most)
        )

    def report(self) -> Json:
        self._question.close()
        problem = self._question.problem
        return {"mode": "plain", "fallback": problem} if problem else {"mode": "semantic"}

    def health(self) -> str:
        """As an outcome. A helper that is merely not up yet proves nothing either way."""
        problem = self.report().get("fallback")
        if not problem:
            return "ok"
        return (
            "skipped"
            if problem in (client.STARTING, client.LOADING, client.BEHIND)
            else "no recall by meaning"
        )
