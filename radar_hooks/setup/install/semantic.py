"""Turn recall by meaning on and off."""

import os
import shutil
import time
from typing import TypedDict

from radar_hooks.core.errors import RadarError
from radar_hooks.core.fastjson import Json
from radar_hooks.core.settings import config
from radar_hooks.core.store import kinds, local, tidying
from radar_hooks.index.meaning import client
from radar_hooks.runtime import isolate, stopping
from radar_hooks.runtime.client import MEANING
from radar_hooks.setup.install import model


class ModelChoice(TypedDict):
    """These keys go into the config. Both are empty when recall by meaning is off."""

    model: str
    model_name: str


REPAIR = "Run `radar-hooks install --semantic`; `radar-hooks log` may say more."
OFF: ModelChoice = {"model": "", "model_name": ""}
_STALL_SECONDS = 300  # embedding gives way to all other work
_POLL_SECONDS = 0.3
_PASSING_PROBLEMS = (client.STARTING, client.LOADING, client.SLOW)


def choose(stored: Json, semantic: bool | None, source: str | None, dry_run: bool) -> ModelChoice:
    """Make the model ready that was asked for. If none was, the present one stays."""
    key = stored.get("model", "")
    if semantic is False or not (semantic or source or key):
        return OFF
    model.check_extra()
    name = source or stored.get("model_name") or model.DEFAULT
    folder = os.path.expanduser(name)
    if os.path.isdir(folder):
        name = os.path.abspath(folder)
    if not dry_run and (source or not key or not model.is_ready(key)):
        key = model.prepare(name)
    return {"model": key, "model_name": name}


def apply(chosen: ModelChoice, dry_run: bool) -> list[str]:
    """This also ends the helper, so that an upgrade replaces it."""
    others = [name for name in local.names(kinds.MODEL.folder()) if name != chosen["model"]]
    if not dry_run:
        stored = config.stored()
        if stored and any(stored.get(name, "") != value for name, value in chosen.items()):
            config.save({**stored, **chosen})
        stopping.stop(MEANING)
        if not chosen["model"]:
            tidying.remove_all(kinds.VECTORS)
        for name in others:
            shutil.rmtree(kinds.MODEL.path(name), ignore_errors=True)
    if chosen["model_name"]:
        return [f"turn on recall by meaning, with the model {chosen['model_name']}"]
    if others:
        return ["turn off recall by meaning and remove its model"]
    return []


def catch_up(key: str, root: str, on_progress: isolate.Progress) -> int:
    """Wait until every section is embedded and the helper answers, and return their number."""
    last_missing = None
    last_progress = 0.0
    most_missing = 0
    while True:
        question = client.Question(key, root, "ready", wait=2)
        answer = question.answer([], 1, 10)
        if not question.problem and not answer["busy"]:
            return int(answer["total"])
        missing = answer.get("missing", 0)
        if missing != last_missing:
            last_missing = missing
            last_progress = time.monotonic()
        will_pass = answer.get("busy") or question.problem in _PASSING_PROBLEMS
        if not will_pass or time.monotonic() - last_progress > _STALL_SECONDS:
            why = question.problem or "the helper is stuck"
            raise RadarError(f"recall by meaning does not work: {why}", REPAIR)
        most_missing = max(most_missing, missing)
        if most_missing:
            on_progress(most_missing - missing, most_missing)
        time.sleep(_POLL_SECONDS)
