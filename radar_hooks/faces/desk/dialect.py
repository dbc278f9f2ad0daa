"""What notes use beyond CommonMark, as rules for markdown-it.

The rules only make tokens. `rendering.py` decides where a link may lead. Footnotes and tasks
are not left to mdit-py-plugins: its time is quadratic in a run of `[^`, and it knows no `- [/]`.
"""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from radar_hooks.vault.markdown import comments, links, marks

_FOOTNOTE = re.compile(r"\[\^([^\[\]\s]{1,100})\]")
_CALLOUT = re.compile(r"\[!([\w-]{1,40})\][+-]?[ \t]*")
_TASK = re.compile(r"\[([^\[\]\n])\][ \t]+")
_BLOCK_ID = re.compile(r"(?:^|\s)\^[A-Za-z0-9-]+$")
_HIGHLIGHT = re.compile(r"==([^\s=](?:[^=\n]{0,500}[^\s=])?)==")
_WARNINGS = ("warning", "caution", "attention", "danger", "error", "failure", "bug")


def parser() -> MarkdownIt:
    # Obsidian keeps line breaks, and so people write as if they were kept.
    made = MarkdownIt("commonmark", {"html": False, "breaks": True, "linkify": True})
    made.enable(["table", "strikethrough", "linkify"])
    # Only what names its scheme is an address: `.md` and `.py` are countries too.
    assert made.linkify is not None
    made.linkify.set({"fuzzy_link": False, "fuzzy_email": False})
    made.linkify.add("ftp:", None).add("//", None)
    made.inline.ruler.before("link", "wiki_link", _wiki_link)
    made.inline.ruler.before("link", "footnote", _footnote)
    made.inline.ruler.before("link", "highlight", _highlight)
    made.inline.ruler.before("autolink", "our_mark", _our_mark)
    made.block.ruler.before("reference", "footnote_text", _footnote_text, {"alt": ["paragraph"]})
    made.core.ruler.after("block", "special_blocks", _special_blocks)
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


def _footnote(state: StateInline, silent: bool) -> bool:
    found = _FOOTNOTE.match(state.src, state.pos, state.posMax)
    if silent or not found:
        return False
    state.push("footnote", "sup", 0).content = found[1]
    state.pos = found.end()
    return True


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


def _footnote_text(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """CommonMark would take `[^name]: source` for a link's definition, and hide it."""
    text = state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]]
    found = _FOOTNOTE.match(text)
    if not found or not text.startswith(":", found.end()):
        return False
    if silent:
        return True
    opening = state.push("paragraph_open", "p", 1)
    opening.attrs = {"class": "footnote", "id": f"footnote-{found[1].lower()}"}
    opening.map = [line, line + 1]
    inline = state.push("inline", "", 0)
    inline.content = found[0] + text[found.end() + 1 :]
    inline.children = []
    state.push("paragraph_close", "p", -1)
    state.line = line + 1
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
