"""Which statements rest on a source that is no longer what was cited, through any number of levels."""

import os
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from radar_hooks.base import git, local
from radar_hooks.base.errors import RadarError
from radar_hooks.sources import fingerprints, parse
from radar_hooks.vault import listing, names, write
from radar_hooks.vault.note_set import Shelf

Json = dict[str, Any]


@dataclass
class Link:
    """One note's citation of one source."""

    path: str
    source: Json
    target: str = ""  # the cited note
    span: tuple[int, int] | None = None  # its cited section; None for all of it
    change: str = ""
    unchecked: str = ""


class Comparison:
    def __init__(self, shelf: Shelf) -> None:
        self.shelf = shelf
        self._file = os.path.join(shelf.cache, "cited.json")
        self._known = local.read_json(self._file)
        self._used: Json = {}
        self._behind: dict[tuple[str, str, str], bool] = {}  # for this run only: a pull changes it
        self.links = [
            Link(path, entry)
            for path, facts in shelf.facts.items()
            for entry in facts.get("_sources", ())
        ]
        for link in self.links:
            self._compare(link)
        self._spread()
        if self._used != self._known:
            local.write_json(self._file, self._used)

    def _remembered(self, key: str, signature: list[int], work: Callable[[], Any]) -> Any:
        """A source is read again only when its file has changed."""
        if key not in self._used:
            known = self._known.get(key)
            self._used[key] = (
                known if known and known[0] == signature and known[1] else [signature, work()]
            )
        return self._used[key][1]

    def _compare(self, link: Link) -> None:
        try:
            if place := parse.in_git(link.source["resource"]):
                self._compare_git(link, place)
            elif note := parse.in_vault(link.source["resource"]):
                self._compare_note(link, *note)
        except (FileNotFoundError, NotADirectoryError):
            link.change = "is gone"
        except (OSError, ValueError, RadarError) as error:
            link.unchecked = str(error).partition("\n")[0]

    def _compare_note(self, link: Link, target: str, heading: str) -> None:
        vault, version = self.shelf.vault, link.source.get("version")
        path = self.shelf.find(target, link.source.get("note", ""), beside=link.path)
        if not path and not version and not listing.is_note(target):
            link.unchecked = "it names no note"  # such as the title of a book
            return
        link.target = path = path or names.confined(vault, names.with_suffix(target.lstrip("/")))
        signature = self.shelf.signatures.get(path) or listing.signature(os.stat(vault.path(path)))

        def measure() -> list[Any]:
            note = names.read_note(vault, path)
            versions = [fingerprints.of_note(note, heading), f"sha256:{write.sha256(note.data)}"]
            return [versions, list(fingerprints.section_span(note, heading) or ())]

        versions, span = self._remembered(f"{path}#{heading}", signature, measure)
        link.span = (span[0], span[1]) if heading and span else None
        facts = self.shelf.facts.get(path, {})
        verdict = (
            "was superseded"
            if "deprecated" in facts
            else "was corrected"
            if "corrected" in facts
            else ""
        )
        if not span:
            link.change = "has lost that section"
        elif version not in versions:
            link.change = verdict or ("has changed" if version else "")

    def _compare_git(self, link: Link, place: parse.InGit) -> None:
        if not (path := place.path(link.source)):
            link.unchecked = f"this machine does not have {place.repository}; `project add PATH` says where it is"
        elif place.commit:
            if not self._remembered(place.resource, [], lambda: git.commit(path, place.commit)):
                link.unchecked = "this clone does not know that commit"
        elif link.source.get("version") and (
            change := self._change_of_file(link.source, place, path)
        ):
            key = (place.repository, link.source.get("head", ""), place.file)
            if key not in self._behind:
                self._behind[key] = place.is_behind(key[1])
            if self._behind[key] and path == place.path():
                link.unchecked = parse.BEHIND
            else:
                link.change = change

    def _change_of_file(self, source: Json, place: parse.InGit, path: str) -> str:
        key = f"{path} {place.resource} {source['version']} {source.get('around', '')}"

        def compare() -> str:
            return "same" if parse.still_stands(source, place, path) else "changed"

        try:
            return (
                ""
                if self._remembered(key, listing.signature(os.stat(path)), compare) == "same"
                else "has changed"
            )
        except (FileNotFoundError, NotADirectoryError):
            return "is gone"

    def _spread(self) -> None:
        resting = by_target(self.links)
        todo = [link for link in self.links if link.change]
        while todo:
            below = todo.pop()
            for link in resting[below.path]:
                if not link.change and rests_on(link, below):
                    link.change = f"is stale, because {origin(below)}"
                    todo.append(link)


def by_target(links: list[Link]) -> defaultdict[str, list[Link]]:
    found = defaultdict(list)
    for link in links:
        found[link.target].append(link)
    return found


def rests_on(link: Link, below: Link) -> bool:
    """A cited section rests only on the statements inside it, and on what carries its whole note."""
    span = link.span
    return not span or any(
        not line or span[0] < line <= span[1] for line, _ in below.source["statements"]
    )


def name_of(link: Link) -> str:
    return str(link.source["resource"]).lstrip("/")


def origin(link: Link) -> str:
    """The change at the bottom of it all."""
    return link.change.partition(", because ")[2] or f"{name_of(link)} {link.change}"
