import click

from radar_hooks.faces.cli.shared import output
from radar_hooks.faces.service import tokens


@click.group("token")
def command() -> None:
    """On the serving machine: add, list or revoke machines' tokens.

    Example: radar-hooks token add laptop
    """


@command.command("add")
@click.argument("machine")
def add_token(machine: str) -> None:
    """Print a new token. Only its hash is kept.

    Example: radar-hooks token add laptop
    """
    token = tokens.issue(machine)
    output.report({"machine": machine, "token": token}, [token])


@command.command("list")
def list_tokens() -> None:
    """List the machines that have a token.

    Example: radar-hooks token list
    """
    machines = tokens.machines()
    output.report({"machines": machines}, machines or ["No machine has a token."])


@command.command("revoke")
@click.argument("machine")
def revoke_token(machine: str) -> None:
    """Shut a machine out, at once.

    Example: radar-hooks token revoke laptop
    """
    tokens.revoke(machine)
    output.report({"machine": machine}, [f"Revoked the token of {machine}."])
