"""What makes Qwen Code skip a hook or a server that is registered."""

import os
import sys
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path

from radar_hooks.core.check import Check
from radar_hooks.core.fastjson import Json
from radar_hooks.hosts.checks import is_on, or_all_clear, problem, second_registration, server_name
from radar_hooks.hosts.qwen import folders
from radar_hooks.hosts.settings.settings_file import readable_values
from radar_hooks.hosts.spec import HostSpec
from radar_hooks.hosts.transcript import object_field

SWITCHES = ("QWEN_CODE_SAFE_MODE", "QWEN_CODE_SIMPLE")


def check_settings(host: HostSpec, cwd: Path) -> list[Check]:
    return or_all_clear(host, _problems(host, cwd))


def system_files() -> tuple[Path, Path]:
    """Return the administrator's defaults, and the settings that beat all others."""
    usual = {
        "darwin": "/Library/Application Support/QwenCode",
        "win32": "C:/ProgramData/qwen-code",
    }.get(sys.platform, "/etc/qwen-code")
    settings = folders.moved("QWEN_CODE_SYSTEM_SETTINGS_PATH", Path(usual, "settings.json"))
    beside = settings.with_name("system-defaults.json")
    return folders.moved("QWEN_CODE_SYSTEM_DEFAULTS_PATH", beside), settings


def _problems(host: HostSpec, cwd: Path) -> Iterator[Check]:
    for variable in SWITCHES:
        if is_on(os.environ.get(variable)):
            yield problem(host, f"the variable {variable} turns all hooks off")
    server = server_name(host)
    if not server:
        return
    defaults, system = system_files()
    project = cwd / ".qwen" / "settings.json"
    disabled_by = None
    for path in dict.fromkeys([defaults, host.hooks_file, project, system]):  # the last one wins
        settings = readable_values(path, comments=True)
        if settings.get("disableAllHooks"):
            disabled_by = path
        elif "disableAllHooks" in settings:
            disabled_by = None
        is_only_the_projects = path == project and path != host.hooks_file
        if object_field(settings, "tools").get("executionSandbox") and not is_only_the_projects:
            yield problem(host, f"{path}: `tools.executionSandbox` turns all hooks off")
        if _excludes(settings, server):
            yield problem(
                host, f"{path}: `mcp.allowed` or `mcp.excluded` leaves out the server {server}"
            )
        yield from second_registration(host, path, settings)
    if disabled_by:
        yield problem(host, f"{disabled_by}: `disableAllHooks` is true")


def _excludes(settings: Json, server: str) -> bool:
    lists = object_field(settings, "mcp")
    if isinstance(lists.get("excluded"), list) and _names(lists["excluded"], server):
        return True
    return isinstance(lists.get("allowed"), list) and not _names(lists["allowed"], server)


def _names(patterns: list[object], server: str) -> bool:
    return any(fnmatchcase(server, str(pattern)) for pattern in patterns)
