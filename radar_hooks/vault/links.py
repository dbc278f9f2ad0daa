"""Links between notes, resolved as Obsidian does."""

import posixpath
import re
import unicodedata
from collections.abc import Iterable, Iterator
from urllib.parse import unquote

from radar_hooks.markdown import blocks
from radar_hooks.markdown.note import Note
from radar_hooks.vault import names

_LINK = re.compile(
    r"\[\[([^\[\]|#^\n]+)[^\[\]\n]*\]\]|\]\(<([^<>\n]+)>\)|\]\(([^()\s]+)(?: \"[^\"\n]*\")?\)"
)
_CODE = re.compile(r"`[^`\n]*`")
_ATTACHMENT = re.compile(r"\.(?!md$|markdown$)[a-z][a-z0-9]{1,5}$|/$", re.IGNORECASE)


def targets(note: Note) -> Iterator[tuple[int, str]]:
    """Line and target of each link to a note. A Markdown link's target starts with `./` or `/`."""
    for number in blocks.prose(note.visible):
        line = note.visible[number]
        for wiki, spaced, plain in _LINK.findall(_CODE.sub("", line)) if "]" in line else []:
            target = wiki.strip().rstrip("\\") or unquote((spaced or plain).partition("#")[0])
            if (
                target
                and not _ATTACHMENT.search(target)
                and not re.match(r"[\w+.-]+:|//|\{\{|<%", target)
            ):
                yield number + 1, target if wiki or target.startswith("/") else f"./{target}"


def to(path: str) -> str:
    """A link that works in Obsidian."""
    return f"[[{unicodedata.normalize('NFC', path).removesuffix('.md')}]]"


class Resolver:
    def __init__(self, paths: Iterable[str]) -> None:
        self._by_path = {names.fold(path): path for path in paths}
        self._by_ending: dict[str, str] = {}  # the shallowest path that ends so
        for folded in sorted(self._by_path, key=lambda path: (path.count("/"), path)):
            parts = folded.split("/")
            for start in range(len(parts)):
                self._by_ending.setdefault("/".join(parts[start:]), folded)

    def find(self, source: str, target: str) -> str | None:
        wanted = names.fold(names.with_suffix(target))
        beside = posixpath.normpath(posixpath.join(posixpath.dirname(names.fold(source)), wanted))
        rooted = posixpath.normpath(wanted).lstrip("/")
        anywhere = self._by_ending.get(rooted, rooted)
        options = [rooted] if wanted.startswith("/") else [beside, rooted, anywhere]
        return next((self._by_path[option] for option in options if option in self._by_path), None)
