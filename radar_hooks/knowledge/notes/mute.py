"""Keep a note out of the prompt hook on every machine, or let it in again."""

import os
from collections.abc import Callable
from typing import TYPE_CHECKING, TypedDict

from radar_hooks.core.errors import RadarError, Refused
from radar_hooks.core.folding import compose, fold
from radar_hooks.core.store import local
from radar_hooks.vault import muted
from radar_hooks.vault.context import Context
from radar_hooks.vault.files import ignoring, reading
from radar_hooks.vault.markdown.note import Note
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.names import lookup, names, owners
from radar_hooks.vault.writing.operation import State, operation
from radar_hooks.vault.writing.writer import Writer

if TYPE_CHECKING:
    from radar_hooks.index.triggers.when import Triggers

_MUTING = State("mute", ["note"])


class Muting(TypedDict):
    path: str
    muted: bool
    changed: bool


class MutedNotes(TypedDict):
    muted: list[str]


def muted_notes(context: Context) -> MutedNotes:
    return {"muted": _known_to_caller(context.vault)}


def _known_to_caller(vault: Vault) -> list[str]:
    if vault.viewer.is_person:
        return muted.listed(vault)
    is_ignored = ignoring.rule(vault)
    paths = [path for path in muted.listed(vault) if not is_ignored(path)]
    return [path for path in paths if owners.may_name(vault, path)]


def worth_muting(context: Context, paths: list[str]) -> list[str]:
    """Return those of the notes that are still there, not muted yet, and no warning or rule."""
    vault = context.vault
    already = muted.paths(vault)
    present = [path for path in paths if path not in already and os.path.isfile(vault.path(path))]
    return [path for path in present if not _warns(vault, path) and owners.may_name(vault, path)]


def _warns(vault: Vault, path: str) -> bool:
    """Muting such a note would also end its holds."""
    triggers = _triggers(vault, path)
    return bool(triggers.entries) or triggers.is_always


def _triggers(vault: Vault, path: str) -> "Triggers":
    from radar_hooks.index.triggers import when  # slow, and commands that write load this module

    try:
        return when.of(Note(path, reading.read(vault, path)))
    except (RadarError, OSError, ValueError):
        return when.Triggers([])


@operation("mute", notes=["note"], sets=_MUTING)
def mute(writer: Writer, note: str) -> Muting:
    path = compose(lookup.resolve(writer.vault, note))
    if _triggers(writer.vault, path).is_always:
        writer.actor.require_person("mute a standing rule")
    changed = path not in muted.listed(writer.vault)
    if changed:
        _change(writer, lambda paths: paths | {path})
    return {"path": path, "muted": True, "changed": changed}


@operation("unmute", notes=["note"], sets=_MUTING, destructive=True)
def unmute(writer: Writer, note: str) -> Muting:
    path = _note_or_entry(writer.vault, note)
    changed = path in muted.listed(writer.vault)
    if changed:
        _change(writer, lambda paths: paths - {path})
    return {"path": path, "muted": False, "changed": changed}


def follow(writer: Writer, source: str, destination: str) -> None:
    """Keep a note that was moved as it was, even if a muted note once stood in its new place."""
    old = compose(source)
    new = compose(destination)
    listed = muted.listed(writer.vault)
    if old in listed:
        _change(writer, lambda paths: (paths - {old}) | {new})
    elif new in listed:
        _change(writer, lambda paths: paths - {new})


def _note_or_entry(vault: Vault, given: str) -> str:
    """A note that was deleted or renamed in an editor can still be taken off the list."""
    try:
        return compose(lookup.resolve(vault, given))
    except Refused:
        ending = "/" + fold(names.with_suffix(given))
        entries = [path for path in _known_to_caller(vault) if f"/{fold(path)}".endswith(ending)]
        if len(entries) != 1:
            raise
        return entries[0]


def _change(writer: Writer, change: Callable[[set[str]], set[str]]) -> None:
    before: set[str] = set()

    def rewritten(old: bytes | None) -> bytes:
        nonlocal before
        before = set(muted.in_force(writer.vault, old or b""))
        return "".join(f"{path}\n" for path in sorted(change(before))).encode()

    writer.rewrite(muted.FILE, rewritten, keep=False)
    for path in before - change(before):
        writer.rewrite(muted.sign_of(path), lambda _: b"unmuted\n", keep=False)
    for path in change(before) - before:
        local.remove(writer.vault.path(muted.sign_of(path)))
