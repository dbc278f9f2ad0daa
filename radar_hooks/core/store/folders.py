"""Where this machine's own folders are. Every hook starts here, so nothing more is imported."""

import os
import sys

VARIABLES = ("XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_STATE_HOME")


def _folder(variable: str, unix: str, windows: str, names: tuple[str, ...]) -> str:
    base = os.environ.get(variable, "")
    if not os.path.isabs(base):
        if sys.platform == "win32":
            base = os.environ.get("LOCALAPPDATA") or os.path.expanduser("~\\AppData\\Local")
            names = (windows, *names)
        else:
            base = os.path.expanduser(unix)
    return os.path.join(base, "radar-hooks", *names)


def config_path(*names: str) -> str:
    return _folder("XDG_CONFIG_HOME", "~/.config", "config", names)


def cache_path(*names: str) -> str:
    return _folder("XDG_CACHE_HOME", "~/.cache", "cache", names)


def state_path(*names: str) -> str:
    return _folder("XDG_STATE_HOME", "~/.local/state", "state", names)
