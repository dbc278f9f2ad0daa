"""Tell whether two folders, perhaps on two machines, are one vault."""

import contextlib
import itertools
import os
from collections.abc import Iterator
from pathlib import Path
from typing import TypedDict

from radar_hooks.core.store import kinds, local
from radar_hooks.vault import create, marker
from radar_hooks.vault.context import Context
from radar_hooks.vault.files import listing
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.writing import write

# Only a write service makes this file. If every machine did, synced copies would conflict.
ID_FILE = kinds.VAULT_ID.path()
_SAMPLE = 24


class Description(TypedDict):
    id: str
    files: dict[str, str]  # the SHA-256 of some files, by path


def id_of(vault: Vault) -> str:
    """Return the vault's id, which is empty if no service has held it."""
    data = write.read(vault, ID_FILE) or b""
    return data.decode("utf-8-sig", errors="replace").strip()


def id_at(context: Context) -> str:
    """Return the id, and remember it for the day that the vault is mounted elsewhere."""
    found = id_of(context.vault)
    if local.read_json(kinds.LAST_ID.path(context.root)).get("id") != found:
        with contextlib.suppress(OSError):
            local.write_json(kinds.LAST_ID.path(context.root), {"id": found})
    return found


def give_id(context: Context) -> str:
    vault = context.vault

    def unless_present(old: bytes | None) -> bytes:
        if old and old.strip():
            return old
        return f"{os.urandom(16).hex()}\n".encode()

    if not id_of(vault):
        write.rewrite(vault, ID_FILE, unless_present, keep=False)
    return id_of(vault)


def describe(context: Context) -> Description:
    vault = context.vault
    files = {}
    for path in itertools.islice(_notes(context.root), _SAMPLE):
        with contextlib.suppress(OSError):
            files[path] = write.sha256(local.read_bytes(vault.path(path)))
    return {"id": give_id(context), "files": files}


def _notes(root: str) -> Iterator[str]:
    """Walk only as far as is asked for, since the watchdog asks every two minutes."""
    for folder, folders, files in os.walk(root):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for name in sorted(files):
            if listing.is_note(name) and name != create.STARTER:
                yield Path(folder, name).relative_to(root).as_posix()


def matches(context: Context, description: Description) -> bool:
    """The ids decide, since two vaults can start with the same notes.

    Files are compared only for a copy that gets no dot-folder.
    """
    vault = context.vault
    own = id_of(vault)
    if own or os.path.exists(vault.path(marker.MARKER)):
        return own == description["id"]
    same = 0
    for path, sha256 in description["files"].items():
        with contextlib.suppress(OSError):
            if write.sha256(local.read_bytes(vault.path(path))) == sha256:
                same += 1
    return 2 * same > len(description["files"])


def has_moved(old: str, new: str) -> bool:
    """Say whether `new` is the vault that we knew at `old`, by its id or else by its notes."""
    last_id = local.read_json(kinds.LAST_ID.path(old)).get("id")
    new_id = id_of(Vault(new, {}))
    if last_id is not None and (last_id or new_id):
        return bool(last_id == new_id)
    known = marker.landmarks(old)
    if len(known) > 1:
        known = [note for note in known if note != create.STARTER]
    found = [note for note in known if os.path.exists(os.path.join(new, note))]
    return not known or 2 * len(found) > len(known)
