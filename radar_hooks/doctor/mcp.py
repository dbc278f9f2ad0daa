"""Start the MCP server that is registered, and ask it for its tools."""

import asyncio
import json
import os
from typing import Any

from radar_hooks.base import spawn
from radar_hooks.base.check import REINSTALL, Check
from radar_hooks.base.errors import RadarError
from radar_hooks.hosts import registration
from radar_hooks.hosts.settings_file import SettingsFile
from radar_hooks.hosts.spec import Host

_PATIENCE = 30


def examine(host: Host) -> Check:
    name = f"{host.name} MCP"
    try:
        servers = list(
            registration.our_servers(SettingsFile(host.mcp_file, host.allows_comments)).values()
        )
    except RadarError as error:
        return Check.failed(name, error)
    if not servers:
        return Check(name, False, f"no server of ours is registered in {host.mcp_file}", REINSTALL)
    try:
        tools = asyncio.run(_tools(json.loads(json.dumps(servers[0]))))
    except TimeoutError:
        return Check(
            name, False, f"the registered server did not answer in {_PATIENCE} s", REINSTALL
        )
    except Exception as error:
        return Check(
            name,
            False,
            f"the registered server does not answer ({type(error).__name__})",
            REINSTALL,
        )
    return Check(name, True, f"the registered server offers {tools} tools")


async def _tools(server: dict[str, Any]) -> int:
    from mcp import Client, StdioServerParameters

    env = {**os.environ, **server.get("env", {})}
    launch = StdioServerParameters(
        command=server["command"], args=server["args"], env=env, cwd=spawn.neutral_folder()
    )
    async with (
        asyncio.timeout(_PATIENCE),
        Client(launch) as client,
    ):  # our own slow import is not the server's fault
        return len((await client.list_tools()).tools)
