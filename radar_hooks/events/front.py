"""The process that a host starts. It prints all or nothing, exits 0 and never touches the vault."""

from __future__ import annotations

import gc
import os
import sys
import time

from radar_hooks import hosts
from radar_hooks.base import config, local, outcomes, usage
from radar_hooks.base.errors import BadConfig, BadIndex, Bug, Crashed
from radar_hooks.events import runner

TYPE_CHECKING = False
if TYPE_CHECKING:
    from radar_hooks.base.records import Config, Use
    from radar_hooks.events.records import Job
    from radar_hooks.hosts.records import EventKind
    from radar_hooks.hosts.results import HookResult

PROBE_VARIABLE = "RADAR_PROBE"
# Hosts cut a hook off after 10 s and drop its output, and starting Python takes some of that.
_LONGEST_BRIEFING_MS = 7000
_DRAIN_SECONDS = 0.1
_LOGGED_DETAILS = ("hits", "error", "mode", "fallback")
# Damaged index files can raise anything in the worker, or abort it.
_MAY_BE_DAMAGE = (BadIndex.outcome, Crashed.outcome, Bug.outcome)


def main() -> None:
    """The arguments are the host, its name for the event, and NAME=FOLDER for each folder."""
    gc.disable()  # a hook ends before its garbage matters, and collecting costs it about 2 ms
    try:
        host, event_name, *folders = sys.argv[1:]
        for folder in folders:
            name, _, value = folder.partition("=")
            if name in local.FOLDER_VARIABLES:
                os.environ[name] = value
        _run(host, event_name)
    except OSError:
        pass  # the host has hung up, or the outcome log cannot be written
    except Exception as error:
        _log_own_bug(error)
    finally:
        os._exit(0)


def deadline_ms(kind: EventKind, settings: Config) -> int:
    if kind != "start":
        return settings["deadline_ms"]
    longer = max(settings["briefing_deadline_ms"], settings["deadline_ms"])
    return min(longer, _LONGEST_BRIEFING_MS)


def _run(host: str, event_name: str) -> None:
    started = time.monotonic()
    wire = hosts.find(host)
    kind = wire.events[event_name]
    probe = os.environ.get(PROBE_VARIABLE, "")
    root = ""
    try:
        settings = config.load(environment=False)
    except BadConfig as error:
        result: HookResult = {"outcome": error.outcome, "error": error.message}
        runner.read_input(started + _DRAIN_SECONDS)  # so that the host meets no broken pipe
    else:
        root = settings["vault"]
        result = _answer(settings, host, kind, bool(probe), started)
    if not probe:
        _add_complaint(root, kind, result)
    runner.write_all(1, wire.render(event_name, result).encode())

    details = {name: value for name, value in result.items() if name in _LOGGED_DETAILS and value}
    if probe:  # doctor wants to know why, and its probes stay out of the log
        path = local.state_path(f"probe-{local.key(probe)}.json")
        local.write_json(path, {"outcome": result["outcome"], **details})
        return
    _follow_up(root, kind, result)
    milliseconds = (time.monotonic() - started) * 1000
    outcomes.record(kind, result["outcome"], time.time(), milliseconds, details)


def _answer(
    settings: Config, host: str, kind: EventKind, probe: bool, started: float
) -> HookResult:
    deadline = started + deadline_ms(kind, settings) / 1000
    job: Job = {
        "host": host,
        "kind": kind,
        "probe": probe,
        "deadline": time.time() + deadline - time.monotonic(),
        "environment": {},
    }
    if kind == "pre-tool":
        job["environment"] = dict(os.environ)
    result = runner.run(settings, job, deadline)
    if kind == "start" and "context" not in result:
        from radar_hooks.events import briefing_basics

        why = result.get("error") or result["outcome"]
        result["context"] = briefing_basics.without_vault(settings["vault"], host, why)
    return result


def failure_name(root: str, what: str) -> str:
    """Return the name under which a vault's run of failures is followed."""
    return f"{what}-{local.key(root)}"


def _add_complaint(root: str, kind: EventKind, result: HookResult) -> None:
    """Tell the person when recall or the briefing has been failing for a day."""
    if kind not in ("prompt", "start"):
        return
    now = time.time()
    try:
        if root:  # the config was read, which ends any run of failures without a vault
            outcomes.track_failure(failure_name("", kind), "ok", now)
        complaint = outcomes.track_failure(failure_name(root, kind), result["outcome"], now)
        if not complaint and "meaning" in result:
            name = failure_name(root, "meaning")
            complaint = outcomes.track_failure(name, result["meaning"], now)
    except Exception:
        return  # a full home folder or damaged state must not cost the answer
    if complaint:
        result["message"] = complaint


def _follow_up(root: str, kind: EventKind, result: HookResult) -> None:
    try:
        if "seen" in result:
            file, history = result["seen"]
            local.write_bytes(file, history.encode())
        if kind in ("prompt", "post-tool") and result["outcome"] in _MAY_BE_DAMAGE:
            from radar_hooks.events import background

            background.repair(root, time.time())
        if kind == "prompt" and root and result["outcome"] != "skipped":
            _count_prompt(root, result)
    except OSError:
        pass  # the outcome may still fit into the log


def _count_prompt(root: str, result: HookResult) -> None:
    use: Use = {
        "at": round(time.time()),
        "conversation": result.get("conversation", ""),
        "shown": result.get("shown", []),
        "bytes": len(result.get("context", "").encode(errors="replace")),
    }
    usage.record(root, use)


def _log_own_bug(error: Exception) -> None:
    from radar_hooks.base import crashes
    from radar_hooks.events import worker

    crashes.record(error, with_message=False)
    outcomes.record("hook", Bug.outcome, time.time(), 0, {"error": worker.describe_bug(error)})
