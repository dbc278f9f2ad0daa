"""Put our handlers and MCP server into a host's settings, and take them out again."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from radar_hooks.hosts import command
from radar_hooks.hosts.settings_file import Change, SettingsFile, refuse
from radar_hooks.hosts.spec import Host

Json = dict[str, Any]


def is_ours(handler: object) -> bool:
    return (
        isinstance(handler, dict)
        and command.MARK in f"{handler.get('command')} {handler.get('args')}"
    )


def our_handlers(settings: Json, event: str) -> Iterator[tuple[Json, Json]]:
    """Each of our handlers for the event, with its group."""
    hooks = settings.get("hooks")
    groups = hooks.get(event) if isinstance(hooks, dict) else None
    for group in groups if isinstance(groups, list) else []:
        if isinstance(group, dict) and isinstance(group.get("hooks"), list):
            yield from ((group, handler) for handler in group["hooks"] if is_ours(handler))


def _servers_key(file: SettingsFile) -> str:
    return "mcp_servers" if file.path.suffix == ".toml" else "mcpServers"


def our_servers(file: SettingsFile) -> dict[str, Json]:
    servers = file.values.get(_servers_key(file))
    found = (
        [(name, s) for name, s in servers.items() if isinstance(s, dict)]
        if isinstance(servers, dict)
        else []
    )
    return {
        name: s
        for name, s in found
        if isinstance(s.get("args"), list) and s["args"][-2:] == ["radar_hooks", "mcp"]
    }


def server_name(host: Host) -> str:
    """It is not `radar` where another server had that name first."""
    return _server_name(SettingsFile(host.mcp_file, host.allows_comments))


def _server_name(file: SettingsFile) -> str:
    taken = file.values.get(_servers_key(file))
    free = "radar-hooks" if isinstance(taken, dict) and "radar" in taken else "radar"
    return next(iter(our_servers(file)), free)


def register(host: Host) -> list[Change]:
    files = {
        path: SettingsFile(path, host.allows_comments) for path in (host.hooks_file, host.mcp_file)
    }
    _add_hooks(host, files[host.hooks_file])
    _add_server(files[host.mcp_file])
    return [change for file in files.values() for change in file.changes()]


def _add_hooks(host: Host, file: SettingsFile) -> None:
    hooks = file.values.setdefault("hooks", {})
    if not isinstance(hooks, dict):
        raise refuse(file.path, "`hooks` is not an object")
    for event, wanted in host.groups().items():
        groups = hooks.setdefault(event, [])
        if not isinstance(groups, list):
            raise refuse(file.path, f"`hooks.{event}` is not a list")
        # Our group keeps its place, since Codex knows a handler by its position.
        place = next((i for i, group in enumerate(groups) if _only_ours(group)), len(groups))
        hooks[event] = [*_without_ours(groups[:place]), wanted, *_without_ours(groups[place:])]


def _add_server(file: SettingsFile) -> None:
    key, wanted = _servers_key(file), command.mcp_server()
    if not isinstance(servers := file.values.get(key, {}), dict):
        raise refuse(file.path, f"`{key}` is not an object")
    name = _server_name(file)
    if key not in file.values:
        file.values[key] = {name: wanted}
    elif name not in servers:
        file.values[key][name] = wanted
    else:  # what the person added to our entry stays
        file.values[key][name].update(
            {k: value for k, value in wanted.items() if servers[name].get(k) != value}
        )


def unregister(host: Host, path: Path) -> list[Change]:
    """Whatever is ours in this file."""
    file = SettingsFile(path, host.allows_comments)
    for name in our_servers(file):
        _drop(file.values, _servers_key(file), name)
    hooks = file.values.get("hooks")
    for event in list(hooks) if isinstance(hooks, dict) else []:
        if any(our_handlers(file.values, event)):
            file.values["hooks"][event] = _without_ours(file.values["hooks"][event])
            if not file.values["hooks"][event]:
                _drop(file.values, "hooks", event)
    return file.changes()


def _drop(values: Json, table: str, key: str) -> None:
    del values[table][key]
    if table in values and not values[table]:
        del values[table]


def _only_ours(group: object) -> bool:
    handlers = group.get("hooks") if isinstance(group, dict) else None
    return isinstance(handlers, list) and bool(handlers) and all(map(is_ours, handlers))


def _without_ours(groups: list[Any]) -> list[Any]:
    kept = []
    for group in groups:
        if isinstance(group, dict) and isinstance(group.get("hooks"), list):
            if _only_ours(group):
                continue
            group = {
                **group,
                "hooks": [handler for handler in group["hooks"] if not is_ours(handler)],
            }
        kept.append(group)
    return kept
