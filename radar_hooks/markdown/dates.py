"""Dates as people write them, in German and English."""

import re
from datetime import UTC, date, datetime

from radar_hooks.base.text import MONTHS

_NUMBERS = {
    name.lower(): number for names in MONTHS.values() for number, name in enumerate(names, 1)
}
_NUMBERS |= {name[:3]: number for name, number in _NUMBERS.items()} | {
    "sept": 9,
    "maerz": 3,
    "mrz": 3,
    "jänner": 1,
}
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
_SLASHED = re.compile(r"(\d\d?)[/-](\d\d?)[/-](\d{4})\b")
_WEEKDAY = re.compile(r"^(?:[a-z]+day|[a-z]+tag|mittwoch|mon|tue|wed|thu|fri|sat|sun),? ")


def parse(text: str) -> str | None:
    """`2026-05-14`, or `2026-05` for a month. None for what is no date, or ambiguous as 01/02/2026 is."""
    text = _WEEKDAY.sub("", " ".join(text.lower().strip("[]\"' ").split()))
    if slashed := _SLASHED.match(text):
        first, second, year = map(int, slashed.groups())
        if max(first, second) <= 12 and first != second:
            return None
        text = f"{year}-{min(first, second)}-{max(first, second)}"
    for match in filter(None, (form.match(text) for form in _FORMS)):
        day = match.groupdict().get("d")
        month = int(match["m"]) if match["m"].isdigit() else _NUMBERS.get(match["m"], 0)
        try:
            parsed = date(
                int(match["y"]) + (2000 if len(match["y"]) == 2 else 0), month, int(day or 1)
            )
        except ValueError:
            continue
        return parsed.isoformat()[: 10 if day else 7]
    return None


def moment(text: str) -> float | None:
    """Seconds since 1970. A date without a time or zone begins at midnight, UTC."""
    try:
        when = datetime.fromisoformat(text.strip())
    except ValueError:
        if not (day := parse(text)):
            return None
        when = datetime.fromisoformat((day + "-01")[:10])
    return (
        when.replace(tzinfo=when.tzinfo or UTC) - datetime.fromtimestamp(0, UTC)
    ).total_seconds()


def stamp(now: float) -> str:
    return datetime.fromtimestamp(now, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def spoken(now: float) -> str:
    return datetime.fromtimestamp(now, UTC).strftime("%Y-%m-%d %H:%M UTC")
