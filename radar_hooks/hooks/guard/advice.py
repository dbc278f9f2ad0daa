"""What the guard tells an agent to do instead."""

from __future__ import annotations

import os

from radar_hooks.core import text
from radar_hooks.hosts import command
from radar_hooks.vault import marker

TYPE_CHECKING = False
if TYPE_CHECKING:
    from radar_hooks.vault.context import Context


def for_denial(context: Context, path: str, removal: bool) -> str:
    note = command.quote(text.printable(context.full_name(path)))
    if context.is_read_only:
        return (
            f"{note} is in a vault that this machine only reads. If it is wrong, tell the person. "
            f'For a note of your own, pass the text on stdin to: {command.cli()} add "TITLE" '
            "--kind dated."
        )
    reason = f"{note} is in the shared vault, where direct writes lose other machines' text."
    return f"{reason} {_alternative(context, path, note, removal)}"


def _alternative(context: Context, path: str, note: str, removal: bool) -> str:
    vault = context.vault
    cli = command.cli()
    there = f" --vault {context.vault_name}" if context.vault_name else ""
    if path.lower() == marker.MARKER:
        return "It holds the settings of every machine. Ask the person to change it in an editor."
    if path.lower().startswith(".radar"):
        return f"That folder is radar-hooks' own. To clear stuck locks: {cli} unlock{there}."
    if path.lower() == vault.settings["board"].lower():
        return (
            f'Use {cli} board add "TITLE"{there} --finding "..." --done-when "...", '
            f"or board claim|move|done ID{there}."
        )
    if removal:
        return (
            f'Notes are never deleted. Flag it: {cli} correct {note} --reason "...". '
            f"Or: {cli} move {note} FOLDER/"
        )
    if not os.path.exists(vault.path(path)):
        return (
            f'Pass the text on stdin to: {cli} add "TITLE"{there} --kind dated '
            "(or durable, for a principle)."
        )
    return (
        f'Pass new text on stdin to: {cli} append {note} [--heading "H"]. '
        f'If it is wrong: {cli} correct {note} --reason "...". '
        f"One header key: {cli} set {note} KEY VALUE. "
        "A project page, topic summary, finding or draft: "
        f"{cli} revise {note} --expect-sha SHA (from read --json)."
    )
