"""Give TOML text new values, so that comments and layout survive.

Among dotted keys, tomlkit may put a new table above keys that then belong to it. So each edit is
parsed again, and counts only if it changed what it should and nothing else.
"""

import contextlib
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from radar_hooks.hosts.settings import differences
from radar_hooks.hosts.settings.differences import ABSENT, Difference


def parse(text: str) -> dict[str, Any]:
    try:
        return tomlkit.parse(text).unwrap()
    except TOMLKitError as error:  # a repeated key is no ValueError
        raise ValueError(str(error)) from error


def rewrite(text: str, wanted: dict[str, Any], newline: str) -> str:
    """Raise a ValueError if that cannot be done without changing other values."""
    edited = text
    for difference in differences.between(parse(text), wanted):
        edited = _edit(edited, difference)
    if newline == "\r\n":
        edited = edited.replace("\r\n", "\n").replace("\n", newline)
    return _with_same_ending(edited, text)


def _edit(text: str, difference: Difference) -> str:
    expected = parse(text)
    difference.make(expected)
    for way in (_in_place, _at_the_end, _inline):
        with contextlib.suppress(ValueError, TOMLKitError):
            edited = way(text, difference)
            if differences.are_same(parse(edited), expected):
                return edited
    raise ValueError(f"changing `{'.'.join(difference.keys)}` would change other settings too")


def _in_place(text: str, difference: Difference) -> str:
    document = tomlkit.parse(text)
    difference.make(document)
    return tomlkit.dumps(document)


def _at_the_end(text: str, difference: Difference) -> str:
    if difference.old is not ABSENT:
        raise ValueError("only a new table can go there")
    table = difference.new
    for key in reversed(difference.keys):
        table = {key: table}
    return text.rstrip("\r\n") + "\n\n" + tomlkit.dumps(table)


def _inline(text: str, difference: Difference) -> str:
    if not isinstance(difference.new, dict):
        raise ValueError("it is no table")
    table = tomlkit.inline_table()
    table.update(difference.new)
    return _in_place(text, difference._replace(new=table))


def _with_same_ending(text: str, before: str) -> str:
    """A new table comes after an empty line, which would otherwise stay when the table goes."""
    if not before.strip():
        return text
    ending = before.removeprefix(before.rstrip("\r\n"))
    return text.rstrip("\r\n") + ending
