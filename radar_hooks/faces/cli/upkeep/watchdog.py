import click

from radar_hooks.faces.cli.shared import calls, output
from radar_hooks.setup.jobs import watchdog


@click.command("watchdog")
@click.option("--url", help="Instead of the setting watchdog_url.")
@click.option("--restart", metavar="COMMAND", help="Instead of the setting restart_command.")
@click.option(
    "--wait",
    type=click.FloatRange(0),
    default=20,
    show_default=True,
    help="Seconds that a restart may take.",
)
@click.option(
    "--clear", is_flag=True, help="Only withdraw this machine's alarm, as for a retired service."
)
def command(url: str | None, restart: str | None, wait: float, clear: bool) -> None:
    """Call the write service; if it is not well, restart it and call again.

    Example: radar-hooks watchdog --url http://127.0.0.1:8471 \
--restart "systemctl --user restart radar-hooks"
    """
    context = calls.context()
    if clear:
        watchdog.clear(context)
        output.report({"ok": True}, ["This machine raises no alarm now."])
        return
    settings = context.config.copy()
    if url:
        settings["watchdog_url"] = url
    if restart:
        settings["restart_command"] = restart
    result = watchdog.watch(context.but(config=settings), wait)
    line = f"The service: {result['state']}"
    if result["problem"]:
        line += f": {result['problem']}"
    output.report(result, [line])
    if not result["ok"]:
        click.get_current_context().exit(1)
