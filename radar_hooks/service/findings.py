"""What the janitor sees in one note, and the one repair that is unambiguous and lossless."""

from collections import Counter
from itertools import pairwise
from typing import Any

from radar_hooks.base import secrets
from radar_hooks.vault import header, links, markdown
from radar_hooks.vault.note import Note


def without_repeats(raw: str, newline: str) -> str:
    """Drop each heading that the very same line follows, with only blank lines between."""
    lines = markdown.split_lines(raw)
    found = markdown.headings(lines, len(markdown.split_lines(raw[: header.parse(raw).body_start])))
    for one, following in pairwise(found):
        same = lines[one.line].rstrip("\r\n") == lines[following.line].rstrip("\r\n") and lines[one.line].startswith(
            "#"
        )
        if same and not "".join(lines[one.line + 1 : following.line]).strip():
            lines[one.line : following.line] = [""] * (following.line - one.line)
    return "".join(lines)


def of(note: Note) -> dict[str, Any]:
    if note.generated:
        return {}
    board = "kanban-plugin" in note.header.values
    repaired = note.text if board else without_repeats(note.text, "\n")
    found = {
        "repairable": repaired != note.text,
        "no_header": not note.header.body_start and not note.header.problem,
        "broken_header": note.header.problem,
        "repeated": _repeated(Note(note.path, repaired.encode()) if repaired != note.text else note),
        "links": list(links.targets(note)),
        "secrets": sorted({(note.text.count("\n", 0, start) + 1, kind) for kind, start, _ in secrets.find(note.text)}),
        "merge_marks": "\n<<<<<<< " in f"\n{note.text}" and "\n>>>>>>> " in note.text,
    }
    return {name: value for name, value in found.items() if value}


def _repeated(note: Note) -> list[str]:
    """Headings that stand twice under one parent, with text between them."""
    parents: list[markdown.Heading] = []
    counts: Counter[tuple[int, int, str]] = Counter()
    for heading in note.headings:
        parents = [parent for parent in parents if parent.level < heading.level]
        counts[parents[-1].line if parents else -1, heading.level, heading.text] += 1
        parents.append(heading)
    return [secrets.mask(text) for (_, _, text), count in counts.items() if count > 1]
