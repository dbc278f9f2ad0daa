import click

from radar_hooks.faces.cli.shared import calls, options, output
from radar_hooks.handover.projects import known, rows
from radar_hooks.handover.projects.checkpoint import checkpoint
from radar_hooks.operations.projects import after_checkpoint, checkpoint_arguments


@click.command("checkpoint")
@click.argument("said", metavar="TEXT")
@click.option("--commit", default="", metavar="SHA", help="The commit that this is about, or HEAD.")
@click.option("--next", "next_step", default="", metavar="TEXT", help="The next step.")
@click.option(
    "--project", "name", default="", help="Default: the project or repository around this folder."
)
@options.allow_secret
def command(said: str, commit: str, next_step: str, name: str) -> None:
    """Record where the work stands.

    Example: radar-hooks checkpoint "Login works" --commit HEAD --next "Add the logout"
    """
    context = calls.context()
    project = known.named_or_added(context.config, name, context.folder)
    arguments = checkpoint_arguments(project, said, commit, next_step)
    result = calls.perform(checkpoint, **arguments)
    news = after_checkpoint(context, project)
    lines = [f"{rows.line('Checkpoint', result)}, confidence {result['confidence']}"]
    if news["registered"]:
        lines.append(f"Registered {project['name']} at {news['registered']}.")
    output.report({**result, **news}, lines)
    output.warn_now(news)
