"""Earlier versions of files that were rewritten. They are numbered, since machines' clocks disagree."""

import hashlib
import os
import re
import unicodedata
from typing import NamedTuple

from radar_hooks.base import local
from radar_hooks.base.errors import NotWritten
from radar_hooks.vault.marker import Vault

KEPT = 20
_NAME = re.compile(r"(\d{6,})-([0-9a-f]{12})\.bak")


class Version(NamedTuple):
    number: int
    sha: str  # the start of its SHA-256, which is also its id
    path: str  # in the vault


def _folder(path: str) -> str:
    return f".radar/versions/{local.key(unicodedata.normalize('NFC', path).casefold())}"


def of(vault: Vault, path: str) -> list[Version]:
    """Oldest first."""
    matches = filter(None, map(_NAME.fullmatch, local.names(vault.path(_folder(path)))))
    return sorted(Version(int(match[1]), match[2], f"{_folder(path)}/{match[0]}") for match in matches)


def save(vault: Vault, path: str, data: bytes) -> str:
    """Returns the version's id."""
    known, sha = of(vault, path), hashlib.sha256(data).hexdigest()[:12]
    if known and known[-1].sha == sha:
        return sha
    target = vault.path(f"{_folder(path)}/{known[-1].number + 1 if known else 1:06}-{sha}.bak")
    os.makedirs(os.path.dirname(target), exist_ok=True)
    try:
        mode = os.stat(vault.path(path)).st_mode & 0o666 | 0o600  # no more readable than the note itself
    except OSError:
        mode = 0o666
    local.write_bytes(target, data, mode, durable=True)
    if local.read_bytes(target) != data:
        local.remove(target)
        raise NotWritten(f"did not write {path}: its earlier version could not be kept", "Check the drive.")
    for version in known[: max(0, len(known) + 1 - KEPT)]:
        local.remove(vault.path(version.path))
    return sha


def follow(vault: Vault, source: str, destination: str) -> None:
    if _folder(source) != _folder(destination):
        for version in of(vault, source):
            save(vault, destination, local.read_bytes(vault.path(version.path)))
            local.remove(vault.path(version.path))
