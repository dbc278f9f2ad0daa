"""How a command gets its context, and with that looks at the vault or writes."""

import contextlib
import os
import time
from collections.abc import Callable, Collection, Mapping
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, TypeVar

import click

from radar_hooks.core.store import copy_status, kinds
from radar_hooks.faces.cli.shared import output
from radar_hooks.hosts import acting
from radar_hooks.runtime import isolate
from radar_hooks.vault import choice
from radar_hooks.vault.context import Context

if TYPE_CHECKING:
    from radar_hooks.vault.writing.operation import Operation

P = ParamSpec("P")
R = TypeVar("R")


def context() -> Context:
    """Return the running command's context, which is built when it is first asked for."""
    kept = click.get_current_context().meta
    if "context" not in kept:
        kept["context"] = _build()
    built: Context = kept["context"]
    return built


def _build() -> Context:
    loaded = Context.load()
    folder = ""
    with contextlib.suppress(FileNotFoundError):  # it was deleted under the shell
        folder = os.getcwd()
    caller = loaded.but(actor=acting.current(loaded.machine), folder=folder)
    if chosen_vault():
        return choice.by_name(caller, chosen_vault())
    return choice.reachable(caller)  # RADAR_VAULT may name an added one


def chosen_vault() -> str:
    """Return the name that was given with --vault, if any."""
    return str(click.get_current_context().meta.get("vault", ""))


def choose_vault(arguments: Mapping[str, Any], following: Collection[str] = ()) -> dict[str, Any]:
    """Go on in the vault that these arguments name, and return them as that vault spells them."""
    chosen, plain = choice.choose(context(), chosen_vault(), arguments, following)
    click.get_current_context().meta["context"] = chosen
    return plain


def expect(versions: dict[str, str]) -> None:
    """Let the writes that follow fail unless these paths still have these SHA-256."""
    click.get_current_context().meta["context"] = context().but(expected=versions)


def check_file(given: str) -> None:
    """An argument that takes any file must not lead to another vault, or to an ignored note."""
    from radar_hooks.vault.names import outside

    choice.check_file(context(), given)
    if not context().is_person:
        outside.check_not_ignored(given)


def look(function: Callable[Concatenate[Context, P], R], /, *args: P.args, **kwargs: P.kwargs) -> R:
    with output.progress_bar("Indexing") as on_progress, isolate.listening(on_progress):
        result = context().look(function, *args, **kwargs)
    if kinds.is_copy(context().root):
        stale = copy_status.staleness(context().root, time.time())
        if stale:
            output.warn(stale)
    return choice.with_full_names(context(), result)


def perform(operation: "Operation[P, R]", /, *args: P.args, **kwargs: P.kwargs) -> R:
    """Write. The result's warnings are shown when the command ends, so none can forget them."""
    # Commands that only look do without these.
    from radar_hooks.operations import perform as performing
    from radar_hooks.operations.delivery import reply

    command = click.get_current_context()
    command.with_resource(reply.pending())  # until the command has printed
    caller = context().but(allow_secret=command.meta.get("allow_secret", False))
    result = choice.with_full_names(caller, performing.perform(caller, operation, *args, **kwargs))
    if isinstance(result, dict):
        output.warn_at_end(result)
    return result
