"""A note as HTML that is safe to put into a page, inside an element of the class `prose`.

Nothing here touches the drive. Raw HTML stays text, secrets are masked, comments stay hidden, and
no element has a style or loads anything from another host.
"""

import posixpath
import re
from collections.abc import Callable
from html import escape
from typing import NamedTuple
from urllib.parse import quote, unquote

from markdown_it.token import Token

from radar_hooks.core.secrets import secrets
from radar_hooks.faces.desk import addresses, dialect
from radar_hooks.faces.desk.texts import rendering as texts
from radar_hooks.vault.markdown import comments
from radar_hooks.vault.markdown.links import Style
from radar_hooks.vault.markdown.note import Note
from radar_hooks.vault.names import links

MAX_CHARACTERS = 100_000
IMAGE_TYPES = {  # no SVG, which can hold scripts
    "avif": "image/avif",
    "bmp": "image/bmp",
    "gif": "image/gif",
    "jpeg": "image/jpeg",
    "jpg": "image/jpeg",
    "png": "image/png",
    "webp": "image/webp",
}
_LONGEST_SECRET = 20_000  # so much more is masked, so that the cut cannot hide a secret's end
_MAY_LEAVE = re.compile(r"https?://|mailto:", re.IGNORECASE)
_ELSEWHERE = re.compile(r"[\w+.-]+:|//")
_PARSER = dialect.parser()
_VALUE_PARSER = dialect.value_parser()

Find = Callable[[str, str], str | None]  # as `links.Resolver.find`


class _Tags(NamedTuple):
    opening: str
    closing: str


def note_html(
    note: Note, find: Find, language: str = "en", line: int = 0, most: int = MAX_CHARACTERS
) -> str:
    """Render a note without its header, and without a first heading that repeats its title.

    The block at `line`, counted from 1, gets the id `addresses.HERE`.
    """
    lines = list(note.visible)
    lines[: note.body_line] = [""] * note.body_line
    if note.title_line is not None:
        lines[note.title_line] = ""
    return _html("\n".join(lines), _Links(note.path, find, language), line, most)


def text_html(text: str, path: str, find: Find, language: str = "en") -> str:
    """Render a piece of Markdown, such as a card's text, that stands in the note at `path`."""
    return _html(comments.strip(text), _Links(path, find, language), 0, MAX_CHARACTERS)


def value_html(value: str, path: str, find: Find, language: str = "en") -> str:
    """Render a property's value, whose secrets are masked already."""
    tokens = _VALUE_PARSER.parseInline(value)[0].children or []
    linked = _Links(path, find, language).replaced(tokens)
    inline = Token("inline", "", 0, children=linked)
    html: str = _VALUE_PARSER.renderer.render([inline], _VALUE_PARSER.options, {})
    return html


def may_leave(address: str) -> bool:
    """Say whether a link may lead to this address outside the desk."""
    return bool(_MAY_LEAVE.match(address))


def _html(text: str, linker: "_Links", line: int, most: int) -> str:
    shown = secrets.mask(text[: most + _LONGEST_SECRET])[:most]
    blocks = _PARSER.parse(shown)
    if line:
        _point_at(blocks, line - 1)
    for block in blocks:
        _restyle(block, linker.language)
        if block.children:
            block.children = linker.replaced(block.children)
    html: str = _PARSER.renderer.render(blocks, _PARSER.options, {})
    if len(text) > most:
        html += f'<p class="cut">{escape(texts.CUT.say(linker.language))}</p>\n'
    return html


def _point_at(blocks: list[Token], line: int) -> None:
    """Mark the innermost block that holds the line."""
    for block in reversed(blocks):
        if not block.map or block.hidden or block.type == "inline" or "id" in block.attrs:
            continue
        if block.map[0] <= line < block.map[1]:
            block.attrSet("id", addresses.HERE)
            return


def _restyle(block: Token, language: str) -> None:
    alignment = str(block.attrs.pop("style", ""))
    if alignment:
        block.attrSet("class", alignment.replace("text-align:", "align-"))
    if block.type in ("heading_open", "heading_close"):
        block.tag = f"h{max(2, int(block.tag[1]))}"  # the page has the only h1
    elif block.type == "task_box":
        state = f'aria-label="{texts.OPEN.say(language)}"'
        if block.meta["is_done"]:
            state = f'checked aria-label="{texts.DONE.say(language)}"'
        block.type = "html_inline"
        block.content = f'<input type="checkbox" disabled {state}> '
    elif block.type == "math_block":
        block.type = "code_block"
        block.content = dialect.formula_source(block)
    elif block.type == "footnote_reference_open":
        label = block.meta["label"]
        block.type = "html_block"
        block.content = f'<div class="footnote" id="{_anchor(label)}"><sup>{escape(label)}</sup>'
    elif block.type == "footnote_reference_close":
        block.type = "html_block"
        block.content = "</div>\n"


def _anchor(footnote: str) -> str:
    return "footnote-" + quote(footnote.lower(), errors="replace")


class _Links:
    """Decides where each link and image of one note leads."""

    def __init__(self, path: str, find: Find, language: str) -> None:
        self._path = path
        self._find = find
        self.language = language

    def replaced(self, tokens: list[Token]) -> list[Token]:
        result = []
        closings = []
        for token in tokens:
            if token.type == "link_open":
                tags = self._for_address(str(token.attrs["href"]))
                closings.append(tags.closing)
                html = tags.opening
            elif token.type == "link_close":
                html = closings.pop()
            elif token.type == "wiki_link":
                html = self._wiki_link(token)
            elif token.type == "image":
                html = self._image(token, is_in_link=bool(closings))
            elif token.type == "footnote_ref":
                label = token.meta["label"]
                html = f'<sup><a href="#{_anchor(label)}">{escape(label)}</a></sup>'
            elif token.type in dialect.FORMULAS:
                html = f"<code>{escape(dialect.formula_source(token))}</code>"
            else:
                result.append(token)
                continue
            result.append(Token("html_inline", "", 0, content=html))
        return result

    def _for_address(self, address: str) -> _Tags:
        if may_leave(address):
            return _Tags(f'<a href="{escape(address)}" rel="noreferrer" class="external">', "</a>")
        target, _, heading = address.partition("#")
        return self._for_note("inline", unquote(target), unquote(heading))

    def _for_note(self, style: Style, target: str, heading: str) -> _Tags:
        found: str | None = self._path
        if target:
            wanted = links.note_target(style, target)
            if not wanted:
                return _dead("unopened", texts.NOT_OPENED.say(self.language, target=target))
            found = self._find(self._path, wanted)
        if found:
            return _Tags(f'<a href="{escape(addresses.note(found, heading))}">', "</a>")
        if links.may_be_other_file(target):
            return _dead("unopened", texts.NOT_OPENED.say(self.language, target=target))
        return _dead("broken", texts.BROKEN.say(self.language, target=target))

    def _wiki_link(self, token: Token) -> str:
        link = token.meta["link"]
        if token.meta["is_embed"] and _is_local_image(link.target):
            return self._local_image(link.target, link.target)
        tags = self._for_note("wiki", link.target, link.fragment)
        kind = texts.EMBEDS.get(posixpath.splitext(link.target)[1].lower())
        if token.meta["is_embed"] and kind:
            name = "#".join(filter(None, [link.target, link.fragment]))
            return f'<span class="embed">{escape(kind.say(self.language, name=name))}</span>'
        return tags.opening + escape(token.content) + tags.closing

    def _image(self, token: Token, is_in_link: bool) -> str:
        address = str(token.attrs["src"])
        name = token.content or unquote(address)
        if _is_local_image(unquote(address)):
            return self._local_image(unquote(address), name)
        label = escape(texts.REMOTE_IMAGE.say(self.language, name=name))
        if is_in_link:
            return label
        tags = self._for_address(address)
        return tags.opening + label + tags.closing

    def _local_image(self, target: str, name: str) -> str:
        address = addresses.image(self._path, target)
        return f'<img src="{escape(address)}" alt="{escape(name)}" loading="lazy">'


def _is_local_image(target: str) -> bool:
    return target.rpartition(".")[2].lower() in IMAGE_TYPES and not _ELSEWHERE.match(target)


def _dead(css_class: str, why: str) -> _Tags:
    return _Tags(f'<span class="{css_class}" title="{escape(why)}">', "</span>")
