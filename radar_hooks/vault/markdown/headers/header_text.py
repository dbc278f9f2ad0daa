"""Write header values as YAML, each on one line, so that it can be spliced in and out."""

import sys
from collections.abc import Mapping

import frontmatter
import yaml
from frontmatter.default_handlers import YAMLHandler

from radar_hooks.core import lazy_re
from radar_hooks.vault.markdown.headers.header import Bare

# PyYAML quotes only what YAML 1.1 would misread. Obsidian reads 1.2, so we ask for more quotes.
_WORDS = lazy_re.compile(r"[^\W_](?:[\w ./+-]*[\w./+-])?")
_NOT_TEXT = lazy_re.compile(r"(?i)y|n|yes|no|on|off|true|false|null|[\d._:+-]+e?\d*|0[xo]\w+")
_DATE = lazy_re.compile(r"\d{4}-\d\d-\d\d")
_EMOJI = lazy_re.compile("[\U00010000-\U0010ffff]")
_LINE_BREAK = lazy_re.compile("[\n\x85\u2028\u2029]")


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: object) -> bool:
        return True  # we refuse them when we read

    def serialize(self, node: yaml.Node) -> None:
        if isinstance(node, yaml.MappingNode):
            node.flow_style = False  # only the header's own keys get a line each
        super().serialize(node)


def _represent_text(dumper: yaml.SafeDumper, text: str) -> yaml.ScalarNode:
    if isinstance(text, Bare) or _DATE.fullmatch(text):
        tag = dumper.resolve(yaml.ScalarNode, text, (True, False))
        return yaml.ScalarNode(tag, str(text))
    return yaml.ScalarNode(dumper.DEFAULT_SCALAR_TAG, text, style=_quote_for(text))


def _quote_for(text: str) -> str | None:
    if _WORDS.fullmatch(text) and not _NOT_TEXT.fullmatch(text):
        return None
    if _EMOJI.search(text) and not _LINE_BREAK.search(text):
        return "'"  # between double quotes, PyYAML would write it as an escape
    return '"'


_Dumper.add_representer(str, _represent_text)
_Dumper.add_representer(Bare, _represent_text)
_OPTIONS = {
    "Dumper": _Dumper,
    "default_flow_style": True,
    "sort_keys": False,
    "width": sys.maxsize,
}


def render(value: object) -> str:
    """Return one line of YAML, whatever the value holds."""
    return YAMLHandler().export({"key": value}, **_OPTIONS).removeprefix("key: ")


def compose(values: Mapping[str, object], body: str) -> str:
    """Return the text of a new note. Empty values are left out."""
    post = frontmatter.Post("")  # the library would strip the body, so it is added afterwards
    post.metadata = {key: value for key, value in values.items() if value}
    return f"{frontmatter.dumps(post, YAMLHandler(), **_OPTIONS)}\n\n{body}\n"
