"""Calls the service and judges its answer. It never asks a process manager, which calls a broken service "running"."""

import contextlib
import json
import os
import subprocess
import time
from typing import Any

import filelock

from radar_hooks.base import actor, isolate, local, outcomes, spawn
from radar_hooks.base.errors import RadarError, Refused
from radar_hooks.base.records import Config
from radar_hooks.markdown import dates
from radar_hooks.operations import routing, service_client
from radar_hooks.vault import alarms, marker, write

Json = dict[str, Any]
_PATIENCE = 10


def problem(url: str) -> str:
    """Empty if the service is well."""
    for _ in range(3):
        try:
            status, answer = service_client.fetch(f"{url}/health", None, "", _PATIENCE)
        except RadarError as error:
            return error.message
        if status != 429:  # others on this address may have used up the rate
            break
        time.sleep(0.5)
    if status != 200:
        return f"it answered {status}"
    if not isinstance(answer, dict) or answer.get("ok") is not True:
        return "it answered with nonsense"
    if _holds_another_vault(url):
        return "it holds another vault than it did at login"
    return ""


def _holds_another_vault(url: str) -> bool:
    known = routing.binding(url)
    if not known or not known.held["id"]:
        return False
    try:
        held = service_client.call(url, "/vault", None, service_client.stored_token(), _PATIENCE)
        return held["id"] != known.held["id"] and not routing.holds(
            known.root, {"id": held["id"], "files": {}}
        )
    except RadarError:  # a revoked token is no reason for a restart
        return False


def watch(config: Config, wait: float = 20) -> Json:
    if not (url := config["watchdog_url"] or config["service"]):
        raise Refused(
            "there is no service to watch",
            "Run `radar-hooks config watchdog_url URL`, or pass --url.",
        )
    path = alarms.watchdog_state_path()
    local.make_parent(path)
    with filelock.FileLock(path + ".lock"):
        before = local.read_json(path)
        failures, restarted = before.get("failures", 0), False
        if (
            (why := problem(url := service_client.checked_url(url)))
            and config["restart_command"]
            and failures < config["max_restarts"]
        ):
            failures, restarted = failures + 1, True
            local.write_json(
                path, {**before, "failures": failures}
            )  # counts even if we are killed now
            why = _restart(config["restart_command"], url, wait)
        given_up = bool(why) and (
            failures >= config["max_restarts"] or not config["restart_command"]
        )
        tried = (
            f"{failures} restarts failed"
            if config["restart_command"]
            else "no restart_command is set"
        )
        news = f"The write service, as {config['machine']} sees it, needs a human: {why}"
        news += f" ({url}; {tried}; {dates.spoken(time.time())})"
        alarm = (before.get("alarm") or news) if given_up else ""
        published = before.get("published", "")
        with contextlib.suppress(RadarError):
            if alarm != published:
                _tell_other_machines(config, alarm)
                published = alarm
        local.write_json(
            path, {"failures": failures if why else 0, "alarm": alarm, "published": published}
        )
    state = "needs a human" if given_up else "down" if why else "restarted" if restarted else "up"
    if restarted or alarm != before.get("alarm", ""):
        outcomes.record("watchdog", state if why else "ok", time.time(), 0, {"error": why})
    return {
        "ok": not why,
        "state": state,
        "problem": why,
        "failed_restarts": failures if why else 0,
    }


def clear(config: Config) -> None:
    """For a service that is retired, and so will never answer again."""
    _tell_other_machines(config, "")
    local.remove(alarms.watchdog_state_path())


def _restart(command: str, url: str, wait: float) -> str:
    """Only the next answer counts. The command is not awaited, since it may be the service itself."""
    null = subprocess.DEVNULL
    child = subprocess.Popen(
        command,
        shell=True,
        stdin=null,
        stdout=null,
        stderr=null,
        start_new_session=True,
        creationflags=spawn.NO_WINDOW,
    )
    give_up = time.monotonic() + wait
    while True:
        time.sleep(0.5)
        if not (why := problem(url)) or time.monotonic() > give_up or child.poll():
            return why + (
                f"; the restart command exited {child.returncode}"
                if why and child.returncode
                else ""
            )


def _tell_other_machines(config: Config, alarm: str) -> None:
    root = routing.served_root(config)
    isolate.call(_publish, root, actor.label(config["machine"]), alarm, drive=root)


def _publish(root: str, machine: str, alarm: str) -> None:
    """Straight to the folder: the service is what is broken."""
    vault, path = marker.reach(root), f"{alarms.FOLDER}/{machine.lower()}.json"
    if alarm:
        write.rewrite(vault, path, lambda _: json.dumps({"alarm": alarm}).encode(), keep=False)
    else:
        with contextlib.suppress(FileNotFoundError):
            os.unlink(vault.path(path))
