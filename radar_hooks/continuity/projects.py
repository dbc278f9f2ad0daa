"""The projects registered on this machine. Collectors read nothing else."""

from __future__ import annotations

import os

from radar_hooks.base import config
from radar_hooks.base.errors import Refused
from radar_hooks.base.fastjson import Json

ORDERS_FILE = ".radar-orders.jsonl"


def registered(settings: Json) -> list[Json]:
    """Each with its `path` here, and the `id` and `name` that it has everywhere."""
    return [{**project, "path": path} for path, project in settings["projects"].items()]


def around(settings: Json, folder: str) -> Json | None:
    real = os.path.normcase(os.path.join(os.path.realpath(folder), "")) if folder else ""
    found = [p for p in registered(settings) if real.startswith(os.path.normcase(os.path.join(p["path"], "")))]
    return max(found, key=lambda project: len(project["path"]), default=None)


def named(settings: Json, name: str, folder: str) -> Json:
    """By name, or else the one that holds the folder."""
    matching = (p for p in registered(settings) if name.lower() in (p["name"].lower(), p["id"].lower()))
    if project := next(matching, None) if name else around(settings, folder):
        return project
    raise Refused(f"{name or folder} is no registered project", "Register it with `radar-hooks project add PATH`.")


def identify(path: str) -> Json:
    from radar_hooks.knowledge import repositories

    top = repositories.top_of(path)
    identity = repositories.remember(top) if top else ""
    name = identity.rpartition("/")[2] if "/" in identity else os.path.basename(top or path)
    return {"path": top or path, "id": identity or f"folder-{name.lower()}", "name": name}


def _grew_from(old: str, project: Json) -> bool:
    from radar_hooks.continuity import lineage

    if lineage.rank(old) == lineage.FOLDER:
        return lineage.rank(project["id"]) > lineage.FOLDER
    return old == lineage.current(project).get("root")


def add(path: str, name: str = "", orders: str = "") -> Json:
    if not os.path.isdir(path := os.path.realpath(os.path.expanduser(path))):
        raise Refused(f"cannot add {path}: there is no such folder", "Name the project's working folder.")
    values, project = config.stored(), identify(path)
    before = values.setdefault("projects", {}).get(project["path"], {})
    project["name"] = name or before.get("name") or project["name"]
    project["orders"] = os.path.abspath(orders) if orders else before.get("orders", "")
    entry = {key: project[key] for key in ("id", "name", "orders")}
    if before and _grew_from(before["id"], project):
        entry["id"] = before["id"]  # the link to what was published under it
    values["projects"][project["path"]] = entry
    config.save(values)
    return project


def remove(name: str) -> Json:
    values = config.complete(config.stored())
    project = around(values, name) if os.path.isdir(name) else None
    project = project or named(values, name, "")
    config.save({**config.stored(), "projects": {p: v for p, v in values["projects"].items() if p != project["path"]}})
    return project
