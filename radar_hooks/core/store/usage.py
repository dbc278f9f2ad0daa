"""This machine's record of what the hooks showed, and what the agent then did.

It holds notes' paths and never a prompt. This module is on the prompt path.
"""

from __future__ import annotations

import os
import time

from radar_hooks.core import fastjson
from radar_hooks.core.store import kinds, local

TYPE_CHECKING = False
if TYPE_CHECKING:
    from radar_hooks.core.settings.records import Use, WarningKind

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


def warned(root: str, conversation: str, kind: WarningKind, notes: dict[str, str]) -> None:
    """Count one warning. `notes` has each note's path by the hash of what it warns against."""
    _try_to_record(
        root,
        {"at": round(time.time()), "conversation": conversation, "warning": kind, "notes": notes},
    )


def repeated(root: str, conversation: str, hashes: list[str]) -> None:
    """The agent has run a held command after all, or met an error again."""
    _try_to_record(
        root, {"at": round(time.time()), "conversation": conversation, "repeated": hashes}
    )


def opened(root: str, conversation: str, notes: list[str]) -> None:
    _try_to_record(root, {"at": round(time.time()), "conversation": conversation, "opened": notes})


def _try_to_record(root: str, use: Use) -> None:
    try:
        record(root, use)
    except OSError:
        pass  # a full home folder must not cost the answer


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
