"""The decision to speak."""

from __future__ import annotations

from radar_hooks.search.query import Query
from radar_hooks.search.signals import Candidate


def admit(query: Query, ranked: list[Candidate]) -> list[Candidate]:
    """The sections worth showing to an agent that did not ask for them."""
    return [c for c in ranked[:5] if len(c.matched) > 1 or any(word.zipf < 5 for word in c.matched)]
