"""A template's `{{date}}` and `<% code %>` are text, though YAML would read their signs.

Each ASCII character of one is swapped for a private character, so that offsets stay as they are.
"""

import re

from radar_hooks.core import lazy_re

_PLACEHOLDER = lazy_re.compile(r"\{\{[^{}\r\n]*\}\}|<%(?:(?!<%|%>).)*%>", re.DOTALL)
_PRIVATE = 0x10FF00
_HIDE = {code: _PRIVATE + code for code in range(128)}
_SHOW = {private: code for code, private in _HIDE.items()}
# Such a line stands for whole keys, or only steers the template.
_ALONE = lazy_re.compile("^[\U0010ff7b\U0010ff3c](?=[^\\x00-\\x7f]*[ \t]*\r?$)", re.MULTILINE)


def hidden(block: str) -> str:
    block = _PLACEHOLDER.sub(lambda found: found[0].translate(_HIDE), block)
    return _ALONE.sub("#", block)


def shown(text: str) -> str:
    return text.translate(_SHOW)
