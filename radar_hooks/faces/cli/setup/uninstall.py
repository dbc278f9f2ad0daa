import contextlib

import click

from radar_hooks.core.errors import BadConfig, Refused
from radar_hooks.core.settings import config
from radar_hooks.faces.cli.shared import calls, options, output
from radar_hooks.runtime import client, stopping
from radar_hooks.setup.install import machine, semantic
from radar_hooks.setup.jobs import schedule


@click.command("uninstall")
@options.hosts
@options.dry_run
def command(hosts: tuple[str, ...], dry_run: bool) -> None:
    """Remove our hooks, permissions, skills, schedules, index and model. No note is touched.

    Example: radar-hooks uninstall
    """
    # A damaged or newer config must not keep anyone from uninstalling.
    is_last = False
    with contextlib.suppress(BadConfig):
        is_last = _leaves_no_host(hosts)
    steps = machine.remove(hosts, dry_run)  # first, since it may refuse
    if is_last:
        with contextlib.suppress(BadConfig, Refused):
            steps += semantic.apply(semantic.OFF, dry_run)
    if not hosts:
        with contextlib.suppress(BadConfig):
            steps += _remove_schedule(dry_run)
    if is_last and not dry_run:
        stopping.stop(client.HOOKS, client.JOBS)
    lines = output.step_lines(steps, dry_run) or ["Nothing of ours was installed."]
    output.report({"dry_run": dry_run, "steps": steps}, lines)


def _leaves_no_host(hosts: tuple[str, ...]) -> bool:
    if not hosts:
        return True
    return set(hosts).issuperset(config.stored().get("hosts", ()))


def _remove_schedule(dry_run: bool) -> list[str]:
    removed = schedule.remove(calls.context().config, dry_run)
    by_hand = [f"leave it to you to remove from your crontab: {line}" for line in removed["cron"]]
    return removed["steps"] + by_hand
