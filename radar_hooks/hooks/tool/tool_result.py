"""After a tool call: the guard's check, then the note for a failure or the reminder after one."""

from __future__ import annotations

from radar_hooks.hooks import apart, conversation
from radar_hooks.hooks.guard import after_tool
from radar_hooks.hooks.tool import effort, triggered
from radar_hooks.index.language import failures

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from radar_hooks.hooks.records import Job
    from radar_hooks.hosts.records import HookEvent
    from radar_hooks.hosts.results import HookResult
    from radar_hooks.vault.context import Context

_TASK_NOUNS = ("issue", "task", "ticket", "workitem")
_SIGNS_OF_HIDING = ("2>", "curl", "silentlycontinue")
_ECHO_CHARS = 30  # a line that ends as the command has it is no error, but a commit's subject, say


def handle(
    context: Context, event: HookEvent, job: Job, send_draft: Callable[[HookResult], None]
) -> HookResult:
    result = after_tool.handle(context, event, job)
    for step in (triggered.notes_after, _about_command):
        if "context" in result:
            send_draft(result)  # it must arrive even if the rest fails or is late
        result = _joined(result, step(context, event, job))
    return result


def _joined(first: HookResult, second: HookResult) -> HookResult:
    if "context" not in first:
        if "error" in first:  # for the log
            second.setdefault("error", first["error"])
        return second
    result = first | second
    result["outcome"] = first["outcome"]
    result["context"] = f"{first['context']}\n{second.get('context', '')}".rstrip()
    return result


def _about_command(context: Context, event: HookEvent, job: Job) -> HookResult:
    if _has_fetched_task(event):
        from radar_hooks.hooks import task

        return task.for_issue(context, event, job)
    record = conversation.Record(context.root, conversation.key_of(context.root, event))
    result: HookResult = {"outcome": "ok"}
    effort.count_call(record)
    if event["ending"] == "unknown":  # also after a file tool
        if not record.stored["struggles"]:
            return result
    elif not record.stored["doubted_silence"] and _is_doubtful_silence(event):
        from radar_hooks.hooks.tool import reminder

        result = apart.run(
            context, job, "reminder", lambda: reminder.after_silence(context, record)
        )
    elif _has_printed_error(event):
        from radar_hooks.hooks.tool import failed_command

        result = failed_command.handle(context, event, job, record)
    elif event["ending"] != "succeeded" or not record.stored["struggles"]:
        return result
    if event["ending"] == "succeeded" and record.stored["struggles"] and "context" not in result:
        from radar_hooks.hooks.tool import reminder

        result = apart.run(
            context,
            job,
            "reminder",
            lambda: reminder.after_success(context, event, job["host"], record),
        )
    if event["conversation"]:
        result["seen"] = record.update()
    return result


# Each of these looks at the text first, so that an ordinary command is not even parsed.


def _has_fetched_task(event: HookEvent) -> bool:
    if event["ending"] != "succeeded" or not event["output"].strip():
        return False
    if not any(noun in event["command"] for noun in _TASK_NOUNS):
        return False
    from radar_hooks.hooks.tool import unnoticed

    return unnoticed.fetches_task(event["command"], event["powershell"], _TASK_NOUNS)


def _is_doubtful_silence(event: HookEvent) -> bool:
    command = event["command"].lower()
    if event["output"].strip() or not any(sign in command for sign in _SIGNS_OF_HIDING):
        return False
    from radar_hooks.hooks.tool import unnoticed

    return unnoticed.hides_errors_of_query(event["command"], event["powershell"])


def _has_printed_error(event: HookEvent) -> bool:
    if event["ending"] == "failed":
        return bool(event["output"].strip())
    errors = failures.error_messages(event["output"])
    if all(line[-_ECHO_CHARS:] in event["command"] for line in errors):
        return False
    from radar_hooks.hooks.tool import unnoticed

    return unnoticed.are_own_errors(errors, event["command"], event["powershell"])
