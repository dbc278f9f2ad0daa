"""Give JSON text a new value with the smallest edits, so that comments and layout survive."""

import json
import re
from typing import Any, NamedTuple

_STRING_OR_COMMENT = re.compile(r'"(?:[^"\\]|\\.)*+"|//[^\r\n]*|/\*.*?\*/', re.DOTALL)
_STRING_OR_LAST_COMMA = re.compile(r'"(?:[^"\\]|\\.)*+"|[\[{]\s*+,|(,)(?=\s*+[\]}])')
_GAP = re.compile(r"[\s,:]*")
_decode = json.JSONDecoder().raw_decode


class _Member(NamedTuple):
    key: str | None
    start: int
    value_start: int
    end: int


def without_comments(text: str) -> str:
    """Put spaces in the place of comments, so that offsets hold."""
    return _STRING_OR_COMMENT.sub(_blank_if_comment, text)


def _blank_if_comment(match: re.Match[str]) -> str:
    if match[0].startswith('"'):
        return match[0]
    return re.sub(r"[^\r\n]", " ", match[0])


def without_trailing_commas(plain: str) -> str:
    """Put a space in the place of each comma after a last member, in text without comments."""
    return _STRING_OR_LAST_COMMA.sub(lambda match: " " if match[1] else match[0], plain)


def _skip(plain: str, place: int) -> int:
    gap = _GAP.match(plain, place)
    assert gap  # it also matches nothing
    return gap.end()


def _members(plain: str, opening: int) -> tuple[list[_Member], int]:
    """Return the members of the object or list that opens there, and where it closes."""
    members = []
    place = _skip(plain, opening + 1)
    while plain[place] not in "]}":
        key = None
        value_start = place
        if plain[opening] == "{":
            key, key_end = _decode(plain, place)
            value_start = _skip(plain, key_end)
        _, end = _decode(plain, value_start)
        members.append(_Member(key, place, value_start, end))
        place = _skip(plain, end)
    return members, place


def rewrite(text: str, wanted: Any, newline: str = "\n") -> str:
    while True:
        plain = without_trailing_commas(without_comments(text))
        current = json.loads(plain)
        if current == wanted:
            return text
        text = _Step(text, plain, newline).towards(_skip(plain, 0), current, wanted)


class _Step:
    """It makes one edit. The text is parsed again before the next."""

    def __init__(self, text: str, plain: str, newline: str) -> None:
        self.text = text
        self.plain = plain
        self.with_commas = without_comments(text)
        self.newline = newline
        self.unit = "  "
        indented = re.search(r'^([ \t]+)"', plain, re.MULTILINE)
        if indented:
            self.unit = indented[1]

    def towards(self, start: int, old: Any, new: Any) -> str:
        if isinstance(old, dict) and isinstance(new, dict):
            return self._towards_object(start, old, new)
        if isinstance(old, list) and isinstance(new, list):
            return self._towards_list(start, old, new)
        _, end = _decode(self.plain, start)
        return self.text[:start] + self._dump(new, self._indent(start)) + self.text[end:]

    def _towards_object(self, start: int, old: dict[Any, Any], new: dict[Any, Any]) -> str:
        members, closing = _members(self.plain, start)
        is_nested = start > _skip(self.plain, 0)
        has_comments = self.text[start:closing] != self.with_commas[start:closing]
        if not new and is_nested and not has_comments:  # as it was before its first member
            return self.text[: start + 1] + self.text[closing:]
        for member in reversed(members):  # of a repeated key, the last one counts
            if member.key not in new:
                return self._remove(members, member)
            if old[member.key] != new[member.key]:
                return self.towards(member.value_start, old[member.key], new[member.key])
        missing = [key for key in new if key not in old]
        key = missing[0]
        return self._append(start, members, closing, f"{json.dumps(key)}: ", new[key])

    def _towards_list(self, start: int, old: list[Any], new: list[Any]) -> str:
        members, closing = _members(self.plain, start)
        for place, member in enumerate(members):
            if place < len(new) and old[place] == new[place]:
                continue
            if len(old) > len(new):
                return self._remove(members, member)
            return self.towards(member.start, old[place], new[place])
        return self._append(start, members, closing, "", new[len(old)])

    def _indent(self, place: int) -> str:
        line = self.plain[self.plain.rfind("\n", 0, place) + 1 : place]
        return line[: len(line) - len(line.lstrip())]

    def _dump(self, value: Any, indent: str) -> str:
        dumped = json.dumps(value, indent=self.unit, ensure_ascii=False)
        return dumped.replace("\n", self.newline + indent)

    def _append(
        self, start: int, members: list[_Member], closing: int, label: str, value: Any
    ) -> str:
        outer = self._indent(start)
        inner = outer + self.unit
        place = len(self.text[:closing].rstrip())  # after any comment on the last member
        added = self.newline + inner + label + self._dump(value, inner)
        if members:
            last = members[-1].end
            if self._comma_follows(last):
                return self.text[:place] + added + "," + self.text[place:]
            return self.text[:last] + "," + self.text[last:place] + added + self.text[place:]
        if "\n" not in self.text[place:closing]:
            added += self.newline + outer
        return self.text[:place] + added + self.text[place:]

    def _comma_follows(self, place: int) -> bool:
        return self.with_commas[place:].lstrip().startswith(",")

    def _remove(self, members: list[_Member], member: _Member) -> str:
        text = self.text
        place = members.index(member)
        start = len(text[: member.start].rstrip())
        line_before = text[text.rfind("\n", 0, start) + 1 : start]
        if "//" in line_before and text[member.end] not in ",\r\n":
            start = member.start  # the line break ends that comment
        if self._comma_follows(member.end):
            comma = self.with_commas.index(",", member.end)
            closes = text[comma + 1 :].lstrip(" \t").startswith(("]", "}"))
            ends_line = text[comma + 1] in "\r\n"
            if not ends_line and (not closes or "//" in line_before):
                start = member.start
            return text[:start] + text[member.end : comma] + text[comma + 1 :]
        if place == 0:
            return text[:start] + text[member.end :]
        comma = self.plain.index(",", members[place - 1].end)
        return text[:comma] + text[comma + 1 : start] + text[member.end :]
