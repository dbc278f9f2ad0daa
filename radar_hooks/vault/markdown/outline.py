"""Where each heading's section starts and ends, and which one a name means."""

from typing import NamedTuple

from radar_hooks.vault.markdown import decoration
from radar_hooks.vault.markdown.note import Note

SEPARATOR = " > "


class Part(NamedTuple):
    """A heading with its text and its subsections. Lines are counted from 0."""

    names: list[str]  # the headings above it, and then its own
    level: int
    start: int
    body: int  # the first line below the heading
    end: int  # the first line that is no longer part of it

    @property
    def full_name(self) -> str:
        return SEPARATOR.join(self.names)


def read(note: Note) -> list[Part]:
    parts: list[Part] = []
    open_places: list[int] = []
    for heading in note.headings:
        while open_places and parts[open_places[-1]].level >= heading.level:
            place = open_places.pop()
            parts[place] = parts[place]._replace(end=heading.line)
        names = [parts[place].names[-1] for place in open_places]
        body = heading.line + 1
        if not note.visible[heading.line].lstrip().startswith("#"):
            body += 1  # it is underlined
        open_places.append(len(parts))
        parts.append(
            Part([*names, heading.text], heading.level, heading.line, body, len(note.lines))
        )
    return parts


def named(parts: list[Part], name: str) -> list[Part]:
    """Return the parts that fit best. "Server > Ports" means the "Ports" below "Server"."""
    whole = _fitting(parts, name)
    if whole or SEPARATOR not in name:
        return whole
    exact = [part for part in parts if part.full_name == name]
    if exact:
        return exact
    above, _, own = name.rpartition(SEPARATOR)
    parents = named(parts, above)
    below = [part for part in parts if any(one.start < part.start < one.end for one in parents)]
    return _fitting(below, own)


def _fitting(parts: list[Part], name: str) -> list[Part]:
    hashes, _, rest = name.strip().partition(" ")
    if rest and not hashes.strip("#"):
        name = rest
    return [parts[place] for place in decoration.best(name, [part.names[-1] for part in parts])]
