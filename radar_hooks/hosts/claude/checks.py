"""What makes Claude Code ignore a hook that is registered."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from radar_hooks.base import local
from radar_hooks.base.check import Check
from radar_hooks.base.errors import RadarError
from radar_hooks.hosts import registration
from radar_hooks.hosts.settings_file import SettingsFile
from radar_hooks.hosts.spec import Host

Json = dict[str, Any]
_MANAGED = {
    "darwin": "/Library/Application Support/ClaudeCode",
    "win32": r"C:\Program Files\ClaudeCode",
}
# One value of another type makes the client drop the whole file. `doctor --client` catches keys not listed here.
_TYPES: dict[type | tuple[type, ...], str] = {
    str: "model apiKeyHelper outputStyle language agent forceLoginMethod forceLoginOrgUUID awsAuthRefresh "
    "awsCredentialExport otelHeadersHelper plansDirectory permissions.defaultMode statusLine.command",
    bool: "disableAllHooks includeCoAuthoredBy enableAllProjectMcpServers alwaysThinkingEnabled spinnerTipsEnabled "
    "respectGitignore allowManagedHooksOnly autoMemoryEnabled skipWebFetchPreflight sandbox.enabled",
    (int, float): "cleanupPeriodDays",
    dict: "env permissions hooks statusLine enabledPlugins extraKnownMarketplaces sandbox attribution",
    list: "permissions.allow permissions.deny permissions.ask permissions.additionalDirectories "
    "enabledMcpjsonServers disabledMcpjsonServers companyAnnouncements availableModels",
}


def managed_file() -> Path:
    return Path(_MANAGED.get(sys.platform, "/etc/claude-code"), "managed-settings.json")


def examine(host: Host, cwd: Path) -> Iterator[Check]:
    problems: list[tuple[str, str]] = []
    managed = managed_file()
    for path in [host.hooks_file, *_project_files(host, cwd), managed]:
        try:
            settings = SettingsFile(path).values
        except RadarError:
            continue  # ours is reported with the hooks; another file's loss does not touch us
        problems += [
            (f"{path}: {why}", fix) for why, fix in _switched_off(settings, path == managed)
        ]
        if path == host.hooks_file:
            dropped = "so the client drops the whole file"
            problems += [
                (f"{path}: {why}, {dropped}", "Mend that entry.") for why in _malformed(settings)
            ]
        elif any(any(registration.our_handlers(settings, event)) for event in host.groups()):
            problems.append(
                (f"{path} registers our hooks a second time", "Remove them from that file.")
            )
    if _is_on(os.environ.get("CLAUDE_CODE_SIMPLE")):
        problems.append(("CLAUDE_CODE_SIMPLE is set, which turns all hooks off", "Unset it."))
    yield from (Check("claude settings", False, detail, fix) for detail, fix in problems)
    if not problems:
        yield Check("claude settings", True, "nothing in the settings turns hooks off")
    yield from _trust(host, cwd)


def _project_files(host: Host, cwd: Path) -> Iterator[Path]:
    for folder in (cwd, *cwd.parents):
        if folder / ".claude" == host.folder or folder == Path.home():
            return
        yield from (folder / ".claude" / name for name in ("settings.json", "settings.local.json"))
        if (folder / ".git").exists():
            return


def _is_on(value: object) -> bool:
    return str(value).lower() in ("1", "true", "yes", "on")


def _switched_off(settings: Json, managed: bool) -> Iterator[tuple[str, str]]:
    if settings.get("disableAllHooks") is True:
        yield "`disableAllHooks` is true", "Remove that key."
    if managed and settings.get("allowManagedHooksOnly") is True:
        yield (
            "`allowManagedHooksOnly` is true",
            "Ask whoever manages this machine to allow user hooks.",
        )
    if isinstance(settings.get("env"), dict) and _is_on(settings["env"].get("CLAUDE_CODE_SIMPLE")):
        yield "`env` sets CLAUDE_CODE_SIMPLE, which turns all hooks off", "Remove that key."


def _malformed(settings: Json) -> Iterator[str]:
    for kind, names in _TYPES.items():
        for name in names.split():
            *parents, key = name.split(".")
            holder = settings.get(parents[0]) if parents else settings
            if isinstance(holder, dict) and key in holder and not isinstance(holder[key], kind):
                yield f"`{name}` has the wrong type"
    hooks = settings.get("hooks")
    groups = hooks.get("PreToolUse", []) if isinstance(hooks, dict) else []
    for group in groups if isinstance(groups, list) else [None]:
        if not isinstance(group, dict) or not isinstance(group.get("hooks"), list):
            yield "a PreToolUse group has no list of `hooks`"
        elif not isinstance(group.get("matcher", ""), str):
            yield "a PreToolUse `matcher` is not text"
        elif not all(isinstance(handler, dict) and "type" in handler for handler in group["hooks"]):
            yield "a PreToolUse handler has no `type`"


def _trust(host: Host, cwd: Path) -> Iterator[Check]:
    projects = local.read_json(str(host.mcp_file)).get("projects")
    if not isinstance(projects, dict):
        return
    entries = [projects.get(path.as_posix()) for path in (cwd, *cwd.parents)]
    answers = [
        entry.get("hasTrustDialogAccepted") if isinstance(entry, dict) else None
        for entry in entries
    ]
    if answers[0] is False and not any(answers):
        detail = f"{cwd} is not trusted yet, and interactive sessions run no hooks until it is"
        yield Check(
            "claude trust",
            True,
            detail,
            "Accept the trust question when you start Claude Code there.",
        )
