"""Which part of a note loses with a contradiction: one section, or all of it."""

import re
from typing import TypedDict

from radar_hooks.core.folding import fold
from radar_hooks.core.secrets import secrets
from radar_hooks.knowledge.notes.comparing import clashes
from radar_hooks.vault.context import Context
from radar_hooks.vault.markdown import outline
from radar_hooks.vault.markdown.note import Note
from radar_hooks.vault.names import names

_WORD = re.compile(r"[^\W\d]{2,}")
_MOST_COMPARED = 200  # sections; in a longer note, the person names the section


class Stake(TypedDict):
    """What a note stands to lose."""

    sections: list[str]  # their full names; empty if the note can only lose as a whole
    contradicted: str  # one of them, or empty if the wording does not show which


def stakes(context: Context, notes: list[str]) -> list[Stake]:
    first, second = (names.read_note(context.vault, path) for path in notes)
    return [stake(first, second), stake(second, first)]


def stake(loser: Note, winner: Note) -> Stake:
    texts = _own_texts(loser)
    if len(texts) < 2:
        return Stake(sections=[], contradicted="")
    likeness = {}
    if len(texts) <= _MOST_COMPARED:
        for name, text in texts.items():
            section = Note(loser.path, f"# {loser.title}\n\n{text}\n".encode())
            found = clashes.find(winner, section)
            if found:
                likeness[name] = _likeness(
                    f"{winner.title} {found.new.text}", f"{name} {found.old.text}"
                )
    highest = max(likeness.values(), default=None)
    best = [name for name in likeness if likeness[name] == highest]
    return Stake(sections=[name for name in texts if name], contradicted=_only(best))


def _only(found: list[str]) -> str:
    return found[0] if len(found) == 1 else ""


def _own_texts(note: Note) -> dict[str, str]:
    """Return each section's text without subsections. Text above all headings has no name."""
    parts = outline.read(note)
    starts = [part.start for part in parts] + [len(note.lines)]
    lines = {"": note.visible[note.body_line : starts[0]]}
    for part, end in zip(parts, starts[1:], strict=True):
        lines.setdefault(secrets.mask(part.full_name), []).extend(note.visible[part.body : end])
    return {name: "\n".join(own) for name, own in lines.items() if "".join(own).strip()}


def _likeness(one: str, other: str) -> int:
    """Sections on like things use like words, so the one that shares the most is meant."""
    return len(set(_WORD.findall(fold(one))) & set(_WORD.findall(fold(other))))
