"""What makes Codex skip a hook that is registered: above all, that nobody has trusted it."""

import json
import shutil
import subprocess
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from radar_hooks import __version__
from radar_hooks.base import spawn
from radar_hooks.base.check import Check
from radar_hooks.base.errors import RadarError
from radar_hooks.base.records import Config
from radar_hooks.hosts import command, registration
from radar_hooks.hosts.settings_file import SettingsFile
from radar_hooks.hosts.spec import Host

Json = dict[str, Any]
_PATIENCE = 15


def examine(host: Host, cwd: Path) -> Iterator[Check]:
    try:
        config, hooks = SettingsFile(host.mcp_file).values, SettingsFile(host.hooks_file).values
    except RadarError as error:
        yield Check.failed("codex settings", error)
        return
    features = config.get("features")
    if isinstance(features, dict) and False in (features.get("hooks"), features.get("codex_hooks")):
        yield Check(
            "codex settings",
            False,
            f"{host.mcp_file} turns the hooks feature off",
            "Remove that key.",
        )
    if unknown := sorted(hooks.keys() - {"hooks", "description"}):
        detail = f"{host.hooks_file} has the key `{unknown[0]}`, so Codex rejects the whole file"
        yield Check("codex settings", False, detail, "Remove that key.")
    listed = _ask_codex(cwd)
    skipped = (
        _untrusted_by_file(config, hooks)
        if listed is None
        else _untrusted(listed, len(host.wire.events))
    )
    if skipped:
        yield Check(
            "codex trust", False, f"Codex skips our hooks in silence: {skipped}", host.advice
        )
    elif listed is None:
        detail = "our hooks were trusted once; Codex could not be asked whether that still holds"
        yield Check("codex trust", True, detail, "Put `codex` on the PATH.")
    else:
        yield Check("codex trust", True, "Codex lists our hooks as trusted")


def _untrusted(listed: list[Json], expected: int) -> str:
    ours = [hook for hook in listed if command.MARK in str(hook.get("command"))]
    states = [hook.get("trustStatus") if hook.get("enabled") else "disabled" for hook in ours]
    states += ["not loaded"] * (expected - len(ours)) + ["registered twice"] * (
        len(ours) - expected
    )
    return ", ".join(
        f"{states.count(state)} {state}"
        for state in dict.fromkeys(states)
        if state not in ("trusted", "managed")
    )


def _untrusted_by_file(config: Config, hooks: Json) -> str:
    states = config.get("hooks", {}).get("state", {})
    trusted = {
        key.replace("_", "").lower()
        for key, state in states.items()
        if state.get("trusted_hash") and state.get("enabled", True)
    }
    missing = 0
    for event in hooks.get("hooks", {}):
        for group, handler in registration.our_handlers(hooks, event):
            ending = f":{event.lower()}:{hooks['hooks'][event].index(group)}:{group['hooks'].index(handler)}"
            missing += not any(key.endswith(ending) for key in trusted)
    return f"{missing} untrusted" if missing else ""


def _ask_codex(cwd: Path) -> list[Json] | None:
    """Only Codex can say whether a stored hash still fits its handler."""
    if not (program := shutil.which("codex")):
        return None
    messages = [
        {
            "id": 1,
            "method": "initialize",
            "params": {"clientInfo": {"name": "radar-hooks", "version": __version__}},
        },
        {"method": "initialized"},
        {"id": 2, "method": "hooks/list", "params": {"cwds": [str(cwd)]}},
    ]
    pipe, null = subprocess.PIPE, subprocess.DEVNULL
    try:
        with subprocess.Popen(
            [program, "app-server"],
            stdin=pipe,
            stdout=pipe,
            stderr=null,
            creationflags=spawn.NO_WINDOW,
        ) as child:
            assert child.stdin and child.stdout
            timer = threading.Timer(_PATIENCE, child.terminate)
            timer.start()
            try:
                child.stdin.write(
                    "".join(json.dumps(message) + "\n" for message in messages).encode()
                )
                child.stdin.flush()
                answer = next(
                    found for found in map(json.loads, child.stdout) if found.get("id") == 2
                )
            finally:
                timer.cancel()
                child.terminate()
        return [hook for entry in answer["result"]["data"] for hook in entry["hooks"]]
    except (OSError, ValueError, KeyError, TypeError, StopIteration):
        return None
