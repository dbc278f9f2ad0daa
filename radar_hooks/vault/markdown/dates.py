"""Dates as people write them, in German and English."""

import contextlib
import re
from datetime import UTC, date, datetime

from radar_hooks.core import lazy_re
from radar_hooks.core.text import MONTHS


def _month_numbers() -> dict[str, int]:
    numbers = {"sept": 9, "maerz": 3, "mrz": 3, "jänner": 1}
    for names in MONTHS.values():
        for number, name in enumerate(names, 1):
            numbers[name.lower()] = number
            numbers[name.lower()[:3]] = number
    return numbers


CLOCKS_DIFFER = 300  # seconds by which healthy machines may disagree
_MONTH_NUMBERS = _month_numbers()
_EPOCH = datetime.fromtimestamp(0, UTC)
_FORMS = [
    re.compile(form)
    for form in (
        r"(?P<y>\d{4})[-/.](?P<m>\d\d?)(?:[-/.](?P<d>\d\d?))?(?![\d/.-])",
        r"(?P<y>\d{4})(?P<m>\d\d)(?P<d>\d\d)(?:t|\d{4}|$)",
        r"(?P<d>\d\d?)\. ?(?P<m>\d\d?)\. ?(?P<y>\d{4}|\d\d)\b",
        r"(?P<m>\d\d?)[./](?P<y>\d{4})$",
        r"(?:(?P<d>\d\d?)(?:\.|st|nd|rd|th)?[ -]?)?(?P<m>[^\W\d]+)\.?,?[ -](?P<y>\d{4})\b",
        r"(?P<m>[^\W\d]+)\.? (?P<d>\d\d?)(?:st|nd|rd|th)?,? (?P<y>\d{4})\b",
    )
]
_SLASHED = lazy_re.compile(r"(\d\d?)[/-](\d\d?)[/-](\d{4})\b")
_WEEKDAY = lazy_re.compile(r"^(?:[a-z]+day|[a-z]+tag|mittwoch|mon|tue|wed|thu|fri|sat|sun),? ")


def parse(text: str) -> str | None:
    """Return `2026-05-14`, or `2026-05` for a month.

    What is no date gives None, and so does an ambiguous one such as 01/02/2026.
    """
    words = text.lower().strip("[]\"' ").split()
    text = _WEEKDAY.sub("", " ".join(words))
    slashed = _SLASHED.match(text)
    if slashed:
        month, day = sorted([int(slashed[1]), int(slashed[2])])
        if day <= 12 and day != month:
            return None
        text = f"{int(slashed[3])}-{month}-{day}"
    for form in _FORMS:
        match = form.match(text)
        if match:
            with contextlib.suppress(ValueError):
                return _iso(match["y"], match["m"], match.groupdict().get("d"))
    return None


def _iso(year: str, month: str, day: str | None) -> str:
    """It raises ValueError if the calendar has no such day."""
    if len(year) == 2:
        year = f"20{year}"
    month_number = _MONTH_NUMBERS.get(month) or int(month)
    if day:
        return date(int(year), month_number, int(day)).isoformat()
    return date(int(year), month_number, 1).isoformat().removesuffix("-01")


def moment(text: str) -> float | None:
    """Return seconds since 1970. A date without a time or zone begins at midnight, UTC."""
    try:
        when = datetime.fromisoformat(text.strip())
    except ValueError:
        day = parse(text)
        if not day:
            return None
        if len(day) == len("2026-05"):
            day += "-01"
        when = datetime.fromisoformat(day)
    if not when.tzinfo:
        when = when.replace(tzinfo=UTC)
    return (when - _EPOCH).total_seconds()


def stamp(now: float) -> str:
    return datetime.fromtimestamp(now, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def spoken(now: float) -> str:
    return datetime.fromtimestamp(now, UTC).strftime("%Y-%m-%d %H:%M UTC")
