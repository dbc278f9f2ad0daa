"""Let git replace files of the vault without losing a write of ours or an editor's save."""

import contextlib
import os
import tempfile
from collections.abc import Callable, Iterator

from radar_hooks.core.store import local
from radar_hooks.vault.copies import kept_copies, recent, versions
from radar_hooks.vault.copies.rescuing import Rescuer
from radar_hooks.vault.drive import lock
from radar_hooks.vault.marker import Vault


@contextlib.contextmanager
def guarded(vault: Vault, paths: list[str], beside: str) -> Iterator[Callable[[], None]]:
    """Hold the files' locks. Call the context's value once git has replaced them.

    `beside` is a folder on the same drive.
    """
    if vault.viewer.is_read_only:
        yield lambda: None  # we write nothing there, not even a lock
        return
    by_key = {lock.file_key(path): path for path in paths}
    with lock.hold_all(vault, paths), tempfile.TemporaryDirectory(dir=beside) as folder:
        rescuers = [Rescuer(vault, path) for path in paths if kept_copies.exist(vault, path)]
        for rescuer in rescuers:
            rescuer.settle()  # only now can we still tell what an editor has undone
        held = _second_names(vault, by_key, folder)

        def finish() -> None:
            for rescuer in rescuers:
                rescuer.close_all()  # or the pulled text would pass for an editor's old buffer
            for key, before in held.items():
                data = local.read_bytes(os.path.join(folder, key))
                if recent.fingerprint(data) != before:
                    why = "another program saved it while git pulled"
                    versions.rescue(vault, by_key[key], data, why)

        yield finish


def _second_names(vault: Vault, by_key: dict[str, str], folder: str) -> dict[str, str]:
    """A save between git's look at a file and its removal stays under the second name."""
    held = {}
    for key, path in by_key.items():
        with contextlib.suppress(OSError):  # the file is new, or the drive has no links
            if not os.path.islink(vault.path(path)):
                os.link(vault.path(path), os.path.join(folder, key))
                held[key] = recent.fingerprint(local.read_bytes(vault.path(path)))
    return held
