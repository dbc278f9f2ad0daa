"""Turn recall by meaning on and off."""

import os
import shutil
import time
from pathlib import Path

import filelock

from radar_hooks.base import config, isolate, local
from radar_hooks.base.errors import RadarError
from radar_hooks.base.fastjson import Json
from radar_hooks.install import model as fetch
from radar_hooks.search.semantic import client, helper

REPAIR = "Run `radar-hooks install --semantic`; `radar-hooks log` may say more."
OFF = {"model": "", "model_name": ""}
_STOPPING = 10
_STALL = 300  # seconds; embedding gives way to all other work


def choose(stored: Json, semantic: bool | None, model: str | None, dry_run: bool) -> Json:
    """The config's keys for what was asked, with the model made ready. Unasked, what is there stays."""
    if semantic is False or not (semantic or model or stored.get("model")):
        return OFF
    fetch.check_extra()
    name = model or stored.get("model_name") or fetch.DEFAULT
    name = os.path.abspath(folder) if os.path.isdir(folder := os.path.expanduser(name)) else name
    keep = dry_run or (
        not model and stored.get("model") and fetch.is_ready(stored.get("model", ""))
    )
    return {"model": stored.get("model", "") if keep else fetch.prepare(name), "model_name": name}


def apply(chosen: Json, dry_run: bool) -> list[str]:
    """Also ends the helper, so that an upgrade replaces it."""
    others = [name for name in local.names(local.state_path("models")) if name != chosen["model"]]
    if not dry_run:
        if (stored := config.stored()) and any(
            stored.get(name, "") != value for name, value in chosen.items()
        ):
            config.save({**stored, **chosen})
        stop()
        for path in () if chosen["model"] else Path(local.cache_path()).glob("*/vectors-*"):
            local.remove(str(path))
        for name in others:
            shutil.rmtree(local.state_path("models", name), ignore_errors=True)
    if chosen["model_name"]:
        return [f"turn on recall by meaning, with the model {chosen['model_name']}"]
    return ["turn off recall by meaning and remove its model"] * bool(others)


def stop() -> None:
    """The helper leaves once its address file is gone, so no process id has to be trusted."""
    if not os.path.exists(client.path("lock")):
        return
    pid = local.read_json(client.path("address.json")).get("pid", "unknown")
    give_up = time.monotonic() + _STOPPING
    while time.monotonic() < give_up:
        local.remove(client.path("address.json"))
        try:
            with helper.lock().acquire(timeout=0.2):
                return local.remove(client.path("starting"))
        except filelock.Timeout:
            continue
    raise RadarError(
        f"cannot stop the helper (process {pid}): it does not react",
        "End that process, and try again.",
    )


def catch_up(key: str, root: str, on_progress: isolate.Progress) -> int:
    """Wait until every section is embedded and the helper answers. Returns how many there are."""
    last, since, most = None, 0.0, 0
    while True:
        question = client.Question(key, root, "ready", wait=2)
        answer = question.answer([], 1, 10)
        missing = answer.get("missing", 0)
        if not question.problem and not answer["busy"]:
            return int(answer["total"])
        if missing != last:
            last, since = missing, time.monotonic()
        passing = answer.get("busy") or question.problem in (
            client.STARTING,
            client.LOADING,
            client.SLOW,
        )
        if not passing or time.monotonic() - since > _STALL:
            raise RadarError(
                f"recall by meaning does not work: {question.problem or 'the helper is stuck'}",
                REPAIR,
            )
        if most := max(most, missing):
            on_progress(most - missing, most)
        time.sleep(0.3)
