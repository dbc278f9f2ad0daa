"""The layout that most hosts share: groups of handlers by event, and MCP servers by name."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from radar_hooks.core.fastjson import Json
from radar_hooks.hosts import command
from radar_hooks.hosts.settings import hook_groups
from radar_hooks.hosts.settings.layout import InstalledHooks, Layout, tool_pattern
from radar_hooks.hosts.settings.settings_file import Change
from radar_hooks.hosts.spec import HostSpec

_TIMEOUT_MAY_SHRINK_BY = 10  # times, before doctor objects


@dataclass(frozen=True, kw_only=True)
class GroupedLayout(Layout):
    exec_form: bool = False  # the host runs `command` with `args`, without a shell
    timeout_units_per_second: int = 1
    needs_empty_tables: bool = False  # the host rejects a file without its hooks or servers table
    names_powershell: bool = False  # on Windows the host would otherwise use cmd.exe

    def register(self, host: HostSpec) -> list[Change]:
        # Both may be one file, which must then be changed once.
        files = {path: self._open(path) for path in (host.hooks_file, host.mcp_file)}
        groups = self.groups(host)
        for event, group in groups.items():
            for _, present in hook_groups.our_handlers(files[host.hooks_file].values, event):
                _keep_what_was_set_by_hand(present, group["hooks"][0])
        hook_groups.add(files[host.hooks_file], groups)
        self.servers.add(files[host.mcp_file])
        return [change for file in files.values() for change in file.changes()]

    def unregister(self, host: HostSpec, path: Path) -> list[Change]:
        file = self._open(path)
        tables = list(file.values)
        self.servers.remove(file)
        hook_groups.remove(file)
        if self.needs_empty_tables:
            file.values = {table: file.values.get(table, {}) for table in tables}
        return file.changes()

    def installed_hooks(self, host: HostSpec) -> InstalledHooks:
        file = self._open(host.hooks_file)
        installed = InstalledHooks()
        if not file.is_utf8:
            installed.problems.append("it is not saved as UTF-8")
        for event, wanted in self.groups(host).items():
            found = list(hook_groups.our_handlers(file.values, event))
            if not found:
                installed.problems.append(f"{event} is not registered")
                continue
            if len(found) > 1:
                installed.problems.append(f"{event} is registered {len(found)} times")
            group, handler = found[0]
            installed.commands[event] = _command_line(handler)
            for flaw in self._flaws(host, group, handler, wanted):
                installed.problems.append(f"{event} {flaw}")
        return installed

    def groups(self, host: HostSpec) -> dict[str, Json]:
        """Return what `install` registers: one group with one handler for each event."""
        wire = host.wire
        groups = {}
        for event, kind in wire.events.items():
            group: Json = {}
            tools = tool_pattern(wire, kind, self.our_tools)
            if tools:
                group["matcher"] = tools
            group["hooks"] = [self._handler(host, event)]
            groups[event] = group
        return groups

    def _handler(self, host: HostSpec, event: str) -> Json:
        argv = command.hook(host.name, event)
        handler: Json = {"type": "command"}
        if self.exec_form:
            handler["command"] = argv[0]
            handler["args"] = argv[1:]
        else:
            handler["command"] = command.for_shell(argv)
        if self.names_powershell and sys.platform == "win32":
            handler["shell"] = "powershell"
        seconds = command.timeout_seconds(host.wire.events[event])
        handler["timeout"] = seconds * self.timeout_units_per_second
        return handler

    def _flaws(self, host: HostSpec, group: Json, handler: Json, wanted: Json) -> Iterator[str]:
        if "args" in handler and not self.exec_form:
            yield f"has `args`, which {host.title} ignores"
        usual = wanted["hooks"][0]["timeout"]
        timeout = handler.get("timeout", usual)
        if not _is_long_enough(timeout, usual):
            yield f"has the timeout {timeout!r}, which drops or cuts off the hook"
        if handler.get("type") != "command":
            yield "is not of the type `command`"
        for key in ("if", "async"):
            if handler.get(key):
                yield f"has an `{key}` field, which keeps its answer from the model"
        if group.get("matcher") not in (None, "", "*", wanted.get("matcher")):
            yield f"has the matcher {group['matcher']!r}, which leaves out some of its calls"


def _is_long_enough(timeout: object, usual: float) -> bool:
    if isinstance(timeout, bool) or not isinstance(timeout, int | float):
        return False
    return timeout >= usual / _TIMEOUT_MAY_SHRINK_BY


def _keep_what_was_set_by_hand(present: Json, wanted: Json) -> None:
    """What would break the hook goes, since `doctor` sends the person here to mend it."""
    if _is_long_enough(present.get("timeout"), wanted["timeout"]):
        wanted["timeout"] = present["timeout"]
    for key, value in present.items():
        if key not in ("args", "shell", "if", "async"):
            wanted.setdefault(key, value)


def _command_line(handler: Json) -> list[str]:
    program = str(handler.get("command"))
    if isinstance(handler.get("args"), list):
        return [program, *map(str, handler["args"])]
    return command.in_shell(program)
