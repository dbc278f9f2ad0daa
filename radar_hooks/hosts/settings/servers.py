"""Our entry among the MCP servers of a host's settings file. Every layout uses this."""

from dataclasses import dataclass, field

from radar_hooks.core.fastjson import Json
from radar_hooks.hosts import command
from radar_hooks.hosts.settings import interpreters
from radar_hooks.hosts.settings.settings_file import SettingsFile, refuse


@dataclass
class McpServer:
    command: str
    args: list[str]
    env: dict[str, str]


@dataclass(frozen=True)
class Servers:
    """A table of servers by name. For another shape of entry, override `entry` and `words`."""

    key: str
    extra: Json = field(default_factory=dict)  # what the host needs in an entry besides the command
    env_key: str = "env"

    def entry(self) -> Json:
        return {**command.mcp_server(), **self.extra}

    def words(self, entry: Json) -> list[object]:
        """Return the program and the arguments of anyone's entry, or nothing if it has none."""
        if not isinstance(entry.get("args"), list):
            return []
        return [entry.get("command"), *entry["args"]]

    def ours(self, file: SettingsFile) -> dict[str, Json]:
        servers = file.values.get(self.key)
        if not isinstance(servers, dict):
            return {}
        return {name: entry for name, entry in servers.items() if self._is_ours(entry)}

    def name(self, file: SettingsFile) -> str:
        ours = list(self.ours(file))
        if ours:
            return ours[0]
        servers = file.values.get(self.key)
        taken = servers if isinstance(servers, dict) else {}
        names = ["radar", "radar-hooks", *(f"radar-{n + 3}" for n in range(len(taken)))]
        return next(name for name in names if name not in taken)

    def installed(self, file: SettingsFile) -> McpServer | None:
        entries = list(self.ours(file).values())
        if not entries:
            return None
        env = entries[0].get(self.env_key, {})
        if not isinstance(env, dict):
            raise refuse(file.path, f"the `{self.env_key}` of our server is not an object")
        program, *arguments = [str(word) for word in self.words(entries[0])]
        return McpServer(program, arguments, {str(name): str(value) for name, value in env.items()})

    def add(self, file: SettingsFile) -> None:
        name = self.name(file)
        wanted = self.entry()
        if self.key not in file.values:
            file.values[self.key] = {name: wanted}
            return
        servers = file.values[self.key]
        if not isinstance(servers, dict):
            raise refuse(file.path, f"`{self.key}` is not an object")
        if name not in servers:
            servers[name] = wanted
            return
        for key, value in wanted.items():  # what the person added to our entry stays
            present = servers[name].get(key)
            if isinstance(present, dict) and isinstance(value, dict):
                present.update(value)
            else:
                servers[name][key] = value

    def remove(self, file: SettingsFile) -> None:
        for name in self.ours(file):
            file.drop(self.key, name)

    def _is_ours(self, entry: object) -> bool:
        if not isinstance(entry, dict):
            return False
        words = self.words(entry)
        return words[-2:] == ["radar_hooks", "mcp"] and not interpreters.is_another_machines(words)
