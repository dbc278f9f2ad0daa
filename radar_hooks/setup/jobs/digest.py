"""The weekly job that has an agent work off the digest's list."""

import os
import shutil
import subprocess

from radar_hooks import hosts
from radar_hooks.core import text
from radar_hooks.core.errors import RadarError
from radar_hooks.core.settings.records import Schedule
from radar_hooks.core.store.kind import STATE
from radar_hooks.hosts.spec import HostSpec
from radar_hooks.knowledge.capture.work_list import WorkList, work_list
from radar_hooks.runtime import spawn
from radar_hooks.vault.context import Context

_PROMPT = (
    "Call the radar `digest` tool and follow its steps until its lists are empty. "
    "Only propose; never decide."
)
_SECONDS = 3600
_QUOTED_CHARACTERS = 200


def run(context: Context) -> str:
    """A host's exit code proves nothing, so the work list is compared instead."""
    schedule = context.config["schedule"]
    if schedule.get("digest_host") not in hosts.NAMES:
        raise RadarError("no digest is set up; run `radar-hooks schedule install --digest HOST`")
    before = context.look(work_list)
    if not _open_items(before):
        return "nothing to digest"
    host = hosts.load(schedule["digest_host"])
    done = _run_agent(host, schedule)
    after = context.look(work_list)
    if after == before:
        output = done.stderr or done.stdout
        said = text.one_line(output.decode(errors="replace"), _QUOTED_CHARACTERS)
        raise RadarError(
            f"{host.title} exited {done.returncode} and left the work list as it was: {said}"
        )
    return f"{_open_items(before)} items before, {_open_items(after)} after"


def is_its_folder(folder: str) -> bool:
    """The MCP server knows the job by this, since some hosts hand it none of our variables."""
    return os.path.realpath(folder) == os.path.realpath(STATE.folder())


def _open_items(work: WorkList) -> int:
    notes = work["captures_total"] + work["without_topic_total"]
    return notes + work["topics_total"] + work["stale_total"]


def _run_agent(host: HostSpec, schedule: Schedule) -> subprocess.CompletedProcess[bytes]:
    program = shutil.which(host.program, path=schedule["path"])
    if not program:
        raise RadarError(f"`{host.program}` is not on the PATH")
    # The host finds its settings by these, and so do we.
    os.environ.update(schedule.get("digest_variables", {}))
    variables = {**os.environ, "PATH": schedule["path"]}
    if host.headless_variables:
        variables.update(host.headless_variables(host))
    try:
        return subprocess.run(
            [program, *host.headless_arguments()],
            input=_PROMPT.encode(),  # as an argument, a Windows .cmd file would parse it
            capture_output=True,
            timeout=_SECONDS,
            cwd=STATE.folder(),
            env=variables,
            creationflags=spawn.NO_WINDOW,
        )
    except subprocess.TimeoutExpired:
        raise RadarError(f"{host.title} did not finish in an hour") from None
