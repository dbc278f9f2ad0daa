"""At the end of a session or before compaction: hand a checkpoint to a detached process."""

from __future__ import annotations

import time

from radar_hooks import hosts
from radar_hooks.core import fastjson
from radar_hooks.handover.projects import known, registry
from radar_hooks.hooks import conversation, seen
from radar_hooks.runtime import spawn

TYPE_CHECKING = False
if TYPE_CHECKING:
    from radar_hooks.hooks.records import Job
    from radar_hooks.hosts.records import HookEvent
    from radar_hooks.hosts.results import HookResult
    from radar_hooks.vault.context import Context

_PAUSE = 120  # seconds; one host announces compaction before every model call


def handle(context: Context, event: HookEvent, job: Job) -> HookResult:
    if job["probe"]:
        return {"outcome": "skipped"}
    result = _checkpoint(context, event, job)
    if job["kind"] == "end":
        seen.settle(context, job["host"], event, job["deadline"])
    elif hosts.find(job["host"]).really_compacts(event["trigger"]):
        # Not every host starts a session anew after compacting, and none does for a subagent.
        seen.settle(context, job["host"], event, job["deadline"], after="compact")
        conversation.note_rules(context.root, event, are_lacking=True)
    return result


def _checkpoint(context: Context, event: HookEvent, job: Job) -> HookResult:
    # A subagent's transcript does not say where the session stands.
    if event["agent"]:
        return {"outcome": "skipped"}
    project = registry.around(context.config, context.folder)
    folder = ""
    if not project:
        folder = known.repository_of(context.config, context.folder)
    if not project and not folder:
        return {"outcome": "skipped"}
    kind: str = job["kind"]
    if kind == "compact" and not hosts.find(job["host"]).really_compacts(event["trigger"]):
        kind = "running"
        record = conversation.Record(context.root, conversation.key_of(context.root, event))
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
        "folder": folder,
    }
    spawn.background("checkpoint", context.root, fastjson.dumps([project, session]))
    return {"outcome": "ok"}
