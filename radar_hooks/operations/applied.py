"""The writing machine's half of "exactly once": the answer to each request, kept by its id."""

import contextlib
import os
import time
from collections.abc import Callable
from typing import Any

import filelock

from radar_hooks.base import local
from radar_hooks.base.errors import NotWritten, RadarError, Refused
from radar_hooks.operations import recovery
from radar_hooks.search import indexer
from radar_hooks.vault import listing, lock, marker, write
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.writer import Writer

Json = dict[str, Any]
# Text can wait in the outbox of a closed laptop for a long time.
_KEEP_SECONDS = 60 * 86_400
# These leave the request's id in the note, where it can be found without any record.
MARKING = ("add", "append", "correct")


def once(writer: Writer, operation: str, given: Json, apply: Callable[[], Json]) -> Json:
    """Return `apply()`, or the result that it gave when this request came before."""
    path = os.path.join(_folder(writer.vault), f"{writer.id}-{operation}.json")
    with contextlib.ExitStack() as stack:
        try:
            local.make_parent(path)
            stack.callback(local.remove, path + ".lock")
            stack.enter_context(filelock.FileLock(path + ".lock", timeout=lock.WAIT))
            tidy(writer.vault)
        except filelock.Timeout as error:
            stack.pop_all()
            raise NotWritten(
                "an earlier try of this write is still running", "Try again."
            ) from error
        except OSError:  # a full home folder must not stop a write to the vault
            return apply()
        return _unless_applied(writer, operation, given, apply, path)


def _unless_applied(
    writer: Writer, operation: str, given: Json, apply: Callable[[], Json], path: str
) -> Json:
    began_before = os.path.exists(path)
    record = local.read_json(path)
    if began_before:
        earlier = _earlier_result(writer, operation, record.get("result"))
        if earlier:
            return _as_repeat(writer, earlier)
    tries = record.get("tries", [])
    _keep(path, {"tries": [*tries, writer.signature]})
    try:
        result = apply()
    except RadarError as error:
        if began_before and isinstance(error, Refused):
            earlier = recovery.result_of(writer, operation, given, tries)
            if earlier:
                return _as_repeat(writer, earlier)
        if not began_before and not writer.receipts:
            local.remove(path)
        raise
    _keep(path, {"result": result})
    return result


def _earlier_result(writer: Writer, operation: str, result: Json | None) -> Json | None:
    if operation in MARKING and not (result and os.path.exists(writer.vault.path(result["path"]))):
        return find_mark(writer.vault.root, writer.id) or result
    return result


def _as_repeat(writer: Writer, result: Json) -> Json:
    if "path" in result:
        writer.touched.append(result["path"])
    result = {**result, "repeated": True}
    if "changed" in result:
        result["changed"] = False
    return result


def find_mark(root: str, request_id: str) -> Json | None:
    """Look through every note for what the request wrote. This is slow, and seldom needed."""
    vault = marker.reach(root)
    spellings = [request_id.encode(), request_id.encode("utf-16-le")[:-1]]
    for path in listing.scan(vault).notes:
        data = b""
        with contextlib.suppress(OSError):
            data = local.read_bytes(vault.path(path))
        if any(spelling in data for spelling in spellings):
            return {"path": path, "sha256": write.sha256(data), "changed": False}
    return None


def _folder(vault: Vault) -> str:
    return local.state_path("applied", local.key(vault.root))


def _keep(path: str, record: Json) -> None:
    with contextlib.suppress(OSError):
        local.write_json(path, record)


def tidy(vault: Vault) -> None:
    """Drop old records once a day. Results can quote notes, so after a redaction they are emptied."""
    folder = _folder(vault)
    stamp_path = folder + ".json"
    before = local.read_json(stamp_path)
    redaction = write.sha256(write.read(vault, indexer.REDACTIONS) or b"")
    stamp = {"redaction": redaction, "day": int(time.time() // 86_400)}
    if stamp == before:
        return
    for name in local.names(folder):
        path = os.path.join(folder, name)
        with contextlib.suppress(FileNotFoundError):
            if time.time() - os.path.getmtime(path) > _KEEP_SECONDS:
                local.remove(path)
            elif before.get("redaction", redaction) != redaction and name.endswith(".json"):
                os.truncate(path, 0)
    local.write_json(stamp_path, stamp)
