"""Do one event's job, and report what came of it as a line of JSON, perhaps after drafts."""

from __future__ import annotations

import os
import sys

from radar_hooks import hosts
from radar_hooks.core import fastjson
from radar_hooks.core.errors import Bug, Crashed, RadarError
from radar_hooks.hooks import runner

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from radar_hooks.core.settings.records import Config
    from radar_hooks.hooks.records import Job
    from radar_hooks.hosts.records import HookEvent
    from radar_hooks.hosts.results import HookResult


def serve(config: Config, job: Job, data: bytes, channel: int) -> None:
    if job["kind"] not in ("prompt", "pre-tool", "post-tool"):
        _answer_to_pipe(config, job, data, channel)
        return
    from radar_hooks.hooks import preload

    bundle = preload.Bundle(preload.path_for(job["kind"]))
    sys.meta_path.insert(0, bundle)
    if job["kind"] == "prompt":
        preload.import_tantivy()
    _answer_to_pipe(config, job, data, channel)
    bundle.save()


def _answer_to_pipe(config: Config, job: Job, data: bytes, channel: int) -> None:
    def send(result: HookResult, end: bytes) -> None:
        runner.write_all(channel, fastjson.dumps(result).encode() + end)

    def send_draft(result: HookResult) -> None:
        send(result, runner.DRAFT_END)

    def send_answer(result: HookResult) -> None:
        send(result, runner.ANSWER_END)

    answer(config, job, data, send_draft, send_answer)


def answer(
    config: Config,
    job: Job,
    data: bytes,
    send_draft: Callable[[HookResult], None],
    send_answer: Callable[[HookResult], None],
) -> None:
    """Whatever goes wrong in the handler becomes an outcome."""
    try:
        send_answer(_work(config, job, data, send_draft))
    except BaseException as error:  # a Tantivy panic is no Exception
        from radar_hooks.core import crashes

        if isinstance(error, RadarError | OSError):
            known = crashes.explain(error)
            send_answer({"outcome": known.outcome, "error": known.message})
            return
        # The answer goes first, so that the deadline cannot cut off the slow traceback.
        send_answer({"outcome": _bug_outcome(error), "error": describe_bug(error)})
        crashes.record(error, with_message=False)


def handle(
    config: Config, event: HookEvent, job: Job, send_draft: Callable[[HookResult], None]
) -> HookResult:
    """Call the event's handler. No other handler is imported, since each import costs time."""
    if job["kind"] == "prompt":
        from radar_hooks.hooks.prompt import prompt

        return prompt.handle(config, event, job)
    if job["kind"] == "pre-tool":
        from radar_hooks.hooks.guard import before_tool

        return before_tool.handle(config, event, job["environment"], job["probe"])
    if job["kind"] == "post-tool":
        from radar_hooks.hooks.tool import tool_result

        return tool_result.handle(config, event, job, send_draft)
    if job["kind"] == "start":
        from radar_hooks.hooks.briefing import session_start

        return session_start.handle(config, event, job, send_draft)
    if job["kind"] == "subagent":
        from radar_hooks.hooks import subagent

        return subagent.handle(config, event, job)
    from radar_hooks.hooks import session_end

    return session_end.handle(config, event, job)


def describe_bug(error: BaseException) -> str:
    """The error's message is left out, since it could quote the prompt."""
    from radar_hooks.core import crashes

    return f"unexpected {type(error).__name__} (the traceback is in {crashes.path()})"


def _work(
    config: Config, job: Job, data: bytes, send_draft: Callable[[HookResult], None]
) -> HookResult:
    wire = hosts.find(job["host"]).of_sender(data)
    if wire is None:
        return {"outcome": "skipped"}
    try:
        payload = fastjson.loads(data.decode(errors="replace").lstrip("\ufeff"))
        event = wire.parse(payload)
    except (ValueError, TypeError, RecursionError):
        return {"outcome": "bad-input", "error": "stdin was not the JSON object of a hook"}
    return handle(config, event, job, send_draft)


def _bug_outcome(error: BaseException) -> str:
    """What Tantivy raises on damaged files is not called a bug."""
    if "radar_hooks.index.store" in sys.modules:
        from radar_hooks.index import store

        if store.is_damage(error):
            return Crashed.outcome
    return Bug.outcome


def _serve_standard_streams() -> None:
    """On Windows the front starts this module, and sends config and job as the first line."""
    first_line, _, data = sys.stdin.buffer.read().partition(b"\n")
    config, job = fastjson.loads(first_line.decode())
    serve(config, job, data, 1)


if __name__ == "__main__":
    _serve_standard_streams()
    os._exit(0)
