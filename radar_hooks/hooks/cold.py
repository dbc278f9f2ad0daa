"""Answer a hook in a child of the front's own, or finish what a worker has left undone."""

from __future__ import annotations

import time

from radar_hooks.core.errors import BadConfig
from radar_hooks.hooks import stalls
from radar_hooks.hooks.run import Run, with_draft
from radar_hooks.runtime import child, client, spawn
from radar_hooks.runtime.channel import write_all

TYPE_CHECKING = False
if TYPE_CHECKING:
    from radar_hooks.hooks.attempt import Attempt
    from radar_hooks.hosts.results import HookResult

_DRAIN_SECONDS = 0.1
_BAD_STDIN = "stdin was too large or was not closed in time"


def answer(attempt: Attempt) -> None:
    run = Run(attempt.host, attempt.event_name, attempt.started, "cold")
    failure = _result(run, attempt)
    if failure:
        run.finish(with_draft(failure, attempt.draft), lambda reply: write_all(1, reply))
    if attempt.lacks_server and run.expects_more:
        spawn.warm_up(client.HOOKS)  # only now, since it would take the processor from the answer


def _result(run: Run, attempt: Attempt) -> HookResult | None:
    """Return why there is no answer, unless a worker has given one."""
    try:
        context = run.load_context()
    except BadConfig as error:
        # The input is read even now, so that the host meets no broken pipe.
        run.note_sender(attempt.read_input(attempt.started + _DRAIN_SECONDS) or b"")
        return {"outcome": error.outcome, "error": error.message}
    data = attempt.read_input(run.deadline)
    if data is None:
        return {"outcome": "bad-input", "error": _BAD_STDIN}
    run.job(context, data)
    if attempt.is_late or attempt.draft:  # what a draft reports cannot be found out a second time
        run.worker = "warm"
    elif client.in_process():  # for debuggers and tests; no deadline holds
        from radar_hooks.hooks import worker

        worker.answer(run, data, attempt.hear)
    elif stalls.is_stalled(run.root, run.kind):
        return {"outcome": "stalled"}
    else:
        try:
            attempt.follow(child.start(attempt.job("cold", data), True, run.deadline))
        except OSError as error:
            return {"outcome": "no-worker", "error": str(error)}
    if attempt.is_answered:
        return None
    if time.monotonic() < run.deadline and not attempt.is_late:
        return {"outcome": "crashed"}
    stalls.note(run.root, run.kind)
    return {"outcome": "timeout"}
