"""The one note for a task that no person typed, such as a subagent's or an issue's."""

from __future__ import annotations

from radar_hooks.index.language import genres
from radar_hooks.index.rank.signals import Candidate
from radar_hooks.index.recall import Recall

_BEST = 2
_HIGHER_BAR = 0.3  # a task is far longer than a prompt, and always matches something


class TaskRecall(Recall):
    """A task gets one line, from among the best two notes."""

    def chosen(self) -> list[Candidate]:
        heard = [one for one in self.ranked if not self.known.is_muted(one)]
        heard = [one for one in heard if not self.known.is_spent(one)]
        # A task resembles the records of earlier work, which seldom help with it.
        best = [one for one in heard[:_BEST] if one.genre != genres.RECORD]
        bar = self.decision.model.first + _HIGHER_BAR
        return [one for one in best[:1] if self.decision.chances.get(one, 0) >= bar]
