"""Where was I?"""

import contextlib
import os

import click

from radar_hooks.base import config, text
from radar_hooks.base.errors import RadarError
from radar_hooks.commands import common, writing
from radar_hooks.commands.common import Json
from radar_hooks.continuity import lineage, points, projects, resuming
from radar_hooks.service import handover


@click.group()
def project() -> None:
    """Register the projects that collectors may read: add, list, remove.

    Example: radar-hooks project add .
    """


@project.command("add")
@click.argument("path", type=click.Path())
@click.option("--name", default="", help="Default: the repository's name.")
@click.option("--orders", default="", type=click.Path(), help=f"Its work orders. Default: PATH/{projects.ORDERS_FILE}.")
@common.json_option
def add_project(path: str, name: str, orders: str) -> None:
    """Register a project.

    Example: radar-hooks project add ~/src/shop
    """
    root = config.load()["vault"]
    added = projects.add(path, name, orders)
    with contextlib.suppress(RadarError):  # only so that the next briefing knows the project's page
        common.look(resuming.resume, config.load(), "", root=root)
    common.report(added, [f"Registered {added['name']} ({added['id']}) at {added['path']}."])
    writing.warn(added)


@project.command("list")
@common.json_option
def list_projects() -> None:
    """List the projects registered on this machine.

    Example: radar-hooks project list
    """
    found = [lineage.current(project) for project in projects.registered(config.load())]
    common.report({"projects": found}, [f"{p['name']} ({p['id']}): {p['path']}" for p in found] or ["None yet."])


@project.command("remove")
@click.argument("name")
@common.json_option
def remove_project(name: str) -> None:
    """Stop reading a project. What was published stays.

    Example: radar-hooks project remove shop
    """
    removed = projects.remove(name)
    common.report(removed, [f"No longer reading {removed['path']}."])


@click.command()
@common.json_option
def sync() -> None:
    """Publish what this machine sees of its projects.

    Example: radar-hooks sync
    """
    result = handover.sync(config.load())
    said = f"{text.count(result['added'], 'new statement')} from {text.count(result['projects'], 'project')}"
    common.report(result, [f"Published {said}."])
    writing.warn(result)


@click.command()
@click.argument("said", metavar="TEXT")
@click.option("--commit", default="", metavar="SHA", help="The commit that this is about, or HEAD.")
@click.option("--next", "next_step", default="", metavar="TEXT", help="The next step.")
@click.option("--project", "name", default="", help="Default: the registered project around this folder.")
@writing.secret_option
@common.json_option
def checkpoint(said: str, commit: str, next_step: str, name: str, allow_secret: bool) -> None:
    """Record where the work stands.

    Example: radar-hooks checkpoint "Login works" --commit HEAD --next "Add the logout"
    """
    found = projects.named(config.load(), name, os.getcwd())
    result = writing.perform(
        "checkpoint", allow_secret, **handover.checkpoint_arguments(found, said, commit, next_step)
    )
    common.report(result, [f"{points.line('Checkpoint', result)}, confidence {result['confidence']}"])


@click.command()
@click.argument("name", metavar="[PROJECT]", default="")
@click.option("--explain", is_flag=True, help="Show the ranking's factors, and each statement's id and confidence.")
@common.json_option
def resume(name: str, explain: bool) -> None:
    """Where was I? Show each project's resume point.

    Example: radar-hooks resume shop --explain
    """
    result = common.look(resuming.resume, config.load(), os.getcwd(), name)
    lines = [line for point in result["points"] for line in _point(point, explain)]
    lines = lines or ["No project is known yet. Register one with `radar-hooks project add PATH`."]
    common.report(result, lines + [f"Could not read {what}" for what in result["unreadable"]])


def _point(point: Json, explain: bool) -> list[str]:
    lines = [
        points.line(label, one) + f" {one['id']} {one['confidence']}" * explain for label, one in points.rows(point)
    ]
    lines += [f"Could not read {what}" for what in point["unreadable"]]
    if explain:
        lines.append(f"Rank {point['score']:.2f} = " + " + ".join(f"{v:.2f} {k}" for k, v in point["factors"].items()))
    return [point["project"], *(f"  {line}" for line in lines or ["Nothing is recorded yet."])]
