"""What makes Pi skip our script or our tools, although both are in place."""

import os
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path

from pathspec import GitIgnoreSpec

from radar_hooks.core.check import Check
from radar_hooks.hosts.checks import or_all_clear, problem, server_name
from radar_hooks.hosts.settings.settings_file import readable_values
from radar_hooks.hosts.spec import HostSpec
from radar_hooks.hosts.transcript import object_field

_IGNORE_FILES = (".gitignore", ".ignore", ".fdignore")


def check_settings(host: HostSpec, cwd: Path) -> list[Check]:
    problems = [
        *_turned_off(host, cwd),
        *_hidden_by_an_index(host.hooks_file),
        *_ignored(host.hooks_file),
        *_tools_hidden(host, cwd),
    ]
    fix = "Change that, then run /reload in Pi."
    return or_all_clear(host, [problem(host, detail, fix) for detail in problems])


def _turned_off(host: HostSpec, cwd: Path) -> Iterator[str]:
    path = host.folder / "settings.json"
    entries = _extension_entries(path)
    entry = _excluding_entry(entries, host)
    if entry:
        yield f"{path}: `{entry}` in `extensions` turns our script off"
    for deciding in (cwd / ".pi" / "settings.json", path):
        entries = _extension_entries(deciding)
        if "-builtin:mcp" in entries:
            yield f"{deciding}: `-builtin:mcp` in `extensions` turns all MCP servers off"
        if "-builtin:mcp" in entries or "+builtin:mcp" in entries:
            return


def _extension_entries(path: Path) -> list[str]:
    entries = readable_values(path).get("extensions")
    if not isinstance(entries, list):
        return []
    return [entry for entry in entries if isinstance(entry, str)]


def _excluding_entry(entries: list[str], host: HostSpec) -> str:
    """As in Pi's `isEnabledByOverrides`, `-PATH` beats `+PATH`, which beats `!PATTERN`."""
    paths = (host.hooks_file_name, host.hooks_file.as_posix())
    exact = [entry for entry in entries if _target(entry) in paths]
    for entry in exact:
        if entry.startswith("-"):
            return entry
    if any(entry.startswith("+") for entry in exact):
        return ""
    for entry in entries:
        names = (*paths, host.hooks_file.name)
        if entry.startswith("!") and any(fnmatchcase(name, _target(entry)) for name in names):
            return entry
    return ""


def _target(entry: str) -> str:
    return Path(os.path.expanduser(entry[1:])).as_posix()


def _hidden_by_an_index(script: Path) -> Iterator[str]:
    """Pi takes a folder with a manifest or an index for one extension, and looks no further."""
    folder = script.parent
    manifest = folder / "package.json"
    listed = object_field(readable_values(manifest), "pi").get("extensions")
    if isinstance(listed, list):
        paths = [folder / str(entry) for entry in listed]
        if script in paths or folder in paths:
            return
        if any(os.path.exists(path) for path in paths):
            yield f"{manifest} does not list {script.name}, and Pi loads only what it lists"
            return
    for index in (folder / "index.ts", folder / "index.js"):
        if os.path.exists(index):
            yield f"{index} makes Pi skip the other files in its folder, and so our script"


def _ignored(script: Path) -> Iterator[str]:
    lines: list[str] = []
    files = []
    for name in _IGNORE_FILES:
        try:
            lines += script.with_name(name).read_text("utf-8-sig", "replace").lower().splitlines()
        except OSError:
            continue
        files.append(name)
    try:
        is_ignored = GitIgnoreSpec.from_lines(lines).match_file(script.name)
    except ValueError:
        return
    if is_ignored:
        yield f"Pi skips our script, since {' or '.join(files)} in {script.parent} matches it"


def _tools_hidden(host: HostSpec, cwd: Path) -> Iterator[str]:
    name = server_name(host)
    if not name:
        return
    for path in (host.mcp_file, cwd / ".pi" / "mcp.json"):
        server = object_field(object_field(readable_values(path), "mcpServers"), name)
        if server.get("enabled") is False:
            yield f"{path}: the server `{name}` is not enabled"
        is_whole_entry = "command" in server  # any other keeps the exposure of the user's entry
        if (is_whole_entry or "exposure" in server) and server.get("exposure") != "direct":
            yield f"{path}: the model sees no tool of `{name}`, whose `exposure` is not `direct`"
