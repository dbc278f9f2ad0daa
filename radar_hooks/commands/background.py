import json
import os
import sys
import time

import click

from radar_hooks.base import config, isolate, outcomes
from radar_hooks.base.errors import RadarError


@click.command(hidden=True)
@click.argument("job")
@click.argument("root")
@click.argument("details", default="[]")
def background(job: str, root: str, details: str) -> None:
    """What hooks start detached. Nobody sees its output, so a failure goes to the log."""
    if sys.platform != "win32":
        os.nice(10)
    started = time.monotonic()
    try:
        _run(job, root, json.loads(details))
    except RadarError as error:
        outcomes.record(
            job,
            error.outcome,
            time.time(),
            (time.monotonic() - started) * 1000,
            {"error": error.message},
        )


def _run(job: str, root: str, details: list[dict[str, str]]) -> None:
    if job == "checkpoint":
        from radar_hooks.operations import projects

        projects.close_session(config.load(environment=False), *details)
    elif job == "outbox":
        from radar_hooks.operations import dispatch

        dispatch.deliver(config.load(environment=False))
    else:
        from radar_hooks.catalog import index
        from radar_hooks.projects import resume

        # A plain refresh yields to one that is running; the others must not be lost, so they wait a while.
        if job == "rebuild":  # only if the index really is damaged
            report = isolate.call(index.repair, root, 20, drive=root)
        else:
            report = isolate.call(
                index.index, root, False, 0 if job == "refresh" else 20, drive=root
            )
        if any(report.get(name) for name in ("added", "changed", "removed")):
            isolate.call(resume.remember_notes, root, drive=root)
