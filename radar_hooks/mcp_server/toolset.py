"""What MCP tools are made of. They are thin faces over the command line's functions; their caller is an agent."""

from collections.abc import Callable
from typing import Any, Protocol

from mcp.server.mcpserver import Context

Json = dict[str, Any]
Call = Context[Any, Any]


class Backend(Protocol):
    """This machine, or the write service on behalf of another."""

    def look(self, call: Call, function: Callable[..., Any], *args: Any) -> Json: ...

    def write(
        self, call: Call, operation: str, allow_secret: bool = False, **arguments: Any
    ) -> Json: ...

    def settings(self, call: Call) -> Json:
        """The caller's config."""

    def project(self, call: Call, name: str) -> Json:
        """By name, or else the caller's current one."""

    def folder(self) -> str:
        """The caller's working folder; empty if it is on another machine."""


class Toolset:
    """Each public method is a tool, and its docstring is what the agent reads."""

    def __init__(self, backend: Backend) -> None:
        self._backend, self._look, self._write = backend, backend.look, backend.write


def reads(method: Callable[..., Json]) -> Callable[..., Json]:
    method.__dict__["reads_only"] = True
    return method


def replaces(method: Callable[..., Json]) -> Callable[..., Json]:
    """Marks a tool that does more than add. Hosts may ask the person before they run it."""
    method.__dict__["replaces"] = True
    return method


def client_name(call: Call) -> str:
    params = call.session.client_params
    return params.client_info.name if params else ""
