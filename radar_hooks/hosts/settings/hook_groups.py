"""Find, add and remove our handlers in settings of the form `hooks.EVENT[].hooks[]`."""

import shlex
from collections.abc import Iterator

from radar_hooks.core.fastjson import Json
from radar_hooks.hosts import command
from radar_hooks.hosts.settings import interpreters
from radar_hooks.hosts.settings.settings_file import SettingsFile, refuse


def our_handlers(settings: Json, event: str) -> Iterator[tuple[Json, Json]]:
    """Yield the group and the handler for each of our handlers of the event."""
    hooks = settings.get("hooks")
    if not isinstance(hooks, dict) or not isinstance(hooks.get(event), list):
        return
    for group in hooks[event]:
        for handler in _handlers(group):
            if _is_ours(handler):
                yield group, handler


def has_ours(settings: Json, events: list[str]) -> bool:
    return any(any(our_handlers(settings, event)) for event in events)


def add(file: SettingsFile, wanted: dict[str, Json]) -> None:
    """Make the wanted group our only one for each event."""
    hooks = file.values.setdefault("hooks", {})
    if not isinstance(hooks, dict):
        raise refuse(file.path, "`hooks` is not an object")
    for event, group in wanted.items():
        groups = hooks.setdefault(event, [])
        if not isinstance(groups, list):
            raise refuse(file.path, f"`hooks.{event}` is not a list")
        place = _our_place(groups)
        hooks[event] = [*_without_ours(groups[:place]), group, *_without_ours(groups[place:])]


def remove(file: SettingsFile) -> None:
    hooks = file.values.get("hooks")
    if not isinstance(hooks, dict):
        return
    for event in list(hooks):
        if has_ours(file.values, [event]):
            hooks[event] = _without_ours(hooks[event])
            if not hooks[event]:
                file.drop("hooks", event)


def _handlers(group: object) -> list[Json]:
    if isinstance(group, dict) and isinstance(group.get("hooks"), list):
        return list(group["hooks"])
    return []


def _is_ours(handler: object) -> bool:
    if not isinstance(handler, dict):
        return False
    if command.MARK not in f"{handler.get('command')} {handler.get('args')}":
        return False
    return not interpreters.is_another_machines(_words(handler))


def _words(handler: Json) -> list[str]:
    if isinstance(handler.get("args"), list):
        return [str(handler.get("command")), *handler["args"]]
    try:
        return shlex.split(str(handler.get("command")))
    except ValueError:
        return []


def _is_only_ours(group: object) -> bool:
    handlers = _handlers(group)
    return bool(handlers) and all(_is_ours(handler) for handler in handlers)


def _our_place(groups: list[Json]) -> int:
    """Our group keeps its place, since a host may tie its trust to a handler's position."""
    for place, group in enumerate(groups):
        if _is_only_ours(group):
            return place
    return len(groups)


def _without_ours(groups: list[Json]) -> list[Json]:
    kept = []
    for group in groups:
        if _is_only_ours(group):
            continue
        foreign = [handler for handler in _handlers(group) if not _is_ours(handler)]
        if foreign:
            kept.append({**group, "hooks": foreign})
        else:
            kept.append(group)
    return kept
