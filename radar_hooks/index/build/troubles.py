"""What a refresh found that keeps text from recall, or fails to. Hooks read it without a search."""

from __future__ import annotations

import os

from radar_hooks.core import text
from radar_hooks.core.store import kinds, local
from radar_hooks.vault import marker, scope
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.traces import placeholders

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection

    from radar_hooks.index.records import Facts

_MOST_NAMED = 3


def save(
    vault: Vault,
    copies: list[str],
    evicted: list[str],
    patterns: list[str],
    paths: Collection[str],
    facts: dict[str, Facts],
) -> None:
    """`paths` are those of all notes. One that has no facts may be missing from `facts`."""
    found = {
        "copies": copies,
        "evicted": evicted,
        "patterns": patterns,
        "scopes": _about_scopes(vault, paths, facts),
    }
    record = {"ignore": vault.settings["ignore"], **found}
    local.update_json(kinds.TROUBLES.path(vault.root), record)


def lines(vault: Vault) -> list[str]:
    record = local.read_json(kinds.TROUBLES.path(vault.root))
    if record.get("ignore") != vault.settings["ignore"]:
        return []  # it may name notes that are ignored now
    found = []
    copies = [path for path in record.get("copies", []) if os.path.lexists(vault.path(path))]
    if copies:
        found.append(
            f"Text that stands only in a sync-conflict copy is not recalled: {_some(copies)}. "
            "The person should move it into the note, and delete the copy."
        )
    if record.get("evicted"):
        found.append(
            f"Not recalled, since {placeholders.REASON}: {_some(record['evicted'])}. "
            f"{placeholders.FIX}"
        )
    if record.get("patterns"):
        found.append(about_patterns(record["patterns"]))
    return [*found, *record.get("scopes", [])]


def _about_scopes(vault: Vault, paths: Collection[str], facts: dict[str, Facts]) -> list[str]:
    """Every project's briefing says this, so it names no note or folder."""
    found = []
    entries = vault.settings["scoped_folders"]
    idle = [one for one in entries if not any(scope.of_folder(one, path) for path in paths)]
    if idle:
        found.append(
            f"In {marker.MARKER}, entry {entries.index(idle[0]) + 1} of `scoped_folders` "
            "matches no folder with notes, and so keeps nothing in its project."
        )
    lost = [path for path in facts if scope.kept_in(vault.settings, path, facts[path]) == []]
    if lost:
        found.append(
            f"No agent gets {text.count(len(lost), 'note')} with `scope: project` and no "
            "`project`. The person should name the project in the header."
        )
    return found


def about_patterns(patterns: list[str]) -> str:
    return f"In {marker.MARKER}, `ignore` matches nothing, and so hides nothing: {_some(patterns)}."


def _some(names: list[str]) -> str:
    return text.some([text.one_line(name, 120) for name in names], _MOST_NAMED)
