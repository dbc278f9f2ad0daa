"""The one version check: whether the code that this process has loaded is still that on disk."""

import os
import sys

import radar_hooks
from radar_hooks.core.errors import Unreachable

ASKING_IS_SLOW = sys.platform == "win32"  # for a file's status, and we have hundreds
_seen: dict[str, tuple[int, int, int] | None] = {}  # by file
_known: set[str] = set()  # the modules that have been looked at


def is_current(thorough: bool = not ASKING_IS_SLOW) -> bool:
    """Any upgrade replaces the package's first file. A thorough look notices an edit too."""
    watch()
    files = list(_seen) if thorough else [radar_hooks.__file__]
    return all(_signature(file) == _seen[file] for file in files)


def check(thorough: bool = not ASKING_IS_SLOW) -> None:
    """For a server that a person or a host has started, and that only they can start again."""
    if not is_current(thorough):
        from radar_hooks.core.texts import at_desk

        raise Unreachable(
            at_desk.UPGRADED.instead_of("radar-hooks was upgraded; restart"),
            "Start the MCP server, the desk or the service again. Nothing was written.",
        )


def watch() -> None:
    """Call it after loading code: a file counts as it was when it was first seen here."""
    if len(_known) == len(sys.modules):
        return
    for name in set(sys.modules) - _known:
        # Each module of ours may be edited by itself. A library is replaced as a whole.
        file = getattr(sys.modules.get(name), "__file__", None)
        is_library = "." not in name and name not in sys.stdlib_module_names
        if file and (is_library or name.startswith("radar_hooks.")):
            _seen.setdefault(file, _signature(file))
        _known.add(name)


def _signature(file: str) -> tuple[int, int, int] | None:
    """Installers keep a file's time of modification, but give it a new place on the disk."""
    try:
        status = os.stat(file)
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino
