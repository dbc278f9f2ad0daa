"""Set or remove one key in a note's header, and leave every other byte as it is."""

import yaml

from radar_hooks.core import lazy_re
from radar_hooks.core.errors import Refused
from radar_hooks.core.texts import at_desk
from radar_hooks.vault.markdown import blocks
from radar_hooks.vault.markdown.headers import header, header_text, header_yaml
from radar_hooks.vault.writing import splice

_FIRST_INDENT = lazy_re.compile(r"(?:[ \t]*(?:#.*)?[\r\n]+)*( *)")  # past blank lines and comments


def set_key(raw: str, newline: str, key: str, value: object) -> str:
    splice.check_takes_keys(raw)
    before = header.parse(raw)
    if before.problem:
        raise Refused(
            at_desk.BROKEN_HEADER.instead_of(f"its header is broken ({before.problem})"),
            "Mend the header in an editor.",
        )
    if before.values.get(key.lower()) == value:
        return raw
    new = _with_value(raw, before, newline, key, header_text.render(value))
    after = header.parse(new)
    if after.problem or after.values != {**before.values, key.lower(): value}:
        raise Refused(
            at_desk.KEY_BY_HAND.instead_of(
                f"`{key}` cannot be set without touching the rest of its header", key=key
            ),
            "Set it in an editor.",
        )
    return new


def remove_key(raw: str, key: str) -> str:
    """Take out the key's lines, and the header too if nothing else is in it."""
    before = header.parse(raw)
    if before.problem:
        raise Refused(
            at_desk.BROKEN_HEADER.instead_of(f"its header is broken ({before.problem})"),
            "Mend the header in an editor.",
        )
    block = raw[before.start : before.end]
    span = _value_span(block, key)
    if not span:
        return raw
    above = blocks.split_lines(block[: span.start])[:-1]
    rest_of_line, *below = blocks.split_lines(block[span.stop :])
    if rest_of_line.strip():  # somebody's comment
        above.append(rest_of_line.lstrip())
    block = "".join(above + below)
    if not block:
        return raw[before.body_start :]
    new = raw[: before.start] + block + raw[before.end :]
    after = header.parse(new)
    others = {name: value for name, value in before.values.items() if name != key.lower()}
    if after.problem or after.values != others:
        raise Refused(
            at_desk.KEY_BY_HAND.instead_of(
                f"`{key}` cannot be removed without touching the rest of its header", key=key
            ),
            "Remove it in an editor.",
        )
    return new


def _with_value(raw: str, found: header.Header, newline: str, key: str, value: str) -> str:
    line = f"{key}: {value}{newline}"
    if not found.body_start:
        return f"---{newline}{line}---{newline}{raw}"
    block = raw[found.start : found.end]
    span = _value_span(block, key)
    if span:
        block = f"{block[: span.start]}: {value}{block[span.stop :]}"
    else:
        indent = _FIRST_INDENT.findall(block)[0]
        block += indent + line
    return raw[: found.start] + block + raw[found.end :]


def _value_span(block: str, key: str) -> slice | None:
    """Find what runs from the key's end to its value's, without a comment or line end after it."""
    tree = header_yaml.tree(block)
    if not tree:
        return None
    for name, value in reversed(tree.value):
        if name.value.lower() != key.lower():
            continue
        # A block collection ends only where the next key starts, so its last item is asked.
        while isinstance(value, yaml.CollectionNode) and not value.flow_style:
            if isinstance(value, yaml.MappingNode):
                _, value = value.value[-1]
            else:
                value = value.value[-1]
        return slice(name.end_mark.index, len(block[: value.end_mark.index].rstrip()))
    return None
