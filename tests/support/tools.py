"""The registered MCP server, through the SDK's own client."""

import asyncio
import json

from mcp import Client, StdioServerParameters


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
