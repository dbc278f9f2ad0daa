"""Before a prompt: the notes that bear on it."""

from __future__ import annotations

from radar_hooks.base import text
from radar_hooks.events import background, seen
from radar_hooks.search import prompt, recall, ties
from radar_hooks.search.store import Index
from radar_hooks.vault import marker

TYPE_CHECKING = False
if TYPE_CHECKING:
    from radar_hooks.base.records import Config
    from radar_hooks.events.records import Job
    from radar_hooks.hosts.records import HookEvent
    from radar_hooks.hosts.results import HookResult

_MAX_MESSAGE_BYTES = 600


def handle(config: Config, event: HookEvent, job: Job) -> HookResult:
    asked = event["prompt"]
    if not asked.strip() or prompt.is_machine_made(asked):
        return {"outcome": "skipped"}
    vault = marker.reach(config["vault"])
    if not job["probe"]:
        background.refresh(vault.root)  # forks, so it comes before Tantivy starts its threads
    meaning = None
    if config["model"]:
        from radar_hooks.search.semantic.meaning import Meaning

        meaning = Meaning(config["model"], vault.root, asked, deadline=job["deadline"])
    project = ties.project_name(event["cwd"])
    index = Index(vault.root, accept_outdated=True)
    recalled = recall.Recall(vault, index, asked, config["recall"], project, meaning)
    found = recalled.hits

    result: HookResult = {"outcome": "nothing-relevant"}
    if meaning is None:
        result["mode"] = "plain"
    elif recalled.query.all_words:  # for "yes, go on" nobody asks the helper, so nothing is known
        report = meaning.report()
        result["mode"] = report["mode"]
        result["fallback"] = report.get("fallback", "")
        result["meaning"] = meaning.health()

    seen_file = seen.path(config["vault"], event)
    already_shown = seen.load(seen_file)
    unseen = [hit for hit in found if seen.key(hit) not in already_shown]
    context, shown = recall.render(vault, unseen)
    if not shown:
        if found:
            result["outcome"] = "already-shown"
        return result
    result["outcome"] = "hits"
    result["context"] = context
    result["hits"] = len(shown)
    if event["conversation"]:
        result["seen"] = (seen_file, " ".join(seen.key(hit) for hit in shown))
    if config["show_paths"]:
        paths = ", ".join(hit["path"] for hit in shown)
        result["message"] = "radar: " + text.one_line(paths, _MAX_MESSAGE_BYTES)
    return result
