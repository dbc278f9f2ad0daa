"""Where was I?"""

import contextlib
import os

import click

from radar_hooks.base import config, text
from radar_hooks.base.errors import RadarError
from radar_hooks.commands import options, output
from radar_hooks.commands.output import Json
from radar_hooks.operations import projects as handover
from radar_hooks.projects import identity, registry, resume_point
from radar_hooks.projects import resume as resuming


@click.group()
def project() -> None:
    """Register the projects that collectors may read: add, list, remove.

    Example: radar-hooks project add .
    """


@project.command("add")
@click.argument("path", type=click.Path())
@click.option("--name", default="", help="Default: the repository's name.")
@click.option(
    "--orders",
    default="",
    type=click.Path(),
    help=f"Its work orders. Default: PATH/{registry.ORDERS_FILE}.",
)
@output.json_option
def add_project(path: str, name: str, orders: str) -> None:
    """Register a project.

    Example: radar-hooks project add ~/src/shop
    """
    root = config.load()["vault"]
    added = registry.add(path, name, orders)
    with contextlib.suppress(RadarError):  # only so that the next briefing knows the project's page
        output.look(resuming.resume, config.load(), "", root=root)
    output.report(added, [f"Registered {added['name']} ({added['id']}) at {added['path']}."])
    options.warn(added)


@project.command("list")
@output.json_option
def list_projects() -> None:
    """List the projects registered on this machine.

    Example: radar-hooks project list
    """
    found = [identity.current(project) for project in registry.registered(config.load())]
    output.report(
        {"projects": found},
        [f"{p['name']} ({p['id']}): {p['path']}" for p in found] or ["None yet."],
    )


@project.command("remove")
@click.argument("name")
@output.json_option
def remove_project(name: str) -> None:
    """Stop reading a project. What was published stays.

    Example: radar-hooks project remove shop
    """
    removed = registry.remove(name)
    output.report(removed, [f"No longer reading {removed['path']}."])


@click.command()
@output.json_option
def sync() -> None:
    """Publish what this machine sees of its projects.

    Example: radar-hooks sync
    """
    result = handover.sync(config.load())
    said = f"{text.count(result['added'], 'new statement')} from {text.count(result['projects'], 'project')}"
    output.report(result, [f"Published {said}."])
    options.warn(result)


@click.command()
@click.argument("said", metavar="TEXT")
@click.option("--commit", default="", metavar="SHA", help="The commit that this is about, or HEAD.")
@click.option("--next", "next_step", default="", metavar="TEXT", help="The next step.")
@click.option(
    "--project", "name", default="", help="Default: the registered project around this folder."
)
@options.secret_option
@output.json_option
def checkpoint(said: str, commit: str, next_step: str, name: str, allow_secret: bool) -> None:
    """Record where the work stands.

    Example: radar-hooks checkpoint "Login works" --commit HEAD --next "Add the logout"
    """
    found = registry.named(config.load(), name, os.getcwd())
    result = options.perform(
        "checkpoint", allow_secret, **handover.checkpoint_arguments(found, said, commit, next_step)
    )
    output.report(
        result, [f"{resume_point.line('Checkpoint', result)}, confidence {result['confidence']}"]
    )


@click.command()
@click.argument("name", metavar="[PROJECT]", default="")
@click.option(
    "--explain",
    is_flag=True,
    help="Show the ranking's factors, and each statement's id and confidence.",
)
@output.json_option
def resume(name: str, explain: bool) -> None:
    """Where was I? Show each project's resume point.

    Example: radar-hooks resume shop --explain
    """
    result = output.look(resuming.resume, config.load(), os.getcwd(), name)
    lines = [line for point in result["points"] for line in _point(point, explain)]
    lines = lines or ["No project is known yet. Register one with `radar-hooks project add PATH`."]
    output.report(result, lines + [f"Could not read {what}" for what in result["unreadable"]])


def _point(point: Json, explain: bool) -> list[str]:
    lines = [
        resume_point.line(label, one) + f" {one['id']} {one['confidence']}" * explain
        for label, one in resume_point.rows(point)
    ]
    lines += [f"Could not read {what}" for what in point["unreadable"]]
    if explain:
        lines.append(
            f"Rank {point['score']:.2f} = "
            + " + ".join(f"{v:.2f} {k}" for k, v in point["factors"].items())
        )
    return [point["project"], *(f"  {line}" for line in lines or ["Nothing is recorded yet."])]
