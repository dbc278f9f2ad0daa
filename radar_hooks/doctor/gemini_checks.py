"""What makes Gemini CLI skip a hook that is registered."""

from collections.abc import Iterator
from pathlib import Path

from radar_hooks.base import local
from radar_hooks.base.errors import RadarError
from radar_hooks.doctor.check import Check
from radar_hooks.hosts import command, registration
from radar_hooks.hosts.settings_file import SettingsFile
from radar_hooks.hosts.table import Host


def examine(host: Host, cwd: Path) -> Iterator[Check]:
    problems = []
    for path in dict.fromkeys([host.hooks_file, cwd / ".gemini" / "settings.json"]):
        try:
            settings = SettingsFile(path, comments=True).values
        except RadarError:
            continue  # ours is reported with the hooks
        switches = settings.get("hooksConfig")
        if isinstance(switches, dict) and switches.get("enabled") is False:
            problems.append(f"{path}: `hooksConfig.enabled` is false")
        if isinstance(switches, dict) and command.MARK in str(switches.get("disabled")):
            problems.append(f"{path}: `hooksConfig.disabled` names a hook of ours")
        if path != host.hooks_file and any(any(registration.our_handlers(settings, e)) for e in host.wire.events):
            problems.append(f"{path} registers our hooks a second time")
    yield from (Check("gemini settings", False, problem, "Remove that entry.") for problem in problems)
    if not problems:
        yield Check("gemini settings", True, "nothing in the settings turns hooks off")
    if local.read_json(str(host.folder / "trustedFolders.json")).get(str(cwd)) == "DO_NOT_TRUST":
        yield Check(
            "gemini trust", False, f"{cwd} is not trusted, so no hook runs there", "Trust it with /permissions."
        )
