"""The order among notes that are about equally relevant."""

from __future__ import annotations

import os

from radar_hooks.search import analysis
from radar_hooks.search.signals import Candidate
from radar_hooks.search.store import Index
from radar_hooks.vault.marker import Vault

NEAR = 0.06  # of the better score
_RULES = (
    "not flagged",
    "confirmed by a person",
    "confirmed by a process",
    "more independent sources",
    "later observation",
)


def project_name(cwd: str) -> str:
    """The name of the repository around this folder, or else of the folder."""
    folder = cwd
    while folder and not os.path.exists(os.path.join(folder, ".git")):
        folder = "" if os.path.dirname(folder) == folder else os.path.dirname(folder)
    return os.path.basename(folder or cwd)


def settle(vault: Vault, index: Index, ranked: list[Candidate], project: str) -> list[Candidate]:
    """Each note moves up past the near-equals that it beats by a rule."""
    wanted = [
        analysis.stems(word) for chunk in project.split() for word in analysis.split(chunk)[0]
    ]
    settled: list[Candidate] = []
    for candidate in ranked:
        candidate.flagged = bool(index.doubts(vault, candidate.path, candidate.shown["facts"]))
        place = len(settled)
        while place and candidate.score >= (1 - NEAR) * settled[place - 1].score:
            rule, wins = _deciding_rule(candidate, settled[place - 1], wanted)
            winner, loser = (
                (candidate, settled[place - 1]) if wins else (settled[place - 1], candidate)
            )
            if rule:
                winner.reason = f"before {loser.path} by the tie rule: {rule}"
            if not wins:
                break
            place -= 1
        settled.insert(place, candidate)
    return settled


def _deciding_rule(
    one: Candidate, other: Candidate, project: list[tuple[str, ...]]
) -> tuple[str, bool]:
    """The first rule that tells them apart, and whether `one` wins by it."""
    both_dated = all(
        c.shown["facts"].get("kind") == "dated" and "as_of" in c.shown["facts"]
        for c in (one, other)
    )
    for rule, mine, theirs in zip(
        _RULES, _standing(one, both_dated), _standing(other, both_dated), strict=True
    ):
        if mine != theirs:
            return rule, mine > theirs
    if (named := _names(one, project)) != _names(other, project):
        return "names the current project", named
    return ("path", one.path < other.path) if one.score == other.score else ("", False)


def _standing(candidate: Candidate, by_date: bool) -> tuple[int, ...]:
    facts = candidate.shown["facts"]
    day = int(facts["as_of"].replace("-", "").ljust(8, "0")) if by_date else 0
    return (
        not candidate.flagged,
        facts.get("trust") == 2,
        facts.get("trust") == 1,
        facts.get("sourced", 0),
        day,
    )


def _names(candidate: Candidate, project: list[tuple[str, ...]]) -> bool:
    terms = candidate.term_set.union(analysis.terms(candidate.path)) if project else set()
    return bool(project) and all(not terms.isdisjoint(stems) for stems in project)
