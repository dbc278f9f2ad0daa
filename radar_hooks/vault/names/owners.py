"""Whose a note says that it is. `scope` tells what follows from that."""

from radar_hooks.core.errors import RadarError
from radar_hooks.core.secrets import secrets
from radar_hooks.core.settings.records import Whose
from radar_hooks.vault import scope
from radar_hooks.vault.markdown import links
from radar_hooks.vault.markdown.note import Note
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.names import names

_MAX_PROJECT = 200
_MOST_PROJECTS = 50


def whose(note: Note) -> Whose:
    """What keeps a note in its project counts even in a header that cannot be read."""
    header = note.header
    stated = header.texts("project", "projekt")
    is_scoped = any(map(scope.is_word, header.texts("scope"))) or scope.is_stated(note.lines)
    if not stated and (is_scoped or header.problem):
        stated = scope.values_at_top(note.lines, "project", "projekt")
    is_page = header.text("type", "typ").lower() in ("project", "projekt")
    if not stated and is_page and is_scoped:
        stated = [note.title, note.name, *header.texts("aliases")]
    found: Whose = {}
    if stated:
        found["projects"] = [_project(name) for name in stated[:_MOST_PROJECTS]]
    if header.text(scope.WRITTEN_IN):
        found["written_in"] = _project(header.text(scope.WRITTEN_IN))
    elif not stated and is_page:  # so that `scoped_projects` covers a project's own page
        found["written_in"] = _project(note.title)
    if is_scoped:
        found["scoped"] = True
    return found


def _project(name: str) -> str:
    name = links.unwrapped(name).partition("#")[0].partition("|")[0].removesuffix(".md")
    return secrets.mask(name)[:_MAX_PROJECT]


def may_name(vault: Vault, path: str) -> bool:
    """Say whether the caller may be told of this note, as it is on the drive now."""
    if vault.viewer.is_person:
        return True
    try:
        stated = whose(names.read_note(vault, path))
    except (OSError, RadarError):
        stated = {}  # its folder may still tell
    return not scope.hides(vault, path, stated)
