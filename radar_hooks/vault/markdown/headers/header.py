"""Read a note's YAML header. Scalars stay strings, and a broken header gives up what it can."""

from radar_hooks.vault.markdown.headers.record import (
    KEY_LINE,
    MAX_CHARS,
    MAX_DEPTH,
    Bare,
    Header,
    Syntax,
    flatten,
    with_lower_keys,
)

__all__ = [
    "KEY_LINE",
    "MAX_CHARS",
    "MAX_DEPTH",
    "Bare",
    "Header",
    "Syntax",
    "flatten",
    "parse",
    "with_lower_keys",
]


def parse(text: str) -> Header:
    text = text[:MAX_CHARS]
    if not text.lstrip().startswith("---"):
        return Header()
    from radar_hooks.vault.markdown.headers import (
        header_yaml,  # slow, and many commands meet no header
    )

    return header_yaml.parse(text)
