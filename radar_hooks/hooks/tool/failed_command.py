"""After a command has failed or printed an error: the notes that know it."""

from __future__ import annotations

from radar_hooks.core import text
from radar_hooks.core.store import local, usage
from radar_hooks.core.texts import openings, quoting
from radar_hooks.hooks import across, conversation
from radar_hooks.hooks.prompt import fresh
from radar_hooks.hooks.tool import reminder
from radar_hooks.index import recall
from radar_hooks.index.rank import hits, merging
from radar_hooks.index.traps import traps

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
    def find(one: Context) -> list[Hit]:
        index = fresh.index(one.vault, vaults.deadline)
        return traps.find(one.vault, index, event["command"], event["output"])

    vaults = across.Vaults(context, job)
    vaults.refresh_afterwards()
    found = _best(vaults.each(find))
    if event["ending"] == "failed":
        reminder.count_failure(context, event, record, has_note=bool(found))
    if not found:
        return vaults.report({"outcome": "nothing-relevant"})
    new = {}
    for one, known in found.items():
        unseen = [hit for hit in known if _trap_key(one, hit) not in record.stored["traps"]]
        key = conversation.key_of(one.root, event)
        if not unseen:
            usage.repeated(one.root, key, [_trap_key(one, hit) for hit in known])
            continue
        new[one] = unseen
        notes = {_trap_key(one, hit): hit["path"] for hit in unseen}
        record.stored["traps"] += notes
        if not job["probe"]:
            usage.warned(one.root, key, "failure", notes)
    if not new:
        return vaults.report({"outcome": "already-shown"})

    named = [merging.named(one, hit) for one in new for hit in new[one]]
    result: HookResult = {"outcome": "hits", "context": _render([*new], named), "hits": len(named)}
    if context.config["show_paths"]:
        paths = ", ".join([hit["path"] for hit in named])
        result["message"] = "radar: " + text.one_line(paths, _MAX_MESSAGE_BYTES)
    return vaults.report(result)


def _best(found: dict[Context, list[Hit]]) -> dict[Context, list[Hit]]:
    """Take the vault with the closest quote, and the next ones while there is room."""
    knowing = [one for one in found if found[one]]
    knowing.sort(key=lambda one: -max([hit["score"] for hit in found[one]]))
    best: dict[Context, list[Hit]] = {}
    room = traps.MAX_NOTES
    for one in knowing:
        if room > 0:
            best[one] = found[one][:room] if best else found[one]
            room -= len(best[one])
    return best


def _trap_key(context: Context, hit: Hit) -> str:
    """One note may hold many traps, and their lines move when it is edited."""
    return local.key(f"{context.full_name(hit['path'])}\n{hit['snippet']}")


def _render(contexts: list[Context], found: list[Hit]) -> str:
    language = contexts[0].vault.settings["language"]
    opening = openings.TRAP.say(language, root=across.places(contexts))
    room = recall.MAX_BYTES - text.size(quoting.block(language, opening, [])[0])
    lines = [hits.line_of(hit, room // len(found) - 1) for hit in found]
    return "\n".join(quoting.block(language, opening, lines))
