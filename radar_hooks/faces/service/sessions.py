"""What the MCP tools work with when another machine calls them over HTTP."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Concatenate, ParamSpec, TypeVar

from radar_hooks.core.settings.records import Config
from radar_hooks.faces.mcp.toolset import Call, Session, client_name
from radar_hooks.faces.service.backend import HeldVault
from radar_hooks.faces.service.incoming import Incoming, remote_actor
from radar_hooks.handover.projects.records import LocalProject
from radar_hooks.operations import projects
from radar_hooks.operations.caller import Caller
from radar_hooks.operations.delivery import attempts
from radar_hooks.operations.request import Request, Result

P = ParamSpec("P")
R = TypeVar("R")


@dataclass(frozen=True, kw_only=True)
class _RemoteCaller(Caller):
    vault: HeldVault

    def _carry_out(self, request: Request) -> Result:
        incoming = Incoming(request, self.allow_secret)
        if request.operation.repeatable:
            return self.vault.execute(incoming)["result"]
        with attempts.tracked(request):  # an MCP client sends no id by which to know its retry
            attempts.record(request)
            return self.vault.execute(incoming)["result"]


@dataclass(frozen=True)
class _RemoteSession(Session):
    vault: HeldVault

    def look(
        self, function: Callable[Concatenate[str, P], R], /, *args: P.args, **kwargs: P.kwargs
    ) -> R:
        self.vault.require_drive()
        return self.vault.target.look(function, *args, **kwargs)

    def caller(self, allow_secret: bool = False) -> Caller:
        return _RemoteCaller(self.vault.target, self.actor, allow_secret, vault=self.vault)

    def project(self, name: str) -> LocalProject:
        return self.look(projects.project_named, name)


@dataclass(frozen=True)
class OtherMachines:
    config: Config
    vault: HeldVault

    def lists_every_tool(self) -> bool:
        return True

    def session(self, call: Call) -> Session:
        request = call.request_context.request
        assert request
        machine = request.scope["machine"]
        # The serving machine's projects, folder and login say nothing about the caller.
        config: Config = {**self.config, "machine": machine, "projects": {}, "service": ""}
        who = remote_actor(client_name(call), machine)
        return _RemoteSession(config, who, folder="", vault=self.vault)
