from dataclasses import asdict

import click

from radar_hooks.base import config, text
from radar_hooks.commands import output
from radar_hooks.doctor import run
from radar_hooks.operations import maintenance


@click.command()
@click.option(
    "--client", is_flag=True, help="Also drive the real host against a mock model on this machine."
)
@output.json_option
def doctor(client: bool) -> None:
    """Prove that recall works, by running the installed hooks.

    Example: radar-hooks doctor --client
    """
    checks = run.examine(client)
    ok = all(check.ok for check in checks)
    failed = list(dict.fromkeys(check.name for check in checks if not check.ok))
    if not {"config", "vault"} & set(failed):
        maintenance.leave_status(config.load(), failed)
    lines = []
    for check in checks:
        mark = "FAIL" if not check.ok else "note" if check.fix else "ok"
        lines.append(f"{mark:<5}{check.name}: {check.detail}")
        lines += [f"     fix: {check.fix}"] if check.fix else []
    verdict = (
        "All checks passed."
        if ok
        else f"{text.count(sum(not c.ok for c in checks), 'check')} failed."
    )
    output.report({"ok": ok, "checks": [asdict(check) for check in checks]}, [*lines, verdict])
    click.get_current_context().exit(0 if ok else 1)
