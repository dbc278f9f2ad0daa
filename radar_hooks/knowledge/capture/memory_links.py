"""Point the links between memory files at the notes that those files become."""

import posixpath
from collections.abc import Mapping

from radar_hooks.core.folding import fold
from radar_hooks.knowledge.capture.memories import Memory
from radar_hooks.vault.markdown import link_writing, links
from radar_hooks.vault.names import names


class Places:
    """The note of each memory file."""

    def __init__(self) -> None:
        self._notes: dict[str, str] = {}

    def add(self, memory: Memory, note: str) -> None:
        self._notes[fold(memory["origin"])] = note
        # A wiki link may also use the name in the file's header.
        self._notes.setdefault(_beside(memory, memory["title"]), note)

    def linked_from(self, memory: Memory) -> dict[str, str]:
        """Return the note for each target that is another memory."""
        found = {}
        for link in links.read(memory["text"].split("\n")):
            note = self._notes.get(_beside(memory, link.target))
            if link.target and note:
                found[link.target] = note
        return found


def _beside(memory: Memory, target: str) -> str:
    path = posixpath.join(posixpath.dirname(memory["origin"]), names.with_suffix(target))
    return fold(posixpath.normpath(path))


def relinked(text: str, notes: Mapping[str, str], folder: str) -> str:
    """Return the text for a note in this folder. Each link reads as it did."""
    lines = text.split("\n")
    for link in reversed(links.read(lines)):
        note = notes.get(link.target)
        if not note or not link_writing.can_hold(link, note):
            continue
        if link.style == "wiki":
            lines[link.line] = _with_label(lines[link.line], link)
            # The bare name still holds once that note has been filed.
            target = posixpath.basename(note).removesuffix(".md")
        else:
            target = posixpath.relpath(f"/{note}", f"/{folder}")
        lines = link_writing.retargeted(lines, {link: target}, only_ascii=False)
    return "\n".join(lines)


def _with_label(line: str, link: links.Link) -> str:
    end = line.find("]]", link.end)
    written = line[link.start : end]
    if "|" in written:
        return line
    bar = "|"
    if line.lstrip().startswith("|"):
        bar = "\\|"  # in a table
    return f"{line[:end]}{bar}{written}{line[end:]}"
