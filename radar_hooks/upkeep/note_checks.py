"""What the janitor sees in one note, and the one repair that is unambiguous and lossless."""

import re
from collections import Counter
from itertools import pairwise
from typing import Any

from radar_hooks.base import secrets
from radar_hooks.catalog import facts
from radar_hooks.markdown import blocks, header, merge_marks
from radar_hooks.markdown.note import Note
from radar_hooks.vault import links

# Blocks other than fences in which a line that starts with # is no heading. One that is never closed runs to the end.
_VERBATIM = re.compile(
    r"^[ \t]*(?:<(pre|code|script|style|textarea)\b.*?(?:</\1>|\Z)|<!--.*?(?:-->|\Z)|(\$\$|%%|\+\+\+).*?(?:\2|\Z)"
    r"|\{%-?\s*(highlight|raw|codeblock)\b.*?(?:end\3|\Z)|\{\{<\s*highlight\b.*?(?:/\s*highlight|\Z))",
    re.DOTALL | re.IGNORECASE | re.MULTILINE,
)


def _verbatim(lines: list[str], first: int) -> set[int]:
    prose = set(blocks.prose(lines, first))
    text = "\n".join(
        line.strip("\ufeff\r\n") if number in prose else "" for number, line in enumerate(lines)
    )
    inside: set[int] = set()
    line = at = 0
    for block in _VERBATIM.finditer(text):
        line, at = line + text.count("\n", at, block.start()), block.start()
        inside.update(range(line, line + block[0].count("\n") + 1))
    return inside


def without_repeats(raw: str, newline: str) -> str:
    """Drop each heading that the very same line follows, with only blank lines between."""
    lines = blocks.split_lines(raw)
    first = len(blocks.split_lines(raw[: header.parse(raw).body_start]))
    repeats = [
        (one, following)
        for one, following in pairwise(heading.line for heading in blocks.headings(lines, first))
        if lines[one].startswith("#")
        and lines[one].rstrip("\r\n") == lines[following].rstrip("\r\n")
        and not "".join(lines[one + 1 : following]).strip()
    ]
    verbatim = _verbatim(lines, first) if repeats else set()
    for one, following in repeats:
        if one not in verbatim:
            lines[one:following] = [""] * (following - one)
    return "".join(lines)


def of(note: Note) -> dict[str, Any]:
    if note.generated:
        return {}
    board = "kanban-plugin" in note.header.values
    repaired = note.text if board else without_repeats(note.text, "\n")
    found = {
        "repairable": repaired != note.text,
        "no_header": not note.header.body_start
        and not note.header.problem
        and not facts.is_listing(note),
        "broken_header": note.header.problem,
        "repeated": _repeated(
            Note(note.path, repaired.encode()) if repaired != note.text else note
        ),
        "links": list(links.targets(note)),
        "secrets": _secrets(note.text),
        "merge_marks": merge_marks.first_line(note.text) > 0,
    }
    return {name: value for name, value in found.items() if value}


def _secrets(text: str) -> list[tuple[int, str]]:
    """The line and kind of each."""
    found = set()
    line, counted = 1, 0
    for start, kind in sorted((start, kind) for kind, start, _ in secrets.find(text)):
        line += text.count("\n", counted, start)
        counted = start
        found.add((line, kind))
    return sorted(found)


def _repeated(note: Note) -> list[str]:
    """Headings that stand twice under one parent, with text between them."""
    parents: list[blocks.Heading] = []
    counts: Counter[tuple[int, int, str]] = Counter()
    for heading in note.headings:
        parents = [parent for parent in parents if parent.level < heading.level]
        counts[parents[-1].line if parents else -1, heading.level, heading.text] += 1
        parents.append(heading)
    return [secrets.mask(text) for (_, _, text), count in counts.items() if count > 1]
