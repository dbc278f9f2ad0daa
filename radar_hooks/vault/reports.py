"""Generated pages in reports/. Only a file with our mark in its header is ever overwritten."""

import contextlib

from radar_hooks.core import text
from radar_hooks.core.actor import Actor
from radar_hooks.core.errors import Refused
from radar_hooks.core.store import kinds, local
from radar_hooks.core.texts import vault as texts
from radar_hooks.vault import scope
from radar_hooks.vault.context import Context
from radar_hooks.vault.copies import privacy
from radar_hooks.vault.markdown.headers import header_text
from radar_hooks.vault.markdown.note import GENERATED_KEY, Note
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.names import names
from radar_hooks.vault.writing.writer import Writer, Written

FOLDER = kinds.JANITOR_PAGE.folder()
_HTML_MARK = b'<meta name="generator" content="radar-hooks">'
_IGNORE_KEY = "radar_ignore"  # stands for the `_limits` under which a page was made
_MARKUP = str.maketrans({char: f"\\{char}" for char in "\\`*[]<>|#$%"})


def any_reader(context: Context) -> Context:
    """An agent in any project can open these pages, so they hold what one in none may see."""
    return context.but(actor=Actor("agent", context.actor.machine), folder="")


def plain(value: object) -> str:
    """Return users' text on one line, in a form that Markdown shows as text."""
    return escaped(text.one_line(str(value), 600))


def escaped(said: str) -> str:
    return said.translate(_MARKUP)


def generated(vault: Vault) -> list[str]:
    """List the files in reports/ that carry our mark."""
    found = []
    for name in local.names(vault.path(FOLDER)):
        path = f"{FOLDER}/{name}"
        with contextlib.suppress(OSError, Refused):
            if is_generated(names.read_note(vault, path).text):
                found.append(path)
    return found


def is_generated(page: str) -> bool:
    data = page.encode(errors="replace")
    return _HTML_MARK in data[:1000] or Note("", data).generated


def check_follows_ignore(vault: Vault, page: Note) -> None:
    """Refuse a generated page that may quote notes which have been ignored or scoped since."""
    if not page.generated or not _limits(vault):
        return
    if page.header.text(_IGNORE_KEY) != _ignore_stamp(vault):
        raise Refused(
            f"cannot read {page.path}: it was generated before `ignore` or a scope changed",
            "`radar-hooks janitor` and `radar-hooks sync` write these pages anew.",
        )


def _limits(vault: Vault) -> list[str]:
    settings = vault.settings
    if not scope.is_set(settings):
        return settings["ignore"]
    return [*settings["ignore"], "", *settings["scoped_folders"], "", *settings["scoped_projects"]]


def _ignore_stamp(vault: Vault) -> str:
    return f"key-{local.key(repr(_limits(vault)))}"


def publish(writer: Writer, page: str, title: str, lines: list[str]) -> Written:
    path = names.confined(writer.vault, page)
    notice = texts.GENERATED.say(writer.language)
    values = {"type": "report", "title": title, GENERATED_KEY: "generated"}
    if _limits(writer.vault):
        values[_IGNORE_KEY] = _ignore_stamp(writer.vault)
    data = header_text.compose(values, "\n".join([f"*{notice}*", "", *lines]).rstrip()).encode()

    def change(old: bytes | None) -> bytes:
        if old is not None and not names.parse_note(path, old).generated:
            raise Refused(
                f"did not write {path}: someone's own note has that name",
                "Move that note elsewhere.",
            )
        return data

    return writer.rewrite(path, change, keep=False, about=privacy.page_sources(writer.vault))
