"""Make JSON text mean a new value with the smallest edits, so that comments and layout survive."""

import json
import re
from typing import Any, NamedTuple

_STRING_OR_COMMENT = re.compile(r'"(?:[^"\\]|\\.)*+"|//[^\r\n]*|/\*.*?\*/', re.DOTALL)
_GAP = re.compile(r"[\s,:]*")
_decode = json.JSONDecoder().raw_decode


class _Member(NamedTuple):
    key: str | None
    start: int
    value_start: int
    end: int


def without_comments(text: str) -> str:
    """With spaces in their place, so that offsets hold."""
    return _STRING_OR_COMMENT.sub(
        lambda m: m[0] if m[0][0] == '"' else re.sub(r"[^\r\n]", " ", m[0]), text
    )


def _skip(plain: str, place: int) -> int:
    gap = _GAP.match(plain, place)
    return gap.end() if gap else place


def _members(plain: str, opening: int) -> tuple[list[_Member], int]:
    """Of the object or list that opens there, and where it closes."""
    members, place = [], _skip(plain, opening + 1)
    while plain[place] not in "]}":
        key, after = _decode(plain, place) if plain[opening] == "{" else (None, place)
        value_start = _skip(plain, after)
        members.append(_Member(key, place, value_start, _decode(plain, value_start)[1]))
        place = _skip(plain, members[-1].end)
    return members, place


def rewrite(text: str, wanted: Any, newline: str = "\n") -> str:
    while json.loads(plain := without_comments(text)) != wanted:
        text = _Step(text, plain, newline).towards(_skip(plain, 0), json.loads(plain), wanted)
    return text


class _Step:
    """One edit; the text is parsed again before the next."""

    def __init__(self, text: str, plain: str, newline: str) -> None:
        self.text, self.plain, self.newline = text, plain, newline
        indented = re.search(r'^([ \t]+)"', plain, re.MULTILINE)
        self.unit = indented[1] if indented else "  "

    def towards(self, start: int, old: Any, new: Any) -> str:
        if not isinstance(old, dict | list) or type(old) is not type(new):
            return (
                self.text[:start]
                + self._dump(new, self._indent(start))
                + self.text[_decode(self.plain, start)[1] :]
            )
        members, closing = _members(self.plain, start)
        if isinstance(old, dict) and isinstance(new, dict):
            for member in reversed(members):  # of a repeated key, the last one counts
                if member.key not in new:
                    return self._remove(members, member)
                if old[member.key] != new[member.key]:
                    return self.towards(member.value_start, old[member.key], new[member.key])
            key = next(key for key in new if key not in old)
            return self._append(start, members, closing, f"{json.dumps(key)}: ", new[key])
        for place, member in enumerate(members):
            if place >= len(new) or (old[place] != new[place] and len(old) > len(new)):
                return self._remove(members, member)
            if old[place] != new[place]:
                return self.towards(member.start, old[place], new[place])
        return self._append(start, members, closing, "", new[len(old)])

    def _indent(self, place: int) -> str:
        line = self.plain[self.plain.rfind("\n", 0, place) + 1 : place]
        return line[: len(line) - len(line.lstrip())]

    def _dump(self, value: Any, indent: str) -> str:
        return json.dumps(value, indent=self.unit, ensure_ascii=False).replace(
            "\n", self.newline + indent
        )

    def _append(
        self, start: int, members: list[_Member], closing: int, label: str, value: Any
    ) -> str:
        outer = self._indent(start)
        last = members[-1].end if members else start + 1
        place = len(self.text[:closing].rstrip())  # after any comment on the last member
        new = self.newline + outer + self.unit + label + self._dump(value, outer + self.unit)
        tail = "" if "\n" in self.text[place:closing] or members else self.newline + outer
        return (
            self.text[:last]
            + "," * bool(members)
            + self.text[last:place]
            + new
            + tail
            + self.text[place:]
        )

    def _remove(self, members: list[_Member], member: _Member) -> str:
        place = members.index(member)
        start = len(self.text[: member.start].rstrip())
        if (
            "//" in self.text[self.text.rfind("\n", 0, start) + 1 : start]
            and self.text[member.end] not in ",\r\n"
        ):
            start = member.start  # the line break ends that comment
        if place < len(members) - 1:
            comma = self.plain.index(",", member.end)
            start = start if self.text[comma + 1] in "\r\n" else member.start
            return self.text[:start] + self.text[member.end : comma] + self.text[comma + 1 :]
        comma = self.plain.index(",", members[place - 1].end) if place else start
        return self.text[:comma] + self.text[comma + bool(place) : start] + self.text[member.end :]
