"""After a tool call: the guard's check, then the note for a failure or the reminder after one."""

from __future__ import annotations

from radar_hooks.hooks import conversation
from radar_hooks.hooks.guard import after_tool

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from radar_hooks.hooks.records import Job
    from radar_hooks.hosts.records import HookEvent
    from radar_hooks.hosts.results import HookResult
    from radar_hooks.vault.context import Context


def handle(
    context: Context, event: HookEvent, job: Job, send_draft: Callable[[HookResult], None]
) -> HookResult:
    checked = after_tool.handle(context, event)
    if "context" not in checked:
        return _about_command(context, event, job)
    send_draft(checked)  # the warning must arrive even if the rest fails or is late
    result = _about_command(context, event, job)
    result["outcome"] = checked["outcome"]
    result["context"] = f"{checked['context']}\n{result.get('context', '')}".rstrip()
    return result


def _about_command(context: Context, event: HookEvent, job: Job) -> HookResult:
    if event["ending"] == "unknown":
        return {"outcome": "ok"}
    record = conversation.Record(context.root, conversation.key_of(context.root, event))
    result: HookResult = {"outcome": "ok"}
    if event["ending"] == "failed" and event["output"].strip():
        from radar_hooks.hooks.tool import failed_command

        result = failed_command.handle(context, event, job, record)
    elif event["ending"] == "succeeded" and record.stored["struggles"]:
        from radar_hooks.hooks.tool import reminder

        result = reminder.after_success(context, event, job["host"], record)
    else:
        return result
    if event["conversation"]:
        result["seen"] = record.update()
    return result
