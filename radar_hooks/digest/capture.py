"""The text, title, address and date of a saved article. Nothing is fetched."""

import re
from html.parser import HTMLParser

from radar_hooks.base.errors import Refused
from radar_hooks.markdown import blocks, dates, header

_HTML = re.compile(
    r"\s*(?:<\?xml[^>]*>\s*)?(?:<!--.*?-->\s*)*<(?:!doctype html|html|head|body|article|meta|div)\b",
    re.I | re.S,
)
_SAVED_FROM = re.compile(r"<!--.{0,80}?(?:saved from url=\(\d+\)|url: )(https?://\S+)", re.DOTALL)
_SKIPPED = {
    "script",
    "style",
    "nav",
    "footer",
    "aside",
    "noscript",
    "template",
    "svg",
    "form",
    "title",
}
_BLOCKS = {
    "p",
    "div",
    "br",
    "li",
    "tr",
    "pre",
    "blockquote",
    "section",
    "article",
    "h1",
    "h2",
    "h3",
    "h4",
}


def extract(content: str, url: str = "", title: str = "", name: str = "") -> dict[str, str]:
    """`name` is the last resort for a title."""
    if _HTML.match(content[:5000]) or name.lower().endswith((".html", ".htm")):
        found = _from_html(content)
    else:
        head = header.parse(content)
        text = content[head.body_start :]
        headings = blocks.headings(text.split("\n"))
        origins = [head.text(key) for key in ("url", "source", "resource")]
        found = {
            "text": text,
            "title": head.text("title") or "".join(heading.text for heading in headings[:1]),
            "url": max(origins, key=lambda origin: ("://" in origin, bool(origin))),
            "date": head.text("published", "date", "created"),
        }
    if not found["text"].strip():
        raise Refused("there is no text to capture", "Save the page again once it has loaded.")
    title = (
        title
        or found["title"]
        or name.rpartition(".")[0]
        or found["text"].strip().partition("\n")[0][:80]
    )
    return {
        "title": title[:200],
        "text": found["text"],
        "url": url or found["url"],
        "date": dates.parse(found["date"]) or "",
    }


def _from_html(html: str) -> dict[str, str]:
    page = _Page()
    page.feed(html)
    saved_from = _SAVED_FROM.search(html[:2000])
    found = {
        "text": re.sub(r"\s*\n\s*", "\n\n", "".join(page.text)).strip(),
        "title": "",
        "url": "",
        "date": "",
    }
    found |= {"url": saved_from[1]} if saved_from else {}
    found |= page.meta
    try:
        import trafilatura
    except ImportError:
        return found  # all the page's text, where the `capture` extra would pick out the article
    return {
        **found,
        "text": trafilatura.extract(html, output_format="markdown", include_comments=False)
        or found["text"],
    }


class _Page(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.text: list[str] = []
        self.meta: dict[str, str] = {}
        self._inside: list[str] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = {name: value or "" for name, value in attrs}
        about = given.get("property") or given.get("name") or given.get("rel") or tag
        keys = {
            "canonical": "url",
            "og:url": "url",
            "article:published_time": "date",
            "date": "date",
            "time": "date",
        }
        if about in keys and (
            value := given.get("content") or given.get("href") or given.get("datetime")
        ):
            self.meta.setdefault(keys[about], value)
        self._inside += [tag] * (tag in _SKIPPED)
        self.text += ["\n"] * (tag in _BLOCKS)

    def handle_endtag(self, tag: str) -> None:
        if tag in self._inside:
            self._inside.remove(tag)
        self.text += ["\n"] * (tag in _BLOCKS)

    def handle_data(self, data: str) -> None:
        if self._inside == ["title"]:
            self.meta.setdefault("title", " ".join(data.split()))
        elif not self._inside:
            self.text.append(re.sub(r"\s+", " ", data))
