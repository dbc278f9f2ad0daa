"""Earlier versions of rewritten files. They are numbered, since machines' clocks disagree.

A rescued version holds text that a clash of two writers left nowhere else. It has a name that no
release prunes, and as a rule an alarm, until a person has seen it.
"""

import contextlib
import hashlib
import json
import os
from typing import NamedTuple

from radar_hooks.core import lazy_re
from radar_hooks.core.errors import NotWritten
from radar_hooks.core.folding import fold
from radar_hooks.core.store import kinds, local
from radar_hooks.vault.copies import recent
from radar_hooks.vault.drive import access, sharing
from radar_hooks.vault.drive.access import Access
from radar_hooks.vault.marker import Vault

FOLDER = kinds.VERSIONS.folder()
_ALARMS = kinds.ALARMS.folder()
KEPT = 20
_NAME = lazy_re.compile(r"(\d{6,})-([0-9a-f]{12})(\.rescued)?\.bak")


class Version(NamedTuple):
    number: int
    sha: str  # the start of its SHA-256, which is also its id
    path: str  # in the vault
    rescued: bool = False


def id_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:12]


def _key(path: str) -> str:
    return local.key(fold(path))


def _folder(path: str) -> str:
    return kinds.VERSIONS.path(_key(path))


def _alarm_path(vault: Vault, path: str, sha: str) -> str:
    return vault.path(kinds.ALARMS.path(f"{recent.RESCUE_ALARM}{_key(path)}-{sha}"))


def history(vault: Vault, path: str) -> list[Version]:
    """Return the file's versions, oldest first."""
    folder = _folder(path)
    found = []
    for name in local.names(vault.path(folder)):
        match = _NAME.fullmatch(name)
        if match:
            found.append(Version(int(match[1]), match[2], f"{folder}/{name}", bool(match[3])))
    return sorted(found)


def save(vault: Vault, path: str, data: bytes, like: str = "") -> str:
    """Keep the data as the file's newest version, and return that version's id.

    `like` is the file that held the text, which counts if the note is gone.
    """
    known = history(vault, path)
    if not known or known[-1].sha != id_of(data):
        _store(vault, path, data, known, ".bak", like)
        ordinary = [version for version in known if not version.rescued]
        for version in ordinary[: max(0, len(ordinary) + 1 - KEPT)]:
            local.remove(vault.path(version.path))
    return id_of(data)


def rescue(
    vault: Vault, path: str, data: bytes, why: str, like: str = "", loud: bool = True
) -> str:
    """Return what the owner is told. Unless it is `loud`, only the present command tells it."""
    sha = id_of(data)
    known = history(vault, path)
    stored = {version.sha: version.path for version in reversed(known) if version.rescued}
    if sha not in stored:
        stored[sha] = _store(vault, path, data, known, ".rescued.bak", like)
    kept = stored[sha]
    alarm = _alarm_path(vault, path, sha)
    if "/." in f"/{path}":
        message = f"{path}: {why}. See {kept}, then delete {os.path.basename(alarm)} in {_ALARMS}."
    else:
        message = f"{path}: {why}. The text is in version {sha}: see `radar-hooks versions {path}`."
    if loud and not os.path.exists(alarm):
        sharing.make_folder(vault, _ALARMS)
        _put(alarm, json.dumps({"alarm": message, "why": why}).encode())
    return message


def mark_seen(vault: Vault, path: str) -> None:
    """End the alarms and make the rescued versions ordinary, since a person has seen them."""
    known = history(vault, path)
    rescued = [version for version in known if version.rescued]
    for step, version in enumerate(rescued, 1):
        # As the newest, it is the last to be pruned.
        ordinary = f"{_folder(path)}/{known[-1].number + step:06}-{version.sha}.bak"
        with contextlib.suppress(OSError):  # on a read-only mount the alarm stays
            local.remove(_alarm_path(vault, path, version.sha))
            os.rename(vault.path(version.path), vault.path(ordinary))


def _store(
    vault: Vault, path: str, data: bytes, known: list[Version], suffix: str, like: str = ""
) -> str:
    number = 1 + max((version.number for version in known), default=0)
    kept = f"{_folder(path)}/{number:06}-{id_of(data)}{suffix}"
    sharing.make_folder(vault, _folder(path))
    readers = access.for_copy(vault, vault.path(path))
    if like and not readers:
        readers = access.for_copy(vault, like)
    # If neither is there, the note may have been private.
    _put(vault.path(kept), data, readers or access.for_owner(vault.path(_folder(path))))
    if local.read_bytes(vault.path(kept)) != data:
        local.remove(vault.path(kept))
        raise NotWritten(
            f"did not write {path}: its earlier version could not be kept", "Check the drive."
        )
    return kept


def _put(target: str, data: bytes, like: Access | None = None) -> None:
    temp = os.path.join(os.path.dirname(target), f".{os.urandom(4).hex()}.tmp")
    try:
        sharing.create(temp, data, like, durable=True)
        local.replace(temp, target)
    finally:
        local.remove(temp)


def drop_unfinished(vault: Vault, path: str) -> None:
    """Remove what a writer left that was killed while it saved a version."""
    for name in local.names(vault.path(_folder(path))):
        if name.endswith(".tmp"):
            local.remove(vault.path(f"{_folder(path)}/{name}"))


def follow(vault: Vault, source: str, destination: str) -> list[str]:
    """Move a note's versions, and return what the owner is told of the rescued ones."""
    warnings: list[str] = []
    if _folder(source) == _folder(destination):
        return warnings
    for version in history(vault, source):
        data = local.read_bytes(vault.path(version.path))
        if version.rescued:
            alarm = _alarm_path(vault, source, version.sha)
            why = local.read_json(alarm).get("why", "two writers clashed")
            warnings.append(rescue(vault, destination, data, why, loud=os.path.exists(alarm)))
            local.remove(alarm)
        else:
            save(vault, destination, data)
        local.remove(vault.path(version.path))
    drop_unfinished(vault, source)
    return warnings
