"""The one note that meaning may add to the hook's lines.

In a project's vault many notes are near any prompt, and the nearest is seldom the helpful one.
So a note must be close, and also much closer than the other notes.
"""

from __future__ import annotations

from radar_hooks.index.rank.signals import Candidate

# Chosen with benchmarks/meaning.py.
CLOSE = 0.5
LEADS = {"quiet": 0.2, "normal": 0.15, "eager": 0.05}
_RIVAL = 4  # the lead is over the fifth note, since a few may be about the same thing

# What became of the closest note, beside the reasons in `novelty`.
ADDED = "added"
BY_WORDS = "by-words"  # it is among the lines anyway
FAR = "far"
NO_LEAD = "no-lead"
NO_ROOM = "no-room"
CHANGED = "changed"  # its file no longer says that


class Closest:
    """`sections` have their similarity, and there is at least one."""

    def __init__(self, sections: list[Candidate], setting: str) -> None:
        self.candidate = max(sections, key=_closeness)
        self.closeness = _closeness(self.candidate)
        by_note = {one.path: _closeness(one) for one in sorted(sections, key=_closeness)}
        rivals = sorted(by_note.values(), reverse=True)[1 : _RIVAL + 1]
        self.lead = self.closeness - min(rivals, default=0.0)
        self.needed_lead = LEADS[setting]
        self.fate = ADDED
        if self.closeness < CLOSE:
            self.fate = FAR
        elif self.lead < self.needed_lead:
            self.fate = NO_LEAD


def _closeness(candidate: Candidate) -> float:
    return candidate.signals["meaning"]
