"""Tell this machine's entries from another's, in settings that both share through dotfiles.

Each entry names its Python by the full path, so each machine has entries of its own.
"""

import os
import sys
from collections.abc import Sequence
from pathlib import Path

from radar_hooks.core.store import kinds, local

# A command line for PowerShell has other slashes, and doubles each apostrophe.
_SPELLING = str.maketrans("\\", "/", "'‘’‚‛")


def record_path() -> str:
    return kinds.INTERPRETERS.path()


def pointer_path() -> str:
    """This file names our interpreter for the plugin's shell script, which cannot read JSON."""
    return kinds.PYTHON.path()


def remember() -> None:
    local.write_json(record_path(), {"used": _used_here()}, durable=True)


def is_another_machines(command: Sequence[object]) -> bool:
    if "-I" not in command[1:]:
        return False
    python = str(command[command.index("-I", 1) - 1])
    if not os.path.dirname(python.translate(_SPELLING)):
        return False
    if os.path.exists(python) and Path(python).is_relative_to(Path.home()):
        return False
    return python.translate(_SPELLING) not in [own.translate(_SPELLING) for own in _used_here()]


def _used_here() -> list[str]:
    used = [*local.read_json(record_path()).get("used", []), sys.executable]
    if os.path.isfile(pointer_path()):
        used.append(Path(pointer_path()).read_text("utf-8", "replace").strip())
    return list(dict.fromkeys(used))
