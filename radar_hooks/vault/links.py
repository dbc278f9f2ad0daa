"""Links between notes, resolved as Obsidian does."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from urllib.parse import unquote

from radar_hooks.base.folding import compose, fold
from radar_hooks.markdown import blocks
from radar_hooks.markdown.note import Note
from radar_hooks.vault import names

_LINK = re.compile(
    r"\[\[([^\[\]|#^\n]+)[^\[\]\n]*\]\]|\]\(<([^<>\n]+)>\)|\]\(([^()\s]+)(?: \"[^\"\n]*\")?\)"
)
_CODE = re.compile(r"`[^`\n]*`")
_ADDRESS_OR_TEMPLATE = re.compile(r"[\w+.-]+:|//|\{\{|<%")
_ATTACHMENT = re.compile(r"\.(?!md$|markdown$)[a-z][a-z0-9]{1,5}$|/$", re.IGNORECASE)


def targets(note: Note) -> Iterator[tuple[int, str]]:
    """Yield the line and target of each link to a note.

    A Markdown link's target starts with `./` or `/`.
    """
    for number in blocks.prose(note.visible):
        line = note.visible[number]
        if "]" not in line:
            continue
        for wiki, spaced, plain in _LINK.findall(_CODE.sub("", line)):
            target = wiki.strip().rstrip("\\") or unquote((spaced or plain).partition("#")[0])
            if not target or _ATTACHMENT.search(target) or _ADDRESS_OR_TEMPLATE.match(target):
                continue
            if not wiki and not target.startswith("/"):
                target = f"./{target}"
            yield number + 1, target


def to(path: str) -> str:
    """Return a link that works in Obsidian."""
    return f"[[{compose(path).removesuffix('.md')}]]"


class Resolver:
    def __init__(self, paths: Iterable[str]) -> None:
        self._by_path = {fold(path): path for path in paths}
        self._by_ending: dict[str, str] = {}  # the shallowest path that ends so
        for folded in sorted(self._by_path, key=lambda path: (path.count("/"), path)):
            parts = folded.split("/")
            for start in range(len(parts)):
                self._by_ending.setdefault("/".join(parts[start:]), folded)

    def find(self, source: str, target: str) -> str | None:
        wanted = fold(names.with_suffix(target))
        beside = posixpath.normpath(posixpath.join(posixpath.dirname(fold(source)), wanted))
        rooted = posixpath.normpath(wanted).lstrip("/")
        if wanted.startswith("/"):
            return self._by_path.get(rooted)
        anywhere = self._by_ending.get(rooted, rooted)
        for option in (beside, rooted, anywhere):
            if option in self._by_path:
                return self._by_path[option]
        return None
