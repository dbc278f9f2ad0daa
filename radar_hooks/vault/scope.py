"""Whose a note is, and whether it stays inside its project. Hooks import this.

The index stores what each note says. The vault's settings are applied as it is read, so a change
to them holds at once.
"""

from __future__ import annotations

from radar_hooks.core import folding

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from radar_hooks.core.settings.records import VaultSettings, Whose
    from radar_hooks.vault.marker import Vault

PROJECT = "project"
WRITTEN_IN = "radar_written_in"
_WORDS = (PROJECT, "projekt", "projects")
_KEYS = ("projects", "written_in", "scoped")
_TOP_LINES = 60


def is_word(value: str) -> bool:
    """Say whether `scope` with this value keeps a note. Other values are the user's own."""
    return value.strip().lower() in _WORDS


def is_stated(lines: Sequence[str]) -> bool:
    return any(map(is_word, values_at_top(lines, "scope")))


def values_at_top(lines: Sequence[str], *keys: str) -> list[str]:
    """Read keys above the first heading, from a header that may be too broken to parse."""
    found = []
    for line in lines[:_TOP_LINES]:
        if line.startswith(("# ", "## ", "```")):
            break
        key, _, value = line.replace("=", ":").partition(":")
        if key.strip(" \t\"'").lower() in keys:
            found.append(value.partition(" #")[0].strip(" \t\"':[]"))
    return list(filter(None, found))


def only_whose(facts: Whose) -> Whose:
    """Return a note's facts without all that does not matter here."""
    whose: Any = {key: value for key, value in facts.items() if key in _KEYS}
    found: Whose = whose
    return found


def is_set(settings: VaultSettings) -> bool:
    return bool(settings["scoped_folders"] or settings["scoped_projects"])


def kept_in(settings: VaultSettings, path: str, whose: Whose) -> list[str] | None:
    """Return the only projects that get the note, which may be none. None means all."""
    if not whose.get("scoped") and not is_set(settings):
        return None
    from radar_hooks.core import projects

    stated = whose.get("projects", [])
    writer = [whose["written_in"]] if "written_in" in whose else []
    covering = [of_folder(entry, path) for entry in settings["scoped_folders"]]
    if any(covering):
        return stated + [name for names in covering for name in names]
    if whose.get("scoped") or projects.overlap(stated + writer, settings["scoped_projects"]):
        return stated + writer
    return None


def of_folder(entry: str, path: str) -> list[str]:
    """Return the projects to which an entry of `scoped_folders` gives the path, if it covers it."""
    folder, _, named = entry.partition(":")
    steps = [step.strip() for step in folder.replace("\\", "/").split("/")]
    steps = [step for step in steps if step not in ("", ".", "**")]
    own = path.split("/")[:-1]
    if not steps or len(own) < len(steps):
        return []
    for step, name in zip(steps, own, strict=False):
        if step != "*" and folding.fold(step) != folding.fold(name):
            return []
    return named.split(",") if named.strip() else [own[len(steps) - 1]]


def keeps_from(settings: VaultSettings, path: str, whose: Whose, names: Sequence[str]) -> bool:
    """Say whether the note is kept from an agent in the project of these names."""
    owners = kept_in(settings, path, whose)
    return owners is not None and not _overlap(owners, names)


def keeps_out(vault: Vault, path: str, whose: Whose) -> bool:
    """Say whether the note is kept from hooks where the caller works."""
    owners = kept_in(vault.settings, path, whose)
    return owners is not None and not _overlap(owners, vault.viewer.projects)


def hides(vault: Vault, path: str, whose: Whose) -> bool:
    """Say whether the note is kept from the caller. A person sees all."""
    return not vault.viewer.is_person and keeps_out(vault, path, whose)


def hides_project(vault: Vault, *names: str) -> bool:
    """Say whether the cards and checkpoints of this project are kept from the caller."""
    return hides(vault, "", {"projects": list(names)})


def other_projects(vault: Vault, whose: Whose) -> list[str]:
    """Return the note's projects, unless the caller works in one of them."""
    stated = whose.get("projects", [])
    if not stated or _overlap(stated, vault.viewer.projects):
        return []
    return stated


def _overlap(some: Sequence[str], others: Sequence[str]) -> bool:
    from radar_hooks.core import projects

    return projects.overlap(some, others)
