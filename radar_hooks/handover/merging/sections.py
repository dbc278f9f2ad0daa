"""A section that `append --heading` made can stand in another place on each side.

Line by line, it would then come out twice, or its new entries would land under another heading.
"""

from collections import Counter
from collections.abc import Callable

from radar_hooks.core.folding import fold
from radar_hooks.handover.merging import additions
from radar_hooks.vault.markdown import blocks
from radar_hooks.vault.markdown.note import Note

Lines = list[str]
_Key = tuple[int, str]  # a heading's level and words


class _Text:
    def __init__(self, lines: Lines) -> None:
        self.lines = lines
        self._headings = Note("", "".join(lines).encode(errors="replace")).headings
        keys = [(heading.level, fold(heading.text)) for heading in self._headings]
        uses = Counter(keys)
        self.places = {key: number for number, key in enumerate(keys) if uses[key] == 1}

    def line(self, key: _Key) -> int:
        return self._headings[self.places[key]].line

    def is_appended(self, key: _Key) -> bool:
        return additions.opens_section(self.lines, self.line(key))

    def above(self, key: _Key, rival: "_Text") -> set[_Key]:
        """Return the headings above this one that the other text has too."""
        place = self.places[key]
        return {one for one in rival.places if self.places.get(one, place) < place}

    def body(self, key: _Key) -> slice:
        """It ends with the section's last text."""
        start = self.line(key) + 1
        following = self._headings[self.places[key] + 1 :]
        end = blocks.section_end(following, key[0], len(self.lines))
        while self.lines[end - 1].isspace():
            end -= 1
        return slice(start, end)

    def cut(self, key: _Key) -> tuple[Lines, Lines]:
        """Return the section's body, and the text without the section."""
        if key not in self.places:
            return [], self.lines
        body = self.body(key)
        start = self.line(key)
        if start and self.lines[start - 1].isspace():
            start -= 1
        return self.lines[body], self.lines[:start] + self.lines[body.stop :]


def gathered(
    base: Lines, one: Lines, other: Lines, merge: Callable[[Lines, Lines, Lines], Lines]
) -> tuple[Lines, Lines, Lines]:
    """Merge each such section by itself, and leave it in only one of the three texts."""
    old, keeper, giver = _Text(base), _Text(one), _Text(other)
    key = _first_displaced(old, keeper, giver)
    if not key:
        return base, one, other
    if key in old.places:
        is_placed_by_other = keeper.above(key, old) == old.above(key, keeper)
    else:
        is_placed_by_other = not giver.is_appended(key)  # a person chose that place
    if is_placed_by_other:
        keeper, giver = giver, keeper
    old_body, base = old.cut(key)
    given_body, other = giver.cut(key)
    body = keeper.body(key)
    one = list(keeper.lines)
    one[body] = merge(old_body, one[body], given_body)
    return gathered(base, one, other, merge)


def _first_displaced(old: _Text, one: _Text, other: _Text) -> _Key | None:
    for key in one.places:
        if key not in other.places or not (one.is_appended(key) or other.is_appended(key)):
            continue
        headings = {text.lines[text.line(key)] for text in (one, other)}
        if not all(heading.startswith("#") for heading in headings):
            continue  # it is underlined
        is_spelled_apart = key not in old.places and len(headings) > 1
        if is_spelled_apart or one.above(key, other) != other.above(key, one):
            return key
    return None
