"""The MCP server."""

import os

from radar_hooks.core.errors import BadConfig
from radar_hooks.core.settings import config
from radar_hooks.faces.mcp.calls import Server
from radar_hooks.faces.mcp.handover_tools import HandoverTools
from radar_hooks.faces.mcp.knowledge_tools import KnowledgeTools
from radar_hooks.faces.mcp.note_tools import NoteTools
from radar_hooks.faces.mcp.toolset import Backend, Call, client_name
from radar_hooks.handover.projects import known
from radar_hooks.handover.projects.records import LocalProject
from radar_hooks.hosts import acting
from radar_hooks.operations.delivery import dispatch
from radar_hooks.operations.request import Request, Result
from radar_hooks.setup.jobs import digest
from radar_hooks.vault import choice
from radar_hooks.vault.context import Context


class ThisMachine:
    def context(self, call: Call) -> Context:
        """The config is read for each call, since the server outlives `install` and `login`."""
        loaded = Context.load()
        return loaded.but(actor=acting.agent(loaded.machine, client_name(call)), folder=os.getcwd())

    def carry_out(self, context: Context, request: Request) -> Result:
        return dispatch.carry_out(context, request)

    def project(self, context: Context, name: str) -> LocalProject:
        """A repository that is not registered yet becomes so."""
        return known.named_or_added(context.config, name, context.folder)

    def lists_every_tool(self) -> bool:
        if digest.is_its_folder(os.getcwd()):
            return True
        try:
            return config.complete(config.stored())["tools"] == "all"
        except BadConfig:
            return False  # each call names the cause

    def added_vaults(self) -> list[str]:
        try:
            return choice.in_reach(Context.load().but(folder=os.getcwd()))
        except BadConfig:
            return []


def server(backend: Backend) -> Server:
    return Server(backend, [NoteTools, KnowledgeTools, HandoverTools])
