"""Where a lost source has evidently gone."""

import os
import re

from radar_hooks.core.errors import RadarError
from radar_hooks.core.git import git
from radar_hooks.knowledge.sources import fingerprints, parse, staleness
from radar_hooks.knowledge.sources.staleness import Link
from radar_hooks.vault.markdown.note import Note
from radar_hooks.vault.names import names
from radar_hooks.vault.note_set import NoteSet

_MOST_HEADINGS = 200  # trying one means reading the note again


def suggest(note_set: NoteSet, link: Link) -> str:
    """Return a reference as `--cite` takes it, or nothing unless exactly one fits."""
    try:
        found = _candidates(note_set, link)
    except (OSError, ValueError, RadarError):  # what cannot be read is no replacement
        return ""
    return found[0] if len(found) == 1 else ""


def _candidates(note_set: NoteSet, link: Link) -> list[str]:
    place = parse.in_git(link.source["resource"])
    if place and link.change == staleness.GONE:
        return _moved_file(link.source, place)
    if link.change == staleness.LOST_SECTION:
        note = names.read_note(note_set.vault, link.target)
        headings = [heading.text for heading in note.headings[:_MOST_HEADINGS]]
        return [f"{note.path}#{one}" for one in headings if has_text(note, one, link.source)]
    if link.change == staleness.SUPERSEDED:
        return note_set.successors(link.target)[-1:]
    return []


def has_text(note: Note, heading: str, source: parse.Source) -> bool:
    """Tell whether the section is what was cited, but for the words of its heading."""
    span = fingerprints.section_span(note, heading)
    cited = parse.in_vault(source["resource"])
    if not span or not cited or not heading or heading.startswith("^"):
        return False
    _, old_heading = cited
    lines = list(note.lines)
    opening = re.match(r"#*\s*", lines[span[0]])
    assert opening
    lines[span[0]] = opening[0] + old_heading
    as_it_was = Note(note.path, "\n".join(lines).encode())
    return source.get("version", "") in fingerprints.note_versions(as_it_was, old_heading)


def _moved_file(source: parse.Source, place: parse.InGit) -> list[str]:
    top = git.place_of(place.repository)
    head = source.get("head", "").removeprefix("git:")
    if not top or not head.isalnum():
        return []
    listing = git.git(top, "diff", "-M", "--diff-filter=R", "--name-status", "-z", head, "--") or ""
    fields = listing.split("\0")
    renamed = dict(zip(fields[1::3], fields[2::3], strict=False))
    if place.file not in renamed:
        return []
    path = os.path.join(top, renamed[place.file])
    if not place.first:
        return [path]
    first, last = parse.present_lines(source, place, path)
    return [f"{path}:{first}-{last}"]
