"""Observe on this machine, then publish through the writer."""

import contextlib
import re
import time
from typing import Any

from radar_hooks.base import actor, git, isolate
from radar_hooks.base.actor import Actor
from radar_hooks.base.errors import Refused
from radar_hooks.base.records import Config
from radar_hooks.operations import dispatch
from radar_hooks.projects import activity, collect, identity
from radar_hooks.vault import marker

Json = dict[str, Any]


def sync(config: Config, only: str = "", pages: bool = True) -> Json:
    observed = isolate.call(collect.observe, config["vault"], config, only, drive=config["vault"])
    shared = {name: collect.shareable(record, config) for name, record in observed.items()}
    who = Actor("process:sync", actor.label(config["machine"]))
    return dispatch.perform(config, who, "publish", {"observed": shared, "pages": pages})


def project_named(root: str, name: str) -> Json:
    return activity.project_named(marker.reach(root), name)


def checkpoint_arguments(project: Json, text: str, commit: str, next_step: str) -> Json:
    checkout = project.get("checkout") or project.get("path")
    if commit.upper() == "HEAD" and checkout:
        commit = git.git(checkout, "rev-parse", "--verify", "--quiet", "HEAD") or ""
    if commit and not re.fullmatch(r"[0-9a-fA-F]{4,64}", commit):
        raise Refused(f"{commit[:80]!r} is no commit hash", "Give the hash, or HEAD.")
    known = None
    if commit and checkout:
        with contextlib.suppress(git.Distrusted):  # another machine's git can vouch for it
            known = git.commit(checkout, commit) or git.commit(project["path"], commit)
    project = identity.current(project)
    named = {"id": project["id"], "name": project["name"], **identity.links(project)}
    return {
        "project": named,
        "text": text,
        "commit": known or commit.lower(),
        "known": bool(known),
        "next": next_step,
    }


def close_session(config: Config, project: Json, event: Json) -> None:
    project = identity.current(project)
    collect.note_session(project, config["machine"], event, time.time())
    sync(
        config, project["id"], pages=False
    )  # first what the next briefing needs, in case the lid closes
    sync(config, project["id"])
