"""Where this machine's own folders are. Every hook starts here, so it is in no sub-package.

A path within them comes from its declaration in `core/store/kinds.py`.
"""

import os
import sys

VARIABLES = ("XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_STATE_HOME")


def _folder(variable: str, unix: str, windows: str) -> str:
    base = os.environ.get(variable, "")
    if os.path.isabs(base):
        return os.path.join(base, "radar-hooks")
    if sys.platform == "win32":
        base = os.environ.get("LOCALAPPDATA") or os.path.expanduser("~\\AppData\\Local")
        return os.path.join(base, "radar-hooks", windows)
    return os.path.join(os.path.expanduser(unix), "radar-hooks")


def config() -> str:
    return _folder("XDG_CONFIG_HOME", "~/.config", "config")


def cache() -> str:
    return _folder("XDG_CACHE_HOME", "~/.cache", "cache")


def state() -> str:
    return _folder("XDG_STATE_HOME", "~/.local/state", "state")
