"""The one note for a task that no person typed, such as a subagent's or an issue's."""

from __future__ import annotations

from radar_hooks.index.language import genres
from radar_hooks.index.rank.signals import Candidate
from radar_hooks.index.recall import Recall

_BEST = 2


class TaskRecall(Recall):
    """The bar for a prompt's lines is left out: it was fitted on texts that are far shorter."""

    def chosen(self) -> list[Candidate]:
        if not self.verdict.passes:
            return []
        # A task resembles the records of earlier work, which seldom help with it.
        best = [one for one in self._unmuted(self.ranked)[:_BEST] if one.genre != genres.RECORD]
        return [one for one in best[:1] if not self._known.reason(one)]
