"""A worker's side of one hook. `attempt.py` is the other, and lists the messages."""

from __future__ import annotations

import faulthandler
import os
import sys
import time

from radar_hooks import hosts
from radar_hooks.core import fastjson, outcomes
from radar_hooks.core.errors import BadConfig, Bug, Crashed, RadarError
from radar_hooks.hooks import attempt, stalls
from radar_hooks.hooks.run import Run, log_own_bug, with_draft

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from radar_hooks.core.settings.records import WorkerKind
    from radar_hooks.hooks.records import Job
    from radar_hooks.hosts.records import HookEvent
    from radar_hooks.hosts.results import HookResult
    from radar_hooks.runtime.channel import Channel
    from radar_hooks.vault.context import Context

_GRACE_SECONDS = 2  # past the deadline, after which a worker ends itself: its front may be gone


def preload() -> None:
    for host in hosts.NAMES:
        hosts.find(host)
        hosts.reader_for(host)


def serve(
    channel: Channel,
    host: str,
    event_name: str,
    started: float,
    path: WorkerKind,
    data: bytes,
    cwd: str,
) -> bool:
    """Return False after a failed event, since nobody knows what that has left in this process."""

    def tell(kind: int, content: object) -> None:
        channel.send(kind, content)
        if kind == attempt.DEADLINE:
            seconds = max(0, run.deadline - time.monotonic()) + _GRACE_SECONDS
            faulthandler.dump_traceback_later(seconds, exit=True, file=2)  # 2 leads nowhere
            if cwd and cwd != os.getcwd():
                os.chdir(cwd)  # only now, since it may be on the drive
        elif kind == attempt.REPLY:
            channel.receive()

    run = Run(host, event_name, started, path)
    if path == "warm":
        is_fit = answer(run, data, tell)
        faulthandler.cancel_dump_traceback_later()
        return is_fit
    from radar_hooks import bundle

    loaded = bundle.use(event_name)
    if run.kind == "prompt":
        bundle.import_tantivy()
    answer(run, data, tell)
    loaded.close()
    return False


def answer(run: Run, data: bytes, tell: Callable[[int, object], None]) -> bool:
    """Return whether all went well. Returning before DEADLINE leaves the event to the front."""
    try:
        context = run.load_context()
    except BadConfig:
        return False
    if run.worker == "warm" and stalls.is_stalled(run.root, run.kind):
        return False
    job = run.job(context, data)
    held = stalls.hold(run.root, run.kind)
    tell(attempt.DEADLINE, run.deadline)
    drafts: list[HookResult] = []

    def send_draft(draft: HookResult) -> None:
        drafts[:] = [draft.copy()]
        tell(attempt.DRAFT, draft)

    bug = None
    try:
        result = _work(context, job, data, send_draft)
    except (RadarError, OSError) as error:
        from radar_hooks.core import crashes

        known = crashes.explain(error)
        result = {"outcome": known.outcome, "error": known.message}
    except BaseException as error:  # a Tantivy panic is no Exception
        from radar_hooks.core import crashes

        bug = error
        result = {"outcome": _bug_outcome(error), "error": crashes.describe(error)}
    result = with_draft(result, drafts[0] if drafts else None)
    try:
        run.finish(result, lambda reply: tell(attempt.REPLY, reply))
    except OSError:
        pass  # the front has hung up, or the outcome log cannot be written
    except Exception as error:
        log_own_bug(error)
    if run.worker == "cold":  # a host may end the front's children with it
        _catch_up(job)
    tell(attempt.DONE, None)
    _catch_up(job)
    if bug:  # only now, so that the slow traceback cannot cost the answer
        from radar_hooks.core import crashes

        crashes.record(bug, with_message=False)
    if held is not None:
        os.close(held)
    return result["outcome"] in outcomes.HEALTHY


def _catch_up(job: Job) -> None:
    while job["afterwards"]:
        try:
            job["afterwards"].pop()()
        except OSError:
            pass  # a later hook tries again
        except Exception as error:
            log_own_bug(error)


def handle(
    context: Context, event: HookEvent, job: Job, send_draft: Callable[[HookResult], None]
) -> HookResult:
    """Call the event's handler. No other handler is imported, since each import costs time."""
    if event["task"] and job["kind"] in ("prompt", "pre-tool"):
        from radar_hooks.hooks import task

        return task.for_subagent(context, event, job)
    if job["kind"] == "prompt":
        from radar_hooks.hooks.prompt import prompt

        return prompt.handle(context, event, job)
    if job["kind"] == "pre-tool":
        from radar_hooks.hooks.guard import before_tool
        from radar_hooks.hooks.tool import triggered

        guarded = before_tool.handle(context, event, job)
        if "deny" in guarded:
            return guarded
        held = triggered.hold(context, event, job)
        return held | guarded if held["outcome"] == "ok" else held
    if job["kind"] == "post-tool":
        from radar_hooks.hooks.tool import tool_result

        return tool_result.handle(context, event, job, send_draft)
    if job["kind"] == "start":
        from radar_hooks.hooks.briefing import session_start

        return session_start.handle(context, event, job, send_draft)
    if job["kind"] == "subagent":
        from radar_hooks.hooks import subagent

        return subagent.handle(context, event, job)
    from radar_hooks.hooks import session_end

    return session_end.handle(context, event, job)


def _work(
    context: Context, job: Job, data: bytes, send_draft: Callable[[HookResult], None]
) -> HookResult:
    wire = hosts.find(job["host"]).of_sender(data)
    if wire is None:
        return {"outcome": "skipped"}
    try:
        payload = fastjson.loads(data.decode(errors="replace").lstrip("\ufeff"))
        event = wire.parse(payload)
    except (ValueError, TypeError, RecursionError):
        return {"outcome": "bad-input", "error": "stdin was not the JSON object of a hook"}
    return handle(context.but(folder=event["cwd"]), event, job, send_draft)


def _bug_outcome(error: BaseException) -> str:
    """What Tantivy raises on damaged files is not called a bug."""
    if "radar_hooks.index.store" in sys.modules:
        from radar_hooks.index import store

        if store.is_damage(error):
            return Crashed.outcome
    return Bug.outcome
