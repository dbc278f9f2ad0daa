"""The figures of `stats` for a number of calendar days, as the page Recall shows them."""

import datetime
import os
from typing import NamedTuple

from radar_hooks.core.store import usage
from radar_hooks.faces.desk.views import chart
from radar_hooks.hooks import stats
from radar_hooks.vault.context import Context


class Figures(NamedTuple):
    totals: stats.Stats
    chart: chart.Chart


class _Inputs(NamedTuple):
    days: int
    minute: datetime.datetime  # an agent can open a note without adding to the log
    log_sizes: dict[str, int]


class KeptFigures:
    """The page is made anew for each key that is typed, and a full log is slow to read."""

    def __init__(self) -> None:
        self._last: tuple[_Inputs, Figures] | None = None

    def of(self, context: Context, days: int, now: datetime.datetime) -> Figures:
        logs = filter(os.path.exists, usage.files(context.root))
        sizes = {log: os.path.getsize(log) for log in logs}
        inputs = _Inputs(days, now.replace(second=0, microsecond=0), sizes)
        last = self._last
        if last and last[0] == inputs:
            return last[1]
        figures = _work_out(context, days, now.date())
        self._last = (inputs, figures)
        return figures


def _work_out(context: Context, days: int, today: datetime.date) -> Figures:
    first = today - datetime.timedelta(days=days - 1)
    midnight = datetime.datetime.combine(first, datetime.time())
    totals = stats.stats(context, since=midnight.timestamp())
    return Figures(totals, chart.of_days(stats.by_day(context.root, first, today)))
