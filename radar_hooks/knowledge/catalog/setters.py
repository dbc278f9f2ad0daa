"""Who gave a header key its value. It is recorded beside the note, since `set` changes one line.

A note's record is named after its path, and people move, copy and merge files. So each value that
an agent sets also leaves a witness, a small file named after the path and the value, and a value
is looked for under other paths too.
"""

import hashlib
import json
import os
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, NotRequired, TypedDict, TypeGuard

from radar_hooks.core import actor
from radar_hooks.core.actor import Signature
from radar_hooks.core.decoding import decode
from radar_hooks.core.store import kinds, local
from radar_hooks.vault.files import listing
from radar_hooks.vault.markdown import dates
from radar_hooks.vault.markdown.note import Note
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.names import names

if TYPE_CHECKING:
    from radar_hooks.vault.writing.writer import Writer

FOLDER = kinds.SETTERS.folder()
WITNESSES = kinds.WITNESSES.folder()
_FREE_TEXT = ("next_action", "waiting_on")  # two notes hardly hold the same value by chance
STATED = (*_FREE_TEXT, "status", "type", "typ")  # the keys from which statements are made
# These make a note a rule, and say where.
SCOPE = ("when", "radar_when", "project", "projekt", "scope")
WATCHED = (*STATED, *SCOPE, "title", "titel")
UNKNOWN = "unknown"


class Setter(NamedTuple):
    by: str
    at: str


class _Entry(TypedDict):
    """Who set one key, as a record or a witness stores it."""

    by: str
    at: str
    machine: NotRequired[str]
    value: NotRequired[object]  # a witness has only its hash, in the file name
    marks: NotRequired[list[str]]
    titled: NotRequired[bool]  # the note's title is more than its file name


class _Claim(NamedTuple):
    place: str  # stands for the path of the note
    entry: _Entry


def _watched(note: Note) -> tuple[str, ...]:
    if any(key in note.header.values for key in ("when", "radar_when")):
        return WATCHED
    return STATED


def _digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:16]


def _witness_path(path: str, key: str, value: object) -> str:
    return kinds.WITNESSES.path(names.setters_key(path), _digest(key, value))


def marks(note: Note) -> list[str]:
    """Return what a renamed or copied note has in common with its original."""
    shared = [note.header.text("id"), note.title, note.body.strip()]
    return [_digest(text) for text in shared if text]


def _is_entry(entry: object) -> TypeGuard[_Entry]:
    if not isinstance(entry, dict) or not isinstance(entry.get("marks", []), list):
        return False
    return (
        bool(entry.get("by"))
        and isinstance(entry["by"], str)
        and dates.moment(str(entry.get("at"))) is not None
    )


def _parse(data: bytes) -> dict[str, _Entry] | None:
    """Return the entries by key, or None for a damaged record."""
    try:
        found = json.loads(decode(data).text)
    except ValueError:
        return None
    if isinstance(found, dict) and all(
        _is_entry(entry) and "value" in entry for entry in found.values()
    ):
        return found
    return None


def _read(vault: Vault, file: str) -> dict[str, _Entry] | None:
    try:
        return _parse(local.read_bytes(vault.path(file)))
    except FileNotFoundError:
        if listing.is_evicted(vault.path(file)):
            return None
        return {}
    except OSError:
        return None


def _unknown(vault: Vault, file: str) -> _Entry:
    """Stand in for a damaged file. A person's confirmation from after the damage still counts."""
    try:
        return {"by": UNKNOWN, "at": dates.stamp(os.stat(vault.path(file)).st_mtime)}
    except OSError:
        return {"by": UNKNOWN, "at": "9999-01-01T00:00:00Z"}


def _doubting_all(vault: Vault, note: Note) -> dict[str, _Entry]:
    unknown = _unknown(vault, names.setters_path(note.path))
    return {
        key: {**unknown, "value": note.header.values[key]}
        for key in _watched(note)
        if key in note.header.values
    }


def damage(vault: Vault, path: str) -> list[str]:
    """Name the note's record if it cannot be read."""
    file = names.setters_path(path)
    if _read(vault, file) is None:
        return [
            f"{file}, the record of who set the keys of {path}, is damaged; they count as inferred"
        ]
    return []


def state(vault: Vault, file: str) -> list[int]:
    """Return a value that changes whenever this record or folder does."""
    try:
        return listing.signature(os.stat(vault.path(file)))
    except FileNotFoundError:
        return []


def record(writer: "Writer", note: Note, signatures: Mapping[str, Signature | Setter]) -> None:
    """Record who gave these keys the values that they have in `note`."""
    entries: dict[str, _Entry] = {}
    for key, signature in signatures.items():
        if isinstance(signature, Setter):
            entries[key] = {"by": signature.by, "at": signature.at}
        else:
            entries[key] = {"by": signature["by"], "at": signature["at"]}
            entries[key]["machine"] = signature["machine"]
        entries[key]["marks"] = marks(note)
        entries[key]["titled"] = note.title != note.name
    for key, entry in entries.items():
        if key in _watched(note) and not actor.is_person(entry["by"]):
            writer.put(
                _witness_path(note.path, key, note.header.values[key]), entry, about=[note.path]
            )

    def change(old: bytes | None) -> bytes:
        known: dict[str, _Entry] | None = {}
        if old is not None:
            known = _parse(old)
        if known is None:
            known = _doubting_all(writer.vault, note)
        for key, entry in entries.items():
            known[key] = {"value": note.header.values[key], **entry}
        return json.dumps(known, indent=1).encode()

    if entries:
        writer.rewrite(names.setters_path(note.path), change, keep=False, about=[note.path])


def carry(writer: "Writer", note: Note, found: dict[str, Setter]) -> None:
    """Record the setters anew for a note whose path or values we have just changed."""
    record(
        writer,
        note,
        {key: setter for key, setter in found.items() if key in note.header.values},
    )


def forget_values(vault: Vault, note: Note, keys: Iterable[str]) -> None:
    """Remove the witnesses of redacted values, since a hash gives a short secret away."""
    for key in keys:
        local.remove(vault.path(_witness_path(note.path, key, note.header.values.get(key))))


class Records:
    """The vault's records, each read when it is first needed.

    `paths` are those of all notes. Without them, only a note's own record and the witnesses are
    read, which is quick.
    """

    def __init__(self, vault: Vault, paths: Iterable[str] | None = None) -> None:
        self._vault = vault
        self._paths = paths

    @cached_property
    def state(self) -> str:
        """A value that changes when any record is added, replaced or removed."""
        return _digest(state(self._vault, FOLDER), state(self._vault, WITNESSES))

    def for_note(self, note: Note) -> dict[str, Setter]:
        """Return who gave each stated key its present value, as far as that was recorded."""
        own = _read(self._vault, names.setters_path(note.path))
        found = {}
        for key in _watched(note):
            if key not in note.header.values:
                continue
            entry = self._own_entry(note, key, own or {}) or self._other_entry(note, key)
            if not entry and own is None:
                entry = _unknown(self._vault, names.setters_path(note.path))
            if entry:
                found[key] = Setter(entry["by"], entry["at"])
        return found

    def _own_entry(self, note: Note, key: str, own: dict[str, _Entry]) -> _Entry | None:
        entry = own.get(key)
        if not entry or entry["value"] != note.header.values[key]:
            return None
        if actor.is_person(entry["by"]) and not _share_a_mark(entry, note):
            return None  # it is about a note that used to have this path
        return entry

    def _other_entry(self, note: Note, key: str) -> _Entry | None:
        value = _digest(key, note.header.values[key])
        claims = [*self._witnessed(value), *self._recorded.get(value, [])]
        fitting = [claim.entry for claim in claims if self._is_about(claim, note, key, claims)]
        return max(fitting, key=lambda entry: dates.moment(entry["at"]) or 0, default=None)

    def _is_about(self, claim: _Claim, note: Note, key: str, claims: list[_Claim]) -> bool:
        if (
            key in _FREE_TEXT
            or claim.place == names.setters_key(note.path)
            or _share_a_mark(claim.entry, note)
        ):
            return True
        if claim.entry.get("titled") or self._paths is None:
            return False
        # Nothing tells its note from others. If that is no longer where it was, it may be this one.
        same_setting = [other for other in claims if other.entry["at"] == claim.entry["at"]]
        return not any(other.place in self._places for other in same_setting)

    @cached_property
    def _places(self) -> set[str]:
        return {names.setters_key(path) for path in self._paths or ()}

    @cached_property
    def _witness_names(self) -> dict[str, list[str]]:
        by_value: dict[str, list[str]] = {}
        for name in local.names(self._vault.path(WITNESSES)):
            by_value.setdefault(name.partition("-")[2].removesuffix(".json"), []).append(name)
        return by_value

    def _witnessed(self, value: str) -> list[_Claim]:
        claims = []
        for name in self._witness_names.get(value, []):
            place = name.partition("-")[0]
            stored = local.read_json(self._vault.path(f"{WITNESSES}/{name}"))
            if _is_entry(stored):
                claims.append(_Claim(place, stored))
            else:
                claims.append(_Claim(place, _unknown(self._vault, f"{WITNESSES}/{name}")))
        return claims

    @cached_property
    def _recorded(self) -> dict[str, list[_Claim]]:
        """Agents' entries by value. Earlier releases leave no witnesses."""
        by_value: dict[str, list[_Claim]] = {}
        if self._paths is None:
            return by_value
        for name in local.names(self._vault.path(FOLDER)):
            for key, entry in (_read(self._vault, f"{FOLDER}/{name}") or {}).items():
                if not actor.is_person(entry["by"]):
                    claim = _Claim(name.removesuffix(".json"), entry)
                    by_value.setdefault(_digest(key, entry["value"]), []).append(claim)
        return by_value


def _share_a_mark(entry: _Entry, note: Note) -> bool:
    return any(mark in entry.get("marks", []) for mark in marks(note))
