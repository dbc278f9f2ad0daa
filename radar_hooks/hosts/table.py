"""The hosts we know, as data."""

import os
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from radar_hooks.hosts import command, wire

TIMEOUT_SECONDS = 10  # the host's backstop; our own deadline is far shorter


@dataclass(frozen=True)
class Host:
    name: str
    title: str
    folder_variable: str
    folder_name: str
    hooks_file_name: str
    headless: tuple[str, ...]  # its arguments for one prompt with our tools and nobody watching

    @property
    def folder(self) -> Path:
        return Path(os.environ.get(self.folder_variable) or Path.home() / self.folder_name).expanduser().absolute()

    @property
    def hooks_file(self) -> Path:
        return self.folder / self.hooks_file_name

    @property
    def present(self) -> bool:
        return self.folder.is_dir() or bool(shutil.which(self.name))

    def event(self, kind: str) -> str:
        return next(event for event, ours in wire.EVENTS[self.name].items() if ours == kind)

    def groups(self) -> dict[str, dict[str, Any]]:
        """What `install` registers: one group with one handler per event."""
        shells = wire.SHELL_TOOLS[self.name]
        matchers = {
            "pre-tool": {"matcher": "|".join(wire.WRITE_TOOLS[self.name] + shells)},
            "post-tool": {"matcher": "|".join([*shells, "mcp_.*radar.*"])},
        }
        events = wire.EVENTS[self.name].items()
        return {event: {**matchers.get(kind, {}), "hooks": [self._handler(event)]} for event, kind in events}

    @property
    def mcp_file(self) -> Path:
        return (self.folder if os.environ.get(self.folder_variable) else Path.home()) / ".claude.json"

    def _handler(self, event: str) -> dict[str, Any]:
        program, *args = command.hook(self.name, event)
        return {"type": "command", "command": program, "args": args, "timeout": TIMEOUT_SECONDS}


HOSTS = {
    "claude": Host(
        "claude",
        "Claude Code",
        "CLAUDE_CONFIG_DIR",
        ".claude",
        "settings.json",
        ("-p", "PROMPT", "--allowedTools", "mcp__radar"),
    ),
}
