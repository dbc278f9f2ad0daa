"""A note's sources, and the statements that its footnotes tie to them."""

import os
import re
import unicodedata
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from radar_hooks.core import lazy_re
from radar_hooks.core.decoding import decode
from radar_hooks.core.git import git, remotes
from radar_hooks.core.secrets import secrets
from radar_hooks.core.store import kinds, local
from radar_hooks.knowledge.sources import fingerprints
from radar_hooks.vault.markdown import blocks, links
from radar_hooks.vault.markdown.note import Note

# An entry of a header's `sources`. It keeps whatever other keys its author gave it.
Source = dict[str, Any]
WHOLE_NOTE = 0  # the line of a source that no footnote names
URL = lazy_re.compile(r"(?!git:|commit:)[a-z][a-z0-9+.-]+://|mailto:|doi:", re.IGNORECASE)
BEHIND = "this clone has not reached the commit at which it was cited"
_GIT = lazy_re.compile(r"git:(.+?)(?:@([0-9a-f]{7,64})|//(.+?)(?:#L(\d+)-L(\d+))?)", re.DOTALL)
_PINNED_NOTE = lazy_re.compile(r"(/.*?\.(?:md|markdown))(?:#(.*))?", re.IGNORECASE)
_FOOTNOTE = lazy_re.compile(r"\[\^([^\[\]\s]+)\](?!:)")
_LONGEST_STATEMENT = 400
_PINNED = ("id", "resource", "version", "note", "around", "head")
_OWN_LINE = lazy_re.compile(r"[\s>]*(?:$|#{1,6}\s|\||\[!|[-=*_]{3,}\s*$)|.*-->\s*$")
_ITEM = lazy_re.compile(r"[\s>]*(?:[-*+]\s|\d{1,3}[.)]\s|\[\^[^\[\]\s]+\]:)")
_END = lazy_re.compile(
    r"(?:[.!?][\"“”)*]{0,3}|(?=\[\^))(?P<notes>(?:\s?\[\^[^\[\]\s]+\])*)(?P<gap>\s+)"
)
_ABBREVIATION = lazy_re.compile(
    r"(?<![\w'\u2019/-])(?:[^\W\d_]|abs|approx|bspw|bzgl|bzw|ca|cf|dr|etc|evtl"
    r"|exkl|fig|gem|ggf|incl|inkl|lt|max|min|mind|mio|mr|mrd|mrs|nr|prof|sog|st|usw|vgl|vs|zzgl"
    r"|(?:ab|am|bis|das|de[mnr]|die|im|seit|vom|zum)\s\d\d?)\.$",
    re.IGNORECASE,
)


class InGit(NamedTuple):
    repository: str
    commit: str = ""
    file: str = ""
    first: int = 0  # counted from 1; 0 for the whole file
    last: int = 0

    @property
    def resource(self) -> str:
        if self.commit:
            return f"git:{self.repository}@{self.commit}"
        if self.first:
            return f"git:{self.repository}//{self.file}#L{self.first}-L{self.last}"
        return f"git:{self.repository}//{self.file}"

    def path(self, source: Source | None = None) -> str | None:
        """Return the file's path, or None if this machine does not have the repository.

        A source that was cited from work in another checkout is looked for there, until that work
        has reached the main folder.
        """
        top = git.place_of(self.repository)
        if not top or ".." in self.file.replace("\\", "/").split("/") or os.path.isabs(self.file):
            return None
        if source and self.file:
            cited_in = local.read_json(self._origin_path(source)).get("checkout")
            if cited_in and not self.stands_in(top, source) and self._has_own_work(cited_in, top):
                return self._file_in(cited_in)
        return self._file_in(top)

    def _file_in(self, top: str) -> str:
        """A resource is composed, but the name on the disk may have come from a Mac."""
        path = os.path.join(top, self.file)
        decomposed = os.path.join(top, unicodedata.normalize("NFD", self.file))
        if decomposed != path and not os.path.exists(path) and os.path.exists(decomposed):
            return decomposed
        return path

    def stands_in(self, top: str, source: Source) -> bool:
        try:
            return still_stands(source, self, self._file_in(top))
        except (OSError, ValueError):
            return False

    def _origin_path(self, source: Source) -> str:
        name = local.key(f"{self.repository} {self.file} {source.get('version')}")
        return kinds.CITED_IN.path(name)

    def remember_origin(self, source: Source, checkout: str) -> None:
        """Note the checkout in which the source was cited, if the main folder lacks its text."""
        top = git.place_of(self.repository)
        if top and top != checkout and not self.stands_in(top, source):
            local.write_json(self._origin_path(source), {"checkout": checkout})
        else:
            local.remove(self._origin_path(source))

    def _has_own_work(self, checkout: str, top: str) -> bool:
        """Tell whether the checkout has commits or changes to the file that `top` lacks."""
        if not os.path.exists(os.path.join(checkout, ".git")):
            return False
        if git.git(checkout, "status", "--porcelain", "--ignored", "--", f":(literal){self.file}"):
            return True
        head = git.git(checkout, "rev-parse", "--verify", "--quiet", "HEAD")
        return bool(head) and self.is_behind(f"git:{head}")

    def is_behind(self, head: str) -> bool:
        """Tell whether our clone has yet to reach the commit at which the file was cited."""
        if not head:
            return False
        top = git.place_of(self.repository)
        if not top:
            return False
        cited = git.commit(top, head.removeprefix("git:"))
        if not cited:
            return True
        fork = git.git(top, "merge-base", "HEAD", cited)
        if not fork or fork == cited:
            return False
        if fork == git.git(top, "rev-parse", "--verify", "--quiet", "HEAD"):
            return True  # fetched, but not merged
        # It was cited on another branch. If ours left the file alone, the change is theirs.
        return git.git(top, "diff", "--quiet", fork, "--", f":(literal){self.file}") is not None


def in_git(resource: str) -> InGit | None:
    match = _GIT.fullmatch(resource)
    if not match:
        return None
    repository, commit, file, first, last = match.groups("")
    return InGit(repository, commit, file, int(first or 0), int(last or 0))


def file_lines(path: str) -> list[str]:
    return decode(local.read_bytes(path)).text.removesuffix("\n").split("\n")


def still_stands(source: Source, place: InGit, path: str) -> bool:
    """Tell whether the file has the text that was cited."""
    lines = file_lines(path)
    version: str = source.get("version", "")
    if not place.first:
        return fingerprints.lines_version(lines) == version
    length = place.last - place.first + 1
    return fingerprints.find_lines(lines, length, version, source.get("around", "")) is not None


def present_lines(source: Source, place: InGit, path: str) -> tuple[int, int]:
    """Return the first and last of the cited lines, or of those that took their place."""
    lines = file_lines(path)
    around = source.get("around", "")
    length = place.last - place.first + 1
    version = source.get("version", "")
    start = fingerprints.find_lines(lines, length, version, around, place.first - 1)
    if start is not None:
        return start + 1, start + length
    start, end = fingerprints.follow_lines(lines, place.first - 1, place.last, around)
    return start + 1, end


def in_vault(resource: str) -> tuple[str, str] | None:
    """Return the link's target and heading, if the source is a note."""
    if URL.match(resource) or resource.startswith("git:"):
        return None
    pinned = _PINNED_NOTE.fullmatch(resource)
    if pinned:
        return pinned[1], pinned[2] or ""
    target, _, heading = links.unwrapped(resource).partition("|")[0].partition("#")
    return target, heading


def listed(note: Note) -> list[Source]:
    """Ours stand under `radar_sources` if the author uses `sources` for something else."""
    pinned, others = by_key(note).values()
    taken = {entry["id"] for entry in pinned}
    return pinned + [entry for entry in others if entry["id"] not in taken]


def by_key(note: Note) -> dict[str, list[Source]]:
    return {key: _entries(note.header.values.get(key, [])) for key in ("radar_sources", "sources")}


def _entries(value: object) -> list[Source]:
    """Give each entry at least an id and a resource. A bare entry is a resource."""
    found = []
    if not isinstance(value, list):
        value = [value]
    for number, item in enumerate(value, 1):
        while isinstance(item, list) and item:  # an unquoted [[link]]
            item = item[0]
        entry = {"resource": item}
        if isinstance(item, dict):
            entry = {key.lower(): given for key, given in item.items()}
        if isinstance(entry.get("resource"), str) and entry["resource"]:
            found.append({**entry, "id": str(entry.get("id") or number)})
    return found


def footnotes(lines: list[str], first: int = 0) -> dict[str, list[tuple[int, str]]]:
    """Return the line number and sentence of each use of each footnote."""
    found: dict[str, list[tuple[int, str]]] = {}
    for numbers in _paragraphs(lines, first):
        number = numbers[0]
        text = "\n".join(lines[place].lstrip(" \t>") for place in numbers)
        if "[^" not in text:
            continue
        for sentence in _sentences(text):
            words = _FOOTNOTE.sub("", sentence).split()
            statement = secrets.mask(" ".join(words).strip(" -*"))[:_LONGEST_STATEMENT]
            uses = {
                use[1].lower(): sentence.count("\n", 0, use.start())
                for use in _FOOTNOTE.finditer(sentence)
            }
            for name, below in uses.items():
                found.setdefault(name, []).append((number + below + 1, statement))
            number += sentence.count("\n")
    return found


def sentences(lines: list[str], first: int) -> Iterator[tuple[int, str]]:
    """Yield each sentence, list item or table row unwrapped, with its paragraph's first line."""
    for numbers in _paragraphs(lines, first):
        for sentence in _sentences("\n".join(lines[number] for number in numbers)):
            yield numbers[0], " ".join(sentence.split())


def _paragraphs(lines: list[str], first: int) -> list[list[int]]:
    """Group the numbers of the lines that a hard wrap may have parted."""
    found: list[list[int]] = []
    going_on = -1
    for number in blocks.prose(lines, first):
        alone = _OWN_LINE.match(lines[number])
        opens_quote = lines[number].startswith(">") and not lines[number - 1].startswith(">")
        if alone or number != going_on or opens_quote or _ITEM.match(lines[number]):
            found.append([])
        found[-1].append(number)
        if not alone:
            going_on = number + 1
    return found


def _sentences(text: str) -> list[str]:
    cuts = [0]
    for end in _END.finditer(text):
        has_stop = text[end.start()] in ".!?"
        abbreviated = (
            _ABBREVIATION.search(text, max(0, end.start() - 10), end.start() + 1)
            and not end["notes"]
        )
        capital = text[end.end() : end.end() + 1].isupper()
        if not abbreviated and (capital or (has_stop and (end["notes"] or "\n" in end["gap"]))):
            cuts.append(end.end())
    return [text[start:stop] for start, stop in pairwise([*cuts, len(text)])]


def with_statements(note: Note) -> list[Source]:
    """A source that no footnote names carries the whole note, which has line 0."""
    entries = listed(note)
    if not entries:
        return []
    tied = footnotes(note.lines, note.body_line)
    whole = [(WHOLE_NOTE, secrets.mask(note.title))]
    found = []
    for number, entry in enumerate(entries, 1):
        source = {key: entry[key] for key in _PINNED if isinstance(entry.get(key), str)}
        source["statements"] = tied.get(entry["id"].lower()) or tied.get(str(number)) or whole
        found.append(source)
    return found


def independent(entries: list[Source]) -> int:
    """Count the origins. Each note, repository and site counts once."""

    def origin(resource: str) -> str:
        place = in_git(resource)
        if place:
            return remotes.canonical(place.repository)
        note = in_vault(resource)
        if note:
            return note[0].strip("/").removesuffix(".md")
        try:
            return urlsplit(resource).netloc.removeprefix("www.") or resource
        except ValueError:
            return resource

    return len({origin(entry["resource"].strip()).lower() for entry in entries})
