"""What a host's folder tells the rest of the package."""

from __future__ import annotations

import os
import shutil
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from radar_hooks import hosts
from radar_hooks.core.check import Check
from radar_hooks.hosts.client_setup import ClientSetup
from radar_hooks.hosts.wire import Wire

if TYPE_CHECKING:
    from radar_hooks.hosts.records import EventKind
    from radar_hooks.hosts.settings.grants import Grants, Wish
    from radar_hooks.hosts.settings.layout import Layout


class Plugin(Protocol):
    """A package for the host that brings our hooks and MCP server, in place of its settings."""

    removal_command: str

    def root(self, host: HostSpec) -> Path | None:
        """Return its folder, if it is installed and enabled."""

    def hook_commands(self, host: HostSpec, root: Path) -> dict[str, list[str]]:
        """Return the command line that it runs for each event."""

    def connect(self) -> None:
        """Let it find this installation."""

    def disconnect(self) -> None: ...


@dataclass(frozen=True, kw_only=True)
class HostSpec:
    name: str  # that of its folder in this package
    title: str
    program: str
    program_is_ambiguous: bool = False  # other products have a program of that name
    layout: Layout
    tried_version: str = ""  # of the real client, with which the tests run

    folder_name: str  # its settings folder, below the home folder
    folder_variable: str = ""
    variable_names_parent: bool = False  # the variable replaces the home folder
    hooks_file_name: str
    mcp_file_name: str
    mcp_file_beside_folder: bool = False  # unless the folder variable is set
    own_commands: tuple[str, ...] = ()  # those that one of our skills would replace by its name

    # Its arguments for one prompt on stdin, with the tools of {server} and nobody watching.
    headless: tuple[str, ...] = ()
    # What lets that run call the tools before which `grants` makes the host ask.
    headless_variables: Callable[[HostSpec], dict[str, str]] | None = None
    spell_server: Callable[[str], str] = str  # makes that {server} of the server's name
    advice: str = ""  # what the person must still do after `install`
    checks: Callable[[HostSpec, Path], Iterable[Check]] | None = None
    client: ClientSetup | None = None
    plugin: Plugin | None = None
    transcripts: Callable[[Path], Iterable[Path]] | None = None  # finds old ones, given `folder`
    # Without it, the host gets neither permissions nor skills.
    grants: Callable[[HostSpec, Wish], Grants] | None = None

    @property
    def wire(self) -> Wire:
        return hosts.find(self.name)

    @property
    def folder(self) -> Path:
        given = self._given_folder()
        if given is None:
            return Path.home() / self.folder_name
        if self.variable_names_parent:
            return given / self.folder_name
        return given

    @property
    def hooks_file(self) -> Path:
        return self.folder / self.hooks_file_name

    @property
    def mcp_file(self) -> Path:
        if self.mcp_file_beside_folder and self._given_folder() is None:
            return self.folder.parent / self.mcp_file_name
        return self.folder / self.mcp_file_name

    @property
    def skills_folder(self) -> Path:
        return self.folder / "skills"

    @property
    def present(self) -> bool:
        if self.folder.is_dir():
            return True
        return not self.program_is_ambiguous and bool(shutil.which(self.program))

    def moved_folder(self) -> dict[str, str]:
        """Return the folder variable, if it is set, for a process that starts elsewhere."""
        given = self._given_folder()
        if given is None:
            return {}
        return {self.folder_variable: str(given)}

    def event(self, kind: EventKind) -> str | None:
        """Return the host's name for that kind of event, if it has one."""
        for event, its_kind in self.wire.events.items():
            if its_kind == kind:
                return event
        return None

    def headless_arguments(self) -> list[str]:
        server = self.spell_server(self.layout.server_name(self))
        return [word.format(server=server) for word in self.headless]

    def plugin_root(self) -> Path | None:
        if self.plugin is None:
            return None
        return self.plugin.root(self)

    def _given_folder(self) -> Path | None:
        given = os.environ.get(self.folder_variable)
        if not given:
            return None
        return Path(given).expanduser().absolute()
