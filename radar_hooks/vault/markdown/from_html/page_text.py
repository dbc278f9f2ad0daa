"""The article of a web page as Markdown. This needs the extra `capture`.

Trafilatura finds the article, but its own text leaves out cautions, lists of links and line
ends. So the part of the page that it points to is converted whole.
"""

import re
from collections import Counter
from itertools import pairwise
from urllib.parse import urljoin

import markdownify
import trafilatura
from bs4 import BeautifulSoup, Tag
from bs4.element import NavigableString

from radar_hooks.core.secrets import secrets
from radar_hooks.vault.markdown.from_html import page_code

_FURNITURE = """
    title, script, style, template, svg, iframe, select, dialog, nav,
    footer:not(article footer, blockquote footer), button:not([role=tab], [aria-controls]),
    noscript:not(:has(pre, article, [itemprop])),
    [role=navigation], [role=search], [role=contentinfo], [role=dialog], .headerlink, .hash-link
"""
_CAUTIONS = """
    .admonition, .theme-admonition, .markdown-alert, .confluence-information-macro,
    .admonitionblock, .callout, .starlight-aside, .custom-block, [data-panel-type],
    :is(div, aside, details):is(.note, .tip, .important, .warning, .caution, .danger, .alert)
"""
_CAUTION_KINDS = ("danger", "error", "warning", "caution", "attention", "important", "tip", "info")
_LANDMARKS = "article, main, [role=main], #main-content"
# Blocks whose text markdownify would join to that of their neighbours.
_PLAIN_BLOCKS = """
    details, summary, aside, header, footer, figure, address, fieldset, legend, center, button
"""
# Before each of these a backslash is needed, or the page's text would be hidden or become markup:
# a tag, a comment, a wiki link, a heading and a fence.
_MARKUP = re.compile(
    r"(?=<[A-Za-z/!?])|(?<=%)(?=%)|(?<=\[)(?=\[)|(?:^|(?<=^ ))(?=#{1,6} |```|~~~)", re.MULTILINE
)
_SENTENCE_CHARS = 25  # shorter text is as likely to be in a menu
_ARTICLE_SHARE = 0.9  # a heading may recur in a table of contents


def markdown(html: str, url: str) -> str:
    """Return "" for a page without text. Relative addresses start from `url`."""
    page = BeautifulSoup(html, "lxml")
    base = page.select_one("base[href]")
    if base:
        url = _address(url, str(base["href"]))
    page_code.flatten(page)
    for furniture in page.select(_FURNITURE):
        furniture.extract()
    if not page.body:
        return ""
    article = _article(page.body, trafilatura.extract(html, include_comments=False) or "")
    _complete_addresses(article, url)
    for caution in article.select(_CAUTIONS):
        _make_callout(page, caution)
    for block in article.select(_PLAIN_BLOCKS):
        block.name = "div"
    converter = _Converter(
        heading_style="ATX",
        bullets="-",
        autolinks=False,
        keep_inline_images_in=["td", "th", "a"],
    )
    return str(converter.convert_soup(article)).strip()


class _Converter(markdownify.MarkdownConverter):
    def convert_pre(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return page_code.fenced(el)

    def escape(self, text: str, parent_tags: set[str]) -> str:
        """Names such as max_size and *.log stay, since they must be found as they are typed."""
        return _MARKUP.sub(r"\\", text)

    def convert_td(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        cell = text.replace("|", r"\|")
        return str(super().convert_td(el, cell, parent_tags))  # type: ignore[misc]

    convert_th = convert_td


def _article(body: Tag, found: str) -> Tag:
    """Return the smallest part with the text that was found, all code and all cautions."""
    part = _holder_of(body, found)
    around = {id(one) for one in part.self_and_parents}
    for needed in body.select(f"pre, {_CAUTIONS}"):
        part = next(one for one in needed.parents if id(one) in around)
        around = {id(one) for one in part.self_and_parents}
    marked = part.css.closest(_LANDMARKS) or part.css.closest("div, section, body")
    return marked or body


def _holder_of(body: Tag, found: str) -> Tag:
    words = found.split()
    pairs = set(pairwise(words))
    held: Counter[int] = Counter()
    for text in body.strings:
        words = text.split()
        if len(text.strip()) >= _SENTENCE_CHARS and isinstance(text, NavigableString):
            weight = sum(pair in pairs for pair in pairwise(words))
            # Text that is not part of the article shares a few pairs of words with it by chance.
            if weight > len(words) / 2:
                held.update({id(parent): weight for parent in text.parents})
    if not held:  # it is short, or in a script without spaces
        return body.select_one("main, [role=main]") or body
    holder = body
    for part in body.find_all():
        if held[id(part)] > _ARTICLE_SHARE * held[id(body)]:
            holder = part
    return holder


def _complete_addresses(article: Tag, url: str) -> None:
    for link in article.select("a[href]"):
        link["href"] = _address(url, str(link["href"]))
        code = link.parent
        if code and code.name == "code":  # Markdown has no link inside code, only around it
            code.wrap(Tag(name="a", attrs={"href": link["href"]}))
            link.unwrap()
    for picture in article.select("img"):
        address = _address(url, str(picture.get("data-src") or picture.get("src", "")))
        if address:
            picture["src"] = address
        else:
            picture.replace_with(str(picture.get("alt", "")))


def _address(base: str, given: str) -> str:
    """Return "" for what leads nowhere once it is outside the page."""
    given = given.strip()
    if given.lower().startswith(("data:", "cid:", "blob:", "javascript:")) or not given:
        return ""
    try:
        address = urljoin(base, given)
    except ValueError:  # an example such as http://[host]/
        address = given
    # A signed address of a picture would get the whole article refused.
    if "?" in address and any(secrets.find(address)):
        address = address.partition("?")[0]
    return re.sub(r"[ ()<>]", lambda found: f"%{ord(found[0]):02X}", address)


def _make_callout(page: BeautifulSoup, caution: Tag) -> None:
    """Often only its colour says that a box is a warning."""
    names = [*caution.get_attribute_list("class"), caution.get("data-panel-type", "")]
    words = re.findall(r"[a-z]+", str(names))
    kind = next((kind for kind in _CAUTION_KINDS if kind in words), "note")
    label = page.new_tag("p", string=f"[!{kind}]")
    caution.name = "blockquote"
    caution.insert(0, label)
