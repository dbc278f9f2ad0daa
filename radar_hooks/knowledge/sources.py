"""A note's sources as its header lists them, and the statements that its footnotes tie to them."""

import os
import re
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from radar_hooks.base import local, secrets
from radar_hooks.base.decoding import decode
from radar_hooks.knowledge import repositories
from radar_hooks.vault import markdown
from radar_hooks.vault.note import Note

Json = dict[str, Any]
URL = re.compile(r"(?!git:|commit:)[a-z][a-z0-9+.-]+://|mailto:|doi:", re.IGNORECASE)
_GIT = re.compile(r"git:(.+?)(?:@([0-9a-f]{7,64})|//(.+?)(?:#L(\d+)-L(\d+))?)")
_FOOTNOTE = re.compile(r"\[\^([^\[\]\s]+)\](?!:)")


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
        return f"git:{self.repository}//{self.file}" + (f"#L{self.first}-L{self.last}" if self.first else "")

    def path(self) -> str | None:
        """None if this machine does not have the repository."""
        top = repositories.place_of(self.repository)
        if not top or ".." in self.file.replace("\\", "/").split("/") or os.path.isabs(self.file):
            return None
        return os.path.join(top, self.file)


def in_git(resource: str) -> InGit | None:
    match = _GIT.fullmatch(resource)
    return InGit(match[1], match[2] or "", match[3] or "", int(match[4] or 0), int(match[5] or 0)) if match else None


def file_lines(path: str) -> list[str]:
    return decode(local.read_bytes(path)).text.removesuffix("\n").split("\n")


def in_vault(resource: str) -> tuple[str, str] | None:
    """The link's target and heading, if the source is a note."""
    if URL.match(resource) or resource.startswith("git:"):
        return None
    target, _, heading = resource.strip("[]").partition("|")[0].partition("#")
    return target, heading


def listed(note: Note) -> list[Json]:
    """Each with at least an id and a resource. A bare entry is a resource."""
    value = note.header.values.get("sources", [])
    found = []
    for number, item in enumerate(value if isinstance(value, list) else [value], 1):
        while isinstance(item, list) and item:  # an unquoted [[link]]
            item = item[0]
        entry = {key.lower(): v for key, v in item.items()} if isinstance(item, dict) else {"resource": item}
        if isinstance(entry.get("resource"), str) and entry["resource"]:
            found.append({**entry, "id": str(entry.get("id") or number)})
    return found


def footnotes(lines: list[str], first: int = 0) -> dict[str, list[tuple[int, str]]]:
    """The line number and sentence of each use of each footnote."""
    found: dict[str, list[tuple[int, str]]] = {}
    for number in markdown.prose(lines, first):
        for sentence in re.split(r"(?<=[.!?\]])\s+(?=[A-ZÄÖÜ])", lines[number]) if "[^" in lines[number] else []:
            statement = secrets.mask(_FOOTNOTE.sub("", sentence).strip(" \t-*>"))[:400]
            for name in dict.fromkeys(_FOOTNOTE.findall(sentence)):
                found.setdefault(name.lower(), []).append((number + 1, statement))
    return found


def with_statements(note: Note) -> list[Json]:
    """A source that no footnote names carries the whole note, which has line 0."""
    entries = listed(note)
    tied = footnotes(note.lines, note.body_line) if entries else {}
    whole = [(0, secrets.mask(note.title))]
    return [
        {key: entry[key] for key in ("id", "resource", "version", "note", "around") if isinstance(entry.get(key), str)}
        | {"statements": tied.get(entry["id"].lower()) or tied.get(str(number)) or whole}
        for number, entry in enumerate(entries, 1)
    ]


def independent(entries: list[Json]) -> int:
    """Two sections of one note, two files of one repository and two pages of one site each count once."""

    def origin(resource: str) -> str:
        if place := in_git(resource):
            return place.repository
        if note := in_vault(resource):
            return note[0].strip("/").removesuffix(".md")
        try:
            return urlsplit(resource).netloc.removeprefix("www.") or resource
        except ValueError:
            return resource

    return len({origin(entry["resource"].strip()).lower() for entry in entries})
