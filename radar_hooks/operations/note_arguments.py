"""How the arguments that name places in the vault are spelled for another root."""

import os
from typing import Any

from radar_hooks.core.errors import Refused
from radar_hooks.operations.request import Request
from radar_hooks.vault.names import names
from radar_hooks.vault.writing.operation import Arguments


def portable(request: Request) -> Arguments:
    """Return the arguments without this machine's path to the vault."""
    operation = request.operation
    arguments = dict(request.arguments)
    for name in (*operation.notes, *operation.paths):
        if isinstance(arguments.get(name), list):
            arguments[name] = [_within(request.root, given) for given in arguments[name]]
        elif name in arguments:
            arguments[name] = _within(request.root, arguments[name])
    for name in operation.sources:
        if arguments.get(name):
            arguments[name] = [_portable_source(request.root, source) for source in arguments[name]]
    return arguments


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


def _portable_source(root: str, source: dict[str, Any]) -> dict[str, Any]:
    path, mark, heading = source["resource"].partition("#")
    try:
        inside = _within(root, path)
    except Refused:  # a leading slash can also mean the vault's root
        return source
    if inside == path:
        return source
    return {**source, "resource": f"/{inside}{mark}{heading}"}
