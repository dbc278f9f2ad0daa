"""Call the service, judge its answer, and restart it or raise an alarm.

A process manager is never asked, since it calls a broken service "running".
"""

import contextlib
import json
import os
import subprocess
import time
from dataclasses import asdict, dataclass
from http import HTTPStatus
from typing import TypedDict

import filelock

from radar_hooks.core import actor, outcomes
from radar_hooks.core.errors import RadarError, Refused
from radar_hooks.core.settings.records import Config
from radar_hooks.core.store import kinds, local
from radar_hooks.operations.delivery import routing, service_client
from radar_hooks.runtime import spawn
from radar_hooks.vault.context import Context
from radar_hooks.vault.markdown import dates
from radar_hooks.vault.writing import write

_PATIENCE = 10
_TRIES_WHEN_BUSY = 3
_PAUSE = 0.5


class Verdict(TypedDict):
    ok: bool
    state: str
    problem: str
    failed_restarts: int


@dataclass
class _Memory:
    """What one run leaves for the next."""

    failures: int
    alarm: str
    published: str  # the alarm that the other machines can see


def problem(context: Context, url: str) -> str:
    """Say what is wrong with the service. The answer is empty if it is well."""
    for _ in range(_TRIES_WHEN_BUSY):
        try:
            status, answer = service_client.fetch(f"{url}/health", None, "", _PATIENCE)
        except RadarError as error:
            return error.message
        if status != HTTPStatus.TOO_MANY_REQUESTS:
            break
        time.sleep(_PAUSE)  # others on this address may have used up the rate
    if status != HTTPStatus.OK:
        return f"it answered {status}"
    if not isinstance(answer, dict) or answer.get("ok") is not True:
        return "it answered with nonsense"
    if _holds_another_vault(context, url):
        return "it holds another vault than it did at login"
    return ""


def _holds_another_vault(context: Context, url: str) -> bool:
    known = routing.binding(url)
    if not known:
        return False
    try:
        held = service_client.call(url, "/vault", None, service_client.stored_token(), _PATIENCE)
        if held["id"] == known.held["id"]:
            return False
        return not routing.holds(context.but(root=known.root), {"id": held["id"], "files": {}})
    except RadarError:  # a revoked token is no reason for a restart
        return False


def watch(context: Context, wait: float = 20) -> Verdict:
    url = context.config["watchdog_url"] or context.service
    if not url:
        raise Refused(
            "there is no service to watch",
            "Run `radar-hooks config watchdog_url URL`, or pass --url.",
        )
    path = kinds.WATCHDOG.path()
    local.make_parent(path)
    with filelock.FileLock(path + ".lock"):
        return _watch(context, service_client.checked_url(url), wait)


def _watch(context: Context, url: str, wait: float) -> Verdict:
    memory = _recall()
    alarm_before = memory.alarm
    why = problem(context, url)
    restarting = bool(why) and _may_restart(context.config, memory)
    if restarting:
        memory.failures += 1
        _remember(memory)  # it counts even if we are killed now
        why = _restart(context, context.config["restart_command"], url, wait)

    if not why:
        state = "restarted" if restarting else "up"
        memory.failures = 0
        memory.alarm = ""
    elif _may_restart(context.config, memory):
        state = "down"
        memory.alarm = ""
    else:
        state = "needs a human"
        memory.alarm = memory.alarm or _alarm(context, url, why, memory.failures)

    if memory.alarm != memory.published:
        with contextlib.suppress(RadarError):  # the next run tries again
            _tell_other_machines(context, memory.alarm)
            memory.published = memory.alarm
    _remember(memory)
    if restarting or memory.alarm != alarm_before:
        outcomes.record("watchdog", state if why else "ok", time.time(), 0, {"error": why})
    return {"ok": not why, "state": state, "problem": why, "failed_restarts": memory.failures}


def _recall() -> _Memory:
    stored = local.read_json(kinds.WATCHDOG.path())
    return _Memory(stored.get("failures", 0), stored.get("alarm", ""), stored.get("published", ""))


def _remember(memory: _Memory) -> None:
    local.write_json(kinds.WATCHDOG.path(), asdict(memory))


def _may_restart(config: Config, memory: _Memory) -> bool:
    return bool(config["restart_command"]) and memory.failures < config["max_restarts"]


def _alarm(context: Context, url: str, why: str, failures: int) -> str:
    tried = "no restart_command is set"
    if context.config["restart_command"]:
        tried = f"{failures} restarts failed"
    return (
        f"The write service, as {context.machine} sees it, needs a human: {why}"
        f" ({url}; {tried}; {dates.spoken(time.time())})"
    )


def clear(context: Context) -> None:
    """Withdraw the alarm for a service that is retired, and so will never answer again."""
    _tell_other_machines(context, "")
    local.remove(kinds.WATCHDOG.path())


def _restart(context: Context, command: str, url: str, wait: float) -> str:
    """Return the problem that is left. The command is not awaited, since it may be the service."""
    child = subprocess.Popen(
        command,
        shell=True,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=spawn.NO_WINDOW,
    )
    give_up = time.monotonic() + wait
    while True:
        time.sleep(_PAUSE)
        why = problem(context, url)
        if not why:
            return ""
        exit_code = child.poll()
        if exit_code:
            return f"{why}; the restart command exited {exit_code}"
        if time.monotonic() > give_up:
            return why


def _tell_other_machines(context: Context, alarm: str) -> None:
    folder = context.but(root=routing.served_root(context))
    folder.look(_publish, alarm)


def _publish(context: Context, alarm: str) -> None:
    """This goes straight to the folder, since the service is what is broken."""
    vault = context.vault
    machine = actor.label(context.machine)
    path = kinds.ALARMS.path(machine.lower())
    if alarm:
        write.rewrite(vault, path, lambda _: json.dumps({"alarm": alarm}).encode(), keep=False)
    else:
        with contextlib.suppress(FileNotFoundError):
            os.unlink(vault.path(path))
