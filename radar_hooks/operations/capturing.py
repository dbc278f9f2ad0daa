"""Capture each saved article of a folder. One that cannot be taken does not stop the rest."""

from collections.abc import Callable
from pathlib import Path
from typing import TypedDict

from radar_hooks.core.errors import Refused, cause
from radar_hooks.knowledge.capture import article, saved_files
from radar_hooks.knowledge.capture.capture import capture
from radar_hooks.knowledge.capture.memories import Problem
from radar_hooks.operations import note_project
from radar_hooks.operations.perform import perform
from radar_hooks.vault import choice
from radar_hooks.vault.context import Context
from radar_hooks.vault.names import outside


class Captured(TypedDict):
    origin: str
    path: str


class Report(TypedDict):
    captured: list[Captured]
    known: list[Captured]  # captured before
    in_vault: list[str]  # notes that need no copy, such as a web clipper's
    other_files: list[str]
    problems: list[Problem]
    warnings: list[str]


def run(context: Context, folder: Path, on_progress: Callable[[int, int], None]) -> Report:
    found = saved_files.listing(folder)
    report: Report = {
        "captured": [],
        "known": [],
        "in_vault": [],
        "other_files": [str(file) for file in found.other if _may_see(context, file)],
        "problems": found.problems,
        "warnings": [],
    }
    for done, file in enumerate(found.articles):
        on_progress(done, len(found.articles))
        if not _may_see(context, file):
            continue
        if file.suffix.lower() == ".md" and file.resolve().is_relative_to(context.real_root):
            report["in_vault"].append(str(file))
            continue
        try:
            _capture(context, file, report)
        except Refused as error:
            report["problems"].append({"origin": str(file), "cause": error.message})
    return report


def _may_see(context: Context, file: Path) -> bool:
    """Another vault's notes stay there. An agent must not learn even the name of an ignored one."""
    try:
        choice.check_file(context, str(file))
        if not context.is_person:
            outside.check_not_ignored(str(file))
    except Refused:
        return False
    return True


def _capture(context: Context, file: Path, report: Report) -> None:
    try:
        with file.open("rb") as stream:
            data = article.read(stream)
    except OSError as error:
        raise Refused(cause(error)) from error
    found = article.extract(data, name=file.name)
    is_next = bool(report["captured"] or report["known"])
    project = note_project.here(context)
    result = perform(context, capture, **found, project=project, is_next=is_next)
    captured: Captured = {"origin": str(file), "path": context.full_name(result["path"])}
    warnings = result.get("warnings", [])
    if result["changed"]:
        report["captured"].append(captured)
    else:
        report["known"].append(captured)
    report["warnings"] += [f"{file}: {warning}" for warning in warnings]
