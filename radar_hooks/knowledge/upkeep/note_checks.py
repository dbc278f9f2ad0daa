"""What the janitor sees in one note, and the one repair that is unambiguous and lossless."""

import re
from collections import Counter
from itertools import pairwise
from typing import TypedDict

from radar_hooks.core.secrets import secrets
from radar_hooks.knowledge.catalog import facts
from radar_hooks.vault.markdown import blocks, merge_marks
from radar_hooks.vault.markdown.headers import header
from radar_hooks.vault.markdown.note import Note
from radar_hooks.vault.names import links
from radar_hooks.vault.traces import conflict_names

# Blocks other than fences in which a line that starts with # is no heading.
# One that is never closed runs to the end.
_VERBATIM = re.compile(
    r"^[ \t]*(?:<(pre|code|script|style|textarea)\b.*?(?:</\1>|\Z)"
    r"|<!--.*?(?:-->|\Z)"
    r"|(\$\$|%%|\+\+\+).*?(?:\2|\Z)"
    r"|\{%-?\s*(highlight|raw|codeblock)\b.*?(?:end\3|\Z)"
    r"|\{\{<\s*highlight\b.*?(?:/\s*highlight|\Z))",
    re.DOTALL | re.IGNORECASE | re.MULTILINE,
)


class Findings(TypedDict, total=False):
    """What was not found is left out, which keeps the janitor's cache small."""

    repairable: bool
    no_header: bool
    broken_header: str
    repeated: list[str]
    links: list[tuple[int, str]]
    secrets: list[tuple[int, str]]
    merge_marks: bool
    original: str  # by its name, the note may be a copy of this one


def _verbatim(lines: list[str], first: int) -> set[int]:
    prose = [""] * len(lines)
    for number in blocks.prose(lines, first):
        prose[number] = lines[number].strip("\ufeff\r\n")
    text = "\n".join(prose)
    inside: set[int] = set()
    line = 0
    counted = 0
    for block in _VERBATIM.finditer(text):
        line += text.count("\n", counted, block.start())
        counted = block.start()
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
    if not repeats:
        return raw
    verbatim = _verbatim(lines, first)
    for one, following in repeats:
        if one not in verbatim:
            lines[one:following] = [""] * (following - one)
    return "".join(lines)


def check_note(note: Note) -> Findings:
    found: Findings = {}
    original = conflict_names.possible_original(note.path)
    if original:
        found["original"] = original
    if note.generated:
        return found
    repaired = note
    if "kanban-plugin" not in note.header.values:
        text = without_repeats(note.text, "\n")
        if text != note.text:
            found["repairable"] = True
            repaired = Note(note.path, text.encode())
    if note.header.problem:
        found["broken_header"] = note.header.problem
    elif not note.header.body_start and not facts.is_listing(note):
        found["no_header"] = True
    repeated = _repeated(repaired)
    if repeated:
        found["repeated"] = repeated
    targets = list(links.targets(note))
    if targets:
        found["links"] = targets
    likely_secrets = _secrets(note.text)
    if likely_secrets:
        found["secrets"] = likely_secrets
    if merge_marks.first_line(note.text):
        found["merge_marks"] = True
    return found


def _secrets(text: str) -> list[tuple[int, str]]:
    """Return the line and kind of each likely secret."""
    found = set()
    line = 1
    counted = 0
    for start, kind in sorted((start, kind) for kind, start, _ in secrets.find(text)):
        line += text.count("\n", counted, start)
        counted = start
        found.add((line, kind))
    return sorted(found)


def _repeated(note: Note) -> list[str]:
    """Find the headings that stand twice under one parent, with text between them."""
    parents: list[blocks.Heading] = []
    counts: Counter[tuple[int, int, str]] = Counter()
    for heading in note.headings:
        parents = [parent for parent in parents if parent.level < heading.level]
        parent_line = max((parent.line for parent in parents), default=-1)
        counts[parent_line, heading.level, heading.text] += 1
        parents.append(heading)
    return [secrets.mask(text) for (_, _, text), count in counts.items() if count > 1]
