"""What makes Copilot CLI skip a hook that is registered, or drop its answer."""

import codecs
from collections.abc import Iterator
from pathlib import Path

from radar_hooks.core.check import Check
from radar_hooks.core.decoding import decode
from radar_hooks.core.errors import RadarError
from radar_hooks.hosts.checks import or_all_clear, problem, second_registration, server_name
from radar_hooks.hosts.copilot import hook_files, rivals
from radar_hooks.hosts.settings import json_splice
from radar_hooks.hosts.settings.settings_file import lenient_values, read_bytes
from radar_hooks.hosts.spec import HostSpec


def check_settings(host: HostSpec, cwd: Path) -> Iterator[Check]:
    project = hook_files.project_of(cwd)
    findings = [*_own_file(host), *_switches(host, project), *_copies(host, project)]
    yield from or_all_clear(host, findings)
    yield from rivals.check(host, project)


def _own_file(host: HostSpec) -> Iterator[Check]:
    path = host.hooks_file
    try:
        data = read_bytes(path) or b""
        text = decode(data).raw
    except (RadarError, ValueError):
        return  # it is reported with the hooks
    if data.startswith(codecs.BOM_UTF8):
        detail = f"{path} begins with a byte order mark, so {host.title} skips it"
        yield problem(host, detail, "Save it as UTF-8 without one.")
    if json_splice.without_trailing_commas(json_splice.without_comments(text)) != text:
        detail = f"{path} is not plain JSON, so {host.title} skips it"
        yield problem(host, detail, "Remove its comments and trailing commas.")
    if lenient_values(path).get("version", 1) != 1:
        detail = f"{path}: `version` is not 1, so {host.title} skips the file"
        yield problem(host, detail)


def _switches(host: HostSpec, project: Path) -> Iterator[Check]:
    user = hook_files.user_settings(host)
    for path in [host.hooks_file, user, *hook_files.project_settings(project)]:
        if lenient_values(path).get("disableAllHooks") is True:
            yield problem(host, f"{path}: `disableAllHooks` is true")
    settings = lenient_values(user)
    if settings.get("disabledHooks"):
        # Its entries are opaque keys, so we cannot tell whose hooks they are.
        detail = f"{user}: `disabledHooks` turns some hooks off"
        yield Check(
            "copilot settings", True, detail, "Run `radar-hooks doctor --client` to try ours."
        )
    disabled = settings.get("disabledMcpServers")
    if isinstance(disabled, list) and server_name(host) in disabled:
        yield problem(host, f"{user}: `disabledMcpServers` names our server")


def _copies(host: HostSpec, project: Path) -> Iterator[Check]:
    """Claude Code's settings are left out: our hooks in them are meant for that host."""
    for path in hook_files.in_order(host, project):
        if path.parent.name != ".claude":
            yield from second_registration(host, path, lenient_values(path))
