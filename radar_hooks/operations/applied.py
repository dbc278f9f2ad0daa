"""The writing machine's half of "exactly once": the answer to each request, kept by its id."""

import contextlib
import os
from collections.abc import Callable
from typing import TypedDict

import filelock

from radar_hooks.core.errors import NotWritten, RadarError, Refused
from radar_hooks.core.store import kinds, local
from radar_hooks.knowledge.catalog import derived_copies
from radar_hooks.operations.request import Request, Result
from radar_hooks.vault.context import Context
from radar_hooks.vault.drive import lock
from radar_hooks.vault.files import contents, listing
from radar_hooks.vault.writing import write
from radar_hooks.vault.writing.operation import Tries
from radar_hooks.vault.writing.writer import Writer


class _Record(TypedDict, total=False):
    tries: Tries  # until one of them succeeds
    result: Result


def once(writer: Writer, request: Request, apply: Callable[[], Result]) -> Result:
    """Return `apply()`, or the result that it gave when this request came before."""
    path = kinds.APPLIED.path(writer.vault.root, request.id, request.operation.name)
    with contextlib.ExitStack() as stack:
        try:
            local.make_parent(path)
            stack.callback(local.remove, path + ".lock")
            stack.enter_context(filelock.FileLock(path + ".lock", timeout=lock.WAIT))
            # A later sweep would take this request's answer too.
            derived_copies.purge_if_redacted(writer.vault)
        except filelock.Timeout as error:
            stack.pop_all()
            raise NotWritten(
                "an earlier try of this write is still running", "Try again."
            ) from error
        except OSError:  # a full home folder must not stop a write to the vault
            return apply()
        return _unless_applied(writer, request, apply, path)


def _unless_applied(
    writer: Writer, request: Request, apply: Callable[[], Result], path: str
) -> Result:
    began_before = os.path.exists(path)
    record = local.read_json(path)
    if began_before:
        earlier = _earlier_result(writer, request, record.get("result"))
        if earlier:
            return _as_repeat(writer, earlier)
    tries = record.get("tries", [])
    _keep(path, {"tries": [*tries, writer.signature]})
    try:
        result = apply()
    except RadarError as error:
        if began_before and isinstance(error, Refused):
            earlier = _recognised(writer, request, tries)
            if earlier:
                return _as_repeat(writer, earlier)
        if not began_before and not writer.receipts:
            local.remove(path)
        raise
    _keep(path, {"result": result})
    return result


def _earlier_result(writer: Writer, request: Request, kept: Result | None) -> Result | None:
    if not request.operation.leaves_mark:
        return kept
    if kept and os.path.exists(writer.vault.path(kept["path"])):
        return kept
    found = find_mark(writer.context, request.id)
    if found and not kept and request.operation.finish:
        return {**found, **request.operation.finish(writer, found["path"])}
    return found or kept


def _recognised(writer: Writer, request: Request, tries: Tries) -> Result | None:
    recognise = request.operation.recognise
    if recognise is None:
        return None
    with contextlib.suppress(Refused):
        found = recognise(writer, request.arguments, tries)
        if found:
            return dict(found)
    return None


def _as_repeat(writer: Writer, result: Result) -> Result:
    if "path" in result:
        writer.touched.append(result["path"])
    result = {**result, "repeated": True}
    if "changed" in result:
        result["changed"] = False
    return result


def find_mark(context: Context, request_id: str) -> Result | None:
    """Look through every note for what the request wrote. This is slow, and seldom needed."""
    vault = context.vault
    # Without its last zero byte, the UTF-16 spelling is found in both byte orders.
    spellings = [request_id.encode(), request_id.encode("utf-16-le")[:-1]]
    sizes = {path: signature.size for path, signature in listing.scan(vault).notes.items()}
    for path, data in contents.read(vault, sizes):
        if isinstance(data, OSError):
            continue
        if any(spelling in data for spelling in spellings):
            return {"path": path, "sha256": write.sha256(data), "changed": False}
    return None


def _keep(path: str, record: _Record) -> None:
    with contextlib.suppress(OSError):
        local.write_json(path, dict(record))
