"""Which project a new note belongs to. Only the caller's machine knows, so it is asked first."""

import os

from radar_hooks.core.errors import Refused
from radar_hooks.handover.projects import registry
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
    return ""


def _name_of(context: Context, asked: str) -> str:
    """A folder stands for its project, since a path means nothing on another machine."""
    first_part = asked.replace("\\", "/").partition("/")[0]
    if first_part not in (".", "..") and not os.path.isabs(asked):
        return asked
    folder = os.path.join(context.folder, asked)
    project = None
    if context.folder and os.path.isdir(folder):
        project = registry.around(context.config, folder)
    if not project:
        raise Refused(f"{asked} is no project's folder", "Give the project's name.")
    return project["name"]


def _is_in_vault(context: Context) -> bool:
    """The vault is no project, and looking at a stalled drive would hang the command."""
    roots = (os.path.join(context.root, ""), os.path.join(context.real_root, ""))
    return os.path.join(context.folder, "").startswith(roots)
