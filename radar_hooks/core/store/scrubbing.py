"""Take a redacted secret out of this machine's folders, as each file's declaration says.

The machine that was told the secret can mask it. The others only see the vault's sign, so they
drop whatever may quote a note.
"""

import contextlib
import os
import shutil
from collections.abc import Callable, Iterator

from radar_hooks.core.errors import cause
from radar_hooks.core.store import kind, kinds, local, survey, tidying, updates
from radar_hooks.core.store.kind import Kind
from radar_hooks.core.store.survey import Stored

Mask = Callable[[bytes], bytes]


def scrub(roots_in_use: list[str], mask: Mask | None = None) -> tuple[int, list[str]]:
    """Return how many files were seen to hold the secret, and a message for each failure."""
    failures: list[str] = []
    _drop_cache(roots_in_use, failures)
    masked = 0
    for file in filter(_may_hold_it, survey.on_machine()):
        with _noting_failure(file.path, failures), _alone_with(file):
            if mask:
                masked += _mask(file.path, mask)
            if tidying.is_obsolete(file):
                os.unlink(file.path)
            elif file.kind and file.kind.holds == kind.TEXT:
                _drop_text(file.path, file.kind, is_masked=mask is not None)
    return masked, failures


def drop_vault(root: str) -> list[str]:
    """Drop what may quote one vault, and return a message for each failure. The outbox stays."""
    failures: list[str] = []
    key = local.key(root)
    for file in survey.on_machine():
        if key not in file.path.removeprefix(file.place.folder()):
            continue
        with _noting_failure(file.path, failures):
            if file.kind is None or not file.kind.kept:
                os.unlink(file.path)
            elif file.kind.holds == kind.TEXT:
                _drop_text(file.path, file.kind, is_masked=False)
    shutil.rmtree(kinds.INDEX_STATE.folder(root), ignore_errors=True)
    return failures


def _drop_cache(roots_in_use: list[str], failures: list[str]) -> None:
    """Any other index may be this vault's under a former path. Those in use rebuild themselves."""
    in_use = [kinds.INDEX_STATE.folder(root) for root in roots_in_use]
    for name in local.names(kind.CACHE.folder()):
        path = os.path.join(kind.CACHE.folder(), name)
        if path in in_use:
            continue
        with _noting_failure(path, failures):
            if os.path.isdir(path):
                shutil.rmtree(path)
            else:
                os.unlink(path)


def _may_hold_it(file: Stored) -> bool:
    # Sockets lie here too, and Windows cannot read a lock that is held.
    if not os.path.isfile(file.path) or file.path.endswith(".lock"):
        return False
    if file.kind is None:
        return file.place is not kind.CONFIG
    return file.kind.holds != kind.NOTHING and file.kind.place is not kind.GENERATION


def _alone_with(file: Stored) -> contextlib.AbstractContextManager[object]:
    if file.kind is kinds.CONVERSATION and not file.is_outdated:
        return updates.Lock(file.path)
    return contextlib.nullcontext()


def _mask(path: str, mask: Mask) -> bool:
    data = local.read_bytes(path)
    masked = mask(data)
    if masked != data:
        local.write_bytes(path, masked, durable=True)
    return masked != data


def _drop_text(path: str, declared: Kind, is_masked: bool) -> None:
    """Only a JSON record is sure to be searchable, so any other file goes even after masking."""
    if declared.remainder is None or path.endswith(".tmp"):
        os.unlink(path)
        return
    if is_masked:
        return
    status = os.stat(path)
    try:
        rest = declared.remainder(local.read_json(path))
    except (TypeError, KeyError, AttributeError):  # it is damaged
        rest = {}
    local.write_json(path, rest)
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))  # it expires by that time


@contextlib.contextmanager
def _noting_failure(path: str, failures: list[str]) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if os.path.lexists(path):
            failures.append(f"{path} may still hold it: {cause(error)}")
