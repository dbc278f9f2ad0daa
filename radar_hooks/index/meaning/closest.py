"""The one note that meaning may add to the hook's lines.

In a project's vault many notes are near any prompt, and the nearest is seldom the helpful one.
So a note is judged by its lead over the others.
"""

from __future__ import annotations

from radar_hooks.index.rank.signals import Candidate

# benchmarks/meaning.py measures these.
LEADS = {"quiet": 0.4, "normal": 0.3, "eager": 0.24}
_ELSEWHERE = 0.1  # the further lead that a plain fact of another project needs
_RIVALS = 4  # the lead is over the last of them, since a few notes may be about the same thing
_RIVAL_WEIGHT = 0.7  # below 1, so that a very close note needs less of a gap

# What became of the closest note, beside the reasons in `novelty`.
ADDED = "added"
BY_WORDS = "by-words"  # it is among the lines anyway
NO_LEAD = "no-lead"
NO_ROOM = "no-room"
CHANGED = "changed"  # its file no longer says that


class Closest:
    """`sections` have their similarity, and there is at least one."""

    def __init__(self, sections: list[Candidate], setting: str) -> None:
        self.candidate = max(sections, key=_closeness)
        by_note = {one.path: _closeness(one) for one in sorted(sections, key=_closeness)}
        rivals = sorted(by_note.values(), reverse=True)[1 : _RIVALS + 1]
        self.lead = _closeness(self.candidate) - _RIVAL_WEIGHT * min(rivals, default=0.0)
        self.lead = round(self.lead, 2)  # as it is explained
        self.needed_lead = round(LEADS[setting] + _ELSEWHERE * self.candidate.distance, 2)
        self.fate = ADDED
        if self.lead < self.needed_lead:
            self.fate = NO_LEAD


def _closeness(candidate: Candidate) -> float:
    return candidate.signals["meaning"]
