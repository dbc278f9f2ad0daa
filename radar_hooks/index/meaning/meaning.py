"""One prompt's question to the helper, and which mode answered it in the end."""

from __future__ import annotations

import time

from tantivy import Query as Clause

from radar_hooks.index.meaning import client, fusion
from radar_hooks.index.rank import selection
from radar_hooks.index.rank.query import Query
from radar_hooks.index.rank.signals import Candidate
from radar_hooks.index.store import Without

TYPE_CHECKING = False
if TYPE_CHECKING:
    from radar_hooks.index.records import Mode

_SHARE = 0.5  # of what is left of a hook's deadline
_SHARE_FOR_GREETING = 0.25
_MARGIN = 0.05  # seconds, for fusing and for handing the answer over
_PATIENCE = 15  # seconds; a person who searches would rather wait than get the lesser answer
_AMONG_FILTERED = 2000  # closest sections, of which a filter may pass few
_AMONG_EXCLUDED = 200  # fewer, since a prompt is waiting


class Meaning:
    """Make it before opening the index, so that the helper works meanwhile."""

    def __init__(self, key: str, root: str, asked: str, deadline: float | None = None) -> None:
        """A hook gives its `deadline`, and never waits for the helper to start."""
        self._deadline = deadline
        subject = fusion.subject(asked)
        if deadline:
            patience = (deadline - time.time()) * _SHARE_FOR_GREETING
            self._question = client.Question(key, root, subject, patience=patience)
        else:
            self._question = client.Question(key, root, subject, wait=_PATIENCE)

    def fused(
        self,
        query: Query,
        plain: list[Candidate],
        candidates: list[Candidate],
        conditions: list[Clause],
        wanted: int,
    ) -> list[Candidate]:
        """Return the ranking with meaning, or nothing."""
        widened = self.widened(query, plain, candidates, conditions, wanted)
        if not widened:
            return []
        return fusion.order(query, plain, widened)

    def widened(
        self,
        query: Query,
        plain: list[Candidate],
        candidates: list[Candidate],
        conditions: list[Clause],
        wanted: int = selection.LINES,
        reserve: float = 0,
    ) -> list[Candidate]:
        """Return the candidates and the closest sections with their similarity, or nothing.

        The caller needs `reserve` seconds afterwards.
        """
        most = max(fusion.CANDIDATES, 2 * wanted)
        closest = most
        if conditions:
            closest = max(most, _AMONG_FILTERED)
        elif isinstance(query.index, Without):
            # The closest sections may all be excluded ones, so this is a filter like any other.
            conditions = [query.index.narrowed(Clause.all_query())]
            closest = max(most, _AMONG_EXCLUDED)
        hashes = [candidate.text_hash for candidate in candidates]
        answer = self._question.answer(hashes, closest, self._seconds_to_wait(reserve))
        if self._question.problem:
            return []
        embedded = {text_hash for text_hash, _, _ in answer["sections"]}
        if any(candidate.text_hash not in embedded for candidate in plain[: selection.LINES]):
            # Without its vector, that note would lose to every other.
            self._question.problem = client.BEHIND
            return []
        return fusion.widened(query, candidates, answer, conditions, most)

    def _seconds_to_wait(self, reserve: float) -> float:
        if not self._deadline:
            return _PATIENCE
        left = self._deadline - time.time()
        return min(_SHARE * left, left - reserve - _MARGIN)

    def report(self) -> Mode:
        self._question.close()
        if self._question.problem:
            return {"mode": "plain", "fallback": self._question.problem}
        return {"mode": "semantic"}

    def health(self) -> str:
        """Return an outcome for the log. A helper that is merely not up yet proves nothing."""
        problem = self.report().get("fallback")
        if not problem:
            return "ok"
        if problem in (client.STARTING, client.LOADING, client.BEHIND):
            return "skipped"
        return "no recall by meaning"
