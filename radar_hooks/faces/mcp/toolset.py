"""What MCP tools are made of. They are thin faces over the operations; their caller is an agent."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, ParamSpec, Protocol, TypeVar, cast

from radar_hooks.faces.mcp.paging import PagesRead
from radar_hooks.handover.projects.records import LocalProject
from radar_hooks.hosts import acting
from radar_hooks.operations.perform import request_for
from radar_hooks.operations.request import Request, Result
from radar_hooks.vault.context import Context
from radar_hooks.vault.writing.operation import AnyOperation, Operation

Json = dict[str, Any]
Answer = Mapping[str, object]
Tool = TypeVar("Tool", bound=Callable[..., Answer])
P = ParamSpec("P")
R = TypeVar("R")


@dataclass(frozen=True)
class Call:
    client: str  # what the program calls itself, if it does
    is_abandoned: Callable[[], bool]  # whether nobody waits for the answer any more
    machine: str = ""  # at the service, the owner of the token


class Backend(Protocol):
    """This machine, or the write service on behalf of others."""

    def context(self, call: Call) -> Context: ...

    def carry_out(self, context: Context, request: Request) -> Result: ...

    def project(self, context: Context, name: str) -> LocalProject:
        """Find a project by its name, or else the one that the caller works in."""

    def lists_every_tool(self) -> bool: ...

    def added_vaults(self) -> list[str]:
        """Name those that the caller may use."""


@dataclass(frozen=True)
class Toolset:
    """Each method marked `reads` or `performs` is a tool. The agent reads its docstring."""

    _backend: Backend
    _context: Context  # of the vault that this one call means
    _pages_read: PagesRead

    def _perform(self, operation: Operation[P, R], /, *args: P.args, **kwargs: P.kwargs) -> R:
        request = request_for(self._context, operation, *args, **kwargs)
        return cast(R, self._backend.carry_out(self._context, request))


# The operation behind each tool, by the tool's name. It is None for a tool that only reads.
TOOLS: dict[str, AnyOperation | None] = {}


def reads(method: Tool) -> Tool:
    TOOLS[method.__name__] = None
    return method


def performs(operation: AnyOperation) -> Callable[[Tool], Tool]:
    def mark(method: Tool) -> Tool:
        TOOLS[method.__name__] = operation
        return method

    return mark


def client_name(call: Call) -> str:
    return acting.name_of_client(call.client) if call.client else ""
