"""The copy's folder. Only this module changes it, and it trusts no path that a service names."""

import contextlib
import os
import posixpath
import re
import shutil
import sys
from collections.abc import Iterator

import filelock

from radar_hooks.core.errors import RadarError, cause
from radar_hooks.core.store import kinds, local
from radar_hooks.index.fresh.recent_writes import is_reached_directly
from radar_hooks.operations.local_copy import manifest
from radar_hooks.operations.local_copy.manifest import Manifest
from radar_hooks.vault.files import listing
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.names import names

_IS_WINDOWS = sys.platform == "win32"
_MODE = 0o600 if _IS_WINDOWS else 0o400  # Windows cannot replace a read-only file
_MAX_NAME_BYTES = 255
_MAX_PATH_BYTES = 800  # macOS allows 1,024, with the folders above the copy
# Some system takes each of these names for another place: a drive, a device or its neighbour.
_MISLEADING = re.compile(
    r"^$|[\\\x00-\x1f]|^[a-z]:|[. ]$|^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\.|$)"
    r"|^(git|radar|obsidi)~\d",
    re.IGNORECASE,
)
_NOT_ON_WINDOWS = re.compile(r'[<>:"|?*]')


def can_hold(path: str) -> bool:
    if not manifest.may_travel(path) or (_IS_WINDOWS and _NOT_ON_WINDOWS.search(path)):
        return False
    if len(path.encode(errors="replace")) > _MAX_PATH_BYTES:
        return False
    parts = path.split("/")
    if any(len(part.encode(errors="replace")) > _MAX_NAME_BYTES for part in parts):
        return False
    return not any(map(_MISLEADING.search, parts))


@contextlib.contextmanager
def locked(root: str, seconds: float) -> Iterator[None]:
    path = kinds.COPY_LOCK.path(root)
    try:
        local.make_parent(path)
        with filelock.FileLock(path, timeout=seconds):
            yield
    except filelock.Timeout as error:
        raise Busy("another update of the copy is still running", "Try again.") from error
    except OSError as error:
        raise RadarError(
            f"cannot change the copy in {root}: {cause(error)}", "Check the disk's space."
        ) from error


class Busy(RadarError):
    pass


class Folder:
    """What is there is read from the disk each time, so an interrupted update just goes on."""

    def __init__(self, root: str) -> None:
        self._vault = Vault(root, {})
        self._record = kinds.COPY_FILES.path(root)
        self._stored = local.read_json(self._record)
        self.files = manifest.hashes(self._vault, dict(self._signatures()))
        # What the service has and this disk cannot hold.
        self.left_out: Manifest = dict(self._stored.get("left_out", {}))
        known = [self._stored.get("files", {}), self._stored.get("expected", {})]
        self._ours = {
            path: hashed
            for path, hashed in self.files.items()
            if any(hashed == one.get(path) for one in known)
        }

    def _signatures(self) -> Iterator[tuple[str, listing.FileSignature]]:
        for folder, _, files in os.walk(self._vault.root):
            inside = folder[len(self._vault.root) :].replace(os.sep, "/")
            for name in files:
                path = f"{inside}/{name}".lstrip("/")
                if manifest.may_travel(path):
                    yield path, listing.signature(os.lstat(os.path.join(folder, name)))

    def save(self, expected: Manifest) -> None:
        """Note what is about to come too, lest it look like a person's edit after a crash."""
        record = {"files": self._ours, "expected": expected, "left_out": self.left_out}
        if record != self._stored:
            local.write_json(self._record, record)
            self._stored = {key: dict(value) for key, value in record.items()}

    def adopt_all(self) -> None:
        """The service has confirmed every file, whatever our record said."""
        self._ours = dict(self.files)

    def put(self, path: str, data: bytes, mtime_ns: int) -> bool:
        if not can_hold(path) or not self._make_room(path):
            return False
        file = self._vault.path(path)
        temp = os.path.join(self._vault.root, kinds.TEMPORARY.path("copy"))
        local.write_bytes(temp, data, _MODE)  # the note's own name may leave no room for an ending
        if mtime_ns:
            os.utime(temp, ns=(mtime_ns, mtime_ns))  # a note without a date is as old as its file
        self._keep_edit(path)
        try:
            local.replace(temp, file)
        except FileNotFoundError:  # Windows says so of a path that is too long
            local.remove(temp)
            return False
        self.files[path] = self._ours[path] = manifest.hash_of(data)
        return True

    def _make_room(self, path: str) -> bool:
        """Say False if a link, another file or another spelling of the name is in the way."""
        file = self._vault.path(path)
        if not is_reached_directly(self._vault, path) or os.path.isdir(file):
            return False
        if path in self.files:
            return True
        try:
            local.make_parent(file)
        except (FileExistsError, FileNotFoundError, NotADirectoryError):
            return False
        folder = posixpath.dirname(path)
        return not os.path.lexists(file) and names.spelled(self._vault, folder) == folder

    def remove(self, path: str) -> None:
        self._keep_edit(path)
        local_file = self._vault.path(path)
        with contextlib.suppress(FileNotFoundError):
            os.unlink(local_file)
        del self.files[path]
        self._ours.pop(path, None)
        with contextlib.suppress(OSError):  # until one is not empty
            for folder in reversed(listing.folders_above(path)):
                os.rmdir(self._vault.path(folder))

    def _keep_edit(self, path: str) -> None:
        """Text that somebody saved here is nowhere else."""
        if path in self.files and path not in self._ours and manifest.is_note(path):
            name = names.file_name(path.rpartition(".")[0], self.files[path][:8])
            kept = kinds.COPY_EDIT.path(name)
            local.write_bytes(kept, local.read_bytes(self._vault.path(path)), durable=True)


def left_out(root: str) -> list[str]:
    return sorted(local.read_json(kinds.COPY_FILES.path(root)).get("left_out", {}))


def discard(root: str) -> None:
    """Remove the copy, and the index that was made of it."""
    with locked(root, seconds=60):
        folder = Folder(root)
        for path in list(folder.files):
            folder.remove(path)
        for made in (root, kinds.INDEX_STATE.folder(root)):
            with contextlib.suppress(FileNotFoundError):
                shutil.rmtree(made)
        local.remove(kinds.COPY_FILES.path(root))
        local.remove(kinds.COPY_STATUS.path(root))
