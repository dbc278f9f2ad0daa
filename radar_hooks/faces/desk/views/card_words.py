"""A card's Markdown as one line of words, for places where a link cannot stand."""

import re

from markdown_it.token import Token
from markupsafe import Markup

from radar_hooks.faces.desk import dialect

_LINE_BREAK = re.compile(r"<br\s*/?>", re.IGNORECASE)  # the Kanban plugin's, within a title
_LONGEST = 2000
_PARSER = dialect.parser().disable("special_blocks")  # one line has no blocks


def html(text: str) -> Markup:
    """Only code keeps its markup."""
    line = Markup()
    for token in _tokens(text):
        if token.type == "code_inline":
            line += Markup("<code>{}</code>").format(token.content)
        else:
            line += _words(token)
    return line


def plain(text: str) -> str:
    return "".join(_words(token) for token in _tokens(text))


def has_link(text: str) -> bool:
    return any(token.type in ("link_open", "wiki_link", "image") for token in _tokens(text))


def _words(token: Token) -> str:
    if token.type in dialect.FORMULAS:
        return dialect.formula_source(token)
    if token.type == "footnote_ref":
        return f"[{token.meta['label']}]"
    if token.markup == "__":  # on a card, this is more often part of a name than bold type
        return token.markup
    return token.content


def _tokens(text: str) -> list[Token]:
    line = " ".join(_LINE_BREAK.sub(" ", text[:_LONGEST]).split())
    return _PARSER.parseInline(line)[0].children or []
