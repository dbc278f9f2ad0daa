"""What makes Codex skip a hook that is registered: above all, that nobody has trusted it."""

import json
import shutil
import subprocess
import threading
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from radar_hooks import __version__
from radar_hooks.core.check import Check
from radar_hooks.core.errors import RadarError
from radar_hooks.core.fastjson import Json
from radar_hooks.hosts import command
from radar_hooks.hosts.settings import hook_groups
from radar_hooks.hosts.settings.settings_file import SettingsFile
from radar_hooks.hosts.spec import HostSpec
from radar_hooks.runtime import spawn

_PATIENCE_SECONDS = 15
_LIST_REQUEST = 2


def check_settings(host: HostSpec, cwd: Path) -> Iterator[Check]:
    try:
        config = SettingsFile(host.mcp_file).values
        hooks = SettingsFile(host.hooks_file).values
    except RadarError as error:
        yield Check.failed("codex settings", error)
        return
    features = config.get("features")
    if isinstance(features, dict) and False in (features.get("hooks"), features.get("codex_hooks")):
        detail = f"{host.mcp_file} turns the hooks feature off"
        yield Check("codex settings", False, detail, "Remove that key.")
    unknown = sorted(hooks.keys() - {"hooks", "description"})
    if unknown:
        detail = f"{host.hooks_file} has the key `{unknown[0]}`, so Codex rejects the whole file"
        yield Check("codex settings", False, detail, "Remove that key.")
    yield _trust(host, cwd, config, hooks)


def _trust(host: HostSpec, cwd: Path, config: Json, hooks: Json) -> Check:
    listed = list_hooks(cwd)
    if listed is None:
        skipped = _untrusted_by_file(config, hooks)
    else:
        skipped = _untrusted(listed, len(host.wire.events))
    if skipped:
        detail = f"Codex skips our hooks in silence: {skipped}"
        return Check("codex trust", False, detail, host.advice)
    if listed is None:
        detail = "our hooks were trusted once; Codex could not be asked whether that still holds"
        return Check("codex trust", True, detail, "Put `codex` on the PATH.")
    return Check("codex trust", True, "Codex lists our hooks as trusted")


def _untrusted(listed: list[Json], expected: int) -> str:
    ours = [hook for hook in listed if command.MARK in str(hook.get("command"))]
    states: Counter[object] = Counter()
    for hook in ours:
        if not hook.get("enabled"):
            states["disabled"] += 1
        elif hook.get("trustStatus") not in ("trusted", "managed"):
            states[hook.get("trustStatus")] += 1
    if len(ours) < expected:
        states["not loaded"] = expected - len(ours)
    elif len(ours) > expected:
        states["registered twice"] = len(ours) - expected
    return ", ".join(f"{count} {state}" for state, count in states.items())


def _untrusted_by_file(config: Json, hooks: Json) -> str:
    """Codex stores its trust under a key that ends with the event and the handler's position."""
    trusted = []
    for key, state in config.get("hooks", {}).get("state", {}).items():
        if state.get("trusted_hash") and state.get("enabled", True):
            trusted.append(key.replace("_", "").lower())
    missing = 0
    for event in hooks.get("hooks", {}):
        for group, handler in hook_groups.our_handlers(hooks, event):
            group_place = hooks["hooks"][event].index(group)
            handler_place = group["hooks"].index(handler)
            ending = f":{event.lower()}:{group_place}:{handler_place}"
            if not any(key.endswith(ending) for key in trusted):
                missing += 1
    if not missing:
        return ""
    return f"{missing} untrusted"


def list_hooks(cwd: Path) -> list[Json] | None:
    """Only Codex can say whether a stored hash still fits its handler. None means no answer."""
    program = shutil.which("codex")
    if not program:
        return None
    client = {"name": "radar-hooks", "version": __version__}
    messages: list[Json] = [
        {"id": 1, "method": "initialize", "params": {"clientInfo": client}},
        {"method": "initialized"},
        {"id": _LIST_REQUEST, "method": "hooks/list", "params": {"cwds": [str(cwd)]}},
    ]
    try:
        answer = _ask(program, messages)
        return [hook for entry in answer["result"]["data"] for hook in entry["hooks"]]
    except (OSError, ValueError, KeyError, TypeError):
        return None


def _ask(program: str, messages: list[Json]) -> Json:
    with subprocess.Popen(
        [program, "app-server"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        creationflags=spawn.NO_WINDOW,
    ) as child:
        assert child.stdin
        assert child.stdout
        timer = threading.Timer(_PATIENCE_SECONDS, child.terminate)
        timer.start()
        try:
            for message in messages:
                child.stdin.write(json.dumps(message).encode() + b"\n")
            child.stdin.flush()
            for line in child.stdout:
                answer: Json = json.loads(line)
                if answer.get("id") == _LIST_REQUEST:
                    return answer
        finally:
            timer.cancel()
            child.terminate()
    return {}
