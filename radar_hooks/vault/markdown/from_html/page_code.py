"""Code in a web page, line for line, whichever way a syntax highlighter has marked it up."""

import re
from collections.abc import Iterator

from bs4 import BeautifulSoup, Tag
from bs4.element import NavigableString

_LINE_NUMBERS = """
    .linenos, .lineno, .gutter, .rouge-gutter, .blob-num, .hljs-ln-numbers, .lnt, .ln,
    .linenumber, .line-number, .line-numbers-rows, .CodeMirror-linenumber
"""
_BLOCKS = """
    pre, code:has(br, div, tr), code[style*="white-space: pre"]:has(span),
    .syntaxhighlighter, .cm-content, .CodeMirror-code,
    table:is(.highlight, .highlighttable, .lntable, .rouge-table, .hljs-ln),
    :is(.highlight, .codehilite) > table
"""
_LINE_TAGS = {"div", "p", "tr", "li", "pre"}
_LINE_CLASSES = {"line", "token-line", "code-line", "ec-line", "cm-line"}
# Markdown gives each of these a single line.
_ONE_LINE = {"td", "th", "dt", "a", "h1", "h2", "h3", "h4", "h5", "h6"}
_LANGUAGE = re.compile(r"\b(?:language-|lang-|highlight-(?:source-)?|brush: ?)([\w+#-]+)")
# No page holds this character, since the parser replaces it.
_BOUNDARY = "\0"
_EMPTY_LINE = "\0\r\0"
_AT_LINE_END = re.compile(r"\0*\n\0*")


def flatten(page: BeautifulSoup) -> None:
    """Turn each block of code into a `pre` that holds only its text."""
    for block in page.select(_BLOCKS):
        if block.decomposed:  # it was inside another
            continue
        for extra in block.select(f"button, {_LINE_NUMBERS}"):
            extra.extract()
        language = _language(block)
        text = _text(block)
        block.clear(decompose=True)
        block.name = "pre"
        block.attrs = {"lang": language}
        block.string = text
        _make_room(block)


def fenced(block: Tag) -> str:
    code = block.get_text().strip("\n")
    if not code.strip():
        return ""
    fence = "`" + max(["``", *re.findall("`+", code)], key=len)
    return f"\n\n{fence}{block.get('lang', '')}\n{code}\n{fence}\n\n"


def _language(block: Tag) -> str:
    for part in [block.code, *list(block.self_and_parents)[:3]]:
        named = isinstance(part, Tag) and _LANGUAGE.search(str(part.attrs))
        if named:
            return named[1]
    return ""


def _text(block: Tag) -> str:
    """Where a line's element ends, the line ends, whether or not a line break says so too."""
    marked = _AT_LINE_END.sub("\n", "".join(_pieces(block)))
    return re.sub(r"\0+", "\n", marked).replace("\r", "").replace("\xa0", " ")


def _pieces(part: Tag) -> Iterator[str]:
    for child in part.children:
        if isinstance(child, Tag):
            if child.name == "br":
                yield "\n"
            elif _is_empty_line(child):
                yield _EMPTY_LINE
            elif _is_line(child):
                yield from [_BOUNDARY, *_pieces(child), _BOUNDARY]
            else:
                yield from _pieces(child)
        elif type(child) is NavigableString and not _is_layout(child):
            yield str(child)


def _is_line(part: Tag) -> bool:
    if part.name == "code" and part.parent and part.parent.name == "pre":
        # Several versions of one example, unless it only marks a word in the block's own text.
        beside = [part.previous_sibling, part.next_sibling]
        return any(isinstance(one, Tag) and one.name == "code" for one in beside)
    classes = part.get_attribute_list("class")
    is_row = part.has_attr("data-line") or part.has_attr("data-ds--code--row")
    return part.name in _LINE_TAGS or is_row or not _LINE_CLASSES.isdisjoint(classes)


def _is_empty_line(part: Tag) -> bool:
    return part.name in _LINE_TAGS and not part.get_text() and not part.br


def _is_layout(text: NavigableString) -> bool:
    """The HTML's own indentation between rows is no part of the code."""
    if text.strip():
        return False
    beside = [text.previous_sibling, text.next_sibling]
    return any(isinstance(one, Tag) and one.name in {"div", "tbody", "tr", "td"} for one in beside)


def _make_room(block: Tag) -> None:
    for parent in list(block.parents):
        if parent.name == "table":
            for part in parent.find_all(["thead", "tbody", "tr", "td", "th"]):
                part.name = "div"
        if parent.name in {*_ONE_LINE, "table", "code"}:
            parent.name = "div"
