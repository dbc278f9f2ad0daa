"""Start the MCP server that is registered, and ask it for its tools."""

import asyncio
import os

from radar_hooks.core.check import REINSTALL, Check
from radar_hooks.core.errors import RadarError
from radar_hooks.hosts.settings.servers import McpServer
from radar_hooks.hosts.spec import HostSpec
from radar_hooks.runtime import spawn

_PATIENCE_SECONDS = 30


def check_server(host: HostSpec) -> Check:
    name = f"{host.name} MCP"
    try:
        server = host.layout.installed_server(host)
    except RadarError as error:
        return Check.failed(name, error)
    if server is None:
        return Check(name, False, f"no server of ours is registered in {host.mcp_file}", REINSTALL)
    try:
        tools = asyncio.run(count_tools(server))
    except TimeoutError:
        detail = f"the registered server did not answer in {_PATIENCE_SECONDS} s"
        return Check(name, False, detail, REINSTALL)
    except Exception as error:
        detail = f"the registered server does not answer ({type(error).__name__})"
        return Check(name, False, detail, REINSTALL)
    return Check(name, True, f"the registered server offers {tools} tools")


async def count_tools(server: McpServer) -> int:
    # The clock starts after this slow import, which is not the server's fault.
    from mcp import Client, StdioServerParameters

    launch = StdioServerParameters(
        command=server.command,
        args=server.args,
        env={**os.environ, **server.env},
        cwd=spawn.neutral_folder(),
    )
    async with asyncio.timeout(_PATIENCE_SECONDS), Client(launch) as client:
        listed = await client.list_tools()
        return len(listed.tools)
