"""The text, title, address and date of a saved article. Nothing is fetched."""

import importlib.util
import re
import shlex
import sys
from typing import TypedDict

from radar_hooks.core.errors import Refused
from radar_hooks.core.secrets import secrets
from radar_hooks.vault.markdown import blocks, dates
from radar_hooks.vault.markdown.headers import other_headers

_HTML_START = re.compile(
    r"\s*(?:<\?xml[^>]*>\s*)?(?:<!--.*?-->\s*)*"
    r"<(?:!doctype html|html|head|body|article|meta|div)\b",
    re.IGNORECASE | re.DOTALL,
)
# Browsers and SingleFile leave the address in a comment, which trafilatura does not read.
_SAVED_FROM = re.compile(r"<!--.{0,80}?(?:saved from url=\(\d+\)|url: )(https?://\S+)", re.DOTALL)
_ADDRESS = re.compile(r"(\]\(<?[^\s<>()?]*)\?[^\s<>()]*")  # a link's, if it has a query
_START_CHARS = 5000
_MAX_TITLE = 200
_MAX_TITLE_FROM_TEXT = 80


class Article(TypedDict):
    title: str
    text: str
    url: str
    date: str


def extract(content: str, url: str = "", title: str = "", name: str = "") -> Article:
    """Read HTML, Markdown or text. `name` is the file's, and stands in for a missing title."""
    if _HTML_START.match(content[:_START_CHARS]) or name.lower().endswith((".html", ".htm")):
        found = _from_html(content, url)
    else:
        found = _from_markdown(content)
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
        "date": head.text("published", "date", "created"),
    }


def _from_html(html: str, url: str) -> Article:
    try:
        import trafilatura
    except ImportError as error:
        raise Refused(
            "cannot capture HTML without the extra `capture`",
            f"Install it with `{_install_command()}`, or save the page as text or Markdown.",
        ) from error
    # The extensive search would take any date in the text for the day of publication.
    metadata = trafilatura.extract_metadata(html, extensive=False)
    url = url or metadata.url or ""
    saved_from = _SAVED_FROM.search(html[:_START_CHARS])
    if saved_from and not url:
        url = saved_from[1]
    text = trafilatura.extract(
        html,
        url=url or None,  # relative addresses start from it
        output_format="markdown",
        include_comments=False,
        include_links=True,
        include_images=True,
    )
    return {
        "title": metadata.title or "",
        "text": _ADDRESS.sub(_without_secret, text or ""),
        "url": url,
        "date": metadata.date or "",
    }


def _without_secret(address: re.Match[str]) -> str:
    """A signed address of a picture would get the whole article refused."""
    if any(secrets.find(address[0])):
        return address[1]
    return address[0]


def _install_command() -> str:
    """The command must reach our own environment, which has no pip if uv made it."""
    python = shlex.quote(sys.executable)
    if importlib.util.find_spec("pip"):
        return f'{python} -m pip install "trafilatura>=2"'
    return f'uv pip install --python {python} "trafilatura>=2"'
