"""The lines that a conversation has been shown, which stay in its history until it is compacted or cleared."""

from __future__ import annotations

import os
import time

from radar_hooks.base import local
from radar_hooks.base.fastjson import Json

_KEEP = 30 * 86_400


def path(event: Json) -> str:
    """A subagent has its parent's conversation id, but a history of its own."""
    return local.state_path("seen", local.key(event["conversation"] + event["agent"]))


def key(hit: Json) -> str:
    """Without the line number, which an edit above would change; with the flags, which are news."""
    return local.key(f"{hit['path']} {hit['flags']} {hit['snippet']}")


def load(event: Json) -> set[str]:
    try:
        return set(local.read_bytes(path(event)).decode(errors="replace").split())
    except OSError:
        return set()


def prune() -> None:
    for name in local.names(local.state_path("seen")):
        file = local.state_path("seen", name)
        try:
            if time.time() - os.stat(file).st_mtime > _KEEP:
                os.unlink(file)
        except OSError:
            pass
