import contextlib

import click

from radar_hooks.base import config, text
from radar_hooks.base.errors import BadConfig, Refused
from radar_hooks.catalog import index
from radar_hooks.commands import output
from radar_hooks.commands.index import embed, summary
from radar_hooks.hosts.spec import HOSTS
from radar_hooks.install import machine
from radar_hooks.install import semantic as semantic_setup
from radar_hooks.jobs import schedule
from radar_hooks.operations import maintenance
from radar_hooks.search import sample

_host_option = click.option(
    "--host",
    "hosts",
    multiple=True,
    type=click.Choice(list(HOSTS)),
    help="An agent client; may be repeated.",
)
_dry_run_option = click.option("--dry-run", is_flag=True, help="Say what would be done.")


@click.command()
@click.option(
    "--vault",
    type=click.Path(),
    help="The folder of notes. Default: RADAR_VAULT, or the one in use.",
)
@_host_option
@click.option("--create", is_flag=True, help="Start a new vault in an empty or missing folder.")
@click.option(
    "--plugin/--no-plugin",
    default=None,
    help="Leave Claude Code's hooks and MCP server to the plugin.",
)
@click.option(
    "--semantic/--no-semantic",
    default=None,
    help="Recall by meaning too. Needs the extra `semantic`.",
)
@click.option(
    "--model",
    metavar="NAME|DIR",
    help="Its model, from Hugging Face or a folder. Implies --semantic.",
)
@_dry_run_option
@output.json_option
def install(
    vault: str | None,
    hosts: tuple[str, ...],
    create: bool,
    plugin: bool | None,
    semantic: bool | None,
    model: str | None,
    dry_run: bool,
) -> None:
    """Register the hooks and build the index.

    Without --host, every host found on this machine is set up. Safe to repeat.

    Example: radar-hooks install --vault ~/notes
    """
    if model and semantic is False:
        raise click.UsageError("--model and --no-semantic contradict each other.")
    plan = machine.Installation(vault, hosts, plugin)
    plan.prepare_vault(
        create, dry_run=True
    )  # a wrong folder is refused before a model is downloaded
    chosen = semantic_setup.choose(plan.stored, semantic, model, dry_run)
    steps = plan.prepare_vault(create, dry_run)
    result: output.Json = {
        "vault": plan.root,
        "dry_run": dry_run,
        "steps": steps,
        "advice": plan.advice,
    }
    lines = []
    if not dry_run:
        result["index"] = output.look(index.index, root=plan.root)
        lines = summary(result["index"], plan.root, most=5)
    steps += plan.register(dry_run) + semantic_setup.apply(chosen, dry_run)
    if not dry_run:
        lines += embed(result, chosen["model"], plan.root)
        maintenance.leave_status({**config.load(), "vault": plan.root}, None)
    if not dry_run and (probe := output.look(sample.draw, root=plan.root)).get("line"):
        lines += [
            "",
            f'Asked "{text.one_line(probe["prompt"], 90)}", your agent is now shown:',
            probe["line"],
        ]
    output.report(result, [*_said(steps, dry_run), *plan.advice, *lines])


@click.command()
@_host_option
@_dry_run_option
@output.json_option
def uninstall(hosts: tuple[str, ...], dry_run: bool) -> None:
    """Remove our hooks, schedules, index and model. No note is touched.

    Example: radar-hooks uninstall
    """
    steps = []
    with contextlib.suppress(BadConfig, Refused):
        if not hosts or set(hosts) >= set(config.stored().get("hosts", ())):
            steps += semantic_setup.apply(semantic_setup.OFF, dry_run)
    steps += machine.remove(hosts, dry_run)
    with contextlib.suppress(BadConfig):
        removed = (
            schedule.remove(config.load(), dry_run) if not hosts else {"steps": [], "cron": []}
        )
        steps += removed["steps"] + [
            f"leave it to you to remove from your crontab: {line}" for line in removed["cron"]
        ]
    output.report(
        {"dry_run": dry_run, "steps": steps},
        _said(steps, dry_run) or ["Nothing of ours was installed."],
    )


def _said(steps: list[str], dry_run: bool) -> list[str]:
    return [f"{'Would' if dry_run else 'Done'}: {step}" for step in steps]
