"""Start Qwen Code against a mock of the chat completions API."""

import os
from pathlib import Path

from radar_hooks.core.fastjson import Json
from radar_hooks.core.store import local
from radar_hooks.hosts.client_setup import ClientSetup, Launch
from radar_hooks.hosts.qwen import checks
from radar_hooks.hosts.settings.settings_file import SettingsFile
from radar_hooks.hosts.spec import HostSpec
from radar_hooks.hosts.transcript import object_field

_OFFLINE: Json = {
    "privacy": {"usageStatisticsEnabled": False},
    "telemetry": {"enabled": False},
    "general": {"enableAutoUpdate": False},
    "memory": {"enableManagedAutoMemory": False},
}


def _launch(host: HostSpec, url: str, folder: str) -> Launch:
    # A provider in the settings beats flags and variables. So the client gets copies of its
    # settings that hold only what decides about hooks, in a folder without a login.
    own_folder = os.path.join(folder, "qwen")
    defaults, system = checks.system_files()
    variables = {
        host.folder_variable: own_folder,
        "QWEN_CODE_SYSTEM_DEFAULTS_PATH": _copy(defaults, own_folder, "system-defaults.json"),
        "QWEN_CODE_SYSTEM_SETTINGS_PATH": _copy(system, own_folder, "system.json"),
        # The client also reads `.env` files in the home folder, but they replace no variable.
        "OPENAI_BASE_URL": f"{url}/v1",
        "OPENAI_API_KEY": "dummy",
        "OPENAI_MODEL": "mock",
        "QWEN_RUNTIME_DIR": own_folder,
        "QWEN_TELEMETRY_ENABLED": "false",
        "QWEN_USAGE_STATISTICS_ENABLED": "false",
    }
    _copy(host.hooks_file, own_folder, host.hooks_file_name)
    return Launch(["--auth-type", "openai"], variables)


def _copy(path: Path, folder: str, name: str) -> str:
    settings = SettingsFile(path, comments=True).values
    kept: Json = {key: settings[key] for key in ("hooks", "disableAllHooks") if key in settings}
    sandbox = object_field(settings, "tools").get("executionSandbox")
    if sandbox:
        kept["tools"] = {"executionSandbox": sandbox}
    copy = os.path.join(folder, name)
    local.write_json(copy, kept | _OFFLINE)
    return copy


SETUP = ClientSetup(launch=_launch, harmless_variables=checks.SWITCHES)
