"""The hosts we know, as data."""

import os
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from radar_hooks.hosts import command, wire

# The host's backstop; our own deadline is far shorter. Codex forgets its trust in a handler whose timeout changes.
_SECONDS = {"end": 3}
_DEFAULT_SECONDS = 10
# Codex asks before a tool that replaces text, and nobody is there to answer.
_APPROVE_OUR_TOOLS = "mcp_servers.{server}.default_tools_approval_mode=approve"


@dataclass(frozen=True)
class Host:
    name: str
    title: str
    folder_variable: str
    folder_name: str
    hooks_file_name: str
    mcp_file_name: str
    headless: tuple[
        str, ...
    ]  # its arguments for one prompt on stdin, with our tools and nobody watching
    variable_names_parent: bool = False
    mcp_file_beside_folder: bool = False  # unless the folder variable is set
    exec_form: bool = False  # it runs `command` with `args`, without a shell
    timeout_unit: int = 1  # per second
    allows_comments: bool = False
    advice: str = ""

    @property
    def wire(self) -> wire.Wire:
        return wire.WIRES[self.name]

    @property
    def folder(self) -> Path:
        given = os.environ.get(self.folder_variable)
        base = Path(given).expanduser().absolute() if given else Path.home()
        return base if given and not self.variable_names_parent else base / self.folder_name

    @property
    def hooks_file(self) -> Path:
        return self.folder / self.hooks_file_name

    @property
    def mcp_file(self) -> Path:
        beside = self.mcp_file_beside_folder and not os.environ.get(self.folder_variable)
        return (self.folder.parent if beside else self.folder) / self.mcp_file_name

    @property
    def present(self) -> bool:
        return self.folder.is_dir() or bool(shutil.which(self.name))

    def moved_folder(self) -> dict[str, str]:
        """The variable that moves this host's folder, if it is set, for a process started elsewhere."""
        given = os.environ.get(self.folder_variable)
        if not given:
            return {}
        return {self.folder_variable: str(Path(given).expanduser().absolute())}

    def event(self, kind: str) -> str | None:
        """The host's name for that kind of event, if it has one."""
        return next((event for event, ours in self.wire.events.items() if ours == kind), None)

    def groups(self) -> dict[str, dict[str, Any]]:
        """What `install` registers: one group with one handler per event."""
        matchers = {
            "pre-tool": {"matcher": "|".join(self.wire.write_tools + self.wire.shell_tools)},
            "post-tool": {"matcher": "|".join([*self.wire.shell_tools, "mcp_.*radar.*"])},
        }
        events = self.wire.events.items()
        return {
            event: {**matchers.get(kind, {}), "hooks": [self._handler(event, kind)]}
            for event, kind in events
        }

    def _handler(self, event: str, kind: str) -> dict[str, Any]:
        argv = command.hook(self.name, event)
        run = (
            {"command": argv[0], "args": argv[1:]}
            if self.exec_form
            else {"command": command.for_shell(argv)}
        )
        return {
            "type": "command",
            **run,
            "timeout": _SECONDS.get(kind, _DEFAULT_SECONDS) * self.timeout_unit,
        }


_HOSTS = (
    Host(
        name="claude",
        title="Claude Code",
        folder_variable="CLAUDE_CONFIG_DIR",
        folder_name=".claude",
        hooks_file_name="settings.json",
        mcp_file_name=".claude.json",
        headless=("-p", "--allowedTools", "mcp__{server},mcp__plugin_radar-hooks_radar"),
        mcp_file_beside_folder=True,
        exec_form=True,
    ),
    Host(
        name="codex",
        title="Codex",
        folder_variable="CODEX_HOME",
        folder_name=".codex",
        hooks_file_name="hooks.json",
        mcp_file_name="config.toml",
        headless=("exec", "--skip-git-repo-check", "-c", _APPROVE_OUR_TOOLS, "-"),
        advice="Codex skips hooks until you trust them: start `codex`, run /hooks, and trust those of radar-hooks.",
    ),
    Host(
        name="gemini",
        title="Gemini CLI",
        folder_variable="GEMINI_CLI_HOME",
        folder_name=".gemini",
        hooks_file_name="settings.json",
        mcp_file_name="settings.json",
        headless=("--skip-trust", "--allowed-tools", "mcp_{server}_*"),
        variable_names_parent=True,
        timeout_unit=1000,
        allows_comments=True,
    ),
)
HOSTS = {host.name: host for host in _HOSTS}
HostSpec = Host
