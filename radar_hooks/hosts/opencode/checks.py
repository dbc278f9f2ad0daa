"""What makes OpenCode skip a plugin or an MCP server that is installed."""

import os
from collections.abc import Iterator
from pathlib import Path

from radar_hooks.core.check import Check
from radar_hooks.hosts.checks import is_on, or_all_clear, problem
from radar_hooks.hosts.opencode import places
from radar_hooks.hosts.opencode.database import Database
from radar_hooks.hosts.opencode.settings import settings_files
from radar_hooks.hosts.settings.settings_file import lenient_values
from radar_hooks.hosts.spec import HostSpec
from radar_hooks.hosts.transcript import object_field


def check_settings(host: HostSpec, cwd: Path) -> Iterator[Check]:
    yield from or_all_clear(host, _problems(host, cwd))
    yield from _check_database(host)


def _problems(host: HostSpec, cwd: Path) -> Iterator[Check]:
    pure = places.variable(host.program, "PURE")
    if is_on(os.environ.get(pure)):
        yield problem(host, f"{pure} is set, so no plugin is loaded", "Remove that setting.")
    if not os.path.isfile(host.mcp_file) or not lenient_values(host.mcp_file):
        return  # that is reported with the MCP server
    server = host.layout.server_name(host)
    in_project = [
        folder / f"{host.program}{suffix}"
        for folder in (cwd, cwd / f".{host.program}")
        for suffix in (".json", ".jsonc")
    ]
    for path in dict.fromkeys([*settings_files(host), *in_project]):
        entry = object_field(object_field(lenient_values(path), "mcp"), server)
        if entry.get("enabled") is False:
            yield problem(host, f"{path}: `mcp.{server}.enabled` is false", "Remove that setting.")


def _check_database(host: HostSpec) -> Iterator[Check]:
    """Hooks say nothing of a database that they cannot read."""
    name = f"{host.name} sessions"
    file = places.database(host.program)
    try:
        with Database(file) as database:
            database.last_change("")
            next(database.messages_backwards(""), None)
    except (FileNotFoundError, NotADirectoryError):
        return  # the client has not run yet
    except OSError as error:
        detail = f"cannot read {file} ({error.strerror}), so recall sees only the present prompt"
        yield Check(name, False, detail, "If that lasts, upgrade radar-hooks.")
    else:
        yield Check(name, True, f"{file} can be read")
