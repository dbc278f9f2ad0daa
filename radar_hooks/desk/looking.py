"""What runs in the child process when a page looks at the vault."""

import importlib
from typing import Any, TypedDict

from radar_hooks.vault import marker


class Seen(TypedDict):
    result: Any
    language: str


def look(root: str, module: str, name: str, args: list[object], kwargs: dict[str, object]) -> Seen:
    vault = marker.reach(root)
    function = getattr(importlib.import_module(module), name)
    result = function(root, *args, **kwargs)
    return {"result": result, "language": vault.settings["language"]}
