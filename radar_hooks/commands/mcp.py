import click


@click.command("mcp")
def mcp_command() -> None:
    """Serve the tools over MCP on stdin and stdout. `install` registers this.

    Example: radar-hooks mcp
    """
    from radar_hooks.mcp_server import server

    server.server(server.ThisMachine()).run()
