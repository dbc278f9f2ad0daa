"""Links between notes, resolved as Obsidian does."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from radar_hooks.core import lazy_re
from radar_hooks.core.folding import compose, fold
from radar_hooks.vault.markdown import links
from radar_hooks.vault.markdown.note import Note
from radar_hooks.vault.names import names

_ADDRESS = lazy_re.compile(r"[\w+.-]+:|//")
_TEMPLATE = lazy_re.compile(r"\{\{|<%")
_ENDING = lazy_re.compile(r"\.(?!md$|markdown$)[a-z][a-z0-9]{1,9}$", re.IGNORECASE)
# The formats that Obsidian opens besides notes.
_ATTACHMENT = lazy_re.compile(
    r"\.(?:3gp|avif|base|bmp|canvas|flac|gif|jpe?g|m4a|mkv|mov|mp[34]|og[gv]|pdf|png|svg|wav"
    r"|web[mp])$",
    re.IGNORECASE,
)


def targets(note: Note) -> Iterator[tuple[int, str]]:
    """Yield the line of each link that may lead to a note, and what to ask the resolver."""
    if not links.may_hold_local(note.text):
        return
    for link in links.read(note.lines, note.body_line):
        target = note_target(link.style, link.target)
        if target:
            yield link.line + 1, target


def note_target(style: links.Style, target: str) -> str:
    """Return what to ask the resolver for, or "" if the link cannot lead to a note."""
    if not is_local(style, target) or target.endswith("/") or _ATTACHMENT.search(target):
        return ""
    if style == "wiki" or target.startswith("/"):
        return target
    if starts_at_root(style, target) and not may_be_other_file(target):
        return target
    return f"./{target}"


def starts_at_root(style: links.Style, target: str) -> bool:
    """Obsidian tries a folder path from the top of the vault first, in a Markdown link too."""
    return style != "html" and "/" in target and not target.startswith(("./", "../"))


def is_local(style: links.Style, target: str) -> bool:
    """Tell whether a link names a file or folder, rather than an address or its own note."""
    if not target or "://" in target or _TEMPLATE.search(target):
        return False
    return style == "wiki" or not _ADDRESS.match(target)


def may_be_other_file(target: str) -> bool:
    """`Node.js` can name a script as well as the note `Node.js.md`."""
    return bool(_ENDING.search(target))


def to(path: str) -> str:
    """Return a link that works in Obsidian."""
    return f"[[{compose(path).removesuffix('.md')}]]"


class Resolver:
    """Its tables are made as far as the questions need them."""

    def __init__(self, paths: Iterable[str]) -> None:
        self._paths = list(paths)
        self._by_ending: dict[str, list[str]] = {}  # the shallowest path comes first

    @cached_property
    def _by_path(self) -> dict[str, str]:
        return {fold(path): path for path in self._paths}

    @cached_property
    def _waiting(self) -> dict[str, list[str]]:
        """By file name, the folded paths whose endings are not in the table yet."""
        by_name: dict[str, list[str]] = {}
        for folded in self._by_path:
            by_name.setdefault(folded.rpartition("/")[2], []).append(folded)
        return by_name

    def _ending_in(self, ending: str) -> list[str]:
        namesakes = self._waiting.pop(ending.rpartition("/")[2], [])
        for folded in sorted(namesakes, key=lambda path: (path.count("/"), path)):
            parts = folded.split("/")
            for start in range(len(parts)):
                self._by_ending.setdefault("/".join(parts[start:]), []).append(folded)
        return self._by_ending.get(ending, [])

    def find(self, source: str, target: str) -> str | None:
        beside, rooted = _places(source, target)
        if target.startswith("/"):
            return self._by_path.get(rooted)
        exact = (rooted, beside)
        if target.startswith(("./", "../")):
            exact = (beside, rooted)
        for option in exact:
            if option in self._by_path:
                return self._by_path[option]
        fitting = self._ending_in(rooted)
        if not fitting:
            return None
        folder = posixpath.dirname(fold(source)) + "/"
        below = (path for path in fitting if path.startswith(folder))
        return self._by_path[next(below, fitting[0])]

    def is_ambiguous(self, source: str, target: str) -> bool:
        """Tell whether the target fits several notes, and is the exact path of none."""
        beside, rooted = _places(source, target)
        if beside in self._by_path or rooted in self._by_path:
            return False
        return len(self._ending_in(rooted)) > 1


def _places(source: str, target: str) -> tuple[str, str]:
    """Return the folded paths that the target has from its note, and from the vault's root."""
    wanted = fold(names.with_suffix(target))
    beside = posixpath.normpath(posixpath.join(posixpath.dirname(fold(source)), wanted))
    return beside, posixpath.normpath(wanted).lstrip("/")
