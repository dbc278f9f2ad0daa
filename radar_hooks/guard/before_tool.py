"""Before a tool call: turn writes to the vault towards the verified writer. It fails open, and is no security."""

from __future__ import annotations

import os

from radar_hooks.base import text
from radar_hooks.base.fastjson import Json
from radar_hooks.guard import snapshots
from radar_hooks.guard.protected_paths import Territory
from radar_hooks.guard.shell_effects import Effects
from radar_hooks.vault import marker

TYPE_CHECKING = False
if TYPE_CHECKING:
    from radar_hooks.base.records import Config


def handle(config: Config, event: Json) -> Json:
    territory = Territory(config)
    effects = Effects(event["command"], event["cwd"], event["powershell"])
    effects.written += [
        os.path.join(event["cwd"], os.path.expanduser(path)) for path in event["paths"]
    ]
    for path in effects.written:
        if found := territory.written(path):
            return _deny(territory, found, removal=False)
    for path in effects.removed:
        if found := territory.removed(path):
            return _deny(territory, found, removal=True)
    for selection in effects.selected:
        if found := territory.selected(selection):
            return _deny(territory, found, removal=selection.removes)
    for source, destination in effects.copied:
        if found := territory.copied(source, destination):
            return _deny(territory, found, removal=False)
    if not event["probe"]:
        snapshots.take(territory, event, effects)
    return {"outcome": "ok"}


def _deny(territory: Territory, path: str, removal: bool) -> Json:
    from radar_hooks.hosts import command

    cli, note = command.cli(), command.quote(text.printable(path))
    if path.lower() == marker.MARKER:
        advice = "It holds the settings of every machine. Ask the person to change it in an editor."
    elif path.lower().startswith(".radar"):
        advice = f"That folder is radar-hooks' own. To clear stuck locks: {cli} unlock."
    elif path.lower() == territory.vault.settings["board"].lower():
        advice = f'Use {cli} board add "TITLE" --finding "..." --done-when "...", or board claim|move|done ID.'
    elif removal:
        advice = f'Notes are never deleted. Flag it: {cli} correct {note} --reason "...". Or: {cli} move {note} FOLDER/'
    elif not os.path.exists(territory.vault.path(path)):
        advice = f'Pass the text on stdin to: {cli} add "TITLE" --kind dated (or durable, for a principle).'
    else:
        advice = (
            f'Pass new text on stdin to: {cli} append {note} [--heading "H"]. If it is wrong: {cli} correct {note} '
            f'--reason "...". One header key: {cli} set {note} KEY VALUE. A project page, topic summary, finding or '
            f"draft: {cli} revise {note} --expect-sha SHA (from read --json)."
        )
    lead = f"{note} is in the shared vault, where direct writes lose other machines' text."
    return {"outcome": "denied", "deny": f"{lead} {advice}"}
