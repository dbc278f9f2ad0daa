"""What holds for every call of a tool: it is taken as given or refused, and may be given up."""

import asyncio
import functools
from dataclasses import dataclass
from typing import Any

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import CallToolResult, InputRequiredResult, Tool

from radar_hooks import hosts
from radar_hooks.faces.mcp import listing
from radar_hooks.faces.mcp.toolset import TOOLS, VAULT, Backend, Call, Json
from radar_hooks.operations.delivery import reply

Answer = CallToolResult | InputRequiredResult
# A host offers these to its model for every tool, and passes them on although they are its own.
_ADDED_BY_HOSTS = {name for host in hosts.NAMES for name in hosts.find(host).added_tool_arguments}


@dataclass
class _Asker:
    """Whoever waits for the answer to one call."""

    call: Call | None
    has_cancelled: bool = False

    async def is_gone(self) -> bool:
        if self.has_cancelled:
            return True
        over_http = self.call and self.call.request_context.request
        return bool(over_http and await over_http.is_disconnected())


class Server(MCPServer[Any]):
    backend: Backend

    @functools.cached_property
    def _writes(self) -> dict[asyncio.Task[Answer], _Asker]:
        """Those that are still running."""
        return {}

    async def every_tool(self) -> list[Tool]:
        return [listing.described(tool) for tool in await super().list_tools()]

    async def list_tools(self) -> list[Tool]:
        tools = await self.every_tool()
        if not self.backend.lists_every_tool():
            tools = [listing.brief(tool) for tool in tools if tool.name in listing.EVERYDAY]
        added = self.backend.added_vaults()
        return [listing.with_vaults(tool, added) for tool in tools]

    async def call_tool(self, name: str, arguments: Json, context: Call | None = None) -> Answer:
        arguments = dict(arguments)
        VAULT.set(str(arguments.pop("vault", None) or ""))  # every tool takes it
        for tool in await super().list_tools():
            if tool.name == name:
                arguments = _accepted(tool, arguments)
        asker = _Asker(context)
        is_write = TOOLS.get(name) is not None
        if is_write:
            await self._wait_for_abandoned_writes()
        # The work is in a thread, which nothing can stop. So it has a task that outlives the call.
        work = asyncio.create_task(self._answer(name, arguments, asker))
        if is_write:
            self._writes[work] = asker
            work.add_done_callback(self._writes.pop)
        try:
            return await asyncio.shield(work)
        except asyncio.CancelledError:
            asker.has_cancelled = True
            raise

    async def _wait_for_abandoned_writes(self) -> None:
        """This may be the retry of one, and is known as that only once the first try is over."""
        for work, asker in list(self._writes.items()):
            if await asker.is_gone():
                await asyncio.wait([work])

    async def _answer(self, name: str, arguments: Json, asker: _Asker) -> Answer:
        with reply.pending() as pending:
            answer = await super().call_tool(name, arguments, asker.call)
            if await asker.is_gone():
                pending.once_out.clear()
            return answer


def _accepted(tool: Tool, arguments: Json) -> Json:
    """The SDK would drop an unknown argument, and refuse null for an optional one."""
    known = tool.input_schema["properties"]
    unknown = [name for name in arguments if name not in known and name not in _ADDED_BY_HOSTS]
    if unknown:
        raise ToolError(
            f"Nothing was done: `{tool.name}` has no argument {', '.join(unknown)}. "
            f"It takes {', '.join(known) or 'none'}."
        )
    return {name: value for name, value in arguments.items() if value is not None}
