"""All sources' statements by project. Nothing here makes a statement surer than its evidence."""

import os
import re
from dataclasses import dataclass, field
from typing import Any

from radar_hooks.base.errors import RadarError, cause
from radar_hooks.board import overview, parse
from radar_hooks.catalog import setters
from radar_hooks.markdown import dates
from radar_hooks.projects import statements
from radar_hooks.projects.collectors import orders, pages
from radar_hooks.projects.collectors.pages import slug
from radar_hooks.projects.statements import Statement
from radar_hooks.vault import names, write
from radar_hooks.vault.marker import Vault

Json = dict[str, Any]


@dataclass
class Project:
    id: str
    name: str
    names: set[str] = field(default_factory=set)
    statements: list[Statement] = field(default_factory=list)
    unreadable: list[str] = field(default_factory=list)
    earlier: dict[str, str] = field(
        default_factory=dict
    )  # the ids that it had, each with its name then


def read_note(
    vault: Vault, path: str, known: tuple[str, Json] | None, records: setters.Records | None = None
) -> tuple[str, Json]:
    """Return what one note says. It is parsed again only if it, a record of setters or a setting has changed.

    Without `records` the look is quick: what the records of other notes said is taken from `known`.
    """
    changed = os.stat(vault.path(path)).st_mtime
    data = write.read(vault, path)  # an edit can keep size and time
    own_record = setters.state(vault, names.setters_path(path))
    mark = f"{write.sha256(data or b'')} {changed} {own_record} {vault.settings['unsigned_notes']} "
    if records:
        mark += records.state
    if known and known[0].startswith(mark):
        return known
    note = names.parse_note(path, data)
    set_by = (records or setters.Records(vault)).of(note)
    values = {
        key: write.sha256(repr(note.header.values.get(key)).encode()) for key in setters.STATED
    }
    if known and not records:
        for key, (value, by, at) in known[1].get("set_by", {}).items():
            if values[key] == value:
                set_by.setdefault(key, setters.Setter(by, at))
    content = pages.read(note, changed, set_by, vault.settings)
    content["set_by"] = {key: [values[key], *setter] for key, setter in set_by.items()}
    content["unreadable"] = setters.damage(vault, path)
    return mark, content


def with_doubts(note: Json, relations: Json) -> Json:
    """A note's flags hold for what it says."""
    status = (
        "conflicted"
        if "conflicts" in relations
        else "stale"
        if "stale" in relations or note["corrected"]
        else ""
    )
    why = (
        f"conflicts with {', '.join(relations['conflicts'])}"
        if "conflicts" in relations
        else "check its note first"
    )
    doubt = {"status": status, "confidence": 0.5, "detail": why} if status else {}
    return {**note, "statements": [{**one, **doubt} for one in note["statements"]]}


def belongs(note: Json, project: Project) -> bool:
    if note["repository"]:
        return note["repository"] in (project.id, *project.earlier)
    return bool(project.names & set(note["names"]))


def named_in(records: list[Json]) -> dict[str, Project]:
    """The records' projects by id, still without statements."""
    projects: dict[str, Project] = {}
    for record in records:
        project = projects.setdefault(
            record["project"]["id"], Project(record["project"]["id"], record["project"]["name"])
        )
        project.names.add(slug(record["project"]["name"]))
        if "was" in record:
            project.earlier.setdefault(record["was"], record["project"]["name"])
    return projects


def merge(
    vault: Vault, records: list[Json], notes: dict[str, Json]
) -> tuple[list[Project], list[str]]:
    """The projects, and the sources that could not be read."""
    projects = named_in(records)
    for record in records:
        project = projects[record["project"]["id"]]
        newest_first = record["checkpoints"][::-1] + record["seen"] + record["ingested"][::-1]
        project.statements += map(statements.load, newest_first)
        project.unreadable += record["unreadable"]
    for _, note in sorted(notes.items(), key=lambda item: (not item[1]["page"], item[0])):
        owners = [project for project in projects.values() if belongs(note, project)]
        if note["page"] and not owners:
            name = note["repository"] or f"page-{slug(note['title'])}"
            owners = [projects.setdefault(name, Project(name, note["title"]))]
        for project in owners:
            project.names.update(note["names"] if note["page"] else ())
            project.statements += map(statements.load, note["statements"])
            project.unreadable += note.get("unreadable", [])
    unreadable = _add_cards(vault, list(projects.values()))
    for project in projects.values():
        own = [record for record in records if record["project"]["id"] == project.id]
        _upgrade(
            project,
            {c for r in own for c in r["known_commits"]},
            {name for r in records for name in r["confirmed"]},
        )
        orders.clear_failures(project.statements)
        _mark_conflicts(project.statements)
    return list(projects.values()), unreadable


def _add_cards(vault: Vault, projects: list[Project]) -> list[str]:
    try:
        board = overview.load(vault)
    except (OSError, RadarError) as error:
        return [f"the board: {error.message if isinstance(error, RadarError) else cause(error)}"]
    for card in (card for card in board.cards if card.lane.role != parse.ARCHIVE):
        named = {
            slug(name)
            for name in [card.detail("project"), *re.findall(r"(?:#|\[\[)([\w -]+)", card.title)]
        }
        machine, author, since = _last_hand(card)
        state = "done" if card.is_done else "running" if card.claims else "open"
        trust = statements.trust_in(author, vault.settings)
        reference = f"{vault.settings['board']}#^{card.id}"
        for project in (project for project in projects if project.names & named):
            at = dates.moment(since) or 0
            project.statements.append(
                Statement("task", card.title, "board", reference, *trust, at, machine, state)
            )
    if board.merge_line:
        return [f"the board as a whole: it has merge marks from line {board.merge_line}"]
    return []


def _last_hand(card: parse.Card) -> tuple[str, str, str]:
    """Machine, actor and time of whoever gave the card its state. An open card is on no machine."""
    finished = card.signatures("done-by")[::-1] if card.is_done else []
    if signed := finished or card.claims:
        return signed[0]
    _, author, since = (
        card.signatures("reopened-by") or card.signatures("added-by") or [("", "", "")]
    )[-1]
    return "", author, since


def _upgrade(project: Project, known_commits: set[str], confirmed: set[str]) -> None:
    for one in project.statements:
        if one.kind == "checkpoint" and one.commit in known_commits and one.source_type != "person":
            verify(one, one.commit)
        if one.id in confirmed and one.kind not in ("chat", "automatic"):
            (one.status, one.confidence), one.detail = statements.PERSON, "a person confirmed this"


def verify(checkpoint: Statement, commit: str) -> None:
    checkpoint.status, checkpoint.confidence = statements.DETERMINISTIC
    checkpoint.source_type, checkpoint.reference, checkpoint.commit = "git", commit, commit
    checkpoint.detail = (
        f"git knows the commit {commit[:10]}; the text is its author's own and was not checked"
    )


def _mark_conflicts(found: list[Statement]) -> None:
    """Something is called done, and its work order failed."""
    finished = [
        one for one in found if one.state == "done" and one.source_type in ("vault", "board")
    ]
    for order in [
        one for one in found if one.source_type == "work_order" and one.state == "failed"
    ]:
        for claim in finished:
            said = f"-{slug(claim.text)}-"
            named = any(f"-{slug(name)}-" in said for name in (order.text, order.reference))
            if claim.kind == "workstream" or (claim.kind == "task" and named):
                claim.status = order.status = "conflicted"
                claim.confidence = order.confidence = 0.5
                claim.detail = (
                    f'says done, but the work order {order.reference} "{order.text}" failed'
                )
                order.detail = f'failed, but {claim.reference} says "{claim.text}" is done'
