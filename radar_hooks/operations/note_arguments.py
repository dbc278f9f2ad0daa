"""The arguments of an operation that name notes, and how they are spelled for another root."""

import os
from typing import Any

from radar_hooks.base.errors import Refused
from radar_hooks.vault import names

Json = dict[str, Any]
EXISTING_NOTES = ("note", "see", "old", "by", "a", "b")
PATHS = (*EXISTING_NOTES, "destination")


def portable(root: str, arguments: Json) -> Json:
    """Return the arguments without this machine's path to the vault."""
    result = dict(arguments)
    for name in PATHS:
        if name in arguments:
            result[name] = _within(root, arguments[name])
    if arguments.get("cites"):
        result["cites"] = [_portable_source(root, source) for source in arguments["cites"]]
    return result


def _within(root: str, given: str) -> str:
    path = os.path.expanduser(given)
    if not os.path.isabs(path):
        return given
    try:
        inside = names.relative(root, path)
    except Refused:  # either may be spelled through a link
        inside = names.relative(os.path.realpath(root), os.path.realpath(path))
    if given.endswith(("/", os.sep)):
        return inside + "/"
    return inside


def _portable_source(root: str, source: Json) -> Json:
    path, mark, heading = source["resource"].partition("#")
    try:
        inside = _within(root, path)
    except Refused:  # a leading slash can also mean the vault's root
        return source
    if inside == path:
        return source
    return {**source, "resource": f"/{inside}{mark}{heading}"}
