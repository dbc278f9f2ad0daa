"""From the ranked notes to those that the hook shows, with the reason for each that it does not."""

from __future__ import annotations

from radar_hooks.index.rank import gate, novelty, selection, usefulness
from radar_hooks.index.rank.novelty import Known
from radar_hooks.index.rank.query import Query
from radar_hooks.index.rank.signals import Candidate

WEAK = "weak"  # beside the reasons in `novelty`: the line does not clear the bar
# A prompt whose words tell no more than this, summed by rarity, may lean on the previous turn.
# In a crowded vault it may tell one rare word more, since each line still has to clear the bar.
_FOLLOW_UP = 1.5
_SURE = 0.75
_AS_GOOD = 0.75  # of the best score, and of the prompt's words


class Verdict:
    """What the gate makes of a prompt. It does not depend on what was shown before."""

    def __init__(
        self,
        query: Query,
        ranked: list[Candidate],
        features: dict[str, float],
        weights: dict[str, float],
        threshold: float,
    ) -> None:
        self.signals = {}  # what each feature contributed
        if features:
            self.signals = {name: weight * features[name] for name, weight in weights.items()}
        self.chance = gate.chance(features, weights)
        self.threshold = threshold
        self.passes = self.chance >= threshold
        self.follows_up = False
        told = sum([word.rarity * min(1, word.count) for word in query.all_words])
        if not self.passes and told <= _FOLLOW_UP + query.index.crowding:
            of_context = gate.chance(gate.context_features(query, ranked))
            self.follows_up = of_context >= gate.THRESHOLDS["normal"]


class Decision:
    """`strictness` scales the model's bars, and 0 lets every good note through."""

    def __init__(
        self,
        query: Query,
        ranked: list[Candidate],
        verdict: Verdict,
        known: Known,
        model: usefulness.Model,
        strictness: float,
    ) -> None:
        self.withheld: dict[str, str] = {}  # the reason by path
        self.best_chance = 0.0  # of the lines that are new
        self.bar = model.first * strictness
        self._query = query
        self._ranked = ranked
        self._verdict = verdict
        self._known = known
        for candidate in ranked[: selection.LINES]:
            if known.reason(candidate) == novelty.MUTED:
                self.withheld[candidate.path] = novelty.MUTED
        good = []
        if verdict.passes or verdict.follows_up:
            good = selection.good(self._audible())
        useful = self._useful(good, model, strictness)
        self.chosen = selection.with_identifiers(query, self._holders(), useful)
        for candidate in self.chosen:
            self.withheld.pop(candidate.path, None)

    def _audible(self) -> list[Candidate]:
        """Leave out the notes that are not to take one of the five places."""
        audible = []
        for place, candidate in enumerate(self._ranked):
            reason = self._known.reason(candidate)
            if reason in ("", novelty.SHOWN):
                audible.append(candidate)
            elif place < selection.LINES:
                self.withheld[candidate.path] = reason
        best = [one for one in self._ranked if self._sets_the_standard(one)][:1]
        return [one for one in audible if selection.is_near(one, best[0])]

    def _sets_the_standard(self, candidate: Candidate) -> bool:
        """A muted note hides no other, unless it is plainly what the prompt asks for."""
        if self.withheld.get(candidate.path) != novelty.MUTED:
            return True
        return any(candidate.holds(word) for word in self._query.identifiers)

    def _useful(
        self, good: list[Candidate], model: usefulness.Model, strictness: float
    ) -> list[Candidate]:
        heard = [one for one in self._ranked if self.withheld.get(one.path) != novelty.MUTED]
        chances = {}
        known_above = 0
        for place, candidate in enumerate(heard):
            if candidate.path in self.withheld:
                known_above += 1
            elif candidate in good:
                reason = self._known.reason(candidate, place == 0 and self._verdict.passes)
                if reason:
                    self.withheld[candidate.path] = reason
                    known_above += 1
                    continue
                found = usefulness.features(self._query, heard, place, self._verdict.chance)
                chances[candidate] = usefulness.chance(found, model, known_above)
        self.best_chance = max(chances.values(), default=0.0)
        useful = []
        for candidate, chance in chances.items():
            clears_bar = self.best_chance >= self.bar and chance >= model.further * strictness
            if clears_bar or self._is_plain_answer(candidate, heard[0]):
                useful.append(candidate)
            else:
                self.withheld[candidate.path] = WEAK
        return useful

    def _is_plain_answer(self, candidate: Candidate, best: Candidate) -> bool:
        """If the gate is sure, a note that holds most of the prompt needs to clear no bar."""
        if self._verdict.chance < _SURE or candidate.score < _AS_GOOD * best.score:
            return False
        words = self._query.all_words
        held = [word.rarity for word in words if candidate.holds(word)]
        return sum(held) >= _AS_GOOD * sum([word.rarity for word in words])

    def _holders(self) -> list[Candidate]:
        """Return the notes that hold a rare identifier of which the agent has no note yet."""
        found = []
        for word in self._query.identifiers:
            holders = [candidate for candidate in self._ranked if candidate.holds(word)]
            reasons = {one: self._known.reason(one, is_answer=True) for one in holders}
            if set(reasons.values()) <= {"", novelty.MUTED}:
                found += [holder for holder in holders if not reasons[holder]]
            self.withheld.update({one.path: reasons[one] for one in holders if reasons[one]})
        return [candidate for candidate in self._ranked if candidate in found]
