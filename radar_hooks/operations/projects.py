"""Observe projects on this machine, then publish what was seen."""

import contextlib
import re
import time
from collections.abc import Mapping
from typing import Any, TypedDict

from radar_hooks.core import actor
from radar_hooks.core.actor import Actor
from radar_hooks.core.errors import RadarError, Refused, cause
from radar_hooks.core.git import git
from radar_hooks.handover.projects import collect, identity, registry
from radar_hooks.handover.projects.publish import publish
from radar_hooks.handover.projects.records import LocalProject, ProjectName, Published
from radar_hooks.handover.projects.shared import activity_files
from radar_hooks.operations.perform import perform
from radar_hooks.vault.context import Context


class CheckpointArguments(TypedDict):
    project: ProjectName
    text: str
    commit: str
    known: bool
    next: str


class CheckpointNews(TypedDict):
    registered: str  # the project's folder, if this checkpoint registered it
    warnings: list[str]


def sync(context: Context, only: str = "", pages: bool = True) -> Published:
    context = context.but(actor=Actor("process:sync", actor.label(context.machine)))
    observed = context.look(collect.observe, only)
    shared = {name: collect.shareable(record, context.config) for name, record in observed.items()}
    return perform(context, publish, shared, pages)


def project_named(context: Context, name: str) -> LocalProject:
    """Find a project that is known from the vault alone."""
    found = activity_files.project_named(context.vault, name)
    project = LocalProject(id=found["id"], name=found["name"])
    for key, linked in identity.links(found).items():
        project[key] = linked
    return project


def checkpoint_arguments(
    project: LocalProject, text: str, commit: str, next_step: str
) -> CheckpointArguments:
    """Ask this machine's git about the commit, which the writing machine may not have."""
    checkout = project.get("checkout") or project.get("path")
    if commit.upper() == "HEAD" and checkout:
        commit = git.git(checkout, "rev-parse", "--verify", "--quiet", "HEAD") or ""
    if commit and not re.fullmatch(r"[0-9a-fA-F]{4,64}", commit):
        raise Refused(f"{commit[:80]!r} is no commit hash", "Give the hash, or HEAD.")
    known = None
    if commit and checkout:
        with contextlib.suppress(git.Distrusted):  # another machine's git can vouch for it
            known = git.commit(checkout, commit) or git.commit(project["path"], commit)
    return {
        "project": identity.published_name(identity.current(project)),
        "text": text,
        "commit": known or commit.lower(),
        "known": bool(known),
        "next": next_step,
    }


def after_checkpoint(context: Context, project: LocalProject) -> CheckpointNews:
    """Publish the project's unshared work too, since the checkpoint may be the last act here."""
    news: CheckpointNews = {"registered": "", "warnings": project.get("warnings", [])}
    if "path" not in project:  # the caller is on another machine
        return news
    if project.get("is_new"):
        news["registered"] = project["path"]
        context = context.but(config=registry.including(context.config, project))
    try:
        sync(context, identity.current(project)["id"], pages=False)
    except (RadarError, OSError) as error:
        news["warnings"].append(f"unpushed and uncommitted work was not published: {cause(error)}")
    return news


def close_session(context: Context, project: LocalProject, event: Mapping[str, Any]) -> None:
    project = identity.current(project)
    collect.note_session(project, context.machine, event, time.time())
    # First comes what the next briefing needs, in case the lid closes.
    sync(context, project["id"], pages=False)
    sync(context, project["id"])
