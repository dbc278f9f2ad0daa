"""What MCP tools are made of. They are thin faces over the operations; their caller is an agent."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Concatenate, ParamSpec, Protocol, TypeVar

from mcp.server.mcpserver import Context

from radar_hooks.core.actor import Actor
from radar_hooks.core.settings.records import Config
from radar_hooks.handover.projects import registry
from radar_hooks.handover.projects.records import LocalProject
from radar_hooks.hosts import acting
from radar_hooks.operations.caller import Caller
from radar_hooks.operations.target import Target
from radar_hooks.vault.writing.operation import AnyOperation

# What a tool returns. The SDK would turn a record here into a schema that every result must fit.
Json = dict[str, Any]
Call = Context[Any, Any]
Tool = TypeVar("Tool", bound=Callable[..., Json])
P = ParamSpec("P")
R = TypeVar("R")


@dataclass(frozen=True)
class Session:
    """Who calls a tool, and for which vault. The service has its own kind for other machines."""

    config: Config
    actor: Actor
    folder: str  # the caller's working folder; empty if it is on another machine

    def look(
        self, function: Callable[Concatenate[str, P], R], /, *args: P.args, **kwargs: P.kwargs
    ) -> R:
        return Target.from_config(self.config).look(function, *args, **kwargs)

    def caller(self, allow_secret: bool = False) -> Caller:
        return Caller(Target.from_config(self.config), self.actor, allow_secret)

    def project(self, name: str) -> LocalProject:
        """Find a project by its name, or else the one that the caller works in.

        A repository that is not registered yet becomes so.
        """
        return registry.named_or_added(self.config, name, self.folder)


class Backend(Protocol):
    """This machine, or the write service on behalf of others."""

    def session(self, call: Call) -> Session: ...

    def lists_every_tool(self) -> bool: ...


class Toolset:
    """Each method marked `reads` or `performs` is a tool. The agent reads its docstring."""

    def __init__(self, backend: Backend) -> None:
        self._session = backend.session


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
    params = call.session.client_params
    if params is None:
        return ""
    return acting.name_of_client(str(params.client_info.name))
