"""Typed settings with defaults, shared by the machine's config and the vault's marker."""

from __future__ import annotations

from radar_hooks.base.errors import BadConfig
from radar_hooks.base.fastjson import Json

_KINDS = {
    bool: "true or false",
    int: "a whole number above 0",
    str: "text",
    list: "a list of texts",
    dict: "a table",
}


def checked(values: Json, defaults: Json, choices: dict[str, tuple[str, ...]], where: str) -> Json:
    """Defaults overlaid with the values. Unknown keys pass, since a later release may have written them."""
    for name, default in defaults.items():
        value = values.get(name, default)
        wanted = _KINDS[type(default)]
        good = type(value) is type(default)
        if good and type(value) is int:
            good = value > 0
        elif good and type(value) is list:
            good = all(isinstance(item, str) for item in value)
        if name in choices:
            wanted, good = "one of " + ", ".join(choices[name]), value in choices[name]
        if not good:
            raise BadConfig(f"cannot use {where}: `{name}` is {value!r}", f"Make it {wanted}.")
    return {**defaults, **values}
