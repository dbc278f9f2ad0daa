"""All sources' statements by project. Nothing here makes a statement surer than its evidence."""

from dataclasses import dataclass, field

from radar_hooks.core.texts import projects as texts
from radar_hooks.core.texts.reader import in_language
from radar_hooks.handover.projects import statements
from radar_hooks.handover.projects.collectors import cards, orders
from radar_hooks.handover.projects.collectors.pages import slug
from radar_hooks.handover.projects.records import Activity, NoteContent
from radar_hooks.handover.projects.shared import confirmations
from radar_hooks.handover.projects.statements import Statement
from radar_hooks.vault.marker import Vault


@dataclass
class Project:
    id: str
    name: str
    names: set[str] = field(default_factory=set)
    statements: list[Statement] = field(default_factory=list)
    unreadable: list[str] = field(default_factory=list)
    earlier: dict[str, str] = field(default_factory=dict)  # its earlier ids, each with its name
    keys: dict[str, str] = field(default_factory=dict)  # of its notes' statements, by id
    confirmations: dict[str, list[str]] = field(default_factory=dict)  # by statement's id

    def key_of(self, statement_id: str) -> str:
        return self.keys.get(statement_id, statement_id)

    def has_id(self, project_id: str) -> bool:
        return project_id == self.id or project_id in self.earlier


def belongs(note: NoteContent, project: Project) -> bool:
    if note["repository"]:
        return project.has_id(note["repository"])
    return not project.names.isdisjoint(note["names"])


def named_in(records: list[Activity]) -> dict[str, Project]:
    """Return the records' projects by id, still without statements."""
    projects: dict[str, Project] = {}
    for record in records:
        project_id = record["project"]["id"]
        name = record["project"]["name"]
        project = projects.setdefault(project_id, Project(project_id, name))
        project.names.add(slug(name))
        if "was" in record:
            project.earlier.setdefault(record["was"], name)
    return projects


def merge(
    vault: Vault, records: list[Activity], notes: dict[str, NoteContent]
) -> tuple[list[Project], list[str]]:
    """Return the projects, each with its statements newest first, and what could not be read."""
    projects = named_in(records)
    for record in records:
        _add_record(projects[record["project"]["id"]], record)
    for path in sorted(notes, key=lambda path: (not notes[path]["page"], path)):
        _add_note(projects, notes[path])
    board_cards, unreadable = cards.collect(vault)
    withdrawn = confirmations.taken_back(records)
    anywhere = confirmations.standing(records, withdrawn)
    for project in projects.values():
        for card in board_cards:
            if project.names & card.names:
                project.statements.append(cards.statement(card, vault.settings))
        own = confirmations.standing(_records_about(project, records), withdrawn)
        _add_confirmations(project, own, anywhere)
        _upgrade(project, _known_commits(project, records))
        orders.clear_failures(project.statements)
        _mark_conflicts(project.statements)
        _doubt_shared_commits(project.statements)
        project.statements = _each_once_newest_first(project.statements)
    return list(projects.values()), unreadable


def verify(checkpoint: Statement, commit: str) -> None:
    why = in_language(texts.COMMIT_KNOWN, commit=commit[:10])
    checkpoint.set_trust(statements.DETERMINISTIC, why)
    checkpoint.source_type = "git"
    checkpoint.reference = commit
    checkpoint.commit = commit


def _add_record(project: Project, record: Activity) -> None:
    newest_first = [*reversed(record["checkpoints"]), *record["seen"]]
    newest_first += reversed(record["ingested"])
    project.statements += map(statements.load, newest_first)
    project.unreadable += record["unreadable"]


def _add_note(projects: dict[str, Project], note: NoteContent) -> None:
    owners = [project for project in projects.values() if belongs(note, project)]
    if note["page"] and not owners:
        project_id = note["repository"] or _page_id(note["title"])
        owners = [projects.setdefault(project_id, Project(project_id, note["title"]))]
    for project in owners:
        if note["page"]:
            project.names.update(note["names"])
        project.statements += map(statements.load, note["statements"])
        project.keys.update(note.get("keys", {}))
        project.unreadable += note.get("unreadable", [])


def _known_commits(project: Project, records: list[Activity]) -> set[str]:
    known: set[str] = set()
    for record in records:
        if record["project"]["id"] == project.id:
            known.update(record["known_commits"])
    return known


def _records_about(project: Project, records: list[Activity]) -> list[Activity]:
    """A project may have been only a page when something in it was confirmed."""
    ids = {project.id, *(_page_id(name) for name in project.names)}
    return [record for record in records if record["project"]["id"] in ids]


def _page_id(name: str) -> str:
    return f"page-{slug(name)}"


def _add_confirmations(
    project: Project, own: dict[str, list[str]], anywhere: dict[str, list[str]]
) -> None:
    """An id is unique in the vault. A key names no folder, so it holds in its project alone."""
    for one in project.statements:
        found = {*anywhere.get(one.id, []), *own.get(project.key_of(one.id), [])}
        if found and one.kind not in statements.NEVER_CONFIRMED:
            project.confirmations[one.id] = sorted(found)


def _upgrade(project: Project, known_commits: set[str]) -> None:
    for one in project.statements:
        if one.kind == "checkpoint" and one.commit in known_commits and one.source_type != "person":
            verify(one, one.commit)
        if one.id in project.confirmations and one.status not in statements.IN_DOUBT:
            one.set_trust(statements.PERSON, in_language(texts.BY_PERSON))


def _mark_conflicts(found: list[Statement]) -> None:
    """Mark what is called done although its work order failed."""
    done = [one for one in found if one.state == "done" and one.source_type in ("vault", "board")]
    failed = [one for one in found if one.state == "failed" and one.source_type == "work_order"]
    for order in failed:
        for finished in done:
            if not _is_about(order, finished):
                continue
            finished.set_trust(
                statements.CONFLICTED,
                in_language(texts.ORDER_FAILED, order=order.reference, text=order.text),
            )
            order.set_trust(
                statements.CONFLICTED,
                in_language(texts.CALLED_DONE, place=finished.reference, text=finished.text),
            )


def _doubt_shared_commits(found: list[Statement]) -> None:
    """Each machine calls its unpushed commits its own, although a clone may have been copied."""
    unpushed = [one for one in found if one.kind == "work" and one.state == "open"]
    for one in unpushed:
        holders = {other.machine for other in unpushed if other.reference == one.reference}
        others = sorted(holders - {one.machine})
        if others:
            why = in_language(texts.SAME_COMMIT, machines=", ".join(others))
            one.set_trust(statements.CONFLICTED, why)


def _is_about(order: Statement, finished: Statement) -> bool:
    if finished.kind == "workstream":
        return True
    said = f"-{slug(finished.text)}-"
    is_named = any(f"-{slug(name)}-" in said for name in (order.text, order.reference))
    return finished.kind == "task" and is_named


def _each_once_newest_first(found: list[Statement]) -> list[Statement]:
    """Several machines see the same commit. What is equally new stays in its source's order."""
    by_id: dict[str, Statement] = {}
    for one in found:
        by_id.setdefault(one.id, one)
    return sorted(by_id.values(), key=lambda one: -one.at)
