"""Which statements rest on a source that is no longer what was cited, at any depth."""

import os
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from radar_hooks.core.errors import RadarError
from radar_hooks.core.git import git
from radar_hooks.core.store import kinds
from radar_hooks.core.store.cache import Cache
from radar_hooks.knowledge.sources import fingerprints, ignored_sources, parse
from radar_hooks.vault.files import listing
from radar_hooks.vault.names import names
from radar_hooks.vault.note_set import NoteSet
from radar_hooks.vault.traces import away

# What can have happened to a source. Each completes a sentence that begins with its name.
CHANGED = "has changed"
GONE = "is gone"
LOST_SECTION = "has lost that section"
SUPERSEDED = "was superseded"
CORRECTED = "was corrected"
LOST = (GONE, LOST_SECTION)  # no check helps, since there is nothing to compare the note with


@dataclass
class Link:
    """One note's citation of one source."""

    path: str
    source: parse.Source
    target: str = ""  # the cited note
    span: tuple[int, int] | None = None  # its cited section; None for all of it
    change: str = ""
    cause: "Link | None" = None  # the citation at the bottom, if the change is not its own
    unchecked: str = ""


class Comparison:
    def __init__(self, notes: NoteSet) -> None:
        self._notes = notes
        self._cache = Cache(kinds.CITED.inside(notes.cache))  # a source is read when it has changed
        self._behind: dict[tuple[str, str, str], bool] = {}  # not stored, since a pull changes it
        self._ignored = ignored_sources.read(notes.vault)
        self.links: list[Link] = []
        for path, facts in notes.facts.items():
            self.links += [Link(path, source) for source in facts.get("_sources", ())]
        for link in self.links:
            self._compare(link)
        self._spread()
        self._cache.save()

    def _compare(self, link: Link) -> None:
        try:
            place = parse.in_git(link.source["resource"])
            note = parse.in_vault(link.source["resource"])
            if place:
                self._compare_git(link, place)
            elif note:
                self._compare_note(link, *note)
        except (FileNotFoundError, NotADirectoryError):
            link.change = GONE
        except (OSError, ValueError, RadarError) as error:
            link.unchecked = str(error).partition("\n")[0]

    def _compare_note(self, link: Link, target: str, heading: str) -> None:
        vault = self._notes.vault
        version = link.source.get("version")
        found = self._notes.find(target, link.source.get("note", ""), beside=link.path)
        if not found and not version and not listing.is_note(target):
            link.unchecked = "it names no note"  # such as the title of a book
            return
        if not found and ignored_sources.key(target) in self._ignored:
            link.unchecked = "the vault's `ignore` setting keeps that note from this copy"
            return
        path = found or names.confined(vault, names.with_suffix(target.lstrip("/")))
        link.target = path
        signature = self._notes.signatures.get(path) or listing.signature(
            away.status(vault.root, path)[1]
        )

        def measure() -> list[Any]:
            note = names.read_note(vault, path)
            span = fingerprints.section_span(note, heading) or ()
            return [fingerprints.note_versions(note, heading), list(span)]

        versions, span = self._cache.get(f"{path}#{heading}", signature, measure)
        if not span:
            link.change = LOST_SECTION
            return
        if heading:
            link.span = (span[0], span[1])
        if version in versions:
            return
        facts = self._notes.facts.get(path, {})
        in_corrected_section = any(
            section["first"] <= span[1] and span[0] < section["last"]
            for section in facts.get("_corrected_sections", [])
        )
        if "deprecated" in facts:
            link.change = SUPERSEDED
        elif "corrected" in facts or in_corrected_section:
            link.change = CORRECTED
        elif version:
            link.change = CHANGED

    def _compare_git(self, link: Link, place: parse.InGit) -> None:
        path = place.path(link.source)
        if not path:
            hint = "`project add PATH` says where it is"
            link.unchecked = f"this machine does not have {place.repository}; {hint}"
        elif place.commit:
            if not self._cache.get(
                place.resource, [], lambda: git.commit(path, place.commit) or None
            ):
                link.unchecked = "this clone does not know that commit"
        elif link.source.get("version"):
            change = self._change_of_file(link.source, place, path)
            if change and self._is_behind(link.source, place) and path == place.path():
                link.unchecked = parse.BEHIND
            else:
                link.change = change

    def _is_behind(self, source: parse.Source, place: parse.InGit) -> bool:
        head = source.get("head", "")
        key = (place.repository, head, place.file)
        if key not in self._behind:
            self._behind[key] = place.is_behind(head)
        return self._behind[key]

    def _change_of_file(self, source: parse.Source, place: parse.InGit, path: str) -> str:
        key = f"{path} {place.resource} {source['version']} {source.get('around', '')}"

        def compare() -> str:
            if parse.still_stands(source, place, path):
                return "same"
            return "changed"

        try:
            outcome = self._cache.get(key, listing.signature(os.stat(path)), compare)
        except (FileNotFoundError, NotADirectoryError):
            return GONE
        if outcome == "same":
            return ""
        return CHANGED

    def _spread(self) -> None:
        resting = by_target(self.links)
        todo = [link for link in self.links if link.change]
        while todo:
            below = todo.pop()
            cause = below.cause or below
            for link in resting[below.path]:
                if not link.change and rests_on(link, below):
                    link.cause = cause
                    link.change = f"is stale, because {name_of(cause)} {cause.change}"
                    todo.append(link)


def of_note(notes: NoteSet, path: str) -> list[Link]:
    """Return the note's stale citations."""
    if "_sources" not in notes.facts.get(path, {}):
        return []
    return [link for link in Comparison(notes).links if link.path == path and link.change]


def by_target(links: list[Link]) -> defaultdict[str, list[Link]]:
    found = defaultdict(list)
    for link in links:
        found[link.target].append(link)
    return found


def rests_on(link: Link, below: Link) -> bool:
    """A cited section rests on the statements inside it, and on what carries its whole note."""
    if not link.span:
        return True
    start, end = link.span
    lines = [line for line, _ in below.source["statements"]]
    return any(line == parse.WHOLE_NOTE or start < line <= end for line in lines)


def name_of(link: Link) -> str:
    return str(link.source["resource"]).lstrip("/")
