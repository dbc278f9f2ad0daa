"""Which project a new note belongs to. Only the caller's machine knows, so it is asked first."""

import os
from typing import NamedTuple

from radar_hooks.core.errors import RadarError, Refused
from radar_hooks.handover.projects import known, registry
from radar_hooks.index.triggers import when as triggers
from radar_hooks.knowledge.catalog import facts
from radar_hooks.knowledge.notes import own_header
from radar_hooks.vault.context import Context, is_inside
from radar_hooks.vault.markdown.headers import header
from radar_hooks.vault.writing.writer import body_of

NONE = "none"


class Chosen(NamedTuple):
    project: str = ""
    written_in: str = ""  # where the caller works, if the note does not say so otherwise


def choose(context: Context, asked: str, text: str, type: str, when: list[str]) -> Chosen:
    """Return what to pass to `add`, given its other arguments."""
    if asked.strip().lower() == NONE:
        return Chosen()
    current = here(context)
    if asked:
        name = _name_of(context, asked)
        return Chosen(name, "" if name == current else current)
    stated = header.Header(header.with_lower_keys(own_header.split(body_of(text)).values))
    note_type = facts.type_of(stated if type == "note" else header.Header({"type": type}))
    # The key would keep a rule from every other project, and join a project's page to this one.
    is_rule = any(map(triggers.is_always, [*when, *(triggers.declared(stated) or [])]))
    if is_rule or note_type == "project" or stated.texts("project", "projekt"):
        return Chosen(written_in=current)
    return Chosen(current)


def here(context: Context) -> str:
    """Return the name of the project in which the caller works, registered or not."""
    if not context.folder or _is_in_vault(context):
        return ""
    return _name_around(context, context.folder)


def for_card(context: Context, asked: str) -> str:
    """A card belongs where a plain note would."""
    return choose(context, asked, "card", "note", []).project


def _name_of(context: Context, asked: str) -> str:
    """A folder stands for its project, since a path means nothing on another machine."""
    first_part = asked.replace("\\", "/").partition("/")[0]
    if first_part not in (".", "..") and not os.path.isabs(asked):
        return asked
    folder = os.path.join(context.folder, asked)
    name = ""
    if context.folder and os.path.isdir(folder):
        name = _name_around(context, folder)
    if not name:
        raise Refused(f"{asked} is no project's folder", "Give the project's name.")
    return name


def _name_around(context: Context, folder: str) -> str:
    """An unregistered repository becomes known, unless a person wants it left alone."""
    project = known.around(context.config, folder)
    if project:
        return project["name"]
    top = known.repository_of(context.config, folder)
    if not top:
        return ""
    try:
        project = registry.identify(top)
        return project["name"] if known.note(context.config, project) else ""
    except (OSError, RadarError):
        # A sandbox or a git that refuses must cost neither the note nor its project.
        return next(iter(context.but(folder=folder).project_names), "")


def _is_in_vault(context: Context) -> bool:
    """The vault is no project, and looking at a stalled drive would hang the command."""
    return is_inside(context.folder, context.root) or is_inside(context.folder, context.real_root)
