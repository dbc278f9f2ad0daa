"""How two texts differ, line by line, cut to what a page can show."""

import difflib
from typing import NamedTuple, TypedDict

from radar_hooks.faces.desk import rendering
from radar_hooks.knowledge.review.differences import equal_lines

_CONTEXT = 3  # unchanged lines around a change
_MAX_COMPARED = 3000  # lines; difflib's time grows with their square


class Line(TypedDict):
    kind: str  # "same", "removed", "added", or "gap" for unchanged lines that are left out
    text: str


class Difference(NamedTuple):
    lines: list[Line]
    is_cut: bool


def difference(before: list[str], after: list[str]) -> Difference:
    # The equal start and end go first, so that a small change in a long note is still found.
    start = max(0, equal_lines(before, after) - _CONTEXT)
    before, after = before[start:], after[start:]
    end = max(0, equal_lines(before[::-1], after[::-1]) - _CONTEXT)
    before, after = before[: len(before) - end], after[: len(after) - end]
    is_cut = max(len(before), len(after)) > _MAX_COMPARED
    matcher = difflib.SequenceMatcher(None, before[:_MAX_COMPARED], after[:_MAX_COMPARED])
    lines: list[Line] = []
    for group in matcher.get_grouped_opcodes(_CONTEXT):
        if lines:
            lines.append(Line(kind="gap", text=""))
        for kind, old_start, old_end, new_start, new_end in group:
            if kind == "equal":
                lines += [Line(kind="same", text=text) for text in before[old_start:old_end]]
                continue
            lines += [Line(kind="removed", text=text) for text in before[old_start:old_end]]
            lines += [Line(kind="added", text=text) for text in after[new_start:new_end]]
    room = rendering.MAX_CHARACTERS
    for place, line in enumerate(lines):
        if len(line["text"]) > room:
            line["text"] = line["text"][:room]
            return Difference(lines[: place + 1], is_cut=True)
        room -= len(line["text"])
    return Difference(lines, is_cut)
