"""What notes use beyond CommonMark, as rules for markdown-it.

The rules only make tokens. `rendering.py` decides where a link may lead. Footnotes and formulas
are read by mdit-py-plugins, whose rules search without limit for a closing sign, and so are only
called where one is near. Its tasks know no `- [/]`.
"""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.dollarmath.index import math_block_dollar, math_inline_dollar
from mdit_py_plugins.footnote.index import footnote_def, footnote_ref

from radar_hooks.vault.markdown import comments, links, marks

FORMULAS = ("math_inline", "math_inline_double", "math_block")  # types of tokens

_FOOTNOTE = re.compile(r"\[\^[^\[\]\s]{1,100}\]")
# A letter after the second sign makes it a variable, as in $HOME/$USER.
_FORMULA = re.compile(r"\$\$[^$`]{1,2000}(?<!\\)\$\$|\$[^$`\n]{1,500}(?<!\\)\$(?![\w{(])")
_FORMULA_LINES = 100
_READ_FORMULA = math_inline_dollar(allow_space=False, allow_digits=False, allow_double=True)
_READ_FORMULA_BLOCK = math_block_dollar(allow_labels=False)
# Markdown would take signs out of these names.
_NAME = re.compile(
    r"(?<![\w\\])\\\\[\w.?][\w.$\\-]*"  # \\nas\share
    r"|(?:(?<=\b[A-Za-z]:)|(?<=[~%]))\\[\w.$][\w.$\\-]*"  # C:\Users\.ssh
    r"|(?<!\w)__[^\W_]\w{0,60}__(?=\.\w|[(/\\])"  # __init__.py
    r"|(?<=[\w)][./\\])__[^\W_]\w{0,60}__"  # app/__pycache__
)
_CALLOUT = re.compile(r"\[!([\w-]{1,40})\][+-]?[ \t]*")
_TASK = re.compile(r"\[([^\[\]\n])\][ \t]+")
_BLOCK_ID = re.compile(r"(?:^|\s)\^[A-Za-z0-9-]+$")
_HIGHLIGHT = re.compile(r"==([^\s=](?:[^=\n]{0,500}[^\s=])?)==")
_WARNINGS = ("warning", "caution", "attention", "danger", "error", "failure", "bug")


def parser() -> MarkdownIt:
    made = _with_links("commonmark").enable(["table", "strikethrough"])
    made.inline.ruler.before("escape", "name", _name)
    made.inline.ruler.before("escape", "formula", _formula)
    made.inline.ruler.before("link", "footnote", _footnote)
    made.inline.ruler.before("link", "highlight", _highlight)
    made.inline.ruler.before("autolink", "our_mark", _our_mark)
    made.block.ruler.before("fence", "formula_block", _formula_block)
    made.block.ruler.before(
        "reference", "footnote_def", footnote_def, {"alt": ["paragraph", "reference"]}
    )
    made.core.ruler.after("block", "special_blocks", _special_blocks)
    return made


def value_parser() -> MarkdownIt:
    """A property's value is no Markdown. Only its links count."""
    return _with_links("zero").enable(["link", "newline"])


def formula_source(token: Token) -> str:
    return token.markup + token.content + token.markup


def _with_links(preset: str) -> MarkdownIt:
    # Obsidian keeps line breaks, and so people write as if they were kept.
    made = MarkdownIt(preset, {"html": False, "breaks": True, "linkify": True}).enable("linkify")
    # Only what names its scheme is an address: `.md` and `.py` are countries too.
    assert made.linkify is not None
    made.linkify.set({"fuzzy_link": False, "fuzzy_email": False})
    made.linkify.add("ftp:", None).add("//", None)
    made.inline.ruler.before("link", "wiki_link", _wiki_link)
    return made


def _wiki_link(state: StateInline, silent: bool) -> bool:
    is_embed = state.src.startswith("![[", state.pos)
    wiki = links.wiki_link_at(state.src, state.pos + is_embed)
    # Links are looked for in silence, and one that holds a wiki link would then be no link.
    if silent or not wiki or wiki.end > state.posMax:
        return False
    token = state.push("wiki_link", "", 0)
    token.content = wiki.label
    token.meta = {"link": wiki.link, "is_embed": is_embed}
    state.pos = wiki.end
    return True


def _name(state: StateInline, silent: bool) -> bool:
    found = _NAME.match(state.src, state.pos, state.posMax)
    if not found:
        return False
    if not silent:
        state.pending += found[0]
    state.pos = found.end()
    return True


def _footnote(state: StateInline, silent: bool) -> bool:
    if silent or not _FOOTNOTE.match(state.src, state.pos, state.posMax):
        return False
    return footnote_ref(state, silent, always_match=True)


def _formula(state: StateInline, silent: bool) -> bool:
    if not _FORMULA.match(state.src, state.pos, state.posMax):
        return False
    return _READ_FORMULA(state, silent)


def _formula_block(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    return _READ_FORMULA_BLOCK(state, line, min(end, line + _FORMULA_LINES), silent)


def _highlight(state: StateInline, silent: bool) -> bool:
    found = _HIGHLIGHT.match(state.src, state.pos, state.posMax)
    if silent or not found:
        return False
    end_of_text = state.posMax
    state.push("mark_open", "mark", 1)
    state.pos, state.posMax = found.span(1)
    state.md.inline.tokenize(state)
    state.push("mark_close", "mark", -1)
    state.pos = found.end()
    state.posMax = end_of_text
    return True


def _our_mark(state: StateInline, silent: bool) -> bool:
    found = comments.MARK.match(state.src, state.pos, state.posMax)
    if not found:
        return False
    state.pos = found.end()
    return True


def _special_blocks(state: StateCore) -> None:
    """Find callouts, tasks and bylines, before their text is parsed."""
    tokens: list[Token] = []
    for token in state.tokens:
        if token.type == "inline" and tokens[-1].type == "paragraph_open":
            token.content = _BLOCK_ID.sub("", token.content)
            around = ""
            if len(tokens) > 1:
                around = tokens[-2].type
            if around == "blockquote_open":
                tokens[-1:-1] = _callout_title(tokens[-2], token)
            elif around == "list_item_open":
                tokens += _task_box(tokens[-2], token)
            elif marks.is_byline(token.content.partition("\n")[0].strip()):
                tokens[-1:-1] = _first_line(token, "byline")
        tokens.append(token)
    state.tokens[:] = tokens


def _callout_title(quote: Token, inline: Token) -> list[Token]:
    found = _CALLOUT.match(inline.content)
    if not found:
        return []
    quote.attrSet("class", "callout")
    if found[1].lower() in _WARNINGS:
        quote.attrJoin("class", "callout-warning")
    inline.content = inline.content[found.end() :]
    if not inline.content.partition("\n")[0]:
        inline.content = found[1].capitalize() + inline.content
    return _first_line(inline, "callout-title")


def _first_line(inline: Token, css_class: str) -> list[Token]:
    """Take the first line out of a paragraph, and return it as a paragraph of its own."""
    first, _, inline.content = inline.content.partition("\n")
    return [
        Token("paragraph_open", "p", 1, attrs={"class": css_class}, block=True),
        Token("inline", "", 0, content=first, children=[]),
        Token("paragraph_close", "p", -1, block=True),
    ]


def _task_box(item: Token, inline: Token) -> list[Token]:
    found = _TASK.match(inline.content)
    if not found or found[1].isdigit():  # "[1] " numbers a reference
        return []
    item.attrSet("class", "task")
    inline.content = inline.content[found.end() :]
    return [Token("task_box", "input", 0, meta={"is_done": found[1] in "xX"})]
