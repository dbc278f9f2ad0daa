"""What the shared suites must know of one client."""

from __future__ import annotations

from abc import ABC, abstractmethod
from pathlib import Path
from typing import TYPE_CHECKING

from radar_hooks.core.fastjson import Json
from radar_hooks.hosts.client_setup import Launch, ToolCall

if TYPE_CHECKING:
    from support.clients import Client


class Driver(ABC):
    program: str  # a glob below .clients/node_modules

    # The prompt comes on stdin, unless it must follow this option.
    prompt_option = ""
    # Each of these is a whole list of arguments for one prompt, without those of `to_mock`.
    permissive: tuple[str, ...]  # any tool runs unasked
    default: tuple[str, ...]  # only what `install` granted runs
    # As `default`, but `./publish.sh` may run, and so may the call that `add_note` returns.
    publishing: tuple[str, ...]
    continuing: tuple[str, ...] = ()  # goes on with the last conversation, if the client can

    # False if nothing stops this client from running `append` unasked.
    asks_before_writing = True

    def settings(self) -> dict[str, str]:
        """Return the person's files, by their path below the home folder.

        They keep the client offline. Give them comments wherever the client allows them.
        """
        return {}

    def variables(self, home: Path) -> dict[str, str]:
        """Return what is set for every run, also for `doctor`."""
        return {}

    @abstractmethod
    def to_mock(self, url: str, home: Path) -> Launch:
        """Return what chooses the mock model. This may also write the address into a file."""

    def reaching(self, port: int) -> dict[str, Json]:
        """Return tables for the file with our MCP server that make the client call this port."""
        return {"mcpServers": {"other": {"type": "http", "url": f"http://127.0.0.1:{port}"}}}

    def opening(self, folder: Path) -> list[str]:
        """Return what `permissive` needs besides, so that the client would write in the folder."""
        return []

    def after_install(self, client: Client) -> None:  # noqa: B027
        """Do what `install` leaves to the person."""

    def before_breaking(self, client: Client) -> None:  # noqa: B027
        """Undo any setting of the tests by which the client insists on our MCP server."""

    @abstractmethod
    def shell(self, command: str) -> ToolCall: ...

    @abstractmethod
    def write(self, path: Path, text: str) -> ToolCall: ...

    @abstractmethod
    def read_file(self, path: Path) -> ToolCall:
        """Use the client's own tool for reading, if it has one."""

    @abstractmethod
    def mcp(self, tool: str, arguments: Json) -> ToolCall: ...

    def read(self, vault: Path, note: str) -> ToolCall:
        """Open a note in the way that `install` grants."""
        return self.mcp("read", {"note": note})

    def add_note(self, title: str, text: str) -> ToolCall:
        return self.mcp("add", {"title": title, "text": text, "kind": "dated"})
