"""What our writes changed in a vault that git shares, so that a commit holds nothing else."""

import contextlib
import os
import time
from typing import NamedTuple

from radar_hooks.core.errors import RadarError
from radar_hooks.core.store import kinds, local
from radar_hooks.vault.files import ignoring
from radar_hooks.vault.marker import Vault


class Step(NamedTuple):
    path: str
    old: str = ""  # a blob in the clone, or nothing for a new file
    new: str = ""  # nothing for a file that is removed or moved
    moved_from: str = ""


def note_write(vault: Vault, path: str, old: bytes | None, new: bytes) -> None:
    """Call it under the file's lock. If it fails, the write stands and shows as uncommitted."""
    if not _is_wanted(vault) or is_record(path):
        return
    from radar_hooks.core.git.clone import Clone  # most vaults need no git

    with contextlib.suppress(OSError, RadarError):
        clone = Clone.around(vault.root)
        if clone and not ignoring.rule(vault)(path):
            before = "" if old is None else clone.store(old)
            _keep(vault, Step(path, before, clone.store(new)))


def note_move(vault: Vault, source: str, destination: str) -> None:
    _keep(vault, Step(destination, moved_from=source))


def note_removal(vault: Vault, path: str) -> None:
    _keep(vault, Step(path))


def is_record(path: str) -> bool:
    """Nobody else edits these files, so they are committed as they stand."""
    edited = (kinds.MARKER.path(), kinds.VERSIONS.folder())
    return path.startswith(".radar/") and not path.startswith(edited)


def waiting(vault: Vault) -> dict[str, Step]:
    """Return the steps by their files, oldest first."""
    found = {file: local.read_json(file) for file in kinds.UNCOMMITTED.files(vault.root)}
    return {file: Step(**values) for file, values in found.items() if values}


def _is_wanted(vault: Vault) -> bool:
    return os.path.exists(kinds.GIT_SYNC.path(vault.root))


def _keep(vault: Vault, step: Step) -> None:
    moment = f"{time.time_ns():020}-{os.urandom(3).hex()}"
    if _is_wanted(vault):
        with contextlib.suppress(OSError):
            local.write_json(kinds.UNCOMMITTED.path(vault.root, moment), step._asdict())
