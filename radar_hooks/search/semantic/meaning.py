"""One prompt's question to the helper, and which mode answered it in the end."""

from __future__ import annotations

import time

from radar_hooks.base.fastjson import Json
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
        self._question = client.Question(key, root, fusion.subject(asked), 0 if deadline else _PATIENCE)
        self._problem = ""

    def closeness(self, plain: list[Candidate], others: list[Candidate], filtered: bool, reserve: float = 0) -> Json:
        """The helper's answer, or nothing. `plain` is what plain search shows; `reserve` is time the caller needs."""
        seconds: float = _PATIENCE
        if self._deadline:
            left = self._deadline - time.time()
            seconds = min(_SHARE * left, left - reserve - _MARGIN)
        most = _AMONG_FILTERED if filtered else fusion.CANDIDATES
        answer = self._question.answer([candidate.gist for candidate in others], most, seconds)
        self._problem = self._question.problem
        if not self._problem and not {c.gist for c in plain if c.gist} <= {row[0] for row in answer["sections"]}:
            self._problem = client.BEHIND  # fused, that note would lose to every other
        return {} if self._problem else answer

    def report(self) -> Json:
        self._question.close()
        problem = self._problem or self._question.problem
        return {"mode": "plain", "fallback": problem} if problem else {"mode": "semantic"}

    def health(self) -> str:
        """As an outcome. A helper that is merely not up yet proves nothing either way."""
        problem = self.report().get("fallback")
        if not problem:
            return "ok"
        return "skipped" if problem in (client.STARTING, client.LOADING, client.BEHIND) else "no recall by meaning"
