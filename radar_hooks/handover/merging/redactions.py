"""Carry one side's redaction over to the other, before the two are merged."""

import re
from collections import Counter

from radar_hooks.core.secrets.secrets import MASK
from radar_hooks.knowledge.notes.past.eraser import Eraser


def applied(base: str, one: str, other: str) -> list[str]:
    """Return all three without what either side has masked."""
    eraser = Eraser(_masked(base, one) + _masked(base, other))
    if not base:
        # Without a common past, only the words around a mask show what it stands for.
        eraser = Eraser(_masked(other, one, context=4) + _masked(one, other, context=4))
    return [eraser.text(text) for text in (base, one, other)]


def _masked(before: str, after: str, context: int = 0) -> list[str]:
    if MASK not in after:
        return []
    old, new = (Counter(line.strip() for line in text.splitlines()) for text in (before, after))
    gone = [line for line in old - new if line]
    found = []
    for line, count in (new - old).items():
        parts = line.split(MASK)
        if len(parts) == 1 or len("".join(parts)) < context:
            continue
        fitting = [gaps for gaps in (_gaps(parts, each) for each in gone) if gaps]
        if len(fitting) <= count:  # otherwise, some of them were simply deleted
            found += [gap for gaps in fitting for gap in gaps if gap not in MASK]
    return [text for text in found if text not in after]  # a redaction leaves none in the file


def _gaps(parts: list[str], line: str) -> tuple[str, ...]:
    """Return what stands between the parts. Atomic groups keep a long line from taking ages."""
    first, *middle, last = map(re.escape, parts)
    pattern = first + "".join(f"(?>(.+?){part})" for part in middle) + f"(.+){last}"
    match = re.fullmatch(pattern, line)
    return match.groups() if match else ()
