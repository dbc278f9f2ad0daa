"""Typed settings with defaults, shared by the machine's config and the vault's marker."""

from __future__ import annotations

from radar_hooks.core import text
from radar_hooks.core.errors import BadConfig
from radar_hooks.core.fastjson import Json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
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
            from radar_hooks.core.texts import at_desk

            said = f"cannot use {where}: `{name}` is {value!r}"
            said = at_desk.SETTING_WRONG.instead_of(said, name=name, path=where, value=repr(value))
            raise BadConfig(said, f"Make it {wanted}.")
    return {**defaults, **values}


def unknown(values: Mapping[str, object], defaults: Json, where: str) -> list[str]:
    """Return a line for each key that is no setting. A file of a newer format may have any."""
    strangers = [name for name in values if name not in defaults]
    stored_format = values.get("format")
    if not strangers or (isinstance(stored_format, int) and stored_format > defaults["format"]):
        return []
    import difflib

    lines = []
    for name in strangers:
        line = f"In {where}, `{text.one_line(name, 60)}` is no setting, and has no effect."
        for close in difflib.get_close_matches(name.lower(), defaults, n=1):
            line += f" Is `{close}` meant?"
        lines.append(line)
    return lines


def _is_like(value: object, default: object) -> bool:
    if type(value) is not type(default):  # isinstance would let `true` pass for a number
        return False
    if type(value) is int:
        return value > 0
    if type(value) is list:
        return all(isinstance(item, str) for item in value)
    return True
