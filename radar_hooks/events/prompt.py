"""Before a prompt: the notes that bear on it."""

from __future__ import annotations

from radar_hooks.base import text
from radar_hooks.base.fastjson import Json
from radar_hooks.events import background, seen
from radar_hooks.search import prompt, recall, ties
from radar_hooks.search.store import Index
from radar_hooks.vault import marker

TYPE_CHECKING = False
if TYPE_CHECKING:
    from radar_hooks.base.records import Config


def handle(config: Config, event: Json) -> Json:
    if not event["prompt"].strip() or prompt.is_machine_made(event["prompt"]):
        return {"outcome": "skipped"}
    vault = marker.reach(config["vault"])
    if not event["probe"]:
        background.refresh(vault.root)  # forks, so it comes before Tantivy starts its threads
    meaning = None
    if config["model"]:
        from radar_hooks.search.semantic.meaning import Meaning

        meaning = Meaning(config["model"], vault.root, event["prompt"], deadline=event["deadline"])
    project = ties.project_name(event["cwd"])
    recalled = recall.Recall(
        vault, Index(vault.root), event["prompt"], config["recall"], project, meaning
    )
    found, mode = recalled.hits, {"mode": "plain"}
    if meaning:  # for "yes, go on" nobody waits for the helper, so nothing is known about it
        mode = {**meaning.report(), "meaning": meaning.health()} if recalled.query.all_words else {}
    shown = seen.load(event)
    context, new = recall.render(vault, [hit for hit in found if seen.key(hit) not in shown])
    if not new:
        return {"outcome": "already-shown" if found else "nothing-relevant", **mode}
    result: Json = {"outcome": "hits", "context": context, "hits": len(new), **mode}
    if event["conversation"]:
        result["seen"] = [seen.path(event), " ".join(map(seen.key, new))]
    if config["show_paths"]:
        result["message"] = "radar: " + text.one_line(", ".join([hit["path"] for hit in new]), 600)
    return result
