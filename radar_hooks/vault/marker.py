"""Tell a vault from an empty mount point, and read the settings that all its machines share."""

from __future__ import annotations

import os

from radar_hooks.core.errors import BadConfig, Refused, Unreachable, cause
from radar_hooks.core.fastjson import Json
from radar_hooks.core.settings import settings
from radar_hooks.core.store import kinds, local
from radar_hooks.vault.traces import placeholders

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Final

    from radar_hooks.core.settings.records import VaultSettings

FORMAT = 2
MARKER = kinds.MARKER.path()
_MOST_LANDMARKS = 12
MACHINES = kinds.MACHINES.folder()
SETTINGS: Json = {
    "language": "en",
    "inbox": "inbox",
    "board": "board.md",
    "ignore": [],
    "scoped_folders": [],
    "scoped_projects": [],
    "recall_excluded": False,
    "guard": [],
    "dated_days": 90,
    "claim_hours": 24,
    "idle_minutes": 10,
    "unsigned_notes": "person",
}
DEFAULTS: Json = {"format": 1, **SETTINGS}
CHOICES: dict[str, tuple[str, ...]] = {
    "language": ("en", "de"),
    "unsigned_notes": ("person", "unverified"),
}


class Viewer:
    """What a vault must know of the context in which it was reached."""

    def __init__(self, is_person: bool, machine: str, roots: list[str]) -> None:
        self.is_person: Final = is_person  # only a person may name an ignored note
        self.machine: Final = machine  # the one that we run on
        self.roots: Final = roots  # of all the vaults that this machine is set up for
        self.is_read_only = False  # this machine must leave the folder exactly as it is
        self.full_name: Callable[[str], str] = str  # of a note, as the caller must give it
        self.find_projects: Callable[[], list[str]] = list
        self._projects: list[str] | None = None

    @property
    def projects(self) -> list[str]:
        """Return the names of the caller's project. Most prompts never ask."""
        if self._projects is None:
            self._projects = self.find_projects()
        return self._projects


_ANY_AGENT = Viewer(is_person=False, machine="", roots=[])


class Vault:
    """A vault that answered a moment ago."""

    def __init__(
        self, root: str, values: Json, damage: str = "", viewer: Viewer = _ANY_AGENT
    ) -> None:
        self.root = root
        # What is wrong with the marker, while the last known settings stand in for it.
        self.damage = damage
        self.settings = complete(values, self.path(MARKER))
        self.viewer: Final = viewer

    def path(self, relative: str) -> str:
        return os.path.join(self.root, *relative.split("/"))

    def require_writable(self) -> None:
        if self.viewer.is_read_only or kinds.is_copy(self.root):
            raise read_only(self.root)
        refuse_way_into_copy(self.root)


def refuse_way_into_copy(root: str) -> None:
    """What is written there would reach no other machine, and the next update would undo it."""
    if kinds.leads_into_copy(root):
        raise Refused(
            f"cannot use {root} as a vault: it leads into the read-only copy of a service's vault",
            "Leave out --vault and RADAR_VAULT, so that writes go through the service.",
        )


def read_only(root: str) -> Refused:
    if kinds.is_copy(root):
        from radar_hooks.core.store import copy_status

        return copy_status.refusal("write to its folder")
    from radar_hooks.core.texts import at_desk

    said = f"nothing was written: the vault {root} is read-only on this machine"
    return Refused(
        at_desk.VAULT_READ_ONLY.instead_of(said, root=root),
        "Write to another vault, or ask the person to add this one again without --read-only.",
    )


def complete(values: Json, where: str) -> VaultSettings:
    checked: VaultSettings = settings.checked(values, DEFAULTS, CHOICES, where)
    return checked


def reach(root: str) -> Vault:
    """Settings that are missing never widen what is shown: the last known ones hold."""
    try:
        try:
            data = _read(root)
        except (FileNotFoundError, NotADirectoryError):
            return _without_marker(root)
        return _with_marker(root, data, _beside(root))
    except OSError as error:
        if placeholders.refused_download(error):
            return _with_evicted_marker(root)
        raise _unreachable(root, cause(error)) from error


def _read(root: str) -> bytes:
    try:
        return local.read_bytes(_path(root))
    except FileNotFoundError:
        from radar_hooks.vault.traces import away

        return local.read_bytes(away.place(root, MARKER))


def _path(root: str) -> str:
    return os.path.join(root, *MARKER.split("/"))


def _unreachable(root: str, why: str) -> Unreachable:
    from radar_hooks.core.texts import at_desk  # a cold hook seldom needs it

    fix = "Mount the drive. If the vault has moved, run `radar-hooks install --vault FOLDER`."
    if kinds.is_copy(root):
        fix = "It is a copy from the write service. Run `radar-hooks sync` to fetch it again."
    return Unreachable(
        at_desk.VAULT_AWAY.instead_of(f"the vault {root} is unreachable: {why}", root=root), fix
    )


def _beside(root: str) -> dict[str, bytes]:
    """Return the files that may be conflict copies of the marker."""
    folder = os.path.dirname(_path(root))
    found = {}
    try:
        names = local.names(folder)
    except NotADirectoryError:
        return {}
    for name in names:
        lower = name.lower()
        if lower.startswith("vault") and name.endswith(".toml") and lower != "vault.toml":
            try:
                found[name] = local.read_bytes(os.path.join(folder, name))
            except OSError:
                found[name] = b""
    return found


def _with_evicted_marker(root: str) -> Vault:
    known = _last_known(root)
    if not known:
        raise Unreachable(f"cannot read {_path(root)}: {placeholders.REASON}", placeholders.FIX)
    return Vault(root, known["values"], "was removed from this machine by iCloud")


def _without_marker(root: str) -> Vault:
    if placeholders.is_evicted(_path(root)):
        return _with_evicted_marker(root)
    known = _last_known(root)
    if not _has_landmarks(root):
        if os.path.isdir(root):
            raise _unreachable(root, f"it has no {MARKER}, and none of the notes that we know")
        raise _unreachable(root, "there is no such folder")
    beside = _beside(root)
    if beside:
        return Vault(root, dict(_with_marker(root, b"", beside).settings), "is missing")
    if known:
        return Vault(root, known["values"], "is missing")
    if os.path.exists(_known_path(root)):
        raise BadConfig(
            f"{_path(root)} is missing, and this machine's record of it is damaged", "Put it back."
        )
    return Vault(root, {})


def _has_landmarks(root: str) -> bool:
    """Half of them must be there: one stray file in an empty mount point is no vault."""
    known = landmarks(root)
    needed = (len(known) + 1) // 2
    spare = len(known) - needed
    for note in known:
        path = os.path.join(root, note)
        if os.path.exists(path) or placeholders.is_evicted(path):
            needed -= 1
        else:
            spare -= 1
        if not needed:
            return True
        if spare < 0:
            break
    return False


def landmarks(root: str) -> list[str]:
    """Return a few notes by which to know a vault whose marker is unwritable or does not sync."""
    return list(local.read_json(kinds.LANDMARKS.path(root)).get("notes", []))


def remember_landmarks(root: str, notes: list[str]) -> None:
    chosen = notes[:: len(notes) // _MOST_LANDMARKS + 1]
    if chosen and chosen != landmarks(root):
        local.write_json(kinds.LANDMARKS.path(root), {"notes": chosen})


def _known_path(root: str) -> str:
    return kinds.LAST_SETTINGS.path(_path(root))


def _last_known(root: str) -> Json:
    """Return the `source` last read, its `values` and `damage`, and the last `whole` marker.

    It is state rather than cache, since a missing marker cannot be read again.
    """
    known = local.read_json(_known_path(root))
    if "values" in known:
        return known
    return {}


def last_whole(root: str) -> bytes | None:
    """Return the marker as this machine last saw it undamaged."""
    whole = _last_known(root).get("whole")
    if not whole:
        return None
    return bytes.fromhex(whole["source"])


def is_awaited(root: str) -> bool:
    """Say whether a placeholder or a conflict copy shows that a missing marker still exists."""
    from radar_hooks.vault.traces import conflict_names

    copied = any(conflict_names.is_copy_of(name, "vault.toml") for name in _beside(root))
    return copied or placeholders.is_evicted(_path(root))


def _with_marker(root: str, data: bytes, beside: dict[str, bytes]) -> Vault:
    """Each version of the files is parsed once, which keeps tomllib off the prompt path."""
    copies = [f"{local.key(name)}:{copy.hex()}" for name, copy in beside.items()]
    source = " ".join([data.hex(), *copies])
    known = _last_known(root)
    if known.get("source") == source:
        return Vault(root, known["values"], known["damage"])
    from radar_hooks.vault import marker_text

    whole = known.get("whole")
    last = whole or {"source": "", "values": {}}
    reader = marker_text.Reader(
        _path(root), complete, bytes.fromhex(last["source"]), last["values"]
    )
    reading = reader.read(data, beside)
    if not reading.damage:
        whole = {"source": data.hex(), "values": reading.values}
    record = {"source": source, "values": reading.values, "damage": reading.damage, "whole": whole}
    try:
        local.write_json(_known_path(root), record)
    except OSError:
        pass  # only slower next time
    return Vault(root, reading.values, reading.damage)
