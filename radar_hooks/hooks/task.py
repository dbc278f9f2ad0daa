"""Recall for a task that no person typed: that of a subagent, or an issue that was fetched."""

from __future__ import annotations

from radar_hooks.hooks import across, seen, together
from radar_hooks.hooks.prompt import fresh
from radar_hooks.index.language.once import Once
from radar_hooks.index.rank import ties
from radar_hooks.index.rank.conversation import Conversation, Mention
from radar_hooks.index.tasks import TaskRecall
from radar_hooks.vault import muted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from radar_hooks.hooks.records import Job
    from radar_hooks.hosts.records import HookEvent
    from radar_hooks.hosts.results import HookResult
    from radar_hooks.vault.context import Context


def for_subagent(context: Context, event: HookEvent, job: Job) -> HookResult:
    """A subagent knows nothing of what its parent was shown."""
    vaults = across.Vaults(context, job)
    result, _ = _recall(vaults, event["task"], lambda _: Conversation())
    if event["task_arguments"] and "context" in result:
        # Context would go to the parent, so the line travels in the task itself.
        task = f"{event['task']}\n\n{result.pop('context')}"
        result["arguments"] = {**event["task_arguments"], "prompt": task}
    return vaults.report(result)


def for_issue(context: Context, event: HookEvent, job: Job) -> HookResult:
    vaults = across.Vaults(context, job)
    histories = seen.histories(vaults.all, job["host"], event)

    def conversation_in(one: Context) -> Conversation:
        history = histories[one]
        give_up = seen.time_to_give_up(vaults.deadline)
        history.catch_up(give_up)
        shown = [Mention(*line) for line in history.stored["shown"]]
        conversation = Conversation(shown=shown, opened=history.still_opened(give_up))
        conversation.locate(job["host"], context.folder)
        return conversation

    result, mentions = _recall(vaults, event["output"], conversation_in)
    own: dict[str, HookResult] = {}
    for one in mentions if event["conversation"] else ():
        histories[one].add(mentions[one])
        own[one.root] = {"outcome": result["outcome"], "seen": histories[one].update()}
    if context.root in own:
        result["seen"] = own.pop(context.root)["seen"]
    return vaults.report(result, own)


def _recall(
    vaults: across.Vaults, task: str, conversation_in: Callable[[Context], Conversation]
) -> tuple[HookResult, dict[Context, list[Mention]]]:
    def recall_in(one: Context) -> TaskRecall:
        conversation = conversation_in(one)
        conversation.once = once
        conversation.muted = muted.paths(one.vault)
        project = ties.project_name(one.folder)
        index = fresh.index(one.vault, vaults.deadline)
        mode = one.config["recall"]
        return TaskRecall(one.vault, index, task, mode, project, None, conversation, count)

    once = Once()
    count = len(vaults.all)
    vaults.refresh_afterwards()
    recalled = vaults.each(recall_in)
    # A task gets one note, which may bring its successor.
    speaking = [one for one in recalled if recalled[one].hits]
    speaking.sort(key=lambda one: -recalled[one].decision.best_chance)
    lines, shown = together.render({one: recalled[one] for one in speaking[:1]})
    mentions = {
        one: found.mentions([hit for source, hit in shown if source is one])
        for one, found in recalled.items()
    }
    if not shown:
        return {"outcome": "nothing-relevant"}, mentions
    return {"outcome": "hits", "context": lines, "hits": len(shown)}, mentions
