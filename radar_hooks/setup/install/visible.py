"""What agents will see of a vault, so that its owner can keep a folder from them in time."""

import os
import time
from collections import Counter, deque
from typing import TypedDict

from radar_hooks.core import text
from radar_hooks.core.decoding import readable
from radar_hooks.core.errors import Unreachable
from radar_hooks.core.store import kinds
from radar_hooks.runtime import isolate
from radar_hooks.vault import create, marker
from radar_hooks.vault.files import ignoring, listing

_COUNTING_SECONDS = 1.5
_MOST_SECONDS = 10  # for a drive on which one folder alone takes that long
_MOST_SHOWN = 30


class TopFolder(TypedDict):
    folder: str  # with a slash at its end, or empty for the notes at the top
    notes: int
    complete: bool  # if not, it may hold more notes


class Visible(TypedDict):
    folders: list[TopFolder]
    ignored: list[str]  # the top folders that agents do not see
    error: str  # why the vault could not be listed


def survey(root: str) -> Visible:
    """The folder need not be a vault yet. Nothing is written, and no note is read."""
    try:
        return isolate.call(_count, root, drive=root, limit=_MOST_SECONDS)
    except Unreachable as error:
        return {"folders": [], "ignored": [], "error": error.message}


def _count(root: str) -> Visible:
    """Go level by level, so that all top folders are known when the time is up."""
    is_ignored = ignoring.rule(_vault_in(root))
    give_up = time.monotonic() + _COUNTING_SECONDS
    notes: Counter[str] = Counter()
    ignored = []
    unread = []
    waiting = deque([""])
    while waiting:
        folder = waiting.popleft()
        try:
            paths = _paths_in(root, folder)
        except OSError:
            unread.append(folder)
            continue
        for path in paths:
            if is_ignored(path):
                if path == _top(path):
                    ignored.append(readable(path))
            elif path.endswith("/"):
                waiting.append(path)
            elif path != create.STARTER:
                notes[_top(path)] += 1
        if time.monotonic() > give_up:
            break
    unfinished = {_top(folder) for folder in [*unread, *waiting] if folder}
    folders = [
        TopFolder(folder=readable(top), notes=notes[top], complete=top not in unfinished)
        for top in sorted({*notes, *unfinished}, key=str.casefold)
    ]
    return {"folders": folders, "ignored": sorted(ignored), "error": ""}


def _vault_in(root: str) -> marker.Vault:
    try:
        return marker.reach(root)
    except Unreachable:
        return marker.Vault(root, {})  # a dry run has not made it a vault


def _paths_in(root: str, folder: str) -> list[str]:
    """Return its notes and folders. As in the index, links and hidden names do not count."""
    paths = []
    with os.scandir(os.path.join(root, folder)) as entries:
        for entry in entries:
            if entry.name.startswith(".") or listing.is_link(entry):
                continue
            if entry.is_dir():
                paths.append(f"{folder}{entry.name}/")
            elif listing.is_note(entry.name):
                paths.append(folder + entry.name)
    return paths


def _top(path: str) -> str:
    return path[: path.find("/") + 1]


def lines(visible: Visible, root: str) -> list[str]:
    folders = visible["folders"]
    if visible["error"]:
        found = [f"Agents will see all notes in {root}. They were not listed: {visible['error']}."]
    elif folders:
        found = [f"Agents will see these notes in {root}:", *map(_line, folders[:_MOST_SHOWN])]
    else:
        return []
    if len(folders) > _MOST_SHOWN:
        found.append(f"  and {len(folders) - _MOST_SHOWN:,} more; --json lists all")
    if visible["ignored"]:
        names = text.printable(text.some(visible["ignored"], _MOST_SHOWN))
        found.append(f"`ignore` keeps these from them: {names}")
    settings = marker.Vault(root, {}).path(marker.MARKER)
    if kinds.is_copy(root):
        settings = f"{marker.MARKER} of the service's vault"
    return [*found, f'To keep a folder private, list it in {settings}: ignore = ["FOLDER/"]']


def _line(top: TopFolder) -> str:
    count = text.count(top["notes"], "note")
    if not top["complete"]:
        count = f"at least {count}" if top["notes"] else "not counted"
    return f"  {text.printable(top['folder']) or 'in no folder'} ({count})"
