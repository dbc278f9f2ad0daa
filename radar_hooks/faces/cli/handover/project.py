import contextlib

import click

from radar_hooks.core.errors import RadarError
from radar_hooks.core.settings import config
from radar_hooks.faces.cli.shared import calls, output
from radar_hooks.handover.projects import identity, known, registry, resume
from radar_hooks.vault.context import Context


@click.group("project")
def command() -> None:
    """Register the projects that your machines share: add, list, remove.

    Example: radar-hooks project add .
    """


@command.command("add")
@click.argument("path", type=click.Path())
@click.option("--name", default="", help="Default: the repository's name.")
@click.option(
    "--orders",
    default="",
    type=click.Path(),
    help=f"Its work orders. Default: PATH/{registry.ORDERS_FILE}.",
)
def add_project(path: str, name: str, orders: str) -> None:
    """Register a project.

    Example: radar-hooks project add ~/src/shop
    """
    for given in filter(None, [path, orders]):
        calls.check_file(given)
    added = registry.add(path, name, orders)
    # This is only so that the next briefing knows the project's page. The config has it by now.
    with contextlib.suppress(RadarError):
        Context.load().look(resume.resume)
    output.report(added, [f"Registered {added['name']} ({added['id']}) at {added['path']}."])
    output.warn_now(added)


@command.command("list")
def list_projects() -> None:
    """List the projects registered on this machine.

    Example: radar-hooks project list
    """
    projects = [
        identity.current(project) for project in registry.registered(calls.context().config)
    ]
    lines = [f"{project['name']} ({project['id']}): {project['path']}" for project in projects]
    output.report({"projects": projects}, lines or ["None yet."])


@command.command("remove")
@click.argument("name")
def remove_project(name: str) -> None:
    """Stop reading a project. What was published stays.

    Example: radar-hooks project remove shop
    """
    removed = known.remove(config.complete(config.stored()), name)
    output.report(removed, [f"No longer reading {removed['path']}."])
