from collections.abc import Mapping

import click

from radar_hooks.core.errors import NotWritten
from radar_hooks.core.store import kinds
from radar_hooks.faces.cli.shared import calls, output
from radar_hooks.hosts import acting
from radar_hooks.operations.perform import perform_alone
from radar_hooks.operations.upkeep import janitor
from radar_hooks.vault import choice


@click.command("janitor")
@click.option("--dry-run", is_flag=True, help="Only say what would be repaired.")
def command(dry_run: bool) -> None:
    """Repair what is unambiguous, and write the rest to reports/janitor.md.

    Example: radar-hooks janitor --dry-run
    """
    context = calls.context()
    agent = context.but(actor=acting.agent(context.machine))
    report = perform_alone(agent, janitor.run, dry_run=dry_run)
    has_failed = bool(report["not_repaired"])
    if not context.is_person:
        report = context.look(janitor.for_caller, report)
    report = choice.with_full_names(context, report)
    verb = "Repaired"
    if dry_run:
        verb = "Would repair"
    lines = [f"{verb} {path}" for path in report["repaired"] + report["temp_files"]]
    lines += [f"Not repaired: {why}" for why in report["not_repaired"]]
    lines += [f"Not on the page: {row}" for row in report.get("scoped", [])]
    summary = _counts(report)
    if not dry_run:
        where = " in the service's vault" if kinds.is_copy(calls.context().root) else ""
        summary += f" See {report['report']}{where}."
    output.report(report, [*lines, summary])
    output.warn_now(report)
    if has_failed:
        click.get_current_context().exit(NotWritten.code)


def _counts(report: Mapping[str, object]) -> str:
    counts = [f"{report['inbox']} in the inbox"]
    for name, rows in report.items():
        if isinstance(rows, list) and rows and name != "scoped":
            counts.append(f"{len(rows)} {name.replace('_', ' ')}")
    return ", ".join(counts) + "."
