"""Call an installed hook as its host would."""

import json
import os
import subprocess
import tempfile
import time
import uuid
from dataclasses import dataclass
from typing import NamedTuple

from radar_hooks.core.check import REINSTALL
from radar_hooks.core.errors import RadarError, cause
from radar_hooks.core.store import kinds, local
from radar_hooks.hooks.run import PROBE_VARIABLE
from radar_hooks.hosts.wire import Wire
from radar_hooks.runtime import spawn

QUOTED_CHARACTERS = 300
_PATIENCE_SECONDS = 10
_FIXES = {
    "timeout": (
        "The drive or this machine is slow. "
        "If that is normal, raise `radar-hooks config deadline_ms`."
    ),
    "stalled": "An earlier hook is still stuck on the drive. Check the mount.",
    "vault-unreachable": "Mount the drive.",
    "bad-index": "Run `radar-hooks index --rebuild`.",
    "bug": "This is a bug in radar-hooks. Please report it, with that log.",
    "crashed": "Run `radar-hooks index --rebuild`.",
}


class Finished(NamedTuple):
    code: int
    printed: str
    complaint: str  # the end of stderr, on one line


class Report(NamedTuple):
    """What the hook would have logged. All of it is empty if our code did not run."""

    outcome: str
    error: str
    mode: str
    fallback: str
    worker: str

    def cause(self) -> str:
        if not self.outcome:
            return "our code did not run; the package may be removed or moved"
        if self.error:
            return f"{self.outcome}: {self.error}"
        return self.outcome


@dataclass
class Answer:
    wire: Wire
    event: str
    printed: str
    report: Report
    ms: int

    def context(self) -> str:
        """Return the text that would reach the model, or raise with the reason why none would."""
        if not self.printed:
            fix = _FIXES.get(self.report.outcome, REINSTALL)
            raise RadarError(f"the hook printed zero bytes ({self.report.cause()})", fix)
        try:
            return self.wire.read_context(self.event, self.printed)
        except ValueError as error:
            raise RadarError(str(error), REINSTALL) from None

    def denies(self) -> bool:
        if not self.printed:
            return False
        try:
            return self.wire.read_denial(self.event, self.printed)
        except ValueError as error:
            raise RadarError(str(error), REINSTALL) from None


@dataclass
class Hook:
    wire: Wire
    event: str
    argv: list[str]

    def call(self, prompt: str = "", source: str = "", command: str = "") -> Answer:
        token = str(uuid.uuid4())
        env = {**os.environ, PROBE_VARIABLE: token}
        with scratch_folder() as folder:
            payload = self.wire.payload(self.event, token, folder, prompt, source, command)
            stdin = json.dumps(payload).encode()
            started = time.monotonic()
            done = run_bounded(self.argv, stdin, env, folder, _PATIENCE_SECONDS)
        ms = round((time.monotonic() - started) * 1000)
        report = take_report(token)
        if done.code:
            raise RadarError(f"the hook exited with {done.code}: {done.complaint}", REINSTALL)
        return Answer(self.wire, self.event, done.printed.strip(), report, ms)


def scratch_folder() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="radar-doctor-", ignore_cleanup_errors=True)


def run_bounded(
    argv: list[str], stdin: bytes, env: dict[str, str], cwd: str, seconds: float
) -> Finished:
    """The streams are files, not pipes, so that no stray child can keep us waiting."""
    with (
        tempfile.TemporaryFile() as given,
        tempfile.TemporaryFile() as out,
        tempfile.TemporaryFile() as err,
    ):
        given.write(stdin)
        given.seek(0)
        try:
            child = subprocess.Popen(
                argv,
                stdin=given,
                stdout=out,
                stderr=err,
                env=env,
                cwd=cwd,
                creationflags=spawn.NO_WINDOW,
            )
        except OSError as error:
            raise RadarError(f"cannot start {argv[0]}: {cause(error)}", REINSTALL) from error
        try:
            code = child.wait(seconds)
        except subprocess.TimeoutExpired:
            child.kill()
            raise RadarError(
                f"{argv[0]} did not finish in {seconds} s", "Check the drive and the command."
            ) from None
        out.seek(0)
        err.seek(0)
        printed = out.read().decode(errors="replace")
        complaint = " ".join(err.read().decode(errors="replace").split())
        return Finished(code, printed, complaint[-QUOTED_CHARACTERS:])


def take_report(token: str) -> Report:
    path = kinds.PROBE.path(local.key(token))
    stored = local.read_json(path)
    local.remove(path)
    return Report(*(stored.get(name, "") for name in Report._fields))
