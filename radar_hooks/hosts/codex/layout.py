"""Codex's layout, which gives back the settings that an earlier `install` displaced."""

import re
from pathlib import Path

from radar_hooks.hosts.settings.grouped_layout import GroupedLayout
from radar_hooks.hosts.settings.layout import InstalledHooks
from radar_hooks.hosts.settings.settings_file import SettingsFile
from radar_hooks.hosts.spec import HostSpec

# Our table was put directly below such a line, and took in the top-level keys that followed.
_DOTTED_SERVER = re.compile(r"""^[ \t]*["']?mcp_servers["']?[ \t]*\.""", re.MULTILINE)
_SERVER_KEYS = (
    "args command cwd default_tools_approval_mode disabled_tools enabled enabled_tools env "
    "env_vars required startup_timeout_ms startup_timeout_sec supports_parallel_tool_calls "
    "tool_timeout_sec tools"
).split()


class CodexLayout(GroupedLayout):
    def installed_hooks(self, host: HostSpec) -> InstalledHooks:
        installed = super().installed_hooks(host)
        if self._open(host.mcp_file).is_changed:
            installed.problems.append(f"settings of yours are in our table in {host.mcp_file}")
        return installed

    def _open(self, path: Path) -> SettingsFile:
        file = super()._open(path)
        if _DOTTED_SERVER.search(file.text):
            for server in self.servers.ours(file).values():
                displaced = {key: server.pop(key) for key in [*server] if key not in _SERVER_KEYS}
                _give_back(displaced, file.values)
        return file


def _give_back(displaced: dict[str, object], values: dict[str, object]) -> None:
    """What the person has set again since then wins."""
    for key, value in displaced.items():
        present = values.setdefault(key, value)
        if isinstance(present, dict) and isinstance(value, dict):
            _give_back(value, present)
