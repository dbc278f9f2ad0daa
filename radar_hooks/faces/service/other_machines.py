"""What the MCP tools work with when another machine calls them over HTTP."""

from dataclasses import dataclass

from radar_hooks.faces.mcp.toolset import Call, client_name
from radar_hooks.faces.service.backend import HeldVault
from radar_hooks.faces.service.incoming import Incoming, remote_actor
from radar_hooks.handover.projects.records import LocalProject
from radar_hooks.operations import projects
from radar_hooks.operations.delivery import attempts
from radar_hooks.operations.request import Request, Result
from radar_hooks.vault.context import Context


@dataclass(frozen=True)
class OtherMachines:
    vault: HeldVault

    def lists_every_tool(self) -> bool:
        return True

    def context(self, call: Call) -> Context:
        self.vault.require_drive()
        return self.vault.context.but(
            actor=remote_actor(client_name(call), call.machine),
            # The serving machine's projects say nothing about the caller.
            config={**self.vault.context.config, "projects": {}, "find_projects": False},
        )

    def carry_out(self, context: Context, request: Request) -> Result:
        incoming = Incoming(request, context.allow_secret)
        if request.operation.repeatable:
            return self.vault.execute(incoming)["result"]
        # An MCP client sends no id by which to know its retry.
        with attempts.tracked(context, request):
            attempts.record(request)
            return self.vault.execute(incoming)["result"]

    def added_vaults(self) -> list[str]:
        return []

    def project(self, context: Context, name: str) -> LocalProject:
        return context.look(projects.project_named, name)
