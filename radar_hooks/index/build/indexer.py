"""Keep the local index equal to the vault: take the locks, and update or rebuild it."""

import contextlib
import os
import time
from collections.abc import Callable, Iterator

import filelock

from radar_hooks.core.errors import BadIndex, cause
from radar_hooks.core.store import kinds, local
from radar_hooks.index import store
from radar_hooks.index.build import integrity
from radar_hooks.index.build.catalogue import Catalogue, load_catalogue
from radar_hooks.index.build.update import Annotator, Report, Update, not_searched
from radar_hooks.index.records import CatalogueEntry
from radar_hooks.runtime import isolate
from radar_hooks.vault.files import excluded, listing
from radar_hooks.vault.files.listing import Listing
from radar_hooks.vault.marker import Vault

__all__ = [
    "REDACTIONS",
    "Annotator",
    "Report",
    "catalogue",
    "last_catalogue",
    "left_out",
    "not_searched",
    "redactions",
    "refresh",
]

REDACTIONS = kinds.REDACTIONS.path()
_FOREVER = -1
_COMMIT_SECONDS = 3


def refresh(
    vault: Vault,
    annotator: Annotator | None = None,
    rebuild: bool = False,
    only: list[str] | None = None,
    wait: float = _FOREVER,
) -> Report | None:
    """Look at all notes, or `only` some. Return None if another refresh outlasts `wait`."""
    try:
        if only is None:
            return _refresh_all(vault, annotator, rebuild, wait)
        return _refresh_some(vault, annotator, only, wait)
    except filelock.Timeout:
        return None
    except (OSError, ValueError) as error:
        problem = (
            f"cannot write the index in {kinds.INDEX_STATE.folder(vault.root)}: {cause(error)}"
        )
        raise BadIndex(problem, "Make room in that folder, or check its permissions.") from error


def catalogue(root: str) -> dict[str, CatalogueEntry]:
    """Return each note as it was last indexed, by path."""
    return last_catalogue(root).notes


def last_catalogue(root: str) -> Catalogue:
    known = load_catalogue(root)
    if known is None and store.state(root):  # a write may be between its commit and the catalogue
        with contextlib.suppress(OSError), _locked(root, "write", _COMMIT_SECONDS):
            known = load_catalogue(root)
    if known is None:
        raise BadIndex(f"the index of {root} is missing, outdated or damaged", store.FIX)
    return known


def left_out(vault: Vault) -> Callable[[str], bool]:
    """Return the rule by which hooks leave notes out, as of the last refresh."""
    if vault.settings["recall_excluded"]:
        return lambda path: False
    return excluded.rule(store.editor_filters(vault.root))


def _refresh_all(vault: Vault, annotator: Annotator | None, rebuild: bool, wait: float) -> Report:
    # Listing a slow drive takes long, so it has a lock of its own: a note that was just written
    # need not wait for it.
    with _locked(vault.root, "scan", wait):
        started = time.monotonic()
        found = listing.scan(vault, lambda count: isolate.progress(count, isolate.UNKNOWN_TOTAL))
        seconds = time.monotonic() - started
        with _writing(vault.root, _FOREVER):
            report = None
            if not rebuild:
                report = _update(vault, annotator, found, None)
            if report is None:
                report = _rebuild(vault, annotator, found)
        if not report.rebuilt:  # a rebuild says nothing of what the next refresh will cost
            seconds = time.monotonic() - started
        store.note_refresh(vault.root, time.time(), seconds)
        return report


def _refresh_some(
    vault: Vault, annotator: Annotator | None, only: list[str], wait: float
) -> Report:
    found = listing.look(vault, only)
    with _writing(vault.root, wait):
        report = _update(vault, annotator, found, only)
    if report is None:
        raise BadIndex("the index needs a rebuild", store.FIX)
    return report


def _update(
    vault: Vault, annotator: Annotator | None, found: Listing, only: list[str] | None
) -> Report | None:
    """Return None if it takes a rebuild."""
    known = load_catalogue(vault.root)
    if known is None or known.state.get("redacted") != redactions(vault):
        return None
    try:
        update = Update(vault, annotator, known, rebuilt=False)
        return update.run(found) if only is None else update.run_for(only, found)
    except BaseException as error:
        if not store.is_damage(error) or integrity.is_intact(vault.root):
            raise
    return None


def _rebuild(vault: Vault, annotator: Annotator | None, found: Listing) -> Report:
    from radar_hooks.index.meaning import leftovers  # only a rebuild needs SQLite

    try:
        generation = os.urandom(6).hex()
        empty = Catalogue(
            {"stamp": store.stamp(), "generation": generation, "redacted": redactions(vault)}
        )
        report = Update(vault, annotator, empty, rebuilt=True).run(found)
    finally:
        integrity.sweep(vault.root)  # readers used the old generation until this moment
    leftovers.remove(vault.root)
    return report


def redactions(vault: Vault) -> str:
    """Deleted text lingers in Tantivy's files, so any redaction makes every machine rebuild."""
    try:
        return local.read_bytes(vault.path(REDACTIONS)).hex()
    except FileNotFoundError:
        return ""


@contextlib.contextmanager
def _writing(root: str, wait: float) -> Iterator[None]:
    with _locked(root, "write", wait):
        integrity.sweep(root)  # first, since what a killed run left may be what fills the disk
        yield


@contextlib.contextmanager
def _locked(root: str, name: str, wait: float) -> Iterator[None]:
    path = kinds.INDEX_LOCK.path(root, name)
    local.make_parent(path)
    with filelock.FileLock(path, timeout=wait, poll_interval=0.005):
        yield
