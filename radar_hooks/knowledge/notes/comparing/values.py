"""The values that a sentence states: ports, addresses, paths, versions, times, sizes and counts."""

import re
from typing import NamedTuple

from radar_hooks.core import lazy_re
from radar_hooks.index.language import analysis

# Each unit's kind, and what it is worth in the kind's smallest unit.
_UNITS = {
    name: (kind, worth)
    for kind, worth, names in [
        ("size", 1, "kb kib kilobyte kilobytes"),
        ("size", 1024, "mb mib megabyte megabytes"),
        ("size", 1024**2, "gb gib gigabyte gigabytes"),
        ("size", 1024**3, "tb tib terabyte terabytes"),
        ("duration", 1, "ms milliseconds millisekunden"),
        ("duration", 1000, "s sec second seconds sekunde sekunden"),
        ("duration", 60_000, "min minute minutes minuten"),
        ("duration", 3_600_000, "h hour hours std stunde stunden"),
        ("duration", 86_400_000, "d day days tag tage tagen"),
        ("duration", 7 * 86_400_000, "week weeks woche wochen"),
        ("duration", 30 * 86_400_000, "month months monat monate monaten"),
        ("duration", 360 * 86_400_000, "year years jahr jahre jahren"),
    ]
    for name in names.split()
}
# Endings that files seldom have, so that `setup.py` is no host.
_DOMAINS = "com|org|net|io|dev|de|at|ch|eu|uk|cloud|lan|local|home|internal|intern|box|arpa|example"
_VALUE = lazy_re.compile(
    rf"""(?<![\w./\\])(?:
      (?P<host>[a-z]{{2,10}}://(?:[\w.-]+@)?[\w.-]*\w | \d{{1,3}}(?:\.\d{{1,3}}){{3}}(?!\.?\d)
        | (?<!-)(?:[\w-]+\.)+(?:{_DOMAINS})(?!\.?[\w-]))
        (?::(?P<port>\d+))? (?:/[^\s`)>\]|]*)?
    | (?P<path>(?<!<)(?:~?/|[a-z]:[\\/]|\\\\)[\w.$][\w.$/\\-]*)
    | (?<!\w-)(?P<hour>[012]?\d)(?=:[0-5]\d\b|\ ?(?:uhr|[ap]m)\b)
        (?::(?P<minute>\d\d))? (?:\ ?(?P<half>uhr|[ap]m)\b)?
    | (?<![a-z]-)v?(?P<number>\d{{1,15}}(?:[.,]\d{{1,15}}){{0,4}})
        (?:\ ?(?P<unit>(?a:{"|".join(_UNITS)})))? \b
    )""",
    re.IGNORECASE | re.VERBOSE,
)
# Every value has one of these, and they are much quicker to look for.
SIGN = lazy_re.compile(r"[\d/\\]|\.\w")
_NEXT_WORD = lazy_re.compile(r" ([^\W\d]+)")
_THOUSANDS = lazy_re.compile(r"[1-9]\d{0,2}([.,])\d{3}(?:\1\d{3})*")
_OF_PORTS = lazy_re.compile(r"ports?\b|\blisten(?:s|ing)\b|\blauscht|\bhört auf", re.IGNORECASE)
_OF_VERSIONS = lazy_re.compile(r"version", re.IGNORECASE)


class Value(NamedTuple):
    kind: str  # of a count, what is counted
    text: str  # the same however the value was spelt


def read(sentence: str) -> tuple[list[Value], str]:
    """Return a sentence's values, and the sentence without them."""
    if not SIGN.search(sentence):
        return [], sentence
    found = []
    for match in _VALUE.finditer(sentence):
        found.append(_value(match))
        if match["port"]:
            found.append(Value("port", match["port"]))
    return found, _VALUE.sub(" ", sentence) if found else sentence


def places(line: str) -> list[Value]:
    """Return the paths and hosts in a line."""
    matches = [match for match in _VALUE.finditer(line) if match["host"] or match["path"]]
    return [_value(match) for match in matches]


def covers(wide: Value, narrow: Value) -> bool:
    """Tell whether two values are one, or the second is more exact: 20.11 of 20, /a/b of /a."""
    separator = "/" if wide.kind == "path" else "."
    return f"{narrow.text}{separator}".startswith(f"{wide.text}{separator}")


def _value(match: re.Match[str]) -> Value:
    if match["host"]:
        host = match["host"].rpartition("/")[2].rpartition("@")[2].lower()
        return Value("host", host)
    if match["path"]:
        return Value("path", match["path"].replace("\\", "/").rstrip("./").lower())
    if match["hour"]:
        hour = int(match["hour"])
        half = (match["half"] or "").lower()
        if half in ("am", "pm"):
            hour = hour % 12 + (12 if half == "pm" else 0)
        return Value("time", f"{hour}:{match['minute'] or '00'}")
    return _number(match)


def _number(match: re.Match[str]) -> Value:
    number = match["number"].replace(",", ".")
    if _THOUSANDS.fullmatch(match["number"]):
        number = number.replace(".", "")
    if match["unit"] and number.count(".") < 2:
        kind, worth = _UNITS[match["unit"].lower()]
        return Value(kind, str(round(float(number) * worth)))
    before = match.string[: match.start()]
    if _OF_PORTS.search(before) and number.isdigit() and len(number) > 1:
        return Value("port", number)
    if _OF_VERSIONS.search(before) or "." in number:
        return Value("version", number)
    following = _NEXT_WORD.match(match.string, match.end())
    counted = analysis.terms(following[1]) if following else []
    return Value(f"count of {counted[0]}" if counted else "number", number)
