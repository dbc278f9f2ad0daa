"""Run a function that touches the drive in a child process, so that a stall cannot take the caller.

A process with one thread stuck on a mount cannot even exit, so the child is killed and not awaited.
The child keeps asking the drive for a name that does not exist. When those answers stop, the drive
has stalled. With RADAR_IN_PROCESS=1 there is no child, so that `print` and `pdb` work.
"""

import contextlib
import importlib
import itertools
import json
import math
import os
import queue
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from dataclasses import dataclass
from typing import IO, Any, NamedTuple, NoReturn, ParamSpec, TypedDict, TypeVar, TypeVarTuple

from radar_hooks.core import crashes
from radar_hooks.core.errors import Crashed, RadarError, Unreachable, by_outcome
from radar_hooks.core.fastjson import Json
from radar_hooks.runtime import spawn

P = ParamSpec("P")
R = TypeVar("R")
Arguments = TypeVarTuple("Arguments")
Progress = Callable[[int, int], None]

PATIENCE = 4.0
UNKNOWN_TOTAL = -1  # for `progress`, while the work is still being counted
_START_UP_SECONDS = 20.0
_PULSE_SECONDS = 0.5
_listeners: list[Progress] = []


class Job(TypedDict):
    """What a child is to call."""

    module: str
    name: str
    args: list[object]
    kwargs: dict[str, object]
    drive: str


class Process(NamedTuple):
    pid: int
    messages: IO[bytes]
    reap: Callable[[], object]


# It has a job done within a limit, and returns the result.
Runner = Callable[[Job, float | None], Any]
_runner: ContextVar[Runner | None] = ContextVar("runner", default=None)


@dataclass(frozen=True)
class Child:
    drive: str
    limit: float | None = None  # seconds for the whole call, even while the drive answers

    def call(self, function: Callable[P, R], /, *args: P.args, **kwargs: P.kwargs) -> R:
        """Call a module's function in a new child. Its arguments and its result travel as JSON."""
        job = Job(
            module=function.__module__,
            name=function.__name__,
            args=list(args),
            kwargs=kwargs,
            drive=self.drive,
        )
        if in_process():
            result: R = _run_here(job)
        else:
            run = _runner.get() or _run_in_child
            result = run(job, self.limit)
        return result


def call(
    function: Callable[[*Arguments], R],
    *args: *Arguments,
    drive: str,
    limit: float | None = None,
) -> R:
    """This is `Child(drive, limit).call` for a call without keyword arguments."""
    return Child(drive, limit).call(function, *args)


def in_process() -> bool:
    return os.environ.get("RADAR_IN_PROCESS") == "1"


def progress(done: int, total: int) -> None:
    for listener in _listeners:
        listener(done, total)


@contextlib.contextmanager
def listening(listener: Progress) -> Iterator[None]:
    """Pass on the progress of whatever is called meanwhile, in a child or not."""
    _listeners.append(listener)
    try:
        yield
    finally:
        _listeners.remove(listener)


@contextlib.contextmanager
def running_with(runner: Runner) -> Iterator[None]:
    """Give this thread's jobs to the runner meanwhile, instead of a new child for each."""
    before = _runner.set(runner)
    try:
        yield
    finally:
        _runner.reset(before)


def _run_here(job: Job) -> Any:
    job = _through_json(job)
    try:
        return _through_json(_function_for(job)(*job["args"], **job["kwargs"]))
    except RadarError:
        raise
    except Exception as error:
        raise crashes.explain(error) from error


def _through_json(value: object) -> Any:
    return json.loads(json.dumps(value))


def _function_for(job: Job) -> Callable[..., object]:
    module = importlib.import_module(job["module"])
    function: Callable[..., object] = getattr(module, job["name"])
    return function


def _run_in_child(job: Job, limit: float | None) -> Any:
    process = _start(job)
    lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    reader = threading.Thread(target=forward, args=(process.messages, lines), daemon=True)
    reader.start()
    answer = answer_from(process, lines, job, limit)
    reader.join()
    process.reap()
    return result_of(answer, job)


def answer_from(
    process: Process, lines: queue.SimpleQueue[bytes], job: Job, limit: float | None
) -> Json | None:
    """Wait for the answer, which is None if the child died. A silent child is abandoned."""
    try:
        return _await_answer(lines, limit)
    except queue.Empty:
        _abandon(process)
        message = f"the drive that holds {job['drive']} does not answer"
        raise Unreachable(message, "Check the mount.") from None
    except BaseException:
        _abandon(process)
        raise


def result_of(answer: Json | None, job: Job) -> Any:
    if answer is None:
        raise Crashed(f"the process working on {job['drive']} died", "Run `radar-hooks doctor`.")
    if "error" in answer:
        raise by_outcome(answer["error"])(answer["message"], answer["fix"])
    return answer["result"]


def _await_answer(lines: queue.SimpleQueue[bytes], limit: float | None) -> Json | None:
    """Return the child's last message, or None if it died. Its silence raises `queue.Empty`."""
    give_up = time.monotonic() + (limit or math.inf)
    patience = _START_UP_SECONDS
    while True:
        time_left = max(0, give_up - time.monotonic())
        line = lines.get(timeout=min(patience, time_left))
        if not line:
            return None
        patience = PATIENCE
        message: Json = json.loads(line)
        if "result" in message or "error" in message:
            return message
        if "progress" in message:
            progress(*message["progress"])


def _abandon(process: Process) -> None:
    with contextlib.suppress(OSError):
        os.kill(process.pid, getattr(signal, "SIGKILL", signal.SIGTERM))
    threading.Thread(target=process.reap, daemon=True).start()


def forward(stream: IO[bytes], lines: queue.SimpleQueue[bytes]) -> None:
    with stream:
        for line in stream:
            if line.endswith(b"\n"):  # otherwise the child died while writing it
                lines.put(line)
    lines.put(b"")


def _start(job: Job) -> Process:
    if sys.platform == "linux" and threading.active_count() == 1:
        read, write = os.pipe()
        pid = os.fork()
        if pid == 0:
            os.close(read)
            serve(job, write)
        os.close(write)
        return Process(pid, open(read, "rb"), lambda: os.waitpid(pid, 0))
    return _start_interpreter(job)


def _start_interpreter(job: Job) -> Process:
    """A fork is unsafe beside other threads and with macOS's frameworks, and Windows has none."""
    import subprocess

    request = json.dumps(job).encode()
    child = subprocess.Popen(
        spawn.python("radar_hooks.runtime.child"),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        cwd=spawn.neutral_folder(),
        creationflags=spawn.NO_WINDOW,
    )
    assert child.stdin
    assert child.stdout
    with child.stdin:
        child.stdin.write(request)
    return Process(child.pid, child.stdout, child.wait)


def serve(job: Job, channel: int) -> NoReturn:
    """Be the child: do the job, send one JSON message to a line on the channel, and exit."""
    try:
        work(job, become_child(channel))
    finally:
        os._exit(0)


def become_child(channel: int) -> IO[bytes]:
    spawn.silence()
    os.chdir(spawn.neutral_folder())
    return open(channel, "wb")


def work(job: Job, stream: IO[bytes]) -> bool:
    """Do the job and send its messages. Return whether the process is fit for another."""
    turn = threading.Lock()
    answered = threading.Event()

    def send(**message: object) -> None:
        line = json.dumps(message).encode() + b"\n"
        with turn:
            if answered.is_set():
                return  # a late pulse would pass for a message of the next job
            if "result" in message or "error" in message:
                answered.set()
            stream.write(line)
            stream.flush()

    _listeners[:] = [lambda done, total: send(progress=[done, total])]
    try:
        function = _function_for(job)
        send(alive=True)
        threading.Thread(target=_pulse, args=(job["drive"], send, answered), daemon=True).start()
        send(result=function(*job["args"], **job["kwargs"]))
    except BaseException as error:  # a Tantivy panic is no Exception
        failure = crashes.explain(error)
        is_fit = isinstance(error, RadarError)
        send(error=failure.outcome, message=failure.message, fix=failure.fix, fit=is_fit)
        return is_fit
    return True


def _pulse(drive: str, send: Callable[..., None], answered: threading.Event) -> None:
    for beat in itertools.count():
        if answered.wait(_PULSE_SECONDS):
            return
        os.path.lexists(os.path.join(drive, f".radar-pulse-{os.getpid()}-{beat}"))
        try:
            send(alive=True)
        except OSError:
            os._exit(1)  # the caller is gone: a late write would surprise everyone
