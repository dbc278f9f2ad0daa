import click


@click.command("mcp")
def command() -> None:
    """Serve the tools over MCP on stdin and stdout. `install` registers this.

    Example: radar-hooks mcp
    """
    from radar_hooks.faces.mcp import server, stdio  # too slow an import for `radar-hooks --help`
    from radar_hooks.runtime import client, spawn, version

    tools = server.server(server.ThisMachine())
    version.watch()
    spawn.warm_up(client.HOOKS)  # a conversation has begun
    stdio.serve(tools)
