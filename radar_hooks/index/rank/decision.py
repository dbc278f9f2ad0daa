"""From the ranked notes to those that the hook shows, with the reason for each that it does not."""

from __future__ import annotations

from radar_hooks.index.rank import chance, novelty, selection
from radar_hooks.index.rank.novelty import Known
from radar_hooks.index.rank.query import Query, Word
from radar_hooks.index.rank.signals import Candidate

WEAK = "weak"  # beside the reasons in `novelty`: the line does not clear its bar
RATED = 8  # of the best notes
_AFTER_KNOWN = 0.6  # what is left of a line's chance for each better note that the agent has


class Decision:
    def __init__(
        self, query: Query, ranked: list[Candidate], known: Known, model: chance.Model
    ) -> None:
        self.model = model
        self.withheld: dict[str, str] = {}  # the reason by path
        self.chances: dict[Candidate, float] = {}  # of the lines that would be new
        self.signals: dict[str, float] = {}  # what each feature adds to the best note's log odds
        self._query = query
        self._known = known
        self._rate(ranked)
        self.best_chance = max(self.chances.values(), default=0.0)
        self.speaks = self.best_chance >= model.first
        good = []
        if self.speaks:
            good = [one for one, value in self.chances.items() if value >= model.further]
        holders = self._holders(ranked)
        self.chosen = selection.with_identifiers(query, holders, good[: selection.LINES])
        for candidate in ranked[: selection.LINES]:
            if candidate in self.chosen:
                self.withheld.pop(candidate.path, None)
            elif candidate in self.chances and candidate not in good:
                self.withheld[candidate.path] = WEAK

    def _rate(self, ranked: list[Candidate]) -> None:
        """A note only counts as withheld if it would have earned a line."""
        muted = [one for one in ranked if self._steps_aside(one)]
        for candidate in muted:
            found = chance.Evidence(self._query, ranked).of(candidate)
            if self.model.chance(found) >= self.model.further:
                self.withheld[candidate.path] = self._known.reason(candidate)
        heard = [one for one in ranked if one not in muted]
        evidence = chance.Evidence(self._query, heard)
        left = 1.0
        for candidate in selection.without_copies(heard, RATED):
            found = evidence.of(candidate)
            value = self.model.chance(found, candidate.distance)
            is_best = candidate is heard[0]
            if is_best:
                self.signals = self.model.parts(found)
            reason = self._known.reason(candidate, is_best and value >= self.model.first)
            if not reason:
                self.chances[candidate] = left * value
                continue
            left *= _AFTER_KNOWN
            if value >= self.model.further:
                self.withheld[candidate.path] = reason

    def _steps_aside(self, candidate: Candidate) -> bool:
        """A muted note hides no other, unless it is plainly what the prompt asks for."""
        if self._known.is_spent(candidate):
            return True
        is_asked_for = any(candidate.holds(word) for word in self._query.identifiers)
        return self._known.is_muted(candidate) and not is_asked_for

    def _holders(self, ranked: list[Candidate]) -> list[Candidate]:
        """Return the notes that hold a rare identifier of which the agent has no note yet."""
        found = []
        for word in filter(_names_one_thing, self._query.identifiers):
            holders = [candidate for candidate in ranked if candidate.holds(word)]
            reasons = {one: self._known.reason(one, is_answer=True) for one in holders}
            if set(reasons.values()) <= {"", novelty.MUTED, novelty.DIGESTED}:
                found += [holder for holder in holders if not reasons[holder]]
            self.withheld.update({one.path: reasons[one] for one in holders if reasons[one]})
        return [candidate for candidate in ranked if candidate in found]


def _names_one_thing(identifier: Word) -> bool:
    """12.2 is a step here and a price there, so it has to earn its line like any word."""
    whole, point, fraction = identifier.text.partition(".")
    return not (point and whole.isdigit() and fraction.isdigit())
