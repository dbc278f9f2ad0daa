import os
import sys
import time

import click

from radar_hooks.base import isolate, outcomes
from radar_hooks.base.errors import RadarError
from radar_hooks.knowledge import finding


@click.command(hidden=True)
@click.argument("job")
@click.argument("root")
def background(job: str, root: str) -> None:
    """What hooks start detached. Nobody sees its output, so a failure goes to the log."""
    if sys.platform != "win32":
        os.nice(10)
    started = time.monotonic()
    try:
        isolate.call(finding.index, root, job == "rebuild", 0, drive=root)
    except RadarError as error:
        outcomes.record(job, error.outcome, time.time(), (time.monotonic() - started) * 1000, {"error": error.message})
