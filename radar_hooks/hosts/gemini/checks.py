"""What makes Gemini CLI skip a hook that is registered."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path

from radar_hooks.core.check import Check
from radar_hooks.core.errors import RadarError
from radar_hooks.hosts import command
from radar_hooks.hosts.checks import or_all_clear, problem, second_registration
from radar_hooks.hosts.settings.settings_file import SettingsFile, readable_values
from radar_hooks.hosts.spec import HostSpec
from radar_hooks.hosts.transcript import object_field


def check_settings(host: HostSpec, cwd: Path) -> Iterator[Check]:
    yield from or_all_clear(host, _problems(host, cwd))
    distrust = _distrust(host, cwd)
    if distrust:
        detail = f"{cwd} is not trusted, so no hook runs there: {distrust}"
        yield Check("gemini trust", False, detail, "Change that; /permissions trusts a folder.")


def _problems(host: HostSpec, cwd: Path) -> Iterator[Check]:
    for path in dict.fromkeys([host.hooks_file, cwd / ".gemini" / "settings.json"]):
        settings = readable_values(path, comments=True)
        switches = object_field(settings, "hooksConfig")
        if switches.get("enabled") is False:
            yield problem(host, f"{path}: `hooksConfig.enabled` is false")
        if command.MARK in str(switches.get("disabled")):
            yield problem(host, f"{path}: `hooksConfig.disabled` names a hook of ours")
        yield from second_registration(host, path, settings)


def _distrust(host: HostSpec, cwd: Path) -> str:
    """Say why Gemini distrusts the folder, looking in the order of its own `checkPathTrust`."""
    if os.environ.get("GEMINI_RESTRICTED_MODE") == "true":
        return "GEMINI_RESTRICTED_MODE is true"
    forced = os.environ.get("GEMINI_CLI_TRUST_WORKSPACE")
    if forced == "false":
        return "GEMINI_CLI_TRUST_WORKSPACE is false"
    if forced == "true" or _trust_is_off(host):
        return ""
    file = os.environ.get("GEMINI_CLI_TRUSTED_FOLDERS_PATH") or host.folder / "trustedFolders.json"
    try:
        rules = SettingsFile(Path(file), comments=True).values
    except RadarError as error:
        return error.message
    matching = [rule for rule, level in rules.items() if _covers(rule, level, cwd)]
    longest = max(matching, key=len, default=None)
    if longest is not None and rules[longest] == "DO_NOT_TRUST":
        return f"{file} has DO_NOT_TRUST for {longest}"
    return ""


def _covers(rule: str, level: object, cwd: Path) -> bool:
    folder = Path(rule)
    if level == "TRUST_PARENT":
        folder = folder.parent
    return _comparable(cwd).is_relative_to(_comparable(folder))


def _comparable(path: Path) -> Path:
    real = os.path.realpath(path)
    if sys.platform in ("darwin", "win32"):  # Gemini stores its rules in lower case there
        real = real.lower()
    return Path(real)


def _trust_is_off(host: HostSpec) -> bool:
    security = object_field(readable_values(host.hooks_file, comments=True), "security")
    return object_field(security, "folderTrust").get("enabled") is False
