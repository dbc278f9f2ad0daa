"""A note of another project needs a better match. A lesson needs little more, an error none."""

from __future__ import annotations

from radar_hooks.index.language import genres
from radar_hooks.index.rank.signals import Candidate
from radar_hooks.vault import scope
from radar_hooks.vault.marker import Vault

_LESSON = 0.25  # its distance, where that of a plain fact is 1
_SCORE = 0.15  # the share of its score that such a fact loses


def measure(vault: Vault, candidates: list[Candidate]) -> None:
    """Give each its `distance`. Outside any project, all are equally near."""
    for candidate in candidates:
        if scope.other_projects(vault, candidate.shown["facts"]) and vault.viewer.projects:
            candidate.distance = _distance(candidate)


def step_back(vault: Vault, ranked: list[Candidate]) -> list[Candidate]:
    measure(vault, ranked)
    if not any(candidate.distance for candidate in ranked):
        return ranked
    for candidate in ranked:
        candidate.score = round(candidate.score * (1 - _SCORE * candidate.distance), 4)
    return sorted(ranked, key=lambda candidate: -candidate.score)


def _distance(candidate: Candidate) -> float:
    lines = dict(zip(candidate.shown["numbers"], candidate.shown["lines"], strict=True))
    for answer in candidate.shown["answers"]:
        if answer["certain"] and "?" not in lines.get(answer["first"], "?"):
            return 0.0  # it answers an error, and not a question
    if candidate.genre == genres.LESSON or candidate.shown["facts"].get("kind") == "durable":
        return _LESSON
    return 1.0
