"""Keep a citation fresh when its note is only moved, or only has its links rewritten."""

from collections.abc import Mapping
from typing import NamedTuple

from radar_hooks.core.folding import compose
from radar_hooks.knowledge.sources import parse
from radar_hooks.knowledge.sources.fingerprints import note_versions
from radar_hooks.vault.markdown import links
from radar_hooks.vault.markdown.headers import header, keys
from radar_hooks.vault.markdown.note import Note
from radar_hooks.vault.names import names
from radar_hooks.vault.note_set import NoteSet
from radar_hooks.vault.writing import header_splice, splice


class Change(NamedTuple):
    """A cited note as it was, under its old path, and as it will be."""

    old: Note
    new: Note


class Repin(NamedTuple):
    cited: str  # the path after the move
    id: str
    key: str  # resource or version
    old: str
    new: str

    def reversed(self) -> "Repin":
        return self._replace(old=self.new, new=self.old)


def needed(
    citing: Note, origin: str, before: NoteSet, changes: Mapping[str, Change]
) -> list[Repin]:
    """`origin` and the keys of `changes` are paths before the move. What was stale stays so."""
    found = []
    for entry in parse.listed(citing):
        resource = entry["resource"]
        place = parse.in_vault(resource)
        if not place:
            continue
        target, heading = place
        change = changes.get(before.find(target, str(entry.get("note", "")), origin) or "")
        if not change:
            continue
        path = change.new.path
        is_link = links.unwrapped(resource) != resource.strip()  # it is rewritten as any other
        is_found_by_name = "/" not in target and change.old.name == change.new.name
        if path != change.old.path and not is_link and not is_found_by_name:
            moved = compose(f"/{path}#{heading}".removesuffix("#"))
            found.append(Repin(path, entry["id"], "resource", resource, moved))
        pairs = zip(
            note_versions(change.old, heading), note_versions(change.new, heading), strict=True
        )
        for old, new in pairs:
            if old and new and old == entry.get("version"):
                found.append(Repin(path, entry["id"], "version", old, new))
                break
    return [repin for repin in found if repin.old != repin.new]


def apply(path: str, data: bytes | None, repins: list[Repin]) -> bytes:
    note = names.parse_note(path, data)
    wanted = parse.listed(note)
    due = []
    for entry in wanted:
        for repin in repins:
            if entry["id"] == repin.id and entry.get(repin.key) == repin.old:
                entry[repin.key] = repin.new
                due.append(repin)

    def edit(raw: str, newline: str) -> str:
        # Replacing the bare values keeps the author's layout. It counts only if it is exact.
        end = header.parse(raw).end
        head = raw[:end]
        for repin in due:
            head = head.replace(repin.old, repin.new)
        new = names.parse_note(path, (head + raw[end:]).encode())
        if parse.listed(new) == wanted and _other_keys(new) == _other_keys(note):
            return head + raw[end:]
        return header_splice.set_key(raw, newline, keys.ours(note.header, "sources"), wanted)

    return splice.apply(path, data, edit)


def _other_keys(note: Note) -> dict[str, object]:
    values = note.header.values
    return {key: values[key] for key in values if key not in ("sources", "radar_sources")}
