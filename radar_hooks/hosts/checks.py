"""What the hosts' checks of their settings share."""

from collections.abc import Iterable
from pathlib import Path

from radar_hooks.core.check import Check
from radar_hooks.core.errors import RadarError
from radar_hooks.core.fastjson import Json
from radar_hooks.hosts.settings import hook_groups
from radar_hooks.hosts.spec import HostSpec


def problem(host: HostSpec, detail: str, fix: str = "Remove that entry.") -> Check:
    return Check(f"{host.name} settings", False, detail, fix)


def or_all_clear(host: HostSpec, findings: Iterable[Check]) -> list[Check]:
    all_clear = Check(f"{host.name} settings", True, "nothing in the settings turns hooks off")
    return list(findings) or [all_clear]


def second_registration(host: HostSpec, path: Path, settings: Json) -> list[Check]:
    if path == host.hooks_file or not hook_groups.has_ours(settings, list(host.wire.events)):
        return []
    return [
        problem(host, f"{path} registers our hooks a second time", "Remove them from that file.")
    ]


def server_name(host: HostSpec) -> str:
    """Return nothing if the file cannot be read, which the check of the server reports."""
    try:
        return host.layout.server_name(host)
    except RadarError:
        return ""


def is_on(value: object) -> bool:
    return str(value).strip().lower() in ("1", "true", "yes", "on")
