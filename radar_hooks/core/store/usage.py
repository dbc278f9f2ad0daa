"""This machine's record of what the prompt hook showed, and which of it the agent opened.

It holds notes' paths and never a prompt. This module is on the prompt path.
"""

from __future__ import annotations

import os

from radar_hooks.core import fastjson
from radar_hooks.core.store import kinds, local

TYPE_CHECKING = False
if TYPE_CHECKING:
    from radar_hooks.core.settings.records import Use

MAX_BYTES = 1_000_000  # for each of two files, of which each holds some 7,000 prompts
_MAX_NAMES = 200


def files(root: str) -> list[str]:
    """Return the vault's two logs, the older one first."""
    path = kinds.USAGE.path(os.path.normpath(root))
    return [path + ".1", path]


def record(root: str, use: Use) -> None:
    older, path = files(root)
    if local.append_line(path, fastjson.dumps(use)) > MAX_BYTES:
        os.replace(path, older)


def remember_name(root: str, name: str, note: str) -> None:
    """A transcript only has the name by which a note was read, and a hook cannot look that up."""
    path = kinds.NOTE_NAMES.path(os.path.normpath(root))
    names = local.read_json(path)
    names.pop(local.key(name), None)
    names[local.key(name)] = note
    local.write_json(path, dict(list(names.items())[-_MAX_NAMES:]))


def note_named(root: str, name: str) -> str:
    return str(
        local.read_json(kinds.NOTE_NAMES.path(os.path.normpath(root))).get(local.key(name), "")
    )
