"""Remind the agent to write a note once a failing command works, and to doubt an empty answer."""

from __future__ import annotations

from radar_hooks.core.store import local
from radar_hooks.hooks.tool import effort, lessons

TYPE_CHECKING = False
if TYPE_CHECKING:
    from radar_hooks.hooks.conversation import Record
    from radar_hooks.hooks.records import Struggle
    from radar_hooks.hosts.records import HookEvent
    from radar_hooks.hosts.results import HookResult
    from radar_hooks.vault.context import Context

_MAX_REMINDERS = 2  # in one conversation


def count_failure(context: Context, event: HookEvent, record: Record, has_note: bool) -> None:
    if not _may_remind(context, record):
        return
    steps = lessons.steps(event["command"], event["powershell"])
    if not steps:
        return
    step = steps[-1]  # those before it usually prepare it
    key = local.key(step.gist)
    struggles = record.stored["struggles"]
    struggle: Struggle = {"failures": 0, "errors": [], "doubted": [], "has_note": False}
    struggle = struggles.pop(key, struggle)
    if has_note:
        struggle["has_note"] = True
    if not lessons.is_routine(step, event["output"]):
        struggle["failures"] += 1
    struggle["errors"] = _hashes(lessons.error_lines(event["output"]))
    struggle["doubted"] = _hashes(lessons.doubted_words(step, event["output"]))
    if struggle["failures"] or struggle["has_note"]:
        struggles[key] = struggle


def after_success(context: Context, event: HookEvent, host: str, record: Record) -> HookResult:
    struggles = record.stored["struggles"]
    failures = 0
    for step in lessons.steps(event["command"], event["powershell"]):
        key = local.key(step.gist)
        struggle = struggles.get(key)
        if struggle is None:
            continue
        if set(struggle["errors"]) & set(_hashes(lessons.error_lines(event["output"]))):
            continue  # a pipe or `|| true` has only hidden the exit code
        del struggles[key]
        was_typo = not set(struggle["doubted"]) <= set(_hashes(step.words))
        if not struggle["has_note"] and not was_typo and effort.was_real(struggle):
            failures = max(failures, struggle["failures"])
    if not failures or not _may_remind(context, record):
        return {"outcome": "ok"}
    record.stored["reminders"] += 1
    return {"outcome": "reminded", "context": _text(context, failures)}


def after_silence(context: Context, record: Record) -> HookResult:
    """A query has hidden its errors and printed nothing."""
    from radar_hooks.core.texts import reminders

    hint = reminders.HIDDEN_ERRORS.say(context.vault.settings["language"])
    record.stored["doubted_silence"] = True
    return {"outcome": "reminded", "context": hint}


def _may_remind(context: Context, record: Record) -> bool:
    return context.config["reminders"] and record.stored["reminders"] < _MAX_REMINDERS


def _hashes(texts: list[str]) -> list[str]:
    """Commands and their output can hold secrets, so none of them is stored."""
    return [local.key(text) for text in texts]


def _text(context: Context, failures: int) -> str:
    from radar_hooks.core.texts import reminders

    language = context.vault.settings["language"]
    if failures == 1:
        what = reminders.FIXED_WITH_WORK.say(language)
    else:
        what = reminders.FIXED_AT_LAST.say(language, failures=failures)
    return reminders.REMINDER.say(language, what=what)
