"""Typed settings with defaults, shared by the machine's config and the vault's marker."""

from __future__ import annotations

from radar_hooks.base.errors import BadConfig
from radar_hooks.base.fastjson import Json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_KINDS = {
    bool: "true or false",
    int: "a whole number above 0",
    str: "text",
    list: "a list of texts",
    dict: "a table",
}


def checked(values: Json, defaults: Json, choices: dict[str, tuple[str, ...]], where: str) -> Any:
    """Return the defaults overlaid with the values, as the record that the defaults describe.

    Unknown keys pass, since a later release may have written them.
    """
    for name, default in defaults.items():
        value = values.get(name, default)
        if name in choices:
            fits = value in choices[name]
            wanted = "one of " + ", ".join(choices[name])
        else:
            fits = _is_like(value, default)
            wanted = _KINDS[type(default)]
        if not fits:
            raise BadConfig(f"cannot use {where}: `{name}` is {value!r}", f"Make it {wanted}.")
    return {**defaults, **values}


def _is_like(value: object, default: object) -> bool:
    if type(value) is not type(default):  # isinstance would let `true` pass for a number
        return False
    if type(value) is int:
        return value > 0
    if type(value) is list:
        return all(isinstance(item, str) for item in value)
    return True
