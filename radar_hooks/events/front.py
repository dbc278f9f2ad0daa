"""The process that a host starts. It prints all or nothing, exits 0, and never touches the vault."""

from __future__ import annotations

import os
import sys
import time

from radar_hooks.base import config, local, outcomes
from radar_hooks.base.errors import BadConfig
from radar_hooks.base.fastjson import Json
from radar_hooks.events import runner
from radar_hooks.hosts.wire import WIRES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from radar_hooks.base.records import Config

PROBE_VARIABLE = "RADAR_PROBE"
# Hosts cut a hook off after 10 s and drop its output, and starting Python takes some of that.
_LONGEST_BRIEFING_MS = 7000


def main() -> None:
    """Arguments: the host, its name for the event, then NAME=FOLDER for each folder variable set at install."""
    try:
        host, event, *folders = sys.argv[1:]
        for name, _, value in (folder.partition("=") for folder in folders):
            if name in local.FOLDER_VARIABLES:
                os.environ[name] = value
        _run(host, event)
    finally:
        os._exit(0)


def _run(host: str, event: str) -> None:
    started = time.monotonic()
    kind = WIRES[host].events[event]
    probe = os.environ.get(PROBE_VARIABLE, "")
    try:
        settings = config.load(environment=False)
    except BadConfig as error:
        result: Json = {"outcome": error.outcome, "error": error.message}
        runner.read_input(started + 0.1)
    else:
        job = {"host": host, "kind": kind, "config": settings, "probe": bool(probe)}
        deadline = started + deadline_ms(kind, settings) / 1000
        result = runner.run(
            {**job, "deadline": time.time() + deadline - time.monotonic()}, deadline
        )
        if kind == "start" and "context" not in result:
            from radar_hooks.events import briefing_basics

            why = result.get("error") or result["outcome"]
            result["context"] = briefing_basics.without_vault(settings["vault"], host, why)
    if not probe:
        result["message"] = _quietly(_complaint, kind, result) or result.get("message")
    output = WIRES[host].render(event, result).encode()
    while output:
        output = output[os.write(1, output) :]
    details = {
        name: result[name] for name in ("hits", "error", "mode", "fallback") if result.get(name)
    }
    if probe:  # doctor wants to know why, and its probes stay out of the log
        local.write_json(
            local.state_path(f"probe-{local.key(probe)}.json"),
            {"outcome": result["outcome"], **details},
        )
        return
    if "seen" in result:
        _quietly(local.append_line, *result["seen"])
    if (
        result["outcome"] in ("bad-index", "crashed") and kind == "prompt"
    ):  # damage can panic or abort the worker
        _quietly(_repair, settings["vault"])
    outcomes.record(
        kind, result["outcome"], time.time(), (time.monotonic() - started) * 1000, details
    )


def deadline_ms(kind: str, settings: Config) -> int:
    every_hook: int = settings["deadline_ms"]
    if kind != "start":
        return every_hook
    briefing: int = settings["briefing_deadline_ms"]
    return min(max(briefing, every_hook), _LONGEST_BRIEFING_MS)


def _complaint(kind: str, result: Json) -> str:
    complaint = (
        outcomes.track_failure(kind, result["outcome"], time.time())
        if kind in ("prompt", "start")
        else ""
    )
    if "meaning" in result:
        return complaint or outcomes.track_failure("meaning", result["meaning"], time.time())
    return complaint


def _repair(root: str) -> None:
    from radar_hooks.events import background

    background.repair(root)


def _quietly(function: Callable[..., object], *args: object) -> object:
    """A full or read-only home folder must not cost the answer."""
    try:
        return function(*args)
    except Exception:
        return None
