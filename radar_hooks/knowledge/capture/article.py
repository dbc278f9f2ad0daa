"""The text, title, address and date of a saved article. Nothing is fetched."""

import codecs
import contextlib
import importlib.util
import re
import shlex
import sys
import warnings
from collections.abc import Iterator
from typing import IO, TypedDict

from radar_hooks.core import decoding
from radar_hooks.core.errors import Refused
from radar_hooks.knowledge.catalog import facts
from radar_hooks.vault.markdown import blocks, dates
from radar_hooks.vault.markdown.headers import other_headers

PAGE_SUFFIXES = (".html", ".htm", ".xhtml")
MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdx")
_PACKAGES = '"trafilatura>=2" "markdownify>=1.2" "beautifulsoup4>=4.13" webencodings'
_PROLOGUE = r"\s*(?:<\?xml[^>]*>\s*)?(?:<!--(?:(?!-->).)*-->\s*)*"
_PAGE_START = re.compile(_PROLOGUE + r"<(?:!doctype html|html|head|body|meta)\b", re.I | re.S)
_FRAGMENT_START = re.compile(_PROLOGUE + r"<(?:article|main|section|div)\b", re.I | re.S)
_HTML_CODE = re.compile(r"<(pre|code|script|style)\b.*?(?:</\1>|\Z)", re.I | re.S)
_MARKDOWN_SIGN = re.compile(r"^(?:#{1,6} |```|~~~|[-*] |===)|\]\(|>\n\n[^\s<]", re.MULTILINE)
_ARCHIVE_START = re.compile(
    rb"(?:[\w-]+:.*\n(?:[ \t].*\n)*)*?content-type:\s*multipart/related", re.IGNORECASE
)
# Browsers and SingleFile leave the address in a comment, which trafilatura does not read.
_SAVED_FROM = re.compile(r"<!--.{0,80}?(?:saved from url=\(\d+\)|url: )(https?://\S+)", re.DOTALL)
MAX_BYTES = 10_000_000
_START_CHARS = 5000
_MAX_TITLE = 200
_MAX_TITLE_FROM_TEXT = 80


class Article(TypedDict):
    title: str
    text: str
    url: str
    date: str


def read(stream: IO[bytes]) -> bytes:
    data = stream.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise Refused(
            f"the article is over the size limit of {MAX_BYTES // 1_000_000} MB",
            "Save it without its pictures, or split it.",
        )
    return data


def extract(content: str | bytes, url: str = "", title: str = "", name: str = "") -> Article:
    """Read HTML, MHTML, Markdown or text. The file's `name` stands in for a missing title."""
    found = _read(content, url, name.lower())
    body = found["text"][other_headers.parse_any(found["text"]).body_start :].strip()
    if not body:
        raise Refused("there is no text to capture", "Save the page again once it has loaded.")
    first_line = body.partition("\n")[0]
    title = title or found["title"] or name.rpartition(".")[0] or first_line[:_MAX_TITLE_FROM_TEXT]
    return {
        "title": title[:_MAX_TITLE],
        "text": found["text"],
        "url": url or found["url"],
        "date": dates.parse(found["date"]) or "",
    }


def _read(content: str | bytes, url: str, name: str) -> Article:
    data = content if isinstance(content, bytes) else decoding.readable(content).encode()
    if data.startswith((codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        content = _text(data)
        data = content.encode()
    if _ARCHIVE_START.match(data[:_START_CHARS]):
        return _from_archive(data, url)
    if name.endswith((".mhtml", ".mht")):
        raise Refused("it is no MHTML archive", "Save the page again.")
    # Tags are ASCII, so a page can be told before its charset is known.
    if isinstance(content, bytes) and _is_html(data.decode("latin-1"), name):
        return _from_html(_page_text(data), url)
    text = content if isinstance(content, str) else _text(data)
    if _is_html(text, name):
        return _from_html(text, url)
    return _from_markdown(text)


def _is_html(text: str, name: str) -> bool:
    start = text[:_START_CHARS]
    if name.endswith(MARKDOWN_SUFFIXES):
        return False
    if name.endswith(PAGE_SUFFIXES) or _PAGE_START.match(start):
        return True
    # A README often opens with a centred logo.
    return bool(_FRAGMENT_START.match(start)) and not _MARKDOWN_SIGN.search(
        _HTML_CODE.sub("", text)
    )


def _text(data: bytes) -> str:
    try:
        return decoding.decode(data).text
    except ValueError as error:
        raise Refused(f"cannot read the article: {error}", "Pass text.") from error


def _page_text(data: bytes, charset: str | None = None) -> str:
    """Decode a page as it declares, unless an editor has since saved it as Unicode."""
    with _needing_the_extra():
        import webencodings
        from bs4.dammit import EncodingDetector
    charset = charset or EncodingDetector.find_declared_encoding(
        data, is_html=True, search_entire_document=True
    )
    if not charset or charset.startswith("utf-16") or b"\0" in data[:100]:
        return _text(data)
    if b"\x1b" not in data:  # ISO-2022-JP would pass for UTF-8
        with contextlib.suppress(UnicodeDecodeError):
            return data.decode()
    fix = "Open it in a browser, and save it as UTF-8."
    encoding = webencodings.lookup(charset)
    if not encoding:
        raise Refused(f"the page declares the unknown charset {charset!r}", fix)
    try:
        return str(encoding.codec_info.decode(data)[0])
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise Refused(f"the page declares {charset}, which line {line} is not", fix) from error


def _from_archive(data: bytes, url: str) -> Article:
    import email.policy  # large, and every MCP server loads this module

    archive = email.message_from_bytes(data, policy=email.policy.default)
    page = archive.get_body(("html",))
    html = page and page.get_payload(decode=True)
    if not page or not isinstance(html, bytes):
        raise Refused("the MHTML archive holds no page", "Save the page again.")
    location = "".join(page.get("Content-Location", "").split())
    if not location.startswith(("http://", "https://")):
        location = ""
    found = _from_html(_page_text(html, page.get_content_charset()), url or location)
    found["title"] = found["title"] or str(archive.get("Subject", ""))
    saved = archive["Date"] and archive["Date"].datetime
    if saved and not found["date"]:
        found["date"] = saved.date().isoformat()
    return found


def _from_markdown(content: str) -> Article:
    head = other_headers.parse_any(content)
    text = content[head.body_start :]
    title = head.text("title")
    headings = blocks.headings(text.split("\n"))
    if headings and not title:
        title = headings[0].text
    origins = [head.text(key) for key in ("url", "source", "resource")]
    return {
        "title": title,
        "text": content,
        "url": max(origins, key=lambda origin: ("://" in origin, bool(origin))),
        "date": facts.date_of(head),
    }


def _from_html(html: str, url: str) -> Article:
    with _needing_the_extra():
        import trafilatura

        from radar_hooks.vault.markdown.from_html import page_text
    html = html.replace("\r\n", "\n").replace("\r", "\n")
    # The extensive search would take any date in the text for the day of publication.
    metadata = trafilatura.extract_metadata(html, extensive=False)
    url = url or metadata.url or ""
    saved_from = _SAVED_FROM.search(html[:_START_CHARS])
    if saved_from and not url:
        url = saved_from[1]
    try:
        text = page_text.markdown(html, url)
    except RecursionError as error:
        raise Refused("the page is nested too deeply", "Save it as text or Markdown.") from error
    return {"title": metadata.title or "", "text": text, "url": url, "date": metadata.date or ""}


@contextlib.contextmanager
def _needing_the_extra() -> Iterator[None]:
    try:
        # urllib3 warns of a missing proxy library, though we fetch nothing.
        with warnings.catch_warnings(action="ignore"):
            yield
    except ImportError as error:
        raise Refused(
            "cannot capture HTML without the extra `capture`",
            f"Install it with `{_install_command()}`, or save the page as text or Markdown.",
        ) from error


def _install_command() -> str:
    """The command must reach our own environment, which has no pip if uv made it."""
    python = shlex.quote(sys.executable)
    if importlib.util.find_spec("pip"):
        return f"{python} -m pip install {_PACKAGES}"
    return f"uv pip install --python {python} {_PACKAGES}"
