"""This machine's settings. JSON, because a TOML parser would cost every prompt 15 ms."""

from __future__ import annotations

import os

from radar_hooks.core import fastjson
from radar_hooks.core.decoding import decode
from radar_hooks.core.errors import BadConfig, Refused, cause
from radar_hooks.core.fastjson import Json
from radar_hooks.core.settings import settings
from radar_hooks.core.store import kinds, local

TYPE_CHECKING = False
if TYPE_CHECKING:
    from radar_hooks.core.settings.records import Config

FORMAT = 1
# What people change with `radar-hooks config`.
SETTINGS: Json = {
    "machine": "",
    "deadline_ms": 500,
    "briefing_deadline_ms": 5000,
    "show_paths": True,
    "reminders": True,
    "holds": True,
    "recall": "normal",
    "tools": "everyday",
    "helper_idle_s": 3600,
    "find_projects": True,
    "share_chat": False,
    "watchdog_url": "",
    "restart_command": "",
    "max_restarts": 3,
}
CHOICES: dict[str, tuple[str, ...]] = {
    "recall": ("quiet", "normal", "eager"),
    "tools": ("everyday", "all"),
}
# What `install` and other commands record.
_RECORDS: Json = {
    "format": FORMAT,
    "vault": "",
    "vault_real": "",
    "vaults": {},
    "git_sync": [],
    "hosts": {},
    "projects": {},
    "service": "",
    "schedule": {},
    "model": "",
    "model_name": "",
    "plugin": False,
}
DEFAULTS: Json = {**_RECORDS, **SETTINGS}
INSTALL_FIX = "Run `radar-hooks install --vault FOLDER`."


def path() -> str:
    return kinds.SETTINGS.path()


def complete(values: Json) -> Config:
    """Return the values, checked, with a default for each that is missing."""
    config: Config = settings.checked(values, DEFAULTS, CHOICES, path())
    return config


def stored() -> Json:
    """Return what the file itself holds, which is nothing before the first install."""
    try:
        values = fastjson.loads(decode(local.read_bytes(path())).text)
        if not isinstance(values, dict):
            raise ValueError("it is not a JSON object")
    except FileNotFoundError:
        return {}
    except (OSError, ValueError, RecursionError) as error:
        raise BadConfig(
            f"cannot read {path()}: {cause(error)}", f"Mend the file. Or: {INSTALL_FIX}"
        ) from error
    return values


def save(values: Json) -> None:
    import json

    if complete(values)["format"] > FORMAT:
        raise Refused(
            f"cannot change {path()}: a newer radar-hooks wrote it", "Upgrade radar-hooks."
        )
    text = json.dumps({"format": FORMAT, **values}, indent=2) + "\n"
    local.write_bytes(os.path.realpath(path()), text.encode(), durable=True)


def host_name() -> str:
    import socket

    return socket.gethostname().split(".")[0].lower() or "machine"
