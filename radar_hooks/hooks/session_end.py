"""At the end of a session or before compaction: hand a checkpoint to a detached process."""

from __future__ import annotations

import time

from radar_hooks import hosts
from radar_hooks.core import fastjson
from radar_hooks.handover.projects import registry
from radar_hooks.hooks import conversation, seen
from radar_hooks.runtime import spawn

TYPE_CHECKING = False
if TYPE_CHECKING:
    from radar_hooks.core.settings.records import Config
    from radar_hooks.hooks.records import Job
    from radar_hooks.hosts.records import HookEvent
    from radar_hooks.hosts.results import HookResult

_PAUSE = 120  # seconds; one host announces compaction before every model call


def handle(config: Config, event: HookEvent, job: Job) -> HookResult:
    if job["probe"]:
        return {"outcome": "skipped"}
    result = _checkpoint(config, event, job)
    if job["kind"] == "end":
        seen.settle(config, job["host"], event, job["deadline"])
    elif hosts.find(job["host"]).really_compacts(event["trigger"]):
        # Not every host starts a session anew after compacting, and none does for a subagent.
        seen.settle(config, job["host"], event, job["deadline"], after="compact")
    return result


def _checkpoint(config: Config, event: HookEvent, job: Job) -> HookResult:
    # A subagent's transcript does not say where the session stands.
    if event["agent"]:
        return {"outcome": "skipped"}
    project = registry.around(config, event["cwd"])
    if not project:
        return {"outcome": "skipped"}
    kind: str = job["kind"]
    if kind == "compact" and not hosts.find(job["host"]).really_compacts(event["trigger"]):
        kind = "running"
        record = conversation.Record(config["vault"], conversation.key_of(config["vault"], event))
        now = time.time()
        if 0 <= now - record.stored["checkpoint_at"] < _PAUSE:
            return {"outcome": "skipped"}
        record.stored["checkpoint_at"] = now
        record.save()
    session = {
        "host": job["host"],
        "conversation": event["conversation"],
        "transcript": event["transcript"],
        "kind": kind,
    }
    spawn.background("checkpoint", config["vault"], fastjson.dumps([project, session]))
    return {"outcome": "ok"}
