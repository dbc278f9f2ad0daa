"""The MCP server through the SDK's own client, and a machine within the test's process."""

import asyncio
import json
from pathlib import Path

from mcp import Client, StdioServerParameters

from radar_hooks.core.settings import config
from radar_hooks.core.store import local
from radar_hooks.core.store.kind import STATE
from radar_hooks.vault import create
from radar_hooks.vault.context import Context


class Tools:
    def __init__(self, client):
        self.client = client

    async def __call__(self, tool, **arguments):
        result = await self.client.call_tool(tool, arguments)
        assert not result.is_error, result.content
        return json.loads(result.content[0].text)

    async def error(self, tool, **arguments):
        result = await self.client.call_tool(tool, arguments)
        assert result.is_error
        return result.content[0].text


def with_tools(machine, scenario):
    async def main():
        server = json.loads((machine.home / ".claude.json").read_text())["mcpServers"]["radar"]
        async with Client(
            StdioServerParameters(command=server["command"], args=server["args"], env=machine.env)
        ) as c:
            await scenario(Tools(c))

    asyncio.run(main())


def in_process(vault, folder, monkeypatch):
    """Make this process a machine called alpha with its files in `folder`. Return its context."""
    for variable in local.FOLDER_VARIABLES:
        monkeypatch.setenv(variable, str(folder / variable))
    monkeypatch.setenv("RADAR_IN_PROCESS", "1")
    create.prepare(str(vault), False, False)
    config.save({"vault": str(vault), "machine": "alpha"})
    return Context.load()


def logged_bugs():
    return "".join(path.read_text() for path in Path(STATE.folder()).rglob("*.log"))
