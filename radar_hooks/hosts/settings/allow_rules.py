"""Rules in `permissions.allow`, such as `Read(//folder/**)` and `mcp__server__tool`."""

from collections.abc import Callable
from fnmatch import fnmatchcase
from pathlib import PurePath

from radar_hooks.hosts.settings.grants import THROUGH_OUR_TOOL, Entry, Grants, Purpose, Wish
from radar_hooks.hosts.settings.settings_file import SettingsFile
from radar_hooks.hosts.spec import HostSpec

_PATTERN_SIGNS = frozenset("*?[]{}\\")


def grants(
    host: HostSpec, wish: Wish, servers: list[str], escape: Callable[[str], str] = str
) -> Grants:
    """`servers` are the host's names for our MCP server. `escape` spells a path in its patterns."""
    found = Grants(reading=THROUGH_OUR_TOOL)
    for server in servers:
        for tool, purpose in wish.tools().items():
            found.entries.append(_allow(host, f"mcp__{server}__{tool}", purpose))
    # A linked vault needs a rule for both the link and its target.
    rules = {folder: read_rule(PurePath(folder), escape) for folder in wish.folders}
    rules = {folder: rule for folder, rule in rules.items() if rule}
    if rules:
        found.entries += [_allow(host, rule, "vault", folder) for folder, rule in rules.items()]
        found.reading = f"directly, by {' and '.join(rules.values())}"
    found.overruled = _overruling(host, found.entries)
    return found


def read_rule(folder: PurePath, escape: Callable[[str], str] = str) -> str:
    """Return nothing for a folder that a pattern cannot name exactly."""
    path = folder.as_posix()
    if folder.drive.endswith(":"):
        path = f"/{path[0].lower()}{path[2:]}"
    elif folder.drive:  # a network share without a letter
        return ""
    if _PATTERN_SIGNS.intersection(path):
        return ""
    return f"Read(/{escape(path)}/**)"  # with one slash, it counts from the settings file


def _allow(host: HostSpec, rule: str, purpose: Purpose, folder: str = "") -> Entry:
    return Entry(
        form="item",
        path=str(host.hooks_file),
        keys=("permissions", "allow"),
        text=rule,
        purpose=purpose,
        folder=folder,
    )


def _overruling(host: HostSpec, entries: list[Entry]) -> list[str]:
    permissions = SettingsFile(host.hooks_file, comments=True).values.get("permissions")
    if not isinstance(permissions, dict):
        return []
    found = []
    for kind in ("deny", "ask"):
        rules = permissions.get(kind)
        if not isinstance(rules, list):
            continue
        for rule in map(str, rules):
            if any(_covers(rule, entry.text) for entry in entries):
                found.append(f"{rule} in permissions.{kind}")
    return found


def _covers(rule: str, ours: str) -> bool:
    return fnmatchcase(ours, rule) or ours.startswith((f"{rule}__", f"{rule}("))
