"""OpenCode's settings files, and our plugin and MCP server in them."""

import os
from dataclasses import dataclass
from pathlib import Path

from radar_hooks.core.errors import RadarError
from radar_hooks.core.fastjson import Json
from radar_hooks.hosts import command
from radar_hooks.hosts.settings.servers import Servers
from radar_hooks.hosts.settings.settings_file import SettingsFile
from radar_hooks.hosts.settings.shim import ShimLayout
from radar_hooks.hosts.spec import HostSpec

_PLUGIN = Path(__file__).with_name("plugin.js")


class LocalServers(Servers):
    def entry(self) -> Json:
        server = command.mcp_server()
        entry: Json = {"type": "local", "command": [server["command"], *server["args"]]}
        if "env" in server:
            entry[self.env_key] = server["env"]
        return entry

    def words(self, entry: Json) -> list[object]:
        if not isinstance(entry.get("command"), list):
            return []
        return list(entry["command"])


SERVERS = LocalServers("mcp", env_key="environment")


@dataclass(frozen=True, kw_only=True)
class PluginLayout(ShimLayout):
    own_part: Path = _PLUGIN
    servers: Servers = SERVERS
    our_tools: str = "radar.*"
    allows_comments: bool = True
    allows_trailing_commas: bool = True


def open_settings(path: Path) -> SettingsFile:
    """The client reads a .json file as leniently as a .jsonc file."""
    return SettingsFile(path, comments=True, trailing_commas=True)


def settings_files(host: HostSpec) -> list[Path]:
    """Return those that exist. The client merges them, and the last one wins."""
    stems = dict.fromkeys([host.program, "opencode"])
    names = ["config.json", *(stem + suffix for stem in stems for suffix in (".json", ".jsonc"))]
    return [host.folder / name for name in names if os.path.isfile(host.folder / name)]


class OpenCodeSpec(HostSpec):
    @property
    def folder(self) -> Path:
        parent = self._given_folder() or Path.home() / ".config"
        return parent / self.program

    @property
    def mcp_file(self) -> Path:
        """Our server stays in the file that has it, and otherwise goes into the one that wins."""
        files = settings_files(self)
        for path in reversed(files):
            try:
                if SERVERS.ours(open_settings(path)):
                    return path
            except RadarError:
                return path  # it may have our server, so its flaw must be reported
        if files:
            return files[-1]
        return self.folder / self.mcp_file_name
