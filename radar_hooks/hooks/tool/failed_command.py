"""After a command has failed or printed an error: the notes that know it."""

from __future__ import annotations

from radar_hooks.core import text
from radar_hooks.core.store import local, usage
from radar_hooks.core.texts import openings, quoting
from radar_hooks.hooks import background, conversation
from radar_hooks.hooks.prompt import fresh
from radar_hooks.hooks.tool import reminder
from radar_hooks.index import recall
from radar_hooks.index.rank import hits
from radar_hooks.index.traps import traps
from radar_hooks.vault import marker

TYPE_CHECKING = False
if TYPE_CHECKING:
    from radar_hooks.hooks.conversation import Record
    from radar_hooks.hooks.records import Job
    from radar_hooks.hosts.records import HookEvent
    from radar_hooks.hosts.results import HookResult
    from radar_hooks.index.records import Hit
    from radar_hooks.vault.context import Context

_MAX_MESSAGE_BYTES = 600


def handle(context: Context, event: HookEvent, job: Job, record: Record) -> HookResult:
    vault = context.vault
    if not job["probe"]:
        background.refresh(vault.root)  # forks, so it comes before Tantivy starts its threads
    index = fresh.index(vault, job["deadline"])
    found = traps.find(vault, index, event["command"], event["output"])
    if event["ending"] == "failed":
        reminder.count_failure(context, event, record, has_note=bool(found))
    if not found:
        return {"outcome": "nothing-relevant"}
    new = [hit for hit in found if _trap_key(hit) not in record.stored["traps"]]
    key = conversation.key_of(context.root, event)
    if not new:
        usage.repeated(context.root, key, [_trap_key(hit) for hit in found])
        return {"outcome": "already-shown"}

    record.stored["traps"] += [_trap_key(hit) for hit in new]
    result: HookResult = {"outcome": "hits", "context": _render(vault, new), "hits": len(new)}
    if not job["probe"]:
        usage.warned(context.root, key, "failure", {_trap_key(hit): hit["path"] for hit in new})
    if context.config["show_paths"]:
        paths = ", ".join([hit["path"] for hit in new])
        result["message"] = "radar: " + text.one_line(paths, _MAX_MESSAGE_BYTES)
    return result


def _trap_key(hit: Hit) -> str:
    """One note may hold many traps, and their lines move when it is edited."""
    return local.key(f"{hit['path']}\n{hit['snippet']}")


def _render(vault: marker.Vault, found: list[Hit]) -> str:
    language = vault.settings["language"]
    opening = openings.TRAP.say(language, root=vault.root)
    room = recall.MAX_BYTES - text.size(quoting.block(language, opening, [])[0])
    lines = [hits.line_of(hit, room // len(found) - 1) for hit in found]
    return "\n".join(quoting.block(language, opening, lines))
