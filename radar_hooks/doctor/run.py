"""All of doctor's checks, in the order in which one depends on another."""

import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from radar_hooks.base import config, isolate, outcome_stats
from radar_hooks.base.check import REINSTALL, Check
from radar_hooks.base.errors import RadarError
from radar_hooks.base.records import Config
from radar_hooks.doctor import client as client_checks
from radar_hooks.doctor import hooks, mcp, semantic, service, vault, writes
from radar_hooks.hosts.claude import checks as claude_checks
from radar_hooks.hosts.codex import checks as codex_checks
from radar_hooks.hosts.gemini import checks as gemini_checks
from radar_hooks.hosts.spec import HOSTS, Host
from radar_hooks.search import sample

Json = dict[str, Any]
_VAULT_LIMIT = 120  # seconds; a stall is noticed far sooner
_HOST_CHECKS = {
    "claude": claude_checks.examine,
    "codex": codex_checks.examine,
    "gemini": gemini_checks.examine,
}


def examine(client: bool) -> list[Check]:
    try:
        settings = config.load()
    except RadarError as error:
        return [Check.failed("config", error)]
    checks = [Check("config", True, f"{config.path()}; this machine is `{settings['machine']}`")]
    root, probe = settings["vault"], {}
    name = "vault"
    try:
        for examiner in (vault.examine, writes.examine, service.in_vault):
            checks += [
                Check(**found)
                for found in isolate.call(examiner, root, settings, drive=root, limit=_VAULT_LIMIT)
            ]
        name = "index"
        probe = isolate.call(sample.draw, root, drive=root, limit=_VAULT_LIMIT)
    except RadarError as error:
        if all(check.ok for check in checks):
            checks.append(Check.failed(name, error))
    checks.append(
        semantic.examine(settings)
    )  # first, since it leaves the helper warm for the hooks
    hosts = [host for name, host in HOSTS.items() if name in settings["hosts"]]
    if not hosts:
        checks.append(Check("hosts", False, "no host is set up", REINSTALL))
    for host in hosts:
        checks += _host(host, settings, probe)
        if client and probe:
            checks.append(client_checks.examine(host, probe))
    return [*checks, *service.examine(settings, time.time()), outcome_stats.check(time.time())]


def _host(host: Host, settings: Config, probe: Json) -> Iterator[Check]:
    installed = settings["hosts"][host.name]
    if str(host.hooks_file) not in installed:
        detail = f"{host.title} reads {host.hooks_file} here, but we were installed in {', '.join(installed)}"
        fix = f"Set {host.folder_variable} as it was, or run `radar-hooks install` with it as it is now."
        yield Check(f"{host.name} folder", False, detail, fix)
    if own_checks := _HOST_CHECKS.get(host.name):
        yield from own_checks(host, Path.cwd())
    yield from hooks.examine(host, settings, probe)
    if not (host.name == "claude" and settings["plugin"]):
        yield mcp.examine(host)
