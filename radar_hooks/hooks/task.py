"""Recall for a task that no person typed: that of a subagent, or an issue that was fetched."""

from __future__ import annotations

from radar_hooks.hooks import background, seen
from radar_hooks.hooks.prompt import fresh
from radar_hooks.index import recall
from radar_hooks.index.rank import ties
from radar_hooks.index.rank.conversation import Conversation, Mention
from radar_hooks.index.tasks import TaskRecall
from radar_hooks.vault import muted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from radar_hooks.hooks.records import Job
    from radar_hooks.hosts.records import HookEvent
    from radar_hooks.hosts.results import HookResult
    from radar_hooks.vault.context import Context


def for_subagent(context: Context, event: HookEvent, job: Job) -> HookResult:
    """A subagent knows nothing of what its parent was shown."""
    result, _ = _recall(context, job, event["task"], Conversation())
    if event["task_arguments"] and "context" in result:
        # Context would go to the parent, so the line travels in the task itself.
        task = f"{event['task']}\n\n{result.pop('context')}"
        result["arguments"] = {**event["task_arguments"], "prompt": task}
    return result


def for_issue(context: Context, event: HookEvent, job: Job) -> HookResult:
    history = seen.history(context, job["host"], event)
    give_up = seen.time_to_give_up(job["deadline"])
    history.catch_up(give_up)
    shown = [Mention(*line) for line in history.stored["shown"]]
    conversation = Conversation(shown=shown, opened=history.still_opened(give_up))
    conversation.locate(job["host"], context.folder)
    result, mentions = _recall(context, job, event["output"], conversation)
    history.add(mentions)
    if event["conversation"]:
        result["seen"] = history.update()
    return result


def _recall(
    context: Context, job: Job, task: str, conversation: Conversation
) -> tuple[HookResult, list[Mention]]:
    vault = context.vault
    if not job["probe"]:
        background.refresh(vault.root)  # forks, so it comes before Tantivy starts its threads
    conversation.muted = muted.paths(vault)
    project = ties.project_name(context.folder)
    index = fresh.index(vault, job["deadline"])
    recalled = TaskRecall(vault, index, task, context.config["recall"], project, None, conversation)
    lines, shown = recall.render(vault, recalled.hits)
    if not shown:
        return {"outcome": "nothing-relevant"}, []
    return {"outcome": "hits", "context": lines, "hits": len(shown)}, recalled.mentions(shown)
