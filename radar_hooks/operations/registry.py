"""Find an operation by its name, and run a request on the machine that writes."""

import contextlib
import functools
import importlib
import pkgutil
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any, TypedDict

from radar_hooks.core.actor import Actor
from radar_hooks.core.errors import RadarError
from radar_hooks.index.fresh import recent_writes
from radar_hooks.operations import applied
from radar_hooks.operations.request import Request, Result, StoredRequest, extended
from radar_hooks.runtime import isolate, spawn
from radar_hooks.vault import marker, migrating
from radar_hooks.vault.context import Context
from radar_hooks.vault.files import listing
from radar_hooks.vault.writing.operation import DECLARED, AnyOperation
from radar_hooks.vault.writing.writer import Writer

# The packages whose modules may declare operations.
_FEATURES = ("knowledge", "handover", "operations.upkeep")


class Answer(TypedDict):
    result: Result
    receipts: list[dict[str, Any]]  # the fields of a `write.Receipt`, for each written file
    touched: list[str]


@functools.cache
def every_operation() -> Mapping[str, AnyOperation]:
    """Import all features. This is slow, so only a caller that has a bare name comes here."""
    for feature in _FEATURES:
        package = importlib.import_module(f"radar_hooks.{feature}")
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            importlib.import_module(module.name)
    return DECLARED


def find(name: str) -> AnyOperation:
    found = DECLARED.get(name) or every_operation().get(name)
    if found is None:
        raise RadarError(f"there is no operation {name!r}", "Upgrade radar-hooks.")
    return found


def request_from(stored: StoredRequest) -> Request:
    return Request(
        root=stored["root"],
        operation=find(stored["operation"]),
        arguments=stored["arguments"],
        actor=Actor(**stored["actor"]),
        now=stored["now"],
        id=stored["id"],
        via=stored.get("via"),
        expected=stored.get("expected", {}),
        projects=stored.get("projects"),
    )


def execute(context: Context, stored: StoredRequest, module: str = "") -> Answer:
    """Run a request in an isolated process. Naming its operation's module saves the search."""
    if module:
        with contextlib.suppress(ModuleNotFoundError):  # the caller may have outlived an upgrade
            importlib.import_module(module)
    request = request_from(stored)
    writer = writer_for(context, request)
    answer = run(writer, request)
    with contextlib.ExitStack() as stack:
        # Hooks find announced notes without the index. A person's desk does not.
        if not writer.actor.is_person and _are_announced(writer):
            stack.enter_context(isolate.result_known(answer))
        _index(writer.vault, writer.touched)
    return answer


def _are_announced(writer: Writer) -> bool:
    writes = recent_writes.announced(recent_writes.files(writer.vault))
    pending = {write.path for write in recent_writes.pending(writer.vault.root, writes)}
    return all(path in pending for path in writer.touched if listing.is_note(path))


def writer_for(context: Context, request: Request) -> Writer:
    """A request from the outbox is its author's, whoever delivers it."""
    context = context.but(actor=request.actor)
    context.vault.viewer.find_projects = lambda: request.projects or []
    return Writer(context, request.now, request.id, expected=request.expected)


def run(writer: Writer, request: Request) -> Answer:
    if writer.vault.settings["format"] < marker.FORMAT and not request.arguments.get("dry_run"):
        _carry_over_confirmations(writer)
    migrating.migrate(writer.vault)
    if request.operation.repeatable:
        result = _apply(writer, request)
    else:
        result = applied.once(writer, request, lambda: _apply(writer, request))
    _announce(writer)
    if writer.context.is_git_synced and any(receipt.changed for receipt in writer.receipts):
        with contextlib.suppress(OSError):  # the write stands, and the next sync commits it
            spawn.background("git", writer.vault.root)
    receipts = [asdict(receipt) for receipt in writer.receipts]
    return {"result": result, "receipts": receipts, "touched": writer.touched}


def _carry_over_confirmations(writer: Writer) -> None:
    from radar_hooks.handover.projects import confirm  # slow, and needed once for each vault

    with contextlib.suppress(OSError, RadarError):  # they still count where they stand
        confirm.carry_over(Writer(writer.context, writer.now, writer.id))


def _announce(writer: Writer) -> None:
    from radar_hooks.knowledge.catalog import (
        announce,  # slow, and only the process that writes needs it
    )

    announce.announce(writer.vault, writer.touched[writer.announced :], writer.id)


def _apply(writer: Writer, request: Request) -> Result:
    result: Result = request.operation(writer, **request.arguments)
    # An operation with warnings of its own would drop those of the write routine.
    unreported = []
    for warning in dict.fromkeys(writer.warnings):
        if warning not in result.get("warnings", []):
            unreported.append(warning)
    return extended(result, "warnings", unreported)


def catch_up(context: Context, paths: list[str]) -> None:
    _index(context.vault, paths)


def _index(vault: marker.Vault, paths: list[str]) -> None:
    from radar_hooks.knowledge.catalog import index  # slow, and only the isolated process needs it

    index.catch_up(vault, paths)
