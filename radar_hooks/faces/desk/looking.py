"""What runs in the child process when a page looks at the vault."""

import contextlib
import functools
import importlib
import time
from typing import Any, TypedDict

from radar_hooks.core.errors import BadIndex, Refused
from radar_hooks.core.store import kinds, local
from radar_hooks.index import store
from radar_hooks.knowledge.catalog import index, waiting
from radar_hooks.knowledge.review import queue
from radar_hooks.vault.context import Context
from radar_hooks.vault.marker import Vault

_UNNOTICED_SECONDS = 0.1
# So few notes are slow to list only on a very slow drive, or by the chance of a busy moment.
_FEW_NOTES = 200
_SECONDS_FOR_FEW = 2.0
_last_counts: dict[tuple[str, str], dict[str, int]] = {}


class Seen(TypedDict):
    result: Any
    language: str
    counts: dict[str, int]  # what waits, by the address of its page
    refreshed: bool  # otherwise the index was read as it stood


def look(
    context: Context, module: str, name: str, args: list[object], kwargs: dict[str, object]
) -> Seen:
    vault = context.vault
    function = getattr(importlib.import_module(module), name)
    call = functools.partial(function, context, *args, **kwargs)
    refreshed = _refresh_if_quick(vault)
    if _has_index(vault):
        try:
            with index.trusted():
                result = call()
        except (Refused, FileNotFoundError, BadIndex):
            result = call()  # a note may have gone since it was indexed
    else:
        result = call()
    return {
        "result": result,
        "language": vault.settings["language"],
        "counts": _counts(vault),
        "refreshed": refreshed,
    }


def _has_index(vault: Vault) -> bool:
    return store.follows_ignore(store.state(vault.root), vault)


def _refresh_if_quick(vault: Vault) -> bool:
    if not _has_index(vault):
        return False  # a page that needs no index must not wait for a whole new one
    seconds = local.read_json(kinds.LAST_REFRESH.path(vault.root)).get("seconds", 0)
    allowed = _UNNOTICED_SECONDS
    if store.state(vault.root).get("notes", 0) <= _FEW_NOTES:
        allowed = _SECONDS_FOR_FEW
    if seconds >= allowed:
        return False
    with contextlib.suppress(BadIndex):  # the refresher meets it too, and reports it
        return bool(index.refresh(vault, wait=allowed))
    return False


def _counts(vault: Vault) -> dict[str, int]:
    if not _has_index(vault):
        return {}
    try:
        return _counted(vault)
    except (BadIndex, Refused, OSError):
        return {}  # the page that a count belongs to says what is wrong


def _counted(vault: Vault) -> dict[str, int]:
    # Each refresh writes the relations anew, also one for a decision that changed no note.
    version = (vault.root, store.version_of(vault.root, kinds.RELATIONS))
    if version not in _last_counts:
        with index.trusted():
            notes = index.note_set(vault)
        _last_counts.clear()
        _last_counts[version] = {
            "/review": len(queue.items(notes, time.time())),
            "/inbox": len(waiting.inbox_old_from(notes)),
        }
    return _last_counts[version]
