"""Which file names a note links to. The index keeps that, so a move need not read every note."""

import re
import zlib

from radar_hooks.core import lazy_re
from radar_hooks.core.decoding import decode
from radar_hooks.vault.markdown import blocks
from radar_hooks.vault.markdown import links as reader
from radar_hooks.vault.markdown.links import Link
from radar_hooks.vault.markdown.note import Note
from radar_hooks.vault.names import links
from radar_hooks.vault.note_set import handles

ANY = "any name"
_MOST_BYTES = 200_000  # a move searches a larger note quicker than indexing would read its links
# A supersession names its successor by a bare path, which must follow a move as a link does.
_SUCCESSOR = lazy_re.compile(
    r"""superseded_by: +(["']?)(?P<path>/[^\\\r\n]+\.md)\1\s*$""", re.IGNORECASE
)


def links_of(note: Note) -> list[Link]:
    """Their columns count in the text as it is saved, where an umlaut may be two characters."""
    lines = blocks.split_lines(decode(note.data).raw)
    found = reader.read(lines, note.body_line)
    linked_lines = {link.line for link in found}
    for number, line in enumerate(lines[: note.body_line]):
        successor = _SUCCESSOR.match(line)
        if successor and number not in linked_lines:
            found.append(Link("wiki", successor["path"], "", number, *successor.span("path")))
    return sorted(found, key=lambda link: (link.line, link.start))


def key(target: str) -> str:
    """A link can lead only to a note whose path has the same key. A key gives no name away."""
    name = handles(target)[0]
    return f"{zlib.crc32(name.encode(errors='replace')):08x}"


def keys(note: Note) -> list[str]:
    if len(note.data) > _MOST_BYTES:
        return [ANY]
    has_successor = any(map(_SUCCESSOR.match, note.lines[: note.body_line]))
    if not has_successor and not reader.may_hold_local(note.text):
        return []
    targets = {link.target for link in links_of(note) if links.note_target(link.style, link.target)}
    return sorted(set(map(key, targets)))
