"""A machine has a name and a home folder. All that it does runs in a fork of this process.

So radar-hooks is imported once, and a writer can really be frozen or killed.
"""

import gc
import json
import os
import pickle
import signal
import sys
import tempfile
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from radar_hooks.core import lazy_re
from radar_hooks.core.actor import Actor
from radar_hooks.core.errors import RadarError, Refused
from radar_hooks.faces.cli import cli
from radar_hooks.knowledge.catalog import index
from radar_hooks.operations import registry
from radar_hooks.operations.perform import perform
from radar_hooks.runtime import spawn
from radar_hooks.vault.context import Context


@dataclass(frozen=True)
class Failed:
    """It stands for the result of a function that gave none."""

    why: str
    is_refusal: bool = False
    is_bug: bool = False


class Process:
    def __init__(self, function: Callable[[], object]) -> None:
        self._answer = os.memfd_create("answer")
        self._has_ended = False
        self.pid = os.fork()
        if self.pid == 0:
            try:
                os.write(self._answer, pickle.dumps(_outcome(function)))
            finally:
                os._exit(0)

    def freezes(self) -> bool:
        """Wait until it calls `freeze` or ends, and say which it was."""
        _, status = os.waitpid(self.pid, os.WUNTRACED)
        self._has_ended = not os.WIFSTOPPED(status)
        return not self._has_ended

    def goes_on(self) -> None:
        """Wake it if it is frozen, and wait until it freezes again or ends."""
        if not self._has_ended:
            os.kill(self.pid, signal.SIGCONT)
            self.freezes()

    def result(self) -> Any:
        while not self._has_ended:
            self.goes_on()
        with open(self._answer, "rb") as file:
            file.seek(0)
            data = file.read()
        if not data:
            return Failed("it died")
        return pickle.loads(data)


def _outcome(function: Callable[[], object]) -> object:
    try:
        return function()
    except RadarError as error:
        return Failed(f"{type(error).__name__}: {error}", is_refusal=isinstance(error, Refused))
    except OSError as error:
        return Failed(f"{type(error).__name__}: {error}")
    except BaseException:
        return Failed(traceback.format_exc(), is_bug=True)


def freeze() -> None:
    os.kill(os.getpid(), signal.SIGSTOP)


@dataclass
class Machine:
    name: str
    root: str  # where it sees the vault
    home: str

    def path(self, name: str) -> Path:
        return Path(self.root, name)

    def enter(self) -> None:
        """Turn this process into one of the machine's."""
        os.environ.clear()
        os.environ.update(HOME=self.home, PATH=os.defpath, LANG="C.UTF-8", RADAR_MACHINE=self.name)
        os.chdir(self.home)

    def configure(self) -> None:
        file = Path(self.home, ".config/radar-hooks/config.json")
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps({"vault": self.root}))

    def start(self, function: Callable[..., object], *args: object) -> Process:
        def work() -> object:
            self.enter()
            return function(*args)

        return Process(work)

    def do(self, function: Callable[..., object], *args: object) -> Any:
        return self.start(function, *args).result()

    def perform(self, name: str, arguments: dict[str, Any]) -> Any:
        """Within `do`, run an operation by the path that commands and tools take."""
        operation = registry.find(name)
        actor = Actor("agent", self.name)
        if operation.for_people:
            actor = Actor("human:owner", self.name)
        return perform(Context.load().but(root=self.root, actor=actor), operation, **arguments)

    def radar(self, *argv: str, text: str = "") -> tuple[int, str]:
        """Run a command. Return its exit code and all that it printed."""
        answer = self.do(command, argv, text)
        if isinstance(answer, Failed):
            return -1, answer.why
        return answer


def command(argv: tuple[str, ...], text: str = "") -> tuple[int, str]:
    with tempfile.TemporaryFile("w+") as given, tempfile.TemporaryFile("w+") as printed:
        given.write(text)
        given.seek(0)
        os.dup2(given.fileno(), 0)
        os.dup2(printed.fileno(), 1)
        os.dup2(printed.fileno(), 2)
        sys.argv = ["radar-hooks", *argv]
        code = 0
        try:
            cli.main()
        except SystemExit as end:
            code = end.code
        sys.stdout.flush()
        printed.seek(0)
        return code, printed.read().strip()


def load_everything(*commands: str) -> None:
    """Import and compile here what each fork would otherwise do again."""
    registry.every_operation()
    __import__("radar_hooks.vault.marker_text")
    for name in commands:
        cli.load(name)
    lazy_re.compile_all()
    gc.freeze()


def stay_in_process() -> None:
    """Let this fork write by itself, where `steps` sees it, and leave the index for later."""
    os.environ["RADAR_IN_PROCESS"] = "1"
    index.catch_up = lambda *args: None
    spawn.detach = lambda *args: None
