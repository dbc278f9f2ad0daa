"""The MCP server through the SDK's own client, and a machine within the test's process."""

import asyncio
import contextlib
import json
import math
import os
from pathlib import Path

import anyio
from mcp import Client, StdioServerParameters
from mcp.shared.message import SessionMessage
from mcp.types import jsonrpc_message_adapter

from radar_hooks.core.settings import config
from radar_hooks.core.store import local
from radar_hooks.core.store.kind import STATE
from radar_hooks.faces.mcp import server as mcp_server
from radar_hooks.faces.mcp import stdio
from radar_hooks.vault import create
from radar_hooks.vault.context import Context
from support.in_process import inside
from support.machine import InProcessMachine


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


@contextlib.asynccontextmanager
async def transport():
    """Carry the lines between the SDK's client and a server in this process."""
    loop = asyncio.get_running_loop()
    to_client, answers = anyio.create_memory_object_stream(math.inf)
    requests, from_client = anyio.create_memory_object_stream(math.inf)

    def write(line):
        message = SessionMessage(jsonrpc_message_adapter.validate_json(line))
        loop.call_soon_threadsafe(to_client.send_nowait, message)

    async def forward():
        async for sent in from_client:
            line = sent.message.model_dump_json(by_alias=True, exclude_unset=True)
            connection.receive(line.encode())

    connection = stdio.Connection(mcp_server.server(mcp_server.ThisMachine()), write)
    forwarding = asyncio.create_task(forward())
    with to_client, answers, requests, from_client, contextlib.closing(connection):
        yield answers, requests
        forwarding.cancel()


def with_tools(machine, scenario):
    async def talk_to(server):
        async with Client(server) as client:
            await scenario(Tools(client))

    if isinstance(machine, InProcessMachine):
        with inside(machine.env, os.getcwd()):
            asyncio.run(talk_to(transport()))
        return
    entry = json.loads((machine.home / ".claude.json").read_text())["mcpServers"]["radar"]
    launch = StdioServerParameters(command=entry["command"], args=entry["args"], env=machine.env)
    asyncio.run(talk_to(launch))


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
