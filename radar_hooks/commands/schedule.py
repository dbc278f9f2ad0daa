import time

import click

from radar_hooks.base import config
from radar_hooks.commands import output
from radar_hooks.commands.output import Json
from radar_hooks.hosts.spec import HOSTS
from radar_hooks.jobs import run as scheduled
from radar_hooks.jobs import schedule, schedulers
from radar_hooks.jobs import status as jobs

_dry_run_option = click.option("--dry-run", is_flag=True, help="Say what would be done.")


@click.group("schedule")
def schedule_group() -> None:
    """Run the upkeep on timers: install, status, remove, run.

    Example: radar-hooks schedule install --dry-run
    """


def _report(result: Json, dry_run: bool, cron_lead: str) -> None:
    lines = [f"{'Would' if dry_run else 'Done'}: {step}" for step in result["steps"]]
    for path, content in result.get("files", {}).items() if dry_run else ():
        lines += ["", f"# {path}", *content.splitlines()]
    output.report(
        result,
        lines + ([cron_lead, *result["cron"]] if result["cron"] else [])
        or ["Nothing is scheduled."],
    )


@schedule_group.command()
@click.option(
    "--job",
    "chosen",
    multiple=True,
    type=click.Choice(list(jobs.MINUTES)[:-1]),
    help="Only these jobs.",
)
@click.option(
    "--digest",
    "host",
    is_flag=False,
    flag_value="claude",
    default="",
    metavar="[HOST]",
    help="Also the weekly digest, which uses that host's model.",
)
@click.option(
    "--scheduler", type=click.Choice(list(schedulers.PLANNERS)), help="Default: this system's."
)
@_dry_run_option
@output.json_option
def install(chosen: tuple[str, ...], host: str, scheduler: str | None, dry_run: bool) -> None:
    """Set the timers up. The watchdog is among them once it has a URL.

    Example: radar-hooks schedule install --digest claude
    """
    if host and host not in HOSTS:
        raise click.BadParameter(f"choose from {', '.join(HOSTS)}", param_hint="--digest")
    result = schedule.install(config.load(), chosen, host, scheduler or "", dry_run)
    _report(result, dry_run, "Nothing runs until you add these lines with `crontab -e`:")


@schedule_group.command()
@_dry_run_option
@output.json_option
def remove(dry_run: bool) -> None:
    """Take the timers off.

    Example: radar-hooks schedule remove
    """
    _report(
        schedule.remove(config.load(), dry_run), dry_run, "Remove these lines with `crontab -e`:"
    )


@schedule_group.command()
@output.json_option
def status() -> None:
    """Show what came of each job's last run.

    Example: radar-hooks schedule status
    """
    found = jobs.status(config.load()["schedule"], time.time())
    marks = {True: "ok", False: "FAIL", None: "wait"}
    lines = [f"{marks[job['ok']]:<5}{job['job']} {job['detail']}" for job in found]
    output.report(
        {"ok": all(job["ok"] for job in found), "jobs": found}, lines or ["Nothing is scheduled."]
    )
    click.get_current_context().exit(any(job["ok"] is False for job in found))


@schedule_group.command()
@click.argument("job", type=click.Choice(list(jobs.MINUTES)))
@output.json_option
def run(job: str) -> None:
    """Run one job as its timer does, and record the result.

    Example: radar-hooks schedule run janitor
    """
    ok, detail = scheduled.run(config.load(), job)
    output.report({"ok": ok, "detail": detail}, [f"{job}: {detail}"])
    click.get_current_context().exit(0 if ok else 1)
