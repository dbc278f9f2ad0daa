"""What this machine sees of its registered projects."""

import contextlib
import functools
import os
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from radar_hooks.core import actor
from radar_hooks.core.errors import RadarError, cause
from radar_hooks.core.git import git, worktrees
from radar_hooks.core.settings.records import Config
from radar_hooks.core.store import inputs, kinds, local
from radar_hooks.handover.projects import identity, known, registry
from radar_hooks.handover.projects.collectors import chat, orders, unended
from radar_hooks.handover.projects.collectors.git import collect as collect_git
from radar_hooks.handover.projects.records import (
    Activity,
    LocalProject,
    ProjectName,
    StoredStatement,
)
from radar_hooks.handover.projects.shared import activity, activity_files, unite
from radar_hooks.handover.projects.statements import AUTOMATIC, Statement
from radar_hooks.vault.context import Context

_SESSION_EVENTS = {"compact": "was compacted", "running": "was under way"}
_UUID_LENGTH = 36
_MOST_UNENDED = 5  # transcripts that one question reads for a project


def _short_id(conversation: str) -> str:
    """An id that is no UUID may begin with a prefix and the time, which many sessions share."""
    if len(conversation) == _UUID_LENGTH:
        return conversation[:8]
    return conversation[:16]


def note_session(project: ProjectName, machine: str, event: Mapping[str, Any], now: float) -> None:
    """Record a session on this machine first, so that a drive that is away loses nothing."""
    machine = actor.label(machine)
    what = _SESSION_EVENTS.get(event["kind"], "ended")
    reference = f"{event['host']} session {_short_id(event['conversation'])}"
    ended = Statement("automatic", f"A session {what}", "hook", reference, *AUTOMATIC, now, machine)
    seen = [ended.dump()]
    problems = []
    said = []
    if event["transcript"]:
        try:
            said = chat.statements(event["host"], event["transcript"], reference, now, machine)
        except OSError as error:
            problems.append(f"the transcript of {reference}: {cause(error)}")
    if said:
        seen += [statement.dump() for statement in said]
    else:  # asking "where was I?" must not erase the answer
        seen += [one for one in session_statements(project) if one["kind"] == "chat"]
    chat_at = now if said else _chat_at(project)
    stored = {"seen": seen, "unreadable": problems, "chat_at": chat_at}
    local.write_json(_session_path(project["id"]), stored)


def note_unended(context: Context, only: LocalProject | None = None, asking: str = "") -> None:
    """Take in each project's latest chat, if no end of a session has brought it."""
    settings = known.with_known(context.config)
    around = functools.cache(lambda folder: registry.around(settings, folder))
    projects = {}
    by_project = defaultdict(list)
    for one in unended.latest_first(context.root):
        project = around(one.folder)
        if project and one.id != asking and (not only or only["id"] == project["id"]):
            projects[project["id"]] = project
            by_project[project["id"]].append(one)
    machine = actor.label(context.machine)
    for project_id, conversations in by_project.items():
        _note_latest(identity.current(projects[project_id]), machine, conversations)


def _note_latest(
    project: ProjectName, machine: str, conversations: list[unended.Conversation]
) -> None:
    seen, unreadable = _last_session(project)
    before = [one["text"] for one in seen if one["kind"] == "chat"]
    for one in conversations[:_MOST_UNENDED]:
        if one.at <= _chat_at(project):
            return
        reference = f"{one.host} session {_short_id(one.id)}"
        # Hosts delete old transcripts, and a full home folder must not cost the answer.
        with contextlib.suppress(OSError, ValueError):
            said = chat.statements(one.host, one.transcript, reference, one.at, machine)
            if [statement.text for statement in said] in ([], before):
                continue  # small talk does not make a chat newer
            seen = [old for old in seen if old["kind"] != "chat"]
            seen += [statement.dump() for statement in said]
            stored = {"seen": seen, "unreadable": unreadable, "chat_at": one.at}
            local.write_json(_session_path(project["id"]), stored)
            return


def _chat_at(project: ProjectName) -> float:
    """The time outlasts a redacted chat, which must not come back from its transcript."""
    stored = _stored_for(project)
    last = max((one["at"] for one in stored.get("seen", [])), default=0)
    return float(stored.get("chat_at", last))


def session_statements(project: ProjectName) -> list[StoredStatement]:
    seen, _ = _last_session(project)
    return seen


def _session_path(project_id: str) -> str:
    return kinds.LAST_SESSION.path(local.key(project_id))


def _stored_session(project_id: str) -> dict[str, Any]:
    inputs.note_content(_session_path(project_id))
    return local.read_json(_session_path(project_id))


def _stored_for(project: ProjectName) -> dict[str, Any]:
    return _stored_session(project["id"]) or _stored_session(project.get("formerly", project["id"]))


def _last_session(project: ProjectName) -> tuple[list[StoredStatement], list[str]]:
    """Return what the last session left, and what it could not read."""
    stored = _stored_for(project)
    return list(stored.get("seen", [])), list(stored.get("unreadable", []))


def observe(context: Context, only: str = "") -> dict[str, Activity]:
    """Return an observation for each project id. Two clones of one repository are one project."""
    vault = context.vault
    machine = actor.label(context.config["machine"])
    found: dict[str, Activity] = {}
    clones_of: dict[str, list[LocalProject]] = {}
    for clones in _clones_by_project(context.config):
        if only and all(clone["id"] != only for clone in clones):
            continue
        record = _start_record(clones, machine)
        found[record["project"]["id"]] = record
        clones_of[record["project"]["id"]] = clones
    awaited = _awaited_commits(activity_files.read(vault).records, found)
    for project_id, record in found.items():
        already_read: set[str] = set()
        for clone in clones_of[project_id]:
            # Orders come first, so that a receipt counts as newer than the change to its own file.
            _add_orders(clone, record)
            _add_git(clone, record, awaited[project_id], already_read)
    return found


def shareable(record: Activity, settings: Config) -> Activity:
    if settings["share_chat"]:
        return record
    return {**record, "seen": [one for one in record["seen"] if one["kind"] != "chat"]}


def _clones_by_project(settings: Config) -> list[list[LocalProject]]:
    by_id = defaultdict(list)
    for registered in registry.registered(settings):
        project = identity.current(registered)
        by_id[identity.latest_id(project)].append(project)
    return list(by_id.values())


def _start_record(clones: list[LocalProject], machine: str) -> Activity:
    up_to_date = [clone for clone in clones if clone["id"] == identity.latest_id(clone)]
    record = activity.empty((up_to_date or clones)[0], machine)
    record["unread_sources"] = []
    one_for_each_id = {clone["id"]: clone for clone in clones}
    for clone in one_for_each_id.values():
        seen, unreadable = _last_session(clone)
        record["seen"] += seen
        record["unreadable"] += unreadable
    for clone in clones:
        for key, linked in identity.links(clone).items():
            if key not in record["project"]:
                record["project"][key] = linked
    return record


def _awaited_commits(published: list[Activity], own: dict[str, Activity]) -> dict[str, list[str]]:
    """Return, by project, the commits that checkpoints name and git has yet to vouch for."""
    records = unite.united([*published, *own.values()])
    named: dict[str, set[str]] = defaultdict(set)
    for record in records:
        for checkpoint in record["checkpoints"]:
            if checkpoint.get("commit") and checkpoint["source_type"] != "git":
                named[record["project"]["id"]].add(checkpoint["commit"])
    return {name: sorted(named[unite.id_among(records, record)]) for name, record in own.items()}


def _report(record: Activity, message: str, *source_types: str) -> None:
    record["unreadable"].append(message)
    record["unread_sources"] = sorted({*record["unread_sources"], *source_types})


def _add_git(
    clone: LocalProject, record: Activity, awaited: list[str], already_read: set[str]
) -> None:
    """A worktree may be registered beside its main folder, so `already_read` lists the clones."""
    path = clone["path"]
    name = clone["name"]
    machine = record["machine"]
    if not os.path.isdir(path):
        message = f"the folder of {name} on {machine}: it is gone"
        _report(record, message, *activity.SOURCES_IN_FOLDER)
        return
    is_plain_folder = clone["id"].startswith("folder-")
    if is_plain_folder and not os.path.exists(os.path.join(path, ".git")):
        return
    shared_folder = worktrees.shared_folder(path)
    if shared_folder in already_read:
        return
    already_read.add(shared_folder)

    subject = f"git on {machine}"
    try:
        seen, unread_worktrees = collect_git(path, machine)
        record["known_commits"] += [commit for commit in awaited if git.commit(path, commit)]
        if not is_plain_folder and not git.place_of(clone["id"]):
            with contextlib.suppress(OSError):
                git.settle(path, clone["id"])
    except git.Distrusted as error:
        _report(record, f"{subject}: it refuses to read {name}: {error.WHY}", "git")
    except RadarError:
        _report(record, f"{subject}: it cannot read {name}", "git")
    else:
        record["seen"] += [statement.dump() for statement in seen]
        for worktree in unread_worktrees:
            _report(record, f"{subject}: it cannot read the worktree {worktree}", "git")


def _add_orders(clone: LocalProject, record: Activity) -> None:
    machine = record["machine"]
    path = clone.get("orders")
    if not path:
        path = os.path.join(clone["path"], registry.ORDERS_FILE)
        if not os.path.lexists(path):
            return
    try:
        found, problems = orders.collect(path, machine)
    except (OSError, ValueError) as error:
        found = []
        problems = [f"{os.path.basename(path)}: {cause(error)}"]
    record["seen"] += [statement.dump() for statement in found]
    for problem in problems:
        _report(record, f"work orders on {machine}: {problem}", "work_order")
