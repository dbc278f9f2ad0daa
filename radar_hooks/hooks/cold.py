"""Answer a hook without a warm worker, or finish what one has left undone."""

from __future__ import annotations

from radar_hooks.core.errors import BadConfig
from radar_hooks.hooks import runner
from radar_hooks.hooks.run import Run

TYPE_CHECKING = False
if TYPE_CHECKING:
    from radar_hooks.core.settings.records import Config
    from radar_hooks.hooks.warm import Attempt
    from radar_hooks.hosts.results import HookResult

_DRAIN_SECONDS = 0.1
_BAD_STDIN = "stdin was too large or was not closed in time"


def answer(host: str, event_name: str, started: float, attempt: Attempt | None) -> None:
    run = Run(host, event_name, started, "cold")
    try:
        settings = run.load_settings()
    except BadConfig as error:
        result: HookResult = {"outcome": error.outcome, "error": error.message}
        # The input is read even now, so that the host meets no broken pipe.
        data = runner.read_input(started + _DRAIN_SECONDS, attempt.stdin if attempt else b"")
        run.note_sender(data or b"")
    else:
        result = _result(run, settings, attempt)
    run.finish(result, _print)


def _result(run: Run, settings: Config, attempt: Attempt | None) -> HookResult:
    already_read = b""
    if attempt:
        already_read = attempt.stdin
    data = runner.read_input(run.deadline, already_read)
    if data is None:
        return {"outcome": "bad-input", "error": _BAD_STDIN}
    job = run.job(settings, data)
    if attempt and attempt.is_late:
        run.worker = "warm"
        attempt.leave_with_worker(runner.take_stall_lock(run.root, run.kind))
        return runner.with_draft({"outcome": "timeout"}, attempt.draft)
    if attempt and attempt.draft:  # what the draft reports cannot be found out a second time
        run.worker = "warm"
        return runner.with_draft({"outcome": "crashed"}, attempt.draft)
    return runner.run(settings, job, data, run.deadline)


def _print(reply: bytes) -> None:
    runner.write_all(1, reply)
