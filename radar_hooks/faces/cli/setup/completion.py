import click
from click.shell_completion import get_completion_class


@click.command("completion")
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def command(context: click.Context, shell: str) -> None:
    """Print the script for shell completion.

    Example: eval "$(radar-hooks completion bash)"
    """
    completion_class = get_completion_class(shell)
    assert completion_class
    root = context.find_root().command
    click.echo(completion_class(root, {}, "radar-hooks", "_RADAR_HOOKS_COMPLETE").source())
