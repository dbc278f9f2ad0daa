"""The agent clients that we know. Each has a folder here, and only that folder knows its ways.

Hooks import this module, so it loads a part of a host only when that part is asked for.
"""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from types import ModuleType

    from radar_hooks.hosts.spec import HostSpec
    from radar_hooks.hosts.tail import Reader
    from radar_hooks.hosts.transcript import Turn
    from radar_hooks.hosts.wire import Wire

NAMES = [
    "claude",
    "codex",
    "gemini",
    "qwen",
    "copilot",
    "opencode",
    "kilo",
    "pi",
]
# This host is set up when none is found, and runs the digest when none is named.
DEFAULT = NAMES[0]


def find(name: str) -> Wire:
    """Return the host's events and wire format, which is all that a hook needs."""
    wire: Wire = _module(name, "wire").WIRE
    return wire


def turns(name: str, path: str, tail_bytes: int | None = None) -> Iterator[Turn]:
    """Yield what was said in the host's transcript, or in its last bytes, oldest first."""
    found: Iterator[Turn] = _module(name, "transcript").turns(path, tail_bytes)
    return found


def tail_reader(name: str) -> Reader:
    """Return a reader for the end of one transcript. If the host has none, it finds nothing."""
    from radar_hooks.hosts.tail import Reader

    try:
        module = _module(name, "transcript")
    except ModuleNotFoundError:
        return Reader()
    reader: Reader = getattr(module, "TailReader", Reader)()
    return reader


def load(name: str) -> HostSpec:
    """Return all that is known of the host. This is too slow for a hook."""
    spec: HostSpec = _module(name, "spec").SPEC
    return spec


def load_all() -> list[HostSpec]:
    return [load(name) for name in NAMES]


def _module(name: str, part: str) -> ModuleType:
    if name not in NAMES:
        raise KeyError(name)
    module = f"{__name__}.{name}.{part}"
    __import__(module)  # importlib would cost a hook more imports
    return sys.modules[module]
