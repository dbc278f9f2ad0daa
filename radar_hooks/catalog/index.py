"""Indexing and searching with everything that `knowledge` adds to a hit."""

import contextlib
import time
from collections.abc import Callable
from dataclasses import asdict
from typing import Any, TypeVar

from radar_hooks.base import config, local, spawn
from radar_hooks.base.errors import BadIndex, RadarError
from radar_hooks.catalog import review_items
from radar_hooks.catalog.annotator import Annotator
from radar_hooks.search import indexer, integrity, store
from radar_hooks.search import search as lookup
from radar_hooks.vault import marker
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.note_set import Shelf

T = TypeVar("T")
_MAX_NAMED = 5  # of the files that a search could not look at
_QUICK_REFRESH = 2.0  # seconds; a person would rather wait this long than miss a new note


def refresh(
    vault: Vault, rebuild: bool = False, only: list[str] | None = None, wait: float = -1
) -> dict[str, Any]:
    report = indexer.refresh(vault, Annotator(), rebuild, only, wait)
    return asdict(report) if report else {}


def index(root: str, rebuild: bool = False, wait: float = -1) -> dict[str, Any]:
    return refresh(marker.reach(root), rebuild, wait=wait)


def repair(root: str, wait: float = -1) -> dict[str, Any]:
    """After a hook has failed: refresh the index, and rebuild it only if it is damaged."""
    vault = marker.reach(root)
    report = refresh(vault, wait=wait)
    if report and not integrity.is_intact(root):
        return refresh(vault, rebuild=True, wait=wait)
    return report


def catch_up(vault: Vault, paths: list[str]) -> None:
    """Let the very next prompt see what was just written. The write stands whatever happens here."""
    if indexer.REDACTIONS in paths:
        refresh(vault, rebuild=True)
    elif paths := [
        path
        for path in paths
        if not path.startswith(".radar/") or path.startswith(review_items.FOLDER)
    ]:
        with contextlib.suppress(RadarError):
            if refresh(vault, only=paths, wait=_QUICK_REFRESH * 2):
                return
        spawn.background("catch-up", vault.root)


def shelf(vault: Vault) -> Shelf:
    """All notes as they are now."""
    refresh(vault)
    known = {path: entry for path, entry in indexer.catalogue(vault.root).items() if not entry[3]}
    facts = {path: entry[2] for path, entry in known.items() if entry[2]}
    signatures = {path: entry[0] for path, entry in known.items()}
    return Shelf(
        vault, facts, signatures, store.path(vault.root, store.state(vault.root)["generation"])
    )


def with_index(vault: Vault, read: Callable[[], T]) -> T:
    """Bring the index up to date and read it, rebuilding it if it turns out to be damaged."""
    last = local.read_json(store.path(vault.root, "refresh.json"))
    if not store.follows_ignore(store.state(vault.root), vault):  # also where there is no index
        refresh(vault)
    elif last.get("seconds", 0) < _QUICK_REFRESH or store.refresh_due(vault.root, time.time()):
        refresh(vault, wait=_QUICK_REFRESH)
    try:
        return read()
    except BaseException as error:
        if not store.is_damage(error):
            raise
    repair(vault.root)
    try:
        return read()
    except BaseException as error:
        if not store.is_damage(error) or integrity.is_intact(vault.root):
            raise
        raise BadIndex(
            f"cannot read the index of {vault.root}: {error}", "Run `radar-hooks doctor`."
        ) from error


def search(root: str, asked: str, options: dict[str, Any]) -> dict[str, Any]:
    vault = marker.reach(root)
    model = config.complete(config.stored())["model"]
    result = with_index(vault, lambda: lookup.search(vault, asked, model=model, **options))
    unseen = sorted(indexer.not_searched(vault.root).items())
    result["not_searched"] = [
        {"path": path, "reason": reason} for path, reason in unseen[:_MAX_NAMED]
    ]
    result["not_searched_count"] = len(unseen)
    result["ignore"] = vault.settings["ignore"]
    return result
