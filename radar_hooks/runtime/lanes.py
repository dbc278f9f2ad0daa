"""The one list of what each server keeps loaded, and for how long."""

import gc
import importlib
from typing import NamedTuple

from radar_hooks.runtime import client, version

# Imports make many objects and no garbage, so the collector's usual pace only costs time.
OBJECTS_BETWEEN_COLLECTIONS = 100_000


class Lane(NamedTuple):
    idle_seconds: float
    # One that is missing here is imported by each worker that needs it, which only takes longer.
    # If a module has a function `preload`, that is called.
    modules: tuple[str, ...]


POOLS = {
    client.HOOKS: Lane(
        3600,
        (
            "hooks.worker",
            "hooks.briefing.session_start",
            "hooks.guard.advice",
            "hooks.guard.before_tool",
            "hooks.prompt.prompt",
            "hooks.prompt.requests",
            "hooks.subagent",
            "hooks.task",
            "hooks.tool.failed_command",
            "hooks.tool.runs",
            "hooks.tool.tool_result",
            "hooks.tool.unnoticed",
            "index.fresh.overlay",
            "index.fresh.recent_sections",
            "index.meaning.meaning",
            "vault.copies.recent",
        ),
    ),
    client.JOBS: Lane(
        900,
        (
            "knowledge.catalog.announce",
            "operations.perform",
            "vault.create",
            "vault.identity",
            "vault.markdown.headers.header_yaml",
            "faces.cli.warm",
        ),
    ),
}
# The model is too large to load more than once, so that lane has no pool. Its server makes one
# object of this class, and calls `serve(channel)` in a thread for each caller until `has_idled()`.
THREADED = {client.MEANING: "radar_hooks.index.meaning.helper:Helper"}


def load(lane: str) -> None:
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    version.watch()
    for name in POOLS[lane].modules:
        module = importlib.import_module(f"radar_hooks.{name}")
        if hasattr(module, "preload"):
            module.preload()
    gc.freeze()  # or a collection would make each fork copy every page
    if not version.is_current():
        raise ImportError("radar-hooks was upgraded while it was loaded")
