"""The marks that git leaves in a file when it cannot merge two versions."""

from radar_hooks.core import lazy_re
from radar_hooks.vault.markdown import blocks

_WIDTH = 7
_OURS = "<" * _WIDTH
_BASE = "|" * _WIDTH
_THEIRS = "=" * _WIDTH
_END = ">" * _WIDTH
# A row of equals signs alone proves nothing, since it also underlines a heading.
_MARK = lazy_re.compile(r"(?:<{7,}|\|{7,}|>{7,})(?:[ \t]|\r?\n|\r|$)")


def first_line(text: str) -> int:
    """Return the number of the first line that is a mark, or 0. A lone mark counts too."""
    if _OURS not in text and _BASE not in text and _END not in text:
        return 0
    for number, line in enumerate(blocks.split_lines(text), 1):
        if _MARK.match(line):
            return number
    return 0


def in_prose(text: str) -> bool:
    """Say whether a note has an unresolved merge. Marks in a code block are only an example."""
    if _OURS not in text or _END not in text:
        return False
    lines = blocks.split_lines(text)
    return any(_MARK.match(lines[number]) for number in blocks.prose(lines))


def sides(text: str) -> tuple[str, str]:
    """Return the text as each version has it, without the common ancestor that diff3 adds."""
    ours: list[str] = []
    theirs: list[str] = []
    part = _END
    for line in blocks.split_lines(text):
        if _MARK.match(line):
            part = line[:_WIDTH]
        elif part in (_OURS, _BASE) and line.startswith(_THEIRS) and not line.strip("=\r\n"):
            part = _THEIRS
        else:
            if part in (_OURS, _END):
                ours.append(line)
            if part in (_THEIRS, _END):
                theirs.append(line)
    return "".join(ours), "".join(theirs)
