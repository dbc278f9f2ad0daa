"""All of doctor's checks, in the order in which one depends on another."""

import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from radar_hooks import hosts
from radar_hooks.core import outcome_stats
from radar_hooks.core.check import REINSTALL, Check
from radar_hooks.core.errors import RadarError
from radar_hooks.core.settings import config
from radar_hooks.hosts.spec import HostSpec
from radar_hooks.index.build.sample import draw
from radar_hooks.index.records import Sample
from radar_hooks.setup.doctor import git, hooks, mcp, permissions, semantic, service, vault, writes
from radar_hooks.setup.doctor.client import check_client
from radar_hooks.vault.context import Context

_VAULT_SECONDS = 120  # a stall is noticed far sooner


def check_machine(context: Context, client: bool) -> list[Check]:
    checks = [Check("config", True, f"{config.path()}; this machine is `{context.machine}`")]
    on_drive, sample = _check_drive(context)
    checks += on_drive
    drive_works = all(check.ok for check in on_drive if check.name == "vault")
    # This comes before the hooks, since it leaves the embedding helper warm for them.
    checks.append(semantic.check_search_mode(context))
    installed = _installed(context)
    if not installed:
        checks.append(Check("hosts", False, "no host is set up", REINSTALL))
    wish = permissions.wish_of(context) if drive_works else None
    for host in installed:
        checks += check_host(host, context, sample)
        if wish:  # what may be granted depends on the vault's settings
            checks += permissions.check_grants(host, wish)
        if client and sample:
            checks.append(check_client(host, sample))
    for added in context.vaults()[1:]:
        checks += check_added(added)
    checks += service.check_service_and_jobs(context, time.time())
    checks.append(outcome_stats.check(time.time()))
    return checks


def _installed(context: Context) -> list[HostSpec]:
    return [host for host in hosts.load_all() if host.name in context.config["hosts"]]


def check_added(context: Context) -> list[Check]:
    return [replace(check, vault=context.vault_name) for check in _prove_added(context)]


def _prove_added(context: Context) -> list[Check]:
    checks, sample = _check_drive(context)
    if sample is None:
        return checks  # they say why, and the hooks would only wait for the same drive
    projects = context.config["vaults"][context.vault_name]["projects"]
    # The hooks are called outside any project, where they must not recall such notes.
    if not sample:
        detail = "it was not tried, for lack of a note that is recalled outside a project"
        checks.append(Check("recall", True, detail, "Try `radar-hooks search` in a project."))
    elif projects and "line" in sample:
        detail = f"its index recalled {sample['path']}; hooks use it only in {', '.join(projects)}"
        checks.append(Check("recall", True, detail))
    elif projects:
        detail = f"its index does not recall {sample['path']}, which was asked for"
        checks.append(Check("recall", False, detail, "Run `radar-hooks index --rebuild`."))
    for host in _installed(context):
        checks += hooks.check_added_vault(host, context, None if projects else sample)
    return checks


def _check_drive(context: Context) -> tuple[list[Check], Sample | None]:
    """Return the checks that touch the vault, and a note that recall must find."""
    checks: list[Check] = []
    step = "vault"
    try:
        for check in (
            vault.check_vault,
            writes.check_writes,
            service.check_other_machines,
            git.check_sharing,
        ):
            found = context.look_within(_VAULT_SECONDS, check)
            checks += [Check(**fields) for fields in found]
        step = "index"
        return checks, context.look_within(_VAULT_SECONDS, draw)
    except RadarError as error:
        if all(check.ok for check in checks):  # otherwise the cause is already reported
            checks.append(Check.failed(step, error))
        return checks, None


def check_host(host: HostSpec, context: Context, sample: Sample | None) -> Iterator[Check]:
    files = context.config["hosts"][host.name]
    if str(host.hooks_file) not in files:
        detail = (
            f"{host.title} reads {host.hooks_file} here, "
            f"but we were installed in {', '.join(files)}"
        )
        fix = REINSTALL
        if host.folder_variable:
            fix = (
                f"Set {host.folder_variable} as it was, "
                "or run `radar-hooks install` with it as it is now."
            )
        yield Check(f"{host.name} folder", False, detail, fix)
    if host.checks:
        yield from host.checks(host, Path.cwd())
    yield from hooks.check_hooks(host, context, sample)
    if not (host.plugin and context.config["plugin"]):
        yield mcp.check_server(host)
