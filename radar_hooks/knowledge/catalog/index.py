"""Indexing and searching with the facts and relations of each note."""

import contextlib
import time
from collections.abc import Callable, Iterator, Sequence
from typing import TypedDict, TypeVar

from radar_hooks.core.errors import BadIndex, RadarError
from radar_hooks.core.store import kinds, local, tidying
from radar_hooks.index import store
from radar_hooks.index.build import indexer, integrity
from radar_hooks.index.build.catalogue import Catalogue
from radar_hooks.index.fresh import recent_writes
from radar_hooks.index.fresh.recent_writes import Write
from radar_hooks.index.records import SearchResult
from radar_hooks.index.search import search as search_index
from radar_hooks.knowledge.catalog import review_items
from radar_hooks.knowledge.catalog.annotator import Annotator
from radar_hooks.runtime import spawn
from radar_hooks.vault import scope
from radar_hooks.vault.context import Context
from radar_hooks.vault.files.listing import Listing
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.note_set import NoteSet

T = TypeVar("T")
_MAX_NAMED = 5  # of the files that a search could not look at
_QUICK_REFRESH = 2.0  # seconds; a person would rather wait this long than miss a new note


class IndexReport(TypedDict, total=False):
    """What a refresh did. It is empty if another refresh was still running."""

    notes: int
    added: int
    changed: int
    removed: int
    rebuilt: bool
    skipped: dict[str, str]
    unclosed_comments: dict[str, int]
    ignore: list[str]
    ignore_changed: bool
    excluded: int
    editor_problems: list[str]


class SearchOptions(TypedDict, total=False):
    limit: int
    paths: Sequence[str]
    tags: Sequence[str]
    topics: Sequence[str]
    explain: str
    vaults: int


class _Trust:
    is_given = False
    notes: NoteSet | None = None
    version = ""  # of the catalogue from which `notes` was made


_trust = _Trust()


def refresh(
    vault: Vault, rebuild: bool = False, only: list[str] | None = None, wait: float = -1
) -> IndexReport:
    report = _refresh(vault, rebuild, only, wait)
    if not report:
        return {}
    return {
        "notes": report.notes,
        "added": report.added,
        "changed": report.changed,
        "removed": report.removed,
        "rebuilt": report.rebuilt,
        "skipped": report.skipped,
        "unclosed_comments": report.unclosed_comments,
        "ignore": report.ignore,
        "ignore_changed": report.ignore_changed,
        "excluded": report.excluded,
        "editor_problems": report.editor_problems,
    }


def _refresh(
    vault: Vault, rebuild: bool = False, only: list[str] | None = None, wait: float = -1
) -> indexer.Report | None:
    tidying.tidy_if_due(time.time())  # every machine that stores anything refreshes too
    announced = recent_writes.announced(recent_writes.files(vault))
    report = indexer.refresh(vault, Annotator(), rebuild, only, wait)
    if not report:
        return None
    with contextlib.suppress(OSError):  # hooks then only do needless work
        _settle(vault.root, announced, report.catalogue, only)
    if only is None:
        _withdraw_deleted(vault, announced, report.catalogue)
    return report


def _withdraw_deleted(vault: Vault, announced: list[Write], known: Catalogue) -> None:
    with_text = [write for write in announced if write.checksum != recent_writes.GONE]
    deleted = [write for write in with_text if write.path not in known.signatures]
    if deleted:
        from radar_hooks.knowledge.catalog import announce  # slow, and seldom needed

        announce.withdraw_deleted(vault, deleted)


def _settle(root: str, announced: list[Write], known: Catalogue, only: list[str] | None) -> None:
    """Note which announced writes hooks need not look at again.

    One that the index lacks was overwritten since, or a sync tool has yet to bring the note. So it
    is given up only by the second full refresh that meets it.
    """
    pending = recent_writes.pending(root, announced)
    if not pending:
        return
    before = recent_writes.known(root)
    settled = {write.seal: before[write.seal] for write in announced if write.seal in before}
    for write in pending:
        if only is not None and write.path not in only:
            continue
        entry = known.get(write.path)
        if write.checksum == (entry.checksum if entry else recent_writes.GONE):
            settled[write.seal] = True
        elif only is None:
            settled[write.seal] = write.seal in before
    recent_writes.remember(root, settled)


def take_in_recent_writes(vault: Vault) -> list[str]:
    """Index what any machine has announced. Return the paths that the index could not take now."""
    announced = recent_writes.announced(recent_writes.files(vault))
    paths = {write.path for write in recent_writes.pending(vault.root, announced)}
    inside = [path for path in sorted(paths) if recent_writes.is_reached_directly(vault, path)]
    if inside and store.state(vault.root):
        with contextlib.suppress(RadarError):
            if refresh(vault, only=inside, wait=_QUICK_REFRESH):
                return []
    return inside


def make_ready(vault: Vault) -> list[str]:
    """Build the index if there is none, or take in what was announced. Return what it lacks."""
    if not store.state(vault.root):
        refresh(vault, wait=_QUICK_REFRESH)
    return take_in_recent_writes(vault)


def index(context: Context, rebuild: bool = False, wait: float = -1) -> IndexReport:
    return refresh(context.vault, rebuild, wait=wait)


def repair(context: Context, wait: float = -1) -> IndexReport:
    """Refresh the index after a hook has failed, and rebuild it only if it is damaged."""
    return _repair(context.vault, wait)


def _repair(vault: Vault, wait: float = -1) -> IndexReport:
    report = refresh(vault, wait=wait)
    if report and not integrity.is_intact(vault.root):
        return refresh(vault, rebuild=True, wait=wait)
    return report


def catch_up(vault: Vault, paths: list[str]) -> None:
    """Let the next prompt see what was just written. The write stands whatever happens here."""
    if indexer.REDACTIONS in paths:
        refresh(vault, rebuild=True)
        return
    indexed = [path for path in paths if _affects_index(path)]
    if not indexed:
        return
    with contextlib.suppress(RadarError):
        report = refresh(vault, only=indexed, wait=_QUICK_REFRESH * 2)
        if report:
            return
    spawn.background("catch-up", vault.root)


def _affects_index(path: str) -> bool:
    return not path.startswith(".radar/") or path.startswith(review_items.FOLDER)


def note_set(vault: Vault) -> NoteSet:
    """Refresh the index, and return all notes as they are now."""
    report = None if _trust.is_given else _refresh(vault)
    if report:
        return _from_catalogue(vault, report.catalogue)
    return last_seen(vault)


def listed_note_set(vault: Vault) -> tuple[Listing, NoteSet]:
    """Refresh the index, and also return the listing that this took."""
    report = _refresh(vault)
    assert report  # it waits for any other refresh
    return report.listed, _from_catalogue(vault, report.catalogue)


@contextlib.contextmanager
def trusted() -> Iterator[None]:
    """Meanwhile, read the index as it stands. This is for a caller that keeps it fresh itself."""
    _trust.is_given = True
    try:
        yield
    finally:
        _trust.is_given = False


def last_seen(vault: Vault) -> NoteSet:
    """Return all notes as they were last indexed, without listing the vault."""
    if not _trust.is_given:
        return _from_catalogue(vault, indexer.last_catalogue(vault.root))
    # Parsing a large catalogue takes longer than a page may, so it is kept until it changes.
    version = store.version_of(vault.root, kinds.CATALOGUE)
    if _trust.notes is None or _trust.version != version:
        _trust.notes = _from_catalogue(vault, indexer.last_catalogue(vault.root))
        _trust.version = version
    _trust.notes.vault = vault
    return _trust.notes


def _from_catalogue(vault: Vault, known: Catalogue) -> NoteSet:
    signatures = known.searched()
    facts = {path: entry.facts for path, entry in known.notable.items() if not entry.skip_reason}
    cache = kinds.CATALOGUE.folder(vault.root, known.state["generation"])
    return NoteSet(vault, facts, signatures, cache)


def _refresh_for_reading(vault: Vault) -> None:
    last = local.read_json(kinds.LAST_REFRESH.path(vault.root))
    if not store.follows_ignore(store.state(vault.root), vault):  # also where there is no index
        refresh(vault)
    elif last.get("seconds", 0) < _QUICK_REFRESH or store.refresh_due(vault.root, time.time()):
        refresh(vault, wait=_QUICK_REFRESH)


def with_index(vault: Vault, read: Callable[[], T]) -> T:
    """Bring the index up to date and read it, rebuilding it if it turns out to be damaged."""
    if not _trust.is_given:
        _refresh_for_reading(vault)
    try:
        return read()
    except BaseException as error:
        if not store.is_damage(error):
            raise
    _repair(vault)
    try:
        return read()
    except BaseException as error:
        if not store.is_damage(error) or integrity.is_intact(vault.root):
            raise
        raise BadIndex(
            f"cannot read the index of {vault.root}: {error}", "Run `radar-hooks doctor`."
        ) from error


def search(context: Context, asked: str, options: SearchOptions) -> SearchResult:
    vault = context.vault
    model = context.config["model"]
    result = with_index(
        vault, lambda: search_index(vault, asked, model=model, folder=context.folder, **options)
    )
    unseen = sorted(indexer.not_searched(vault.root).items())
    unseen = [(path, reason) for path, reason in unseen if not scope.hides(vault, path, {})]
    result["not_searched"] = [
        {"path": path, "reason": reason} for path, reason in unseen[:_MAX_NAMED]
    ]
    result["not_searched_count"] = len(unseen)
    result["ignore"] = vault.settings["ignore"]
    return result
