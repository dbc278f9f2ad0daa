"""The lines that a conversation has been shown. It keeps them until it is compacted or cleared."""

from __future__ import annotations

from radar_hooks.base import local

TYPE_CHECKING = False
if TYPE_CHECKING:
    from radar_hooks.hosts.records import HookEvent
    from radar_hooks.search.records import Hit

_KEEP_SECONDS = 30 * 86_400


def path(root: str, event: HookEvent) -> str:
    """A subagent has its parent's conversation id, but a history of its own."""
    return local.state_path("seen", local.key(root + event["conversation"] + event["agent"]))


def key(hit: Hit) -> str:
    """The key has the flags, which are news, but no line number, which any edit above changes."""
    return local.key(f"{hit['path']} {hit['flags']} {hit['snippet']}")


def load(file: str) -> set[str]:
    try:
        return set(local.read_bytes(file).decode(errors="replace").split())
    except OSError:
        return set()


def prune() -> None:
    from radar_hooks.guard.snapshots import remove_old_files

    remove_old_files(local.state_path("seen"), _KEEP_SECONDS)
