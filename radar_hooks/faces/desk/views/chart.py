"""The geometry of the bar chart of prompts. Lengths are in percent, so that it fits any window."""

import math
from typing import NamedTuple

from radar_hooks.hooks.stats import Day

_FILLED = 0.7  # of a day's width


class Bar(NamedTuple):
    day: Day
    x: float
    width: float
    prompts: float  # heights
    spoke: float


class Chart(NamedTuple):
    top: int  # the count at the upper edge
    bars: list[Bar]


def of_days(days: list[Day]) -> Chart:
    top = _round_top(max(day["prompts"] for day in days))
    step = 100 / len(days)
    bars = []
    for place, day in enumerate(days):
        x = round(step * (place + (1 - _FILLED) / 2), 2)
        prompts = round(100 * day["prompts"] / top, 2)
        spoke = round(100 * day["spoke"] / top, 2)
        bars.append(Bar(day, x, round(step * _FILLED, 2), prompts, spoke))
    return Chart(top, bars)


def _round_top(highest: int) -> int:
    """Return a round number that is no lower, and whose half is a whole number."""
    unit: int = 2 * 10 ** max(0, len(str(highest // 2)) - 1)
    return max(1, math.ceil(highest / unit)) * unit
