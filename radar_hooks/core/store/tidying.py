"""Remove this machine's files when their declarations say that their time is over."""

import contextlib
import os
import shutil

from radar_hooks.core.store import kind, kinds, local, migrations, survey
from radar_hooks.core.store.kind import Kind
from radar_hooks.core.store.survey import Stored

_PAUSE = 3600  # seconds between two rounds
_ABANDONED = 600  # seconds; a younger temporary file may be in use
_DAY = 86_400


def tidy_if_due(now: float) -> None:
    last = local.read_json(kinds.TIDIED.path()).get("at")
    if isinstance(last, int | float) and 0 <= now - last < _PAUSE:
        return
    tidy(now)
    with contextlib.suppress(OSError):
        local.write_json(kinds.TIDIED.path(), {"at": now})


def tidy(now: float) -> None:
    migrations.migrate_machine()  # it may need what is obsolete
    for file in survey.on_machine():
        with contextlib.suppress(OSError):
            if is_obsolete(file):
                _remove_with_folder(file)
            elif _has_expired(file, now):
                os.unlink(file.path)


def is_obsolete(file: Stored) -> bool:
    """An unknown file outside the cache may be a person's or a later release's, so it stays."""
    if file.kind is None:
        return file.place is kind.CACHE
    return file.is_outdated and not file.kind.kept


def remove_all(unwanted: Kind) -> None:
    for file in survey.on_machine():
        if file.kind is unwanted:
            local.remove(file.path)


def uninstall() -> None:
    """Remove all that can be made again."""
    for file in survey.on_machine():
        if file.kind and not file.kind.kept:
            with contextlib.suppress(OSError):
                _remove_with_folder(file)
    shutil.rmtree(kind.CACHE.folder(), ignore_errors=True)


def _has_expired(file: Stored, now: float) -> bool:
    if file.kind is None or file.kind.holds == kind.ONLY_COPY:
        return False
    lifetime = file.kind.days * _DAY
    if file.path.endswith(".tmp"):
        lifetime = _ABANDONED
    return 0 < lifetime < now - os.lstat(file.path).st_mtime


def _remove_with_folder(file: Stored) -> None:
    """The second step fails until the folder is empty."""
    os.unlink(file.path)
    folder = os.path.dirname(file.path)
    if folder != file.place.folder():
        os.rmdir(folder)
