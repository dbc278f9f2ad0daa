"""Generated pages in reports/. Only a file with our mark in its header is ever overwritten."""

import contextlib

from radar_hooks.base import local, text
from radar_hooks.base.errors import Refused
from radar_hooks.markdown import header_text
from radar_hooks.markdown.note import GENERATED_KEY
from radar_hooks.texts import vault as texts
from radar_hooks.vault import names
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.writer import Writer, Written

_HTML_MARK = b'<meta name="generator" content="radar-hooks">'
_MARKUP = str.maketrans({char: f"\\{char}" for char in "\\`*[]<>|#$%"})


def plain(value: object) -> str:
    """Return users' text on one line, in a form that Markdown shows as text."""
    return escaped(text.one_line(str(value), 600))


def escaped(said: str) -> str:
    return said.translate(_MARKUP)


def generated(vault: Vault) -> list[str]:
    """List the files in reports/ that carry our mark."""
    found = []
    for name in local.names(vault.path("reports")):
        path = f"reports/{name}"
        with contextlib.suppress(OSError, Refused):
            page = names.read_note(vault, path)
            if page.generated or _HTML_MARK in page.data[:1000]:
                found.append(path)
    return found


def publish(writer: Writer, name: str, title: str, lines: list[str]) -> Written:
    path = names.confined(writer.vault, f"reports/{name}")
    notice = texts.GENERATED.say(writer.language)
    values = {"type": "report", "title": title, GENERATED_KEY: "generated"}
    data = header_text.compose(values, "\n".join([f"*{notice}*", "", *lines]).rstrip()).encode()

    def change(old: bytes | None) -> bytes:
        if old is not None and not names.parse_note(path, old).generated:
            raise Refused(
                f"did not write {path}: someone's own note has that name",
                "Move that note elsewhere.",
            )
        return data

    return writer.rewrite(path, change, keep=False)
