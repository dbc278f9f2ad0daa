import click

from radar_hooks.core import text
from radar_hooks.faces.cli.shared import calls, options, output
from radar_hooks.operations import projects


@click.command("sync")
@options.as_json
def command() -> None:
    """Publish what this machine sees of its projects.

    Example: radar-hooks sync
    """
    result = projects.sync(calls.context())
    statements = text.count(result["added"], "new statement")
    sources = text.count(result["projects"], "project")
    output.report(result, [f"Published {statements} from {sources}."])
    output.warn_now(result)
