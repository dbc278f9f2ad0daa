"""The agent clients that we know. Each has a folder here, and only that folder knows its ways.

Hooks import this module, so it loads a part of a host only when that part is asked for.
"""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType

    from radar_hooks.hosts.reader import Reader
    from radar_hooks.hosts.spec import HostSpec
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


def reader_for(name: str) -> Reader:
    """Return a reader for one of the host's transcripts. If the host has none, it finds nothing."""
    from radar_hooks.hosts.reader import Reader

    try:
        kind: type[Reader] = _module(name, "transcript").Transcript
    except ModuleNotFoundError:
        kind = Reader
    return kind(find(name))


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
