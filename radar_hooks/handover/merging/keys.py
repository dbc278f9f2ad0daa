"""Merge a header or the vault's settings key by key. A key's lines stay as they were written."""

import json
import re
import tomllib
from collections.abc import Callable
from typing import Any

from radar_hooks.handover.merging import choices
from radar_hooks.handover.merging.choices import Conflict
from radar_hooks.vault.markdown import blocks
from radar_hooks.vault.markdown.headers import header, header_text

Key = tuple[str, int]

_YAML_KEY = re.compile(r"(#.*|[^\s#-][^:]*(?=:))")
_TOML_KEY = re.compile(r"""(#.*|\[.*\]|[\w."'-][^=]*?(?=\s*=))""")
# They only say when something was last done, so the later one is right.
_TIMES = ("as_of", "updated", "modified", "date modified", "rechecked", "revised")


def _split(text: str, start: re.Pattern[str], has_tables: bool = False) -> dict[Key, str]:
    names = [""]
    chunks = [""]
    table = ""
    for line in blocks.split_lines(text):
        found = start.match(line)
        if found:
            name = found[1].strip().lower()
            if has_tables and name.startswith("["):
                table = name
            names.append(table + name)
            chunks.append("")
        chunks[-1] += line
    return dict(zip(choices.numbered(names), chunks, strict=True))


def united(base: object, one: list[Any], other: list[Any]) -> list[Any]:
    """Merge two lists of JSON values."""
    sides = [base if isinstance(base, list) else [], one, other]
    old, first, second = ([json.dumps(item) for item in side] for side in sides)
    return [json.loads(item) for item in choices.members(old, first, second)]


def header_block(base: str, one: str, other: str, newline: str, is_new: bool) -> str:
    """`is_new` says that each side made a note of its own under this name."""

    def value(chunk: str | None) -> Any:
        return next(iter(header.parse(f"---\n{chunk or ''}---\n").values.values()), None)

    def settle(key: Key, old: str | None, first: str, second: str) -> str:
        values = [value(first), value(second)]
        if values[0] == values[1] and values[0] is not None:
            return first
        if all(isinstance(each, list) for each in values):
            items = united(value(old), *values)
            return f"{first.partition(':')[0]}: {header_text.render(items)}{newline}"
        is_dated = choices.latest_stamp(first) and choices.latest_stamp(second)
        if is_dated and key[0].removeprefix("radar_") in _TIMES:
            return max(first, second, key=choices.latest_stamp)
        if is_new:
            return first + "".join(f"# {line}" for line in blocks.split_lines(second))
        raise Conflict

    return _merged([_split(text, _YAML_KEY) for text in (base, one, other)], settle)


def settings(base: str, one: str, other: str, newline: str) -> str:
    def value(chunk: str | None) -> Any:
        return next(iter(tomllib.loads(chunk or "").values()), None)

    def settle(key: Key, old: str | None, first: str, second: str) -> str:
        values = [value(first), value(second)]
        if values[0] == values[1]:
            return first
        if all(isinstance(each, list) for each in values):
            items = json.dumps(united(value(old), *values), ensure_ascii=False)
            return f"{first.partition('=')[0]}= {items}{newline}"
        raise Conflict

    sides = [_split(text, _TOML_KEY, has_tables=True) for text in (base, one, other)]
    try:
        merged = _merged(sides, settle)
        tomllib.loads(merged)
    except (tomllib.TOMLDecodeError, TypeError) as error:
        raise Conflict from error
    return merged


def _merged(sides: list[dict[Key, str]], settle: Callable[[Key, str | None, str, str], str]) -> str:
    merged = choices.by_key(sides[0], sides[1], sides[2], settle)
    # In TOML, a key belongs to the last table above it.
    tables = [name[: name.rfind("]") + 1] if name.startswith("[") else "" for name, _ in merged]
    order = list(dict.fromkeys(["", *tables]))
    chunks = sorted(zip(tables, merged.values(), strict=True), key=lambda one: order.index(one[0]))
    return "".join(chunk for _, chunk in chunks)
