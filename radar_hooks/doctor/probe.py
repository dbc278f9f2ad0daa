"""Run a handler from the settings as its host would."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
import uuid
from dataclasses import dataclass
from typing import Any

from radar_hooks.base import local, spawn
from radar_hooks.base.check import REINSTALL
from radar_hooks.base.errors import RadarError, cause
from radar_hooks.events.front import PROBE_VARIABLE

Json = dict[str, Any]
_PATIENCE = 10
_FIXES = {
    "timeout": "The drive or this machine is slow. If that is normal, raise `radar-hooks config deadline_ms`.",
    "stalled": "An earlier hook is still stuck on the drive. Check the mount.",
    "vault-unreachable": "Mount the drive.",
    "bad-index": "Run `radar-hooks index --rebuild`.",
    "crashed": "Run `radar-hooks index --rebuild`.",
}


@dataclass
class Answer:
    output: Json
    outcome: Json  # what the hook would have logged
    ms: int

    def cause(self) -> str:
        outcome = self.outcome.get(
            "outcome", "our code did not run; the package may be removed or moved"
        )
        return ": ".join(filter(None, [outcome, self.outcome.get("error")]))

    def context(self, event: str) -> str:
        """The text that would reach the model; raises with the cause if none would."""
        specific = self.output.get("hookSpecificOutput")
        if not self.output:
            fix = _FIXES.get(self.outcome.get("outcome", ""), REINSTALL)
            raise RadarError(f"the hook printed zero bytes ({self.cause()})", fix)
        if not isinstance(specific, dict) or specific.get("hookEventName") != event:
            raise RadarError(
                f"the hook's JSON has no hookSpecificOutput for {event}, so it is dropped",
                REINSTALL,
            )
        return str(specific.get("additionalContext") or "")


def run_bounded(
    argv: list[str], stdin: bytes, env: dict[str, str], cwd: str, seconds: float
) -> tuple[int, bytes, str]:
    """Files instead of pipes, so that no stray child can keep us waiting."""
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
        return code, out.read(), " ".join(err.read().decode(errors="replace").split())[-300:]


def _argv(handler: Json) -> list[str]:
    if isinstance(handler.get("args"), list):
        return [str(handler["command"]), *map(str, handler["args"])]
    if sys.platform == "win32":
        return [
            shutil.which("pwsh") or "powershell",
            "-NoProfile",
            "-Command",
            str(handler.get("command")),
        ]
    return ["/bin/sh", "-c", str(handler.get("command"))]


def run(handler: Json, event: str, fields: Json) -> Answer:
    token = str(uuid.uuid4())
    with tempfile.TemporaryDirectory(prefix="radar-doctor-", ignore_cleanup_errors=True) as folder:
        payload = {"session_id": token, "cwd": folder, "hook_event_name": event, **fields}
        started = time.monotonic()
        env = {**os.environ, PROBE_VARIABLE: token}
        code, out, err = run_bounded(
            _argv(handler), json.dumps(payload).encode(), env, folder, _PATIENCE
        )
    ms = round((time.monotonic() - started) * 1000)
    outcome = take_outcome(token)
    if code:
        raise RadarError(f"the hook exited with {code}: {err}", REINSTALL)
    try:
        output = json.loads(out) if out.strip() else {}
        if not isinstance(output, dict) or None in output.values():
            raise ValueError
    except ValueError:
        raise RadarError(
            f"the hook printed something other than one JSON object: {out[:80]!r}", REINSTALL
        ) from None
    return Answer(output, outcome, ms)


def take_outcome(token: str) -> Json:
    path = local.state_path(f"probe-{local.key(token)}.json")
    outcome = local.read_json(path)
    local.remove(path)
    return outcome
