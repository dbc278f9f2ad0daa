"""What a stale source said when it was cited, and what it says now, as far as that is known."""

import contextlib
import json
import os
from collections.abc import Iterator
from typing import NamedTuple

from radar_hooks.core.errors import RadarError
from radar_hooks.core.git import git
from radar_hooks.core.store import local
from radar_hooks.knowledge.sources import fingerprints, parse
from radar_hooks.knowledge.sources.staleness import Link
from radar_hooks.vault.copies import versions
from radar_hooks.vault.markdown import entries
from radar_hooks.vault.markdown.note import Note
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.names import names

_UNREADABLE = (OSError, ValueError, RadarError)


class Texts(NamedTuple):
    """Each is None if it is not known. Secrets are not masked yet."""

    cited: str | None
    present: str | None


def texts(vault: Vault, link: Link) -> Texts:
    place = parse.in_git(link.source["resource"])
    if place:
        return _of_file(link.source, place)
    cited = parse.in_vault(link.source["resource"])
    if not cited or not link.target:
        return Texts(None, None)
    _, heading = cited
    present = None
    with contextlib.suppress(*_UNREADABLE):
        present = _section(names.read_note(vault, link.target), heading)
    return Texts(_cited_section(vault, link, heading), present)


def state(vault: Vault, stale: list[Link]) -> str:
    """Return a fingerprint of what a note's stale sources say now."""
    parts = []
    for link in stale:
        parts += [link.source["id"], link.change]
        with contextlib.suppress(*_UNREADABLE):
            parts.append(_present_version(vault, link))
    return fingerprints.lines_version(parts)


def _present_version(vault: Vault, link: Link) -> str:
    place = parse.in_git(link.source["resource"])
    if place:
        file = place.path(link.source) or ""
        lines = parse.file_lines(file)
        if place.first:
            first, last = parse.present_lines(link.source, place, file)
            lines = lines[first - 1 : last]
        return fingerprints.lines_version(lines)
    _, heading = parse.in_vault(link.source["resource"]) or ("", "")
    return fingerprints.note_version(names.read_note(vault, link.target), heading) or ""


def properties(note: Note) -> list[str]:
    """Return a line for each property that says something, as opposed to bookkeeping."""
    lines = []
    for key, value in fingerprints.header_facts(note).items():
        text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        lines.append(f"{key}: {text}")
    return lines


def _cited_section(vault: Vault, link: Link, heading: str) -> str | None:
    for note in _earlier_states(vault, link.target):
        if link.source.get("version", "") in fingerprints.note_versions(note, heading):
            return _section(note, heading)
    return None


def _earlier_states(vault: Vault, path: str) -> Iterator[Note]:
    """An entry leaves no version, but can be taken out again. An editor's change leaves nothing."""
    with contextlib.suppress(*_UNREADABLE):
        note = names.read_note(vault, path)
        latest_first = sorted(entries.read(note), key=lambda entry: entry.at)[::-1]
        dropped: set[int] = set()
        for entry in latest_first[: versions.KEPT]:
            dropped.update(entry.lines)
            lines = [line for number, line in enumerate(note.lines) if number not in dropped]
            yield Note(path, "\n".join(lines).encode())
    for version in reversed(versions.history(vault, path)):
        with contextlib.suppress(*_UNREADABLE):
            yield Note(path, local.read_bytes(vault.path(version.path)))


def _section(note: Note, heading: str) -> str | None:
    span = fingerprints.section_span(note, heading)
    if not span:
        return None
    above = [] if heading else properties(note)
    return "\n".join([*above, *note.lines[span[0] : span[1]]])


def _of_file(source: parse.Source, place: parse.InGit) -> Texts:
    file = place.path(source)
    if not file:
        return Texts(None, None)
    cited = present = None
    with contextlib.suppress(*_UNREADABLE):
        cited = _cited_lines(source, place)
    with contextlib.suppress(*_UNREADABLE):
        if _is_in_a_checkout(file):
            lines = parse.file_lines(file)
            if place.first:
                around = source.get("around", "")
                start, end = fingerprints.follow_lines(lines, place.first - 1, place.last, around)
                lines = lines[start:end]
            present = "\n".join(lines)
    return Texts(cited, present)


def _is_in_a_checkout(file: str) -> bool:
    """Any note can name any file, so only one that git tracks is shown."""
    folder, name = os.path.split(file)
    return not os.path.islink(file) and bool(git.git(folder, "ls-files", "--", f":(literal){name}"))


def _cited_lines(source: parse.Source, place: parse.InGit) -> str | None:
    """The commit has them unless they were cited before they were committed."""
    top = git.place_of(place.repository)
    head = source.get("head", "").removeprefix("git:")
    if not top or not head.isalnum():
        return None
    lines = (git.git(top, "cat-file", "blob", f"{head}:{place.file}") or "").splitlines()
    if place.first:
        lines = lines[place.first - 1 : place.last]
    if fingerprints.lines_version(lines) != source.get("version"):
        return None
    return "\n".join(lines)
