"""How our hooks and MCP server get into a host's settings, whatever shape those have."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from radar_hooks.hosts.settings.servers import McpServer, Servers
from radar_hooks.hosts.settings.settings_file import Change, SettingsFile

if TYPE_CHECKING:
    from radar_hooks.hosts.spec import HostSpec
    from radar_hooks.hosts.wire import Wire


_USUAL_SERVERS = Servers("mcpServers")


@dataclass
class InstalledHooks:
    commands: dict[str, list[str]] = field(default_factory=dict)  # by the host's event name
    problems: list[str] = field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class Layout(ABC):
    """No method writes. Each raises a RadarError for settings that it cannot read."""

    servers: Servers = _USUAL_SERVERS
    our_tools: str = "mcp_.*radar.*"  # matches the names that most hosts give our MCP tools
    allows_comments: bool = False
    allows_trailing_commas: bool = False

    @abstractmethod
    def register(self, host: HostSpec) -> list[Change]:
        """Return the changes that add our hooks and server, or bring them up to date."""

    @abstractmethod
    def unregister(self, host: HostSpec, path: Path) -> list[Change]:
        """Return the changes that remove whatever is ours from this file."""

    @abstractmethod
    def installed_hooks(self, host: HostSpec) -> InstalledHooks:
        """Return what the host would run for each event, and what is wrong with the entries."""

    def installed_server(self, host: HostSpec) -> McpServer | None:
        return self.servers.installed(self._open(host.mcp_file))

    def server_name(self, host: HostSpec) -> str:
        """Return our server's name, which is not `radar` where another had that name first."""
        return self.servers.name(self._open(host.mcp_file))

    def _open(self, path: Path) -> SettingsFile:
        return SettingsFile(path, self.allows_comments, self.allows_trailing_commas)


def tool_pattern(wire: Wire, kind: str, our_tools: str) -> str:
    """Return the pattern of the tools that a hook runs for, or nothing if it is no tool hook."""
    if kind == "pre-tool":
        return "|".join([*wire.write_tools, *wire.shell_tools, *wire.task_tools])
    if kind == "post-tool":
        file_tools = list(wire.read_tools)
        if wire.calls_after_edits:
            file_tools += wire.write_tools
        # Hosts search for this pattern within a name, and would find `Write` in `TodoWrite`.
        whole_names = [f"^{tool}$" for tool in file_tools]
        return "|".join([*wire.shell_tools, our_tools, *whole_names])
    return ""
