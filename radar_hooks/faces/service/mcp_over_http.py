"""The tools behind the SDK's server, which knows the rules of streamable HTTP."""

import asyncio
import threading
from typing import Any

from mcp.server.mcpserver import Context, MCPServer
from mcp.types import CallToolResult, Tool

from radar_hooks import __version__
from radar_hooks.faces.mcp import listing
from radar_hooks.faces.mcp.calls import Server
from radar_hooks.faces.mcp.toolset import Call, Json


class OverHttp(MCPServer[Any]):
    def __init__(self, tools: Server) -> None:
        super().__init__(
            listing.NAME,
            instructions=listing.INSTRUCTIONS,
            version=__version__,
            log_level="WARNING",
        )
        self._tools = tools

    async def list_tools(self) -> list[Tool]:
        return [Tool.model_validate(tool) for tool in self._tools.list_tools()]

    async def call_tool(
        self, name: str, arguments: Json, context: Context[Any, Any] | None = None
    ) -> CallToolResult:
        assert context
        request = context.request_context.request
        assert request
        loop = asyncio.get_running_loop()
        cancelled = threading.Event()

        def is_abandoned() -> bool:
            if cancelled.is_set():
                return True
            return bool(asyncio.run_coroutine_threadsafe(request.is_disconnected(), loop).result())

        introduction = context.session.client_params
        client = introduction.client_info.name if introduction else ""
        call = Call(client, is_abandoned, request.scope["machine"])
        work = asyncio.wrap_future(self._tools.begin(name, arguments, call))
        try:
            return CallToolResult.model_validate(await asyncio.shield(work))
        except asyncio.CancelledError:
            cancelled.set()
            raise
