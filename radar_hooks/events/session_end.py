"""At the end of a session or before compaction: hand a checkpoint to a detached process, and print nothing."""

from __future__ import annotations

import time

from radar_hooks.base import fastjson, local, spawn
from radar_hooks.base.fastjson import Json
from radar_hooks.hosts.wire import WIRES
from radar_hooks.projects import registry

TYPE_CHECKING = False
if TYPE_CHECKING:
    from radar_hooks.base.records import Config

_PAUSE = 120  # seconds; one host announces compaction before every model call


def handle(config: Config, event: Json) -> Json:
    if event["probe"] or not (project := registry.around(config, event["cwd"])):
        return {"outcome": "skipped"}
    if event["agent"]:  # a subagent's transcript does not say where the session stands
        return {"outcome": "skipped"}
    kind = event["kind"]
    if kind == "compact" and not WIRES[event["host"]].really_compacts(event["trigger"]):
        kind = "running"
        path, now = local.state_path("compacted.json"), time.time()
        last = local.read_json(path)
        if last.get("conversation") == event["conversation"] and 0 <= now - last["at"] < _PAUSE:
            return {"outcome": "skipped"}
        local.write_json(path, {"conversation": event["conversation"], "at": now})
    job = {name: event[name] for name in ("host", "conversation", "transcript")}
    job["kind"] = kind
    spawn.background("checkpoint", config["vault"], fastjson.dumps([project, job]))
    return {"outcome": "ok"}
