"""The order among notes that are about equally relevant."""

from __future__ import annotations

import os

from radar_hooks.core.git import worktrees
from radar_hooks.index.language import analysis
from radar_hooks.index.rank.signals import Candidate
from radar_hooks.index.store import Index
from radar_hooks.vault.marker import Vault

NEAR = 0.06  # of the better score
# The values of a note's `trust`.
BY_PERSON = 2
BY_PROCESS = 1


def project_name(cwd: str) -> str:
    """Return the name of the repository around this folder, or else of the folder."""
    return os.path.basename(worktrees.top_of(cwd) or cwd)


def settle(vault: Vault, index: Index, ranked: list[Candidate], project: str) -> list[Candidate]:
    """Move each note up past the near-equals that it beats by a rule."""
    current = _Project(project)
    settled: list[Candidate] = []
    for candidate in ranked:
        candidate.flagged = bool(index.doubts(vault, candidate.path, candidate.shown["facts"]))
        place = len(settled)
        while place and candidate.score >= (1 - NEAR) * settled[place - 1].score:
            above = settled[place - 1]
            rule, wins = _deciding_rule(candidate, above, current)
            if not wins:
                if rule:
                    above.reason = f"before {candidate.path} by the tie rule: {rule}"
                break
            candidate.reason = f"before {above.path} by the tie rule: {rule}"
            place -= 1
        settled.insert(place, candidate)
    return settled


def _deciding_rule(one: Candidate, other: Candidate, project: _Project) -> tuple[str, bool]:
    """Return the first rule that tells them apart, and whether `one` wins by it."""
    if one.flagged != other.flagged or one.shown["facts"] != other.shown["facts"]:
        both_dated = _is_dated(one) and _is_dated(other)
        theirs = _standing(other, both_dated)
        for rule, mine in _standing(one, both_dated).items():
            if mine != theirs[rule]:
                return rule, mine > theirs[rule]
    if project.stems:
        names_it = project.is_named_by(one)
        if names_it != project.is_named_by(other):
            return "names the current project", names_it
    if one.score == other.score:
        return "path", one.path < other.path
    return "", False


def _is_dated(candidate: Candidate) -> bool:
    facts = candidate.shown["facts"]
    return facts.get("kind") == "dated" and "as_of" in facts


def _standing(candidate: Candidate, by_date: bool) -> dict[str, int]:
    """Rate the note by each rule, the strongest rule first. More is better."""
    facts = candidate.shown["facts"]
    standing = {
        "not flagged": not candidate.flagged,
        "confirmed by a person": facts.get("trust") == BY_PERSON,
        "confirmed by a process": facts.get("trust") == BY_PROCESS,
        "more independent sources": facts.get("sourced", 0),
    }
    if by_date:
        # A date without a day counts as the start of its month.
        standing["later observation"] = int(facts["as_of"].replace("-", "").ljust(8, "0"))
    return standing


class _Project:
    def __init__(self, name: str) -> None:
        self.stems: list[tuple[str, ...]] = []
        for chunk in name.split():
            words, _ = analysis.split(chunk)
            self.stems += [analysis.stems(word) for word in words]
        self._folder_terms: dict[str, list[str]] = {}  # many notes share their folders
        self._answers: dict[Candidate, bool] = {}

    def is_named_by(self, candidate: Candidate) -> bool:
        if candidate not in self._answers:
            self._answers[candidate] = self._is_in(candidate)
        return self._answers[candidate]

    def _is_in(self, candidate: Candidate) -> bool:
        in_path = {*candidate.name_terms, *candidate.title_terms}
        for folder in candidate.path.split("/")[:-1]:
            if folder not in self._folder_terms:
                self._folder_terms[folder] = analysis.terms(folder)
            in_path.update(self._folder_terms[folder])
        for stems in self.stems:
            if candidate.term_set.isdisjoint(stems) and in_path.isdisjoint(stems):
                return False
        return True
