"""Keep this machine's list of recent writes, in the format of `index/fresh/recent_writes.py`."""

import contextlib
import json
import os
import zlib
from typing import NamedTuple

import filelock

from radar_hooks.core import actor, crashes
from radar_hooks.core.errors import RadarError
from radar_hooks.core.fastjson import Json
from radar_hooks.core.store import kinds, local
from radar_hooks.core.store.kind import STATE
from radar_hooks.index.build import indexer
from radar_hooks.index.build.notes import Prepared, Source, prepare_ahead
from radar_hooks.index.fresh import recent_writes
from radar_hooks.index.fresh.recent_writes import Write
from radar_hooks.knowledge.catalog import facts
from radar_hooks.vault.drive import access, sharing
from radar_hooks.vault.files import excluded, ignoring, listing
from radar_hooks.vault.markdown import drawings
from radar_hooks.vault.markdown.note import Note
from radar_hooks.vault.marker import Vault

_MAX_ANALYSED_BYTES = 300_000  # a larger note would delay the announcement
_MAX_SECTIONS_BYTES = 60_000  # of one note
_LOCK_SECONDS = 2


class _Entry(NamedTuple):
    write: Write
    sections: str


def announce(vault: Vault, paths: list[str], request_id: str) -> None:
    """Tell the other machines of these notes. The write stands whatever happens here."""
    try:
        _announce(vault, paths, request_id)
    except (OSError, RadarError):
        pass  # their next refresh finds the notes
    except Exception as error:
        crashes.record(error, with_message=False)


def withdraw_deleted(vault: Vault, writes: list[Write]) -> None:
    """Announce anew those of these writes that are ours, so that a deleted note's text goes."""
    with contextlib.suppress(RadarError):
        file = own_file(vault)
        announce(vault, [write.path for write in writes if write.file == file], "")


def withdraw_private(vault: Vault) -> None:
    """Remove every machine's list that quotes a note which has since become private."""
    if not recent_writes.is_reached_directly(vault, recent_writes.FOLDER):
        return
    for name in local.names(vault.path(recent_writes.FOLDER)):
        file = vault.path(f"{recent_writes.FOLDER}/{name}")
        with contextlib.suppress(OSError):
            if any(_is_private(vault, write.path, file) for write in recent_writes.read(file)):
                os.unlink(file)


def _is_private(vault: Vault, path: str, list_file: str) -> bool:
    readers = access.for_copy(vault, vault.path(path))
    return ignoring.rule(vault)(path) or bool(readers and access.is_wider(list_file, readers))


def own_file(vault: Vault) -> str:
    """Each account on a machine has its own, so that no file has two writers."""
    machine = actor.label(vault.viewer.machine)
    account = local.key(STATE.folder())[:8]
    return vault.path(kinds.WRITES.path(f"{machine}-{account}{recent_writes.SUFFIX}"))


def remove_own_if_redacted(vault: Vault) -> None:
    """A redaction may have come from an older release, or from a copy that lacked our list."""
    with contextlib.suppress(OSError, RadarError):
        file = own_file(vault)
        if _predates_redaction(vault, file):
            vault.require_writable()
            os.unlink(file)


def _predates_redaction(vault: Vault, file: str) -> bool:
    return recent_writes.first_line(file).get("redacted") != indexer.redactions(vault)


def _announce(vault: Vault, paths: list[str], request_id: str) -> None:
    if indexer.REDACTIONS in paths:
        return  # every machine rebuilds its index, and the note's name may hold the secret
    notes = [path for path in dict.fromkeys(paths) if _is_announced(vault, path)]
    if not notes or not recent_writes.is_reached_directly(vault, recent_writes.FOLDER):
        return
    file = own_file(vault)
    redaction = indexer.redactions(vault)  # before any note is read
    lock = kinds.ANNOUNCE_LOCK.path(vault.root)
    local.make_parent(lock)
    with filelock.FileLock(lock, timeout=_LOCK_SECONDS, poll_interval=0.01):
        sharing.make_folder(vault, recent_writes.FOLDER)
        temp = os.path.join(os.path.dirname(file), kinds.TEMPORARY.path(os.path.basename(file)))
        local.remove(temp)
        try:
            sharing.create(temp, b"")
            entries = _new_entries(vault, notes[: recent_writes.MAX_WRITES], request_id, temp)
            earlier = _earlier(vault, file)
            entries += [old for old in earlier if old.write.path not in notes]
            if entries == earlier:
                return
            with open(temp, "wb") as stream:
                stream.write(_encoded(entries[: recent_writes.MAX_WRITES], redaction))
            local.replace(temp, file)
        finally:
            local.remove(temp)


def _is_announced(vault: Vault, path: str) -> bool:
    if not listing.is_note(path) or "/." in f"/{path}":
        return False
    if excluded.rule({})(path):
        return False
    return not ignoring.rule(vault)(path)


def _new_entries(vault: Vault, paths: list[str], request_id: str, list_file: str) -> list[_Entry]:
    found = listing.look(vault, paths)
    announced: dict[str, Note] = {}
    sources = []
    for path, signature in found.notes.items():
        note = Note(path, local.read_bytes(vault.path(path)))
        if note.generated or _is_private(vault, path, list_file):
            continue
        announced[path] = note
        if len(note.data) <= _MAX_ANALYSED_BYTES and not drawings.is_drawing(path, note.lines):
            sources.append(Source(path, note.data, signature))
    prepared = prepare_ahead(sources, facts.with_triggers)
    entries = []
    for path, note in announced.items():
        sections = _nearest(note, prepared[path], request_id) if path in prepared else ""
        entries.append(_entry(vault, path, zlib.crc32(note.data), sections))
    for path in found.missing(paths):
        nothing = json.dumps({"whole": True, "sections": []})
        entries.append(_entry(vault, path, recent_writes.GONE, nothing))
    return entries


def _entry(vault: Vault, path: str, checksum: int, prepared: str) -> _Entry:
    seal = recent_writes.seal(vault, path, checksum, prepared)
    return _Entry(Write(path, checksum, seal), prepared)


def _nearest(note: Note, prepared: Prepared, request_id: str) -> str:
    """Of a long note, keep the sections nearest to this request's mark, or else to the end."""
    if not prepared.sections:
        return ""
    marked = [number for number, line in enumerate(note.lines, 1) if request_id in line]
    written_at = max(marked, default=len(note.lines))
    built = []
    for document in prepared.sections:
        fields: Json = dict(document)
        del fields["path"]
        fields["shown"] = fields["shown"][0].decode()
        built.append(fields)

    def distance(fields: Json) -> int:
        numbers: list[int] = json.loads(fields["shown"])["numbers"]
        return min([abs(number - written_at) for number in numbers], default=0)

    kept = []
    room = _MAX_SECTIONS_BYTES
    for fields in sorted(built, key=distance):
        room -= len(json.dumps(fields))
        if room < 0:
            break
        kept.append(fields)
    return json.dumps({"whole": len(kept) == len(built), "sections": kept})


def _earlier(vault: Vault, file: str) -> list[_Entry]:
    if _predates_redaction(vault, file):
        return []
    lines = recent_writes.sections_in(file)
    entries = []
    for earlier in recent_writes.read(file):
        entries.append(_Entry(earlier, recent_writes.sealed_sections(vault, earlier, lines)))
    return entries


def _encoded(entries: list[_Entry], redaction: str) -> bytes:
    rows = [[entry.write.path, entry.write.checksum, entry.write.seal] for entry in entries]
    lines = [json.dumps({"writes": rows, "redacted": redaction})]
    room = recent_writes.MAX_LIST_BYTES - len(lines[0])
    for entry in entries:
        room -= len(entry.sections) + len("\r\n")
        if room < 0:
            break
        lines.append(entry.sections)
    return "".join(f"{line}\n" for line in lines).encode()
