"""Observe projects on this machine, then publish what was seen."""

import contextlib
import re
import time
from collections.abc import Mapping
from typing import Any, TypedDict

from radar_hooks.core import actor
from radar_hooks.core.actor import Actor
from radar_hooks.core.errors import RadarError, Refused, Unreachable, cause
from radar_hooks.core.git import git
from radar_hooks.core.projects import overlap
from radar_hooks.handover.projects import collect, identity, known, registry
from radar_hooks.handover.projects.publish import publish
from radar_hooks.handover.projects.records import LocalProject, ProjectName, Published
from radar_hooks.handover.projects.shared import activity, activity_files, unite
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
    if context.is_read_only:  # `sync` may still pull it
        return Published(added=0, projects=0, warnings=[])
    context = context.but(actor=Actor("process:sync", actor.label(context.machine)))
    observed = context.look(collect.observe, only)
    if context.vault_name and not only:  # its readers are not told what else this machine works on
        limit = context.config["vaults"][context.vault_name]["projects"]
        observed = {
            key: record
            for key, record in observed.items()
            if overlap([key, record["project"]["name"]], limit)
        }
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


def notice(context: Context, folder: str) -> LocalProject | None:
    """Return a conversation's project. A new one becomes known, and is joined if it is shared."""
    registered = registry.around(context.config, folder)
    if registered:
        return registered
    top = known.repository_of(context.config, folder)
    if not top:
        return None
    try:
        project = registry.identify(top)
    except git.Distrusted:
        return None  # another user's repository
    if not known.note(context.config, project):
        return None
    known.around(context.config, top)  # which remembers a worktree, for when it is gone
    with contextlib.suppress(Unreachable):  # the next conversation asks again
        name = context.look(shared_name, project)
        if name:
            return registry.add(project["path"], name)
    return project


def shared_name(context: Context, project: LocalProject) -> str:
    """Return the name under which the clone's project is shared already, or an empty string."""
    project = identity.current(project)
    if identity.rank(project["id"]) == identity.FOLDER:
        return ""  # a folder's name is no evidence
    for other in registry.registered(context.config):
        if identity.latest_id(identity.current(other)) == identity.latest_id(project):
            return other["name"]
    own = activity.empty(project, actor.label(context.machine))
    records = activity_files.read(context.vault).records
    wanted = project["id"]
    # A clone without a remote may be a private copy, so its first commit ties it to no remote.
    if identity.rank(wanted) == identity.REMOTE:
        records = unite.united([*records, own])
        wanted = unite.id_among(records, own)
    for record in records:
        if record["project"]["id"] == wanted and not identity.same_machine(record, own):
            return record["project"]["name"]
    return ""


def close_session(context: Context, project: LocalProject, event: Mapping[str, Any]) -> None:
    project = identity.current(project)
    collect.note_session(project, context.machine, event, time.time())
    if not registry.around(context.config, project["path"]):
        _keep_here(context, project)
        return
    # First comes what the next briefing needs, in case the lid closes.
    sync(context, project["id"], pages=False)
    sync(context, project["id"])


def _keep_here(context: Context, project: LocalProject) -> None:
    alone = context.but(config=registry.including({**context.config, "projects": {}}, project))
    with contextlib.suppress(Unreachable):  # the session is noted, and the hooks report the drive
        for record in alone.look(collect.observe).values():
            seen = [
                one for one in record["seen"] if one["source_type"] in activity.SOURCES_IN_FOLDER
            ]
            known.keep_seen(project, seen)
