"""What the guard tells an agent to do instead."""

from __future__ import annotations

import os

from radar_hooks.core import text
from radar_hooks.hosts import command
from radar_hooks.vault import marker


def for_denial(vault: marker.Vault, path: str, removal: bool) -> str:
    note = command.quote(text.printable(path))
    reason = f"{note} is in the shared vault, where direct writes lose other machines' text."
    return f"{reason} {_alternative(vault, path, note, removal)}"


def _alternative(vault: marker.Vault, path: str, note: str, removal: bool) -> str:
    cli = command.cli()
    if path.lower() == marker.MARKER:
        return "It holds the settings of every machine. Ask the person to change it in an editor."
    if path.lower().startswith(".radar"):
        return f"That folder is radar-hooks' own. To clear stuck locks: {cli} unlock."
    if path.lower() == vault.settings["board"].lower():
        return (
            f'Use {cli} board add "TITLE" --finding "..." --done-when "...", '
            "or board claim|move|done ID."
        )
    if removal:
        return (
            f'Notes are never deleted. Flag it: {cli} correct {note} --reason "...". '
            f"Or: {cli} move {note} FOLDER/"
        )
    if not os.path.exists(vault.path(path)):
        return (
            f'Pass the text on stdin to: {cli} add "TITLE" --kind dated '
            "(or durable, for a principle)."
        )
    return (
        f'Pass new text on stdin to: {cli} append {note} [--heading "H"]. '
        f'If it is wrong: {cli} correct {note} --reason "...". '
        f"One header key: {cli} set {note} KEY VALUE. "
        "A project page, topic summary, finding or draft: "
        f"{cli} revise {note} --expect-sha SHA (from read --json)."
    )
