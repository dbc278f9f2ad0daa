"""The part of the briefing that needs no drive and no index, so that the front can give it."""

from __future__ import annotations

from radar_hooks import hosts
from radar_hooks.core import text
from radar_hooks.core.store import kinds, local
from radar_hooks.core.texts import openings
from radar_hooks.core.texts import session_start as texts
from radar_hooks.hosts import command

# Every line after the first is a list item, by which recall knows our text again.
SEPARATOR = "\n- "
_MAX_REASON_BYTES = 300


def lines(root: str, host: str, language: str, notes: int | None) -> list[str]:
    count = ""
    if notes is not None:
        count = texts.NOTE_COUNT.say(language, notes=notes)
    basics = [openings.BRIEFING.say(language, root=text.printable(root), count=count)]
    basics += [rule.say(language) for rule in texts.RULES]
    about_shell = texts.COMMAND
    if hosts.find(host).shell_is_sandboxed:
        about_shell = texts.SANDBOX
    return [*basics, about_shell.say(language, cli=command.cli())]


def without_vault(root: str, host: str, why: str) -> str:
    """Return the whole briefing for a session whose worker could tell nothing."""
    language = last_language(root)
    notice = texts.NO_VAULT.say(language, why=text.one_line(why, _MAX_REASON_BYTES))
    return SEPARATOR.join([*lines(root, host, language, None), notice])


def remember_language(root: str, language: str) -> None:
    if language != last_language(root):
        local.write_json(kinds.LANGUAGE.path(root), {"language": language})


def last_language(root: str) -> str:
    return str(local.read_json(kinds.LANGUAGE.path(root)).get("language", "en"))
