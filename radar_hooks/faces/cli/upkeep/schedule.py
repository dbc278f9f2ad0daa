import time

import click

from radar_hooks import hosts
from radar_hooks.faces.cli.shared import calls, options, output
from radar_hooks.setup.jobs import run, schedule, schedulers, status
from radar_hooks.vault.context import Context

_MARKS = {True: "ok", False: "FAIL", None: "wait"}
_JOBS_WITHOUT_A_MODEL = [job for job in status.MINUTES if job != "digest"]


@click.group("schedule")
def command() -> None:
    """Run the upkeep on timers: install, status, remove, run.

    Example: radar-hooks schedule install --dry-run
    """


@command.command("install")
@click.option(
    "--job",
    "chosen",
    multiple=True,
    type=click.Choice(_JOBS_WITHOUT_A_MODEL),
    help="Only these jobs.",
)
@click.option(
    "--digest",
    "host",
    is_flag=False,
    flag_value=hosts.DEFAULT,
    default="",
    metavar="[HOST]",
    help="Also the weekly digest, which uses that host's model.",
)
@click.option("--import", "with_import", is_flag=True, help="Also import the hosts' memory files.")
@click.option(
    "--scheduler", type=click.Choice(list(schedulers.PLANNERS)), help="Default: this system's."
)
@options.dry_run
def install_timers(
    chosen: tuple[str, ...], host: str, with_import: bool, scheduler: str | None, dry_run: bool
) -> None:
    """Set the timers up. The watchdog is among them once it has a URL.

    Example: radar-hooks schedule install --digest claude
    """
    if host and host not in hosts.NAMES:
        raise click.BadParameter(f"choose from {', '.join(hosts.NAMES)}", param_hint="--digest")
    result = schedule.install(
        calls.context().config, chosen, host, scheduler or "", dry_run, with_import
    )
    lines = output.step_lines(result["steps"], dry_run)
    if dry_run:
        for path, content in result["files"].items():
            lines += ["", f"# {path}", *content.splitlines()]
    if result["cron"]:
        lines += ["Nothing runs until you add these lines with `crontab -e`:", *result["cron"]]
    output.report(result, lines or ["Nothing is scheduled."])


@command.command("remove")
@options.dry_run
def remove_timers(dry_run: bool) -> None:
    """Take the timers off.

    Example: radar-hooks schedule remove
    """
    result = schedule.remove(calls.context().config, dry_run)
    lines = output.step_lines(result["steps"], dry_run)
    if result["cron"]:
        lines += ["Remove these lines with `crontab -e`:", *result["cron"]]
    output.report(result, lines or ["Nothing is scheduled."])


@command.command("status")
def show_status() -> None:
    """Show what came of each job's last run.

    Example: radar-hooks schedule status
    """
    jobs = status.status(calls.context().config["schedule"], time.time())
    lines = [f"{_MARKS[job['ok']]:<5}{job['job']} {job['detail']}" for job in jobs]
    result = {"ok": all(job["ok"] for job in jobs), "jobs": jobs}
    output.report(result, lines or ["Nothing is scheduled."])
    if any(job["ok"] is False for job in jobs):  # None means that it has not run yet
        click.get_current_context().exit(1)


@command.command("run")
@click.argument("job", type=click.Choice(list(status.MINUTES)))
def run_job(job: str) -> None:
    """Run one job as its timer does, and record the result.

    Example: radar-hooks schedule run janitor
    """
    ok, detail = run.run(Context.load(), job)
    output.report({"ok": ok, "detail": detail}, [f"{job}: {detail}"])
    if not ok:
        click.get_current_context().exit(1)
