"""What makes Claude Code ignore a hook that is registered."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path

from radar_hooks.core.check import Check
from radar_hooks.core.fastjson import Json
from radar_hooks.core.store import local
from radar_hooks.hosts.checks import is_on, or_all_clear, problem, second_registration
from radar_hooks.hosts.settings.settings_file import readable_values
from radar_hooks.hosts.spec import HostSpec
from radar_hooks.hosts.transcript import object_field

_MANAGED_FOLDERS = {
    "darwin": "/Library/Application Support/ClaudeCode",
    "win32": r"C:\Program Files\ClaudeCode",
}
# One value of another type makes the client drop the whole file. `doctor --client` catches the
# keys that are not listed here.
_KEYS_BY_TYPE: dict[type | tuple[type, ...], str] = {
    str: """model apiKeyHelper outputStyle language agent forceLoginMethod forceLoginOrgUUID
        awsAuthRefresh awsCredentialExport otelHeadersHelper plansDirectory
        permissions.defaultMode statusLine.command""",
    bool: """disableAllHooks includeCoAuthoredBy enableAllProjectMcpServers alwaysThinkingEnabled
        spinnerTipsEnabled respectGitignore allowManagedHooksOnly autoMemoryEnabled
        skipWebFetchPreflight sandbox.enabled""",
    (int, float): "cleanupPeriodDays",
    dict: """env permissions hooks statusLine enabledPlugins extraKnownMarketplaces sandbox
        attribution""",
    list: """permissions.allow permissions.deny permissions.ask permissions.additionalDirectories
        enabledMcpjsonServers disabledMcpjsonServers companyAnnouncements availableModels""",
}


def managed_file() -> Path:
    return Path(_MANAGED_FOLDERS.get(sys.platform, "/etc/claude-code"), "managed-settings.json")


def check_settings(host: HostSpec, cwd: Path) -> Iterator[Check]:
    failures: list[Check] = []
    for path in [host.hooks_file, *_project_files(host, cwd), managed_file()]:
        failures += _check_file(host, path)
    if is_on(os.environ.get("CLAUDE_CODE_SIMPLE")):
        detail = "CLAUDE_CODE_SIMPLE is set, which turns all hooks off"
        failures.append(problem(host, detail, "Unset it."))
    yield from or_all_clear(host, failures)
    yield from _trust(host, cwd)


def _check_file(host: HostSpec, path: Path) -> Iterator[Check]:
    settings = readable_values(path)
    if settings.get("disableAllHooks") is True:
        yield problem(host, f"{path}: `disableAllHooks` is true", "Remove that key.")
    if path == managed_file() and settings.get("allowManagedHooksOnly") is True:
        fix = "Ask whoever manages this machine to allow user hooks."
        yield problem(host, f"{path}: `allowManagedHooksOnly` is true", fix)
    if is_on(object_field(settings, "env").get("CLAUDE_CODE_SIMPLE")):
        detail = f"{path}: `env` sets CLAUDE_CODE_SIMPLE, which turns all hooks off"
        yield problem(host, detail, "Remove that key.")
    if path == host.hooks_file:
        for why in [*_wrong_types(settings), *_malformed_groups(settings)]:
            yield problem(
                host, f"{path}: {why}, so the client drops the whole file", "Mend that entry."
            )
    yield from second_registration(host, path, settings)


def _project_files(host: HostSpec, cwd: Path) -> Iterator[Path]:
    for folder in (cwd, *cwd.parents):
        if folder / ".claude" == host.folder or folder == Path.home():
            return
        yield folder / ".claude" / "settings.json"
        yield folder / ".claude" / "settings.local.json"
        if (folder / ".git").exists():
            return


def _wrong_types(settings: Json) -> Iterator[str]:
    for expected, names in _KEYS_BY_TYPE.items():
        for name in names.split():
            parent, _, key = name.rpartition(".")
            holder: object = settings
            if parent:
                holder = settings.get(parent)
            if isinstance(holder, dict) and key in holder and not isinstance(holder[key], expected):
                yield f"`{name}` has the wrong type"


def _malformed_groups(settings: Json) -> Iterator[str]:
    groups = object_field(settings, "hooks").get("PreToolUse", [])
    if not isinstance(groups, list):
        yield "a PreToolUse group has no list of `hooks`"
        return
    for group in groups:
        if not isinstance(group, dict) or not isinstance(group.get("hooks"), list):
            yield "a PreToolUse group has no list of `hooks`"
        elif not isinstance(group.get("matcher", ""), str):
            yield "a PreToolUse `matcher` is not text"
        elif not all(isinstance(handler, dict) and "type" in handler for handler in group["hooks"]):
            yield "a PreToolUse handler has no `type`"


def _trust(host: HostSpec, cwd: Path) -> Iterator[Check]:
    projects = object_field(local.read_json(str(host.mcp_file)), "projects")
    if _trust_answer(projects, cwd) is not False:
        return
    if any(_trust_answer(projects, parent) for parent in cwd.parents):
        return
    detail = f"{cwd} is not trusted yet, and interactive sessions run no hooks until it is"
    fix = "Accept the trust question when you start Claude Code there."
    yield Check("claude trust", True, detail, fix)


def _trust_answer(projects: Json, folder: Path) -> object:
    return object_field(projects, folder.as_posix()).get("hasTrustDialogAccepted")
