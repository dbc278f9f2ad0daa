from dataclasses import asdict, replace

import click

from radar_hooks.core import text
from radar_hooks.core.check import Check
from radar_hooks.core.errors import RadarError
from radar_hooks.faces.cli.shared import calls, output
from radar_hooks.operations import maintenance
from radar_hooks.setup.doctor import run
from radar_hooks.vault import choice
from radar_hooks.vault.context import Context


@click.command("doctor")
@click.option(
    "--client", is_flag=True, help="Also drive the real host against a mock model on this machine."
)
def command(client: bool) -> None:
    """Prove that recall works, by running the installed hooks.

    Example: radar-hooks doctor --client
    """
    checks = _checks(client)
    failed = [check.name for check in checks if not check.ok]
    lines = []
    for check in checks:
        lines.append(f"{_mark(check):<5}{check.title}: {check.detail}")
        if check.fix:
            lines.append(f"     fix: {check.fix}")
    if failed:
        lines.append(f"{text.count(len(failed), 'check')} failed.")
    else:
        lines.append("All checks passed.")
    output.report({"ok": not failed, "checks": [asdict(check) for check in checks]}, lines)
    if failed:
        click.get_current_context().exit(1)


def _checks(client: bool) -> list[Check]:
    try:
        context = Context.load()  # it proves what agents get, whoever asks
    except RadarError as error:
        return [Check.failed("config", error)]
    if calls.chosen_vault():
        proved = [context.but(root=calls.context().root)]
        checks = run.check_added(proved[0])
    else:
        proved = context.vaults()
        checks = run.check_machine(context, client)
    for one in proved:  # none learns of another
        failed = [check.name for check in checks if not check.ok and check.vault == one.vault_name]
        if "vault" not in failed and not one.is_read_only:
            maintenance.leave_status(one, list(dict.fromkeys(failed)))
    if not context.config["vaults"]:
        return checks
    in_reach = ["", *choice.in_reach(calls.context())]
    return [check if check.vault in in_reach else _without_details(check) for check in checks]


def _without_details(check: Check) -> Check:
    """They name notes, which an agent in another project must not learn of."""
    fix = check.fix and "Run doctor in a terminal, or in one of that vault's projects."
    return replace(check, detail="the vault is limited to other projects", fix=fix)


def _mark(check: Check) -> str:
    if not check.ok:
        return "FAIL"
    if check.fix:
        return "note"
    return "ok"
