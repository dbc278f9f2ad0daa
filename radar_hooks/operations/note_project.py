"""Which project a new note belongs to. Only the caller's machine knows, so it is asked first."""

import os

from radar_hooks.core.errors import RadarError, Refused
from radar_hooks.handover.projects import known, registry
from radar_hooks.index.triggers import when as triggers
from radar_hooks.knowledge.catalog import facts
from radar_hooks.knowledge.notes import own_header
from radar_hooks.vault.context import Context
from radar_hooks.vault.markdown.headers import header
from radar_hooks.vault.writing.writer import body_of

NONE = "none"


def choose(context: Context, asked: str, text: str, type: str, when: list[str]) -> str:
    """Return what to pass to `add` as the project, given its other arguments."""
    if asked.strip().lower() == NONE:
        return ""
    if asked:
        return _name_of(context, asked)
    if not context.folder or _is_in_vault(context):
        return ""
    stated = header.Header(header.with_lower_keys(own_header.split(body_of(text)).values))
    if stated.texts("project", "projekt"):
        return ""
    if any(map(triggers.is_always, [*when, *(triggers.declared(stated) or [])])):
        return ""  # the key would keep the rule from every other project
    note_type = facts.type_of(stated if type == "note" else header.Header({"type": type}))
    if note_type == "project":
        return ""  # a page is a project by itself, and the key would join it to this one
    here = registry.around(context.config, context.folder)
    if here:
        return here["name"]
    if note_type == "decision":  # no other note tells the vault of an unregistered repository
        return _make_known(context, context.folder)
    return ""


def for_card(context: Context, asked: str) -> str:
    """A card belongs where a plain note would."""
    return choose(context, asked, "card", "note", [])


def _name_of(context: Context, asked: str) -> str:
    """A folder stands for its project, since a path means nothing on another machine."""
    first_part = asked.replace("\\", "/").partition("/")[0]
    if first_part not in (".", "..") and not os.path.isabs(asked):
        return asked
    folder = os.path.join(context.folder, asked)
    name = ""
    if context.folder and os.path.isdir(folder):
        project = registry.around(context.config, folder)
        name = project["name"] if project else _make_known(context, folder)
    if not name:
        raise Refused(f"{asked} is no project's folder", "Give the project's name.")
    return name


def _make_known(context: Context, folder: str) -> str:
    """Return the name of the unregistered repository, unless a person wants it left alone."""
    top = known.repository_of(context.config, folder)
    if not top:
        return ""
    try:
        project = registry.identify(top)
        return project["name"] if known.note(context.config, project) else ""
    except (OSError, RadarError):
        return ""  # a sandbox or a git that refuses must not cost the note


def _is_in_vault(context: Context) -> bool:
    """The vault is no project, and looking at a stalled drive would hang the command."""
    roots = (os.path.join(context.root, ""), os.path.join(context.real_root, ""))
    return os.path.join(context.folder, "").startswith(roots)
