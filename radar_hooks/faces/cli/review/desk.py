import click

from radar_hooks.faces.cli.shared import calls


@click.command("desk")
@click.option("--no-open", is_flag=True, help="Only print the address.")
def command(no_open: bool) -> None:
    """Decide, file and correct in a local web page, until Ctrl-C. People only.

    Example: radar-hooks desk
    """
    calls.context().actor.require_person("open the desk")

    from radar_hooks.faces.desk import server  # too slow an import for `radar-hooks --help`

    def announce(address: str) -> None:
        click.echo(address)
        if not no_open:
            click.echo("The desk is open at this address. Ctrl-C closes it.", err=True)

    server.serve(calls.context(), announce, open_browser=not no_open)
