import click


@click.command("mcp")
def command() -> None:
    """Serve the tools over MCP on stdin and stdout. `install` registers this.

    Example: radar-hooks mcp
    """
    from radar_hooks.hooks.resident import start
    from radar_hooks.hooks.resident.everyday import bell

    bell.answer_in_background()
    with start.running():
        from radar_hooks.faces.mcp import server  # too slow an import for `radar-hooks --help`

        server.server(server.ThisMachine()).run()
