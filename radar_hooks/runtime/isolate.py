"""Run a function that touches the drive in a worker, so that a stall cannot take the caller.

A process with one thread stuck on a mount cannot even exit, so the worker is killed, not awaited.
It keeps asking the drive for a name that does not exist. When those answers stop, the drive has
stalled. With RADAR_IN_PROCESS=1 there is no worker, so that `print` and `pdb` work.
"""

import contextlib
import importlib
import json
import math
import os
import sys
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, ParamSpec, TypeVar, TypeVarTuple

from radar_hooks.core import crashes
from radar_hooks.core.errors import Crashed, RadarError, Unreachable, by_outcome
from radar_hooks.core.texts import at_desk, reader
from radar_hooks.runtime import child, client, rights, spawn
from radar_hooks.runtime.channel import Channel
from radar_hooks.runtime.client import Worker

P = ParamSpec("P")
R = TypeVar("R")
Arguments = TypeVarTuple("Arguments")
Progress = Callable[[int, int], None]

PATIENCE = 4.0
UNKNOWN_TOTAL = -1  # for `progress`, while the work is still being counted
_ALIVE, _PROGRESS, _RESULT, _ERROR = range(4)
_GREETING_SECONDS = 1.0  # about as long as a new interpreter takes
_START_UP_SECONDS = 20.0
_PULSE_SECONDS = 0.5
_listeners: list[Progress] = []
_senders: list[Callable[[int, str], None]] = []  # that of the job which this worker is doing
_known_results: list[object] = []


@dataclass(frozen=True)
class Child:
    drive: str
    limit: float | None = None  # seconds for the whole call, even while the drive answers

    def call(self, function: Callable[P, R], /, *args: P.args, **kwargs: P.kwargs) -> R:
        """Call a module's function in a worker. Its arguments and its result travel as JSON."""
        language = reader.DESK_LANGUAGE.get()
        request = json.dumps([function.__module__, function.__name__, args, kwargs, language])
        run = _run_here if client.in_process() else self._run_in_worker
        result: R = json.loads(run(request))
        return result

    def _run_in_worker(self, request: str) -> str:
        """A job that has been sent may have been done, so it is never sent again."""
        give_up = time.monotonic() + (self.limit or math.inf)
        worker = _begin((__name__, "serve", (request, self.drive)), give_up)
        try:
            kind, *content = _await_answer(worker.channel, give_up)
        except BaseException as error:
            if not isinstance(error, ConnectionError):
                worker.kill()
            worker.channel.close()
            threading.Thread(target=worker.reap, daemon=True).start()
            if isinstance(error, TimeoutError):
                message = at_desk.DRIVE_SILENT.instead_of(
                    f"the drive that holds {self.drive} does not answer", root=self.drive
                )
                raise Unreachable(message, "Check the mount.") from None
            if isinstance(error, ConnectionError):
                message = f"the process working on {self.drive} died"
                raise Crashed(message, "Run `radar-hooks doctor`.") from None
            raise
        worker.channel.close()
        worker.reap()
        if kind == _ERROR:
            outcome, message, fix = content
            raise by_outcome(outcome)(message, fix)
        return str(content[0])


def call(
    function: Callable[[*Arguments], R],
    *args: *Arguments,
    drive: str,
    limit: float | None = None,
) -> R:
    """This is `Child(drive, limit).call` for a call without keyword arguments."""
    return Child(drive, limit).call(function, *args)


def progress(done: int, total: int) -> None:
    for listener in _listeners:
        listener(done, total)


@contextlib.contextmanager
def listening(listener: Progress) -> Iterator[None]:
    """Pass on the progress of whatever is called meanwhile, in a worker or not."""
    _listeners.append(listener)
    try:
        yield
    finally:
        _listeners.remove(listener)


@contextlib.contextmanager
def result_known(result: object) -> Iterator[None]:
    """The job will return this whatever happens meanwhile, so `let_caller_go` may send it."""
    _known_results.append(result)
    try:
        yield
    finally:
        _known_results.clear()


def let_caller_go() -> None:
    """Answer now, if the result is known. Nobody watches the rest, so it must leave the drive be.

    A cold caller still waits for its child to end.
    """
    if _known_results and _senders:
        _senders[0](_RESULT, json.dumps(_known_results[0]))


def _begin(job: "client.Job", give_up: float) -> Worker:
    """A caller without threads is a cold command, which has loaded what its fork needs."""
    may_fork = sys.platform == "linux" and threading.active_count() == 1
    give_up = min(give_up, time.monotonic() + _START_UP_SECONDS)
    if not may_fork:
        owner = 0
        if sys.platform == "linux" and rights.is_sandboxed():
            owner = os.getpid()  # with its threads it is a server, and worth workers of its own
        worker = client.warm(client.JOBS, _GREETING_SECONDS, owner)
        if worker:
            worker.channel.give_up = give_up
            with contextlib.suppress(OSError):  # waiting for the answer will tell
                worker.begin(job)
            return worker
        spawn.warm_up(client.JOBS, owner)
    return child.start(job, may_fork, give_up)


def _await_answer(channel: Channel, give_up: float) -> tuple[Any, ...]:
    while True:
        message = channel.receive()
        if message[0] in (_RESULT, _ERROR):
            return message
        if message[0] == _PROGRESS:
            progress(*message[1:])
        if time.monotonic() > give_up:
            raise TimeoutError
        channel.give_up = min(give_up, time.monotonic() + PATIENCE)


def _run_here(request: str) -> str:
    try:
        return _prepared(request)()
    except RadarError:
        raise
    except Exception as error:
        raise crashes.explain(error) from error


def _prepared(request: str) -> Callable[[], str]:
    module, name, args, kwargs, language = json.loads(request)
    reader.DESK_LANGUAGE.set(language)
    function = getattr(importlib.import_module(module), name)
    return lambda: json.dumps(function(*args, **kwargs))


def serve(channel: Channel, request: str, drive: str) -> bool:
    """The worker's side. After a bug, nobody knows what is left in this process."""
    os.chdir(spawn.neutral_folder())
    turn = threading.Lock()
    answered = threading.Event()

    def send(kind: int, *content: object) -> None:
        with turn:
            if answered.is_set():
                return
            if kind in (_RESULT, _ERROR):
                answered.set()
            try:
                channel.send(kind, *content)
            except OSError:
                os._exit(1)  # the caller is gone: a late write would surprise everyone

    _listeners.clear()  # a fork has those of its parent
    _senders[:] = [send]
    try:
        function = _prepared(request)
        send(_ALIVE)
        threading.Thread(target=_pulse, args=(drive, send, answered), daemon=True).start()
        with listening(lambda done, total: send(_PROGRESS, done, total)):
            send(_RESULT, function())
    except BaseException as error:  # a Tantivy panic is no Exception
        failure = crashes.explain(error)
        send(_ERROR, failure.outcome, failure.message, failure.fix)
        return isinstance(error, RadarError)
    return True


def _pulse(drive: str, send: Callable[[int], None], answered: threading.Event) -> None:
    while not answered.wait(_PULSE_SECONDS):
        # The name is new each time, since the kernel remembers which ones are missing.
        os.path.lexists(os.path.join(drive, f".radar-pulse-{os.urandom(8).hex()}"))
        send(_ALIVE)
