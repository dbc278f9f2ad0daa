"""What makes Qwen Code skip a hook or a server that is registered."""

import os
import sys
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path

from radar_hooks.core.check import Check
from radar_hooks.core.errors import RadarError
from radar_hooks.core.fastjson import Json
from radar_hooks.hosts.qwen import folders
from radar_hooks.hosts.settings import hook_groups
from radar_hooks.hosts.settings.settings_file import readable_values
from radar_hooks.hosts.spec import HostSpec
from radar_hooks.hosts.transcript import object_field

SWITCHES = ("QWEN_CODE_SAFE_MODE", "QWEN_CODE_SIMPLE")
_TRUE = ("1", "true", "yes", "on")


def check_settings(host: HostSpec, cwd: Path) -> Iterator[Check]:
    problems = list(_problems(host, cwd))
    for problem in problems:
        yield Check("qwen settings", False, problem, "Remove that entry.")
    if not problems:
        yield Check("qwen settings", True, "nothing in the settings turns hooks off")


def system_files() -> tuple[Path, Path]:
    """Return the administrator's defaults, and the settings that beat all others."""
    usual = {
        "darwin": "/Library/Application Support/QwenCode",
        "win32": "C:/ProgramData/qwen-code",
    }.get(sys.platform, "/etc/qwen-code")
    settings = folders.moved("QWEN_CODE_SYSTEM_SETTINGS_PATH", Path(usual, "settings.json"))
    beside = settings.with_name("system-defaults.json")
    return folders.moved("QWEN_CODE_SYSTEM_DEFAULTS_PATH", beside), settings


def _problems(host: HostSpec, cwd: Path) -> Iterator[str]:
    for variable in SWITCHES:
        if os.environ.get(variable, "").strip().lower() in _TRUE:
            yield f"the variable {variable} turns all hooks off"
    try:
        server = host.layout.server_name(host)
    except RadarError:
        return  # this is reported with the hooks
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
            yield f"{path}: `tools.executionSandbox` turns all hooks off"
        if _excludes(settings, server):
            yield f"{path}: `mcp.allowed` or `mcp.excluded` leaves out the server {server}"
        if path != host.hooks_file and hook_groups.has_ours(settings, list(host.wire.events)):
            yield f"{path} registers our hooks a second time"
    if disabled_by:
        yield f"{disabled_by}: `disableAllHooks` is true"


def _excludes(settings: Json, server: str) -> bool:
    lists = object_field(settings, "mcp")
    if isinstance(lists.get("excluded"), list) and _names(lists["excluded"], server):
        return True
    return isinstance(lists.get("allowed"), list) and not _names(lists["allowed"], server)


def _names(patterns: list[object], server: str) -> bool:
    return any(fnmatchcase(server, str(pattern)) for pattern in patterns)
