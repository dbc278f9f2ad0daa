"""Put our handlers into a host's settings, and take them out again."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from radar_hooks.hosts import command
from radar_hooks.hosts.settings_file import Change, JsonFile, refuse
from radar_hooks.hosts.table import Host

Json = dict[str, Any]


def is_ours(handler: object) -> bool:
    return isinstance(handler, dict) and command.MARK in f"{handler.get('command')} {handler.get('args')}"


def our_handlers(settings: Json, event: str) -> Iterator[tuple[Json, Json]]:
    """Each of our handlers for the event, with its group."""
    hooks = settings.get("hooks")
    groups = hooks.get(event) if isinstance(hooks, dict) else None
    for group in groups if isinstance(groups, list) else []:
        if isinstance(group, dict) and isinstance(group.get("hooks"), list):
            yield from ((group, handler) for handler in group["hooks"] if is_ours(handler))


def register(host: Host) -> list[Change]:
    file = JsonFile(host.hooks_file)
    hooks = file.values.setdefault("hooks", {})
    if not isinstance(hooks, dict):
        raise refuse(file.path, "`hooks` is not an object")
    for event, wanted in host.groups().items():
        groups = hooks.setdefault(event, [])
        if not isinstance(groups, list):
            raise refuse(file.path, f"`hooks.{event}` is not a list")
        # Our group keeps its place, since some hosts know a handler by its position.
        place = next((i for i, group in enumerate(groups) if _only_ours(group)), len(groups))
        hooks[event] = [*_without_ours(groups[:place]), wanted, *_without_ours(groups[place:])]
    return file.changes() + _register_server(host)


def our_servers(settings: Json) -> dict[str, Json]:
    servers = settings.get("mcpServers")
    found = servers.items() if isinstance(servers, dict) else ()
    return {name: server for name, server in found if isinstance(server, dict) and _is_our_server(server)}


def _is_our_server(server: Json) -> bool:
    return isinstance(server.get("args"), list) and server["args"][-2:] == ["radar_hooks", "mcp"]


def _register_server(host: Host) -> list[Change]:
    file = JsonFile(host.mcp_file)
    servers = file.values.setdefault("mcpServers", {})
    if not isinstance(servers, dict):
        raise refuse(file.path, "`mcpServers` is not an object")
    name = next(iter(our_servers(file.values)), "radar-hooks" if "radar" in servers else "radar")
    servers[name] = {**servers.get(name, {}), **command.mcp_server()}
    return file.changes()


def unregister(path: Path) -> list[Change]:
    """Whatever is ours in this file."""
    file = JsonFile(path)
    for name in our_servers(file.values):
        del file.values["mcpServers"][name]
        if not file.values["mcpServers"]:
            del file.values["mcpServers"]
    hooks = file.values.get("hooks")
    for event in list(hooks) if isinstance(hooks, dict) else []:
        if any(our_handlers(file.values, event)):
            file.values["hooks"][event] = _without_ours(file.values["hooks"][event])
            if not file.values["hooks"][event]:
                del file.values["hooks"][event]
            if not file.values["hooks"]:
                del file.values["hooks"]
    return file.changes()


def _only_ours(group: object) -> bool:
    handlers = group.get("hooks") if isinstance(group, dict) else None
    return isinstance(handlers, list) and bool(handlers) and all(map(is_ours, handlers))


def _without_ours(groups: list[Any]) -> list[Any]:
    kept = []
    for group in groups:
        if isinstance(group, dict) and isinstance(group.get("hooks"), list):
            if _only_ours(group):
                continue
            group = {**group, "hooks": [handler for handler in group["hooks"] if not is_ours(handler)]}
        kept.append(group)
    return kept
