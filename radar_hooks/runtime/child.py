"""Entry point of an isolated call where forking is unsafe or missing.

An MCP server that was started before an upgrade starts this module too, and names its functions as
its own release did. So this module must not move, and it knows where those functions are now.
"""

import json
import os
import sys

from radar_hooks.runtime import isolate

# Module and function under `radar_hooks` in release 0.1.0, and today. Each takes the old arguments.
MOVED = {
    "board.overview.cards": "handover.board.overview.cards",
    "continuity.observing.observe": "handover.projects.collect.observe",
    "continuity.resuming.resume": "handover.projects.resume.resume",
    "knowledge.digest.topics": "knowledge.capture.work_list.topics",
    "knowledge.digest.work_list": "knowledge.capture.work_list.work_list",
    "knowledge.editing.read": "knowledge.notes.read.read",
    "knowledge.finding.search": "faces.mcp.last_release.search",
    "knowledge.queue.pending": "knowledge.review.queue.pending",
    "knowledge.survey.stale": "knowledge.review.stale.stale",
    "knowledge.survey.uses": "knowledge.review.stale.uses",
    "service.dispatch._resolve": "operations.delivery.dispatch._resolve",
    "service.inbox.suggestions": "knowledge.upkeep.inbox.suggestions",
    "service.operations.catch_up": "operations.registry.catch_up",
    "service.operations.execute": "operations.registry.execute",
}


def main() -> None:
    job: isolate.Job = json.load(sys.stdin.buffer)
    name = f"{job['module']}.{job['name']}".removeprefix("radar_hooks.")
    if name in MOVED:
        job["module"], job["name"] = f"radar_hooks.{MOVED[name]}".rsplit(".", 1)
    isolate.serve(job, os.dup(1))


if __name__ == "__main__":
    main()
