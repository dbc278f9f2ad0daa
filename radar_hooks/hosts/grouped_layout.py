"""The layout that most hosts share: groups of handlers by event, and MCP servers by name."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from radar_hooks.base.fastjson import Json
from radar_hooks.hosts import command, hook_groups
from radar_hooks.hosts.layout import InstalledHooks, McpServer
from radar_hooks.hosts.settings_file import Change, SettingsFile, refuse
from radar_hooks.hosts.spec import HostSpec

# These are the host's backstop; our own deadline is far shorter. Changing one makes a host that
# hashes its handlers forget its trust in ours.
_TIMEOUT_SECONDS = 10
_TIMEOUT_SECONDS_AT_END = 3
_TIMEOUT_MAY_SHRINK_BY = 10  # times, before doctor objects
_OUR_MCP_TOOLS = "mcp_.*radar.*"


@dataclass(frozen=True, kw_only=True)
class GroupedLayout:
    servers_key: str
    exec_form: bool = False  # the host runs `command` with `args`, without a shell
    timeout_units_per_second: int = 1
    allows_comments: bool = False

    def register(self, host: HostSpec) -> list[Change]:
        # Both may be one file, which must then be changed once.
        files = {path: self._open(path) for path in (host.hooks_file, host.mcp_file)}
        hook_groups.add(files[host.hooks_file], self.groups(host))
        self._add_server(files[host.mcp_file])
        return [change for file in files.values() for change in file.changes()]

    def unregister(self, host: HostSpec, path: Path) -> list[Change]:
        file = self._open(path)
        for name in self._our_servers(file):
            file.drop(self.servers_key, name)
        hook_groups.remove(file)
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

    def installed_server(self, host: HostSpec) -> McpServer | None:
        servers = list(self._our_servers(self._open(host.mcp_file)).values())
        if not servers:
            return None
        server = servers[0]
        env = server.get("env", {})
        if not isinstance(env, dict):
            raise refuse(host.mcp_file, "the `env` of our server is not an object")
        return McpServer(
            command=str(server.get("command")),
            args=[str(word) for word in server["args"]],
            env={str(name): str(value) for name, value in env.items()},
        )

    def server_name(self, host: HostSpec) -> str:
        return self._server_name(self._open(host.mcp_file))

    def groups(self, host: HostSpec) -> dict[str, Json]:
        """Return what `install` registers: one group with one handler for each event."""
        wire = host.wire
        groups = {}
        for event, kind in wire.events.items():
            group: Json = {}
            if kind == "pre-tool":
                group["matcher"] = "|".join([*wire.write_tools, *wire.shell_tools])
            elif kind == "post-tool":
                group["matcher"] = "|".join([*wire.shell_tools, _OUR_MCP_TOOLS])
            group["hooks"] = [self._handler(host, event)]
            groups[event] = group
        return groups

    def server_entry(self) -> Json:
        return command.mcp_server()

    def _open(self, path: Path) -> SettingsFile:
        return SettingsFile(path, self.allows_comments)

    def _handler(self, host: HostSpec, event: str) -> Json:
        argv = command.hook(host.name, event)
        handler: Json = {"type": "command"}
        if self.exec_form:
            handler["command"] = argv[0]
            handler["args"] = argv[1:]
        else:
            handler["command"] = command.for_shell(argv)
        seconds = _TIMEOUT_SECONDS
        if host.wire.events[event] == "end":
            seconds = _TIMEOUT_SECONDS_AT_END
        handler["timeout"] = seconds * self.timeout_units_per_second
        return handler

    def _flaws(self, host: HostSpec, group: Json, handler: Json, wanted: Json) -> Iterator[str]:
        if "args" in handler and not self.exec_form:
            yield f"has `args`, which {host.title} ignores"
        usual = wanted["hooks"][0]["timeout"]
        timeout = handler.get("timeout", usual)
        if type(timeout) not in (int, float) or timeout < usual / _TIMEOUT_MAY_SHRINK_BY:
            yield f"has the timeout {timeout!r}, which drops or cuts off the hook"
        if handler.get("type") != "command":
            yield "is not of the type `command`"
        for key in ("if", "async"):
            if handler.get(key):
                yield f"has an `{key}` field, which keeps its answer from the model"
        if group.get("matcher") not in (None, "", "*", wanted.get("matcher")):
            yield f"has the matcher {group['matcher']!r}, which leaves out some of its calls"

    def _our_servers(self, file: SettingsFile) -> dict[str, Json]:
        servers = file.values.get(self.servers_key)
        if not isinstance(servers, dict):
            return {}
        return {name: server for name, server in servers.items() if _is_our_server(server)}

    def _server_name(self, file: SettingsFile) -> str:
        ours = list(self._our_servers(file))
        if ours:
            return ours[0]
        servers = file.values.get(self.servers_key)
        if isinstance(servers, dict) and "radar" in servers:
            return "radar-hooks"
        return "radar"

    def _add_server(self, file: SettingsFile) -> None:
        name = self._server_name(file)
        wanted = self.server_entry()
        if self.servers_key not in file.values:
            file.values[self.servers_key] = {name: wanted}
            return
        servers = file.values[self.servers_key]
        if not isinstance(servers, dict):
            raise refuse(file.path, f"`{self.servers_key}` is not an object")
        if name not in servers:
            servers[name] = wanted
            return
        for key, value in wanted.items():  # what the person added to our entry stays
            if servers[name].get(key) != value:
                servers[name][key] = value


def _is_our_server(server: object) -> bool:
    if not isinstance(server, dict) or not isinstance(server.get("args"), list):
        return False
    return bool(server["args"][-2:] == ["radar_hooks", "mcp"])


def _command_line(handler: Json) -> list[str]:
    program = str(handler.get("command"))
    if isinstance(handler.get("args"), list):
        return [program, *map(str, handler["args"])]
    return command.in_shell(program)
