"""Check the triggers that someone gives a note, and choose the key for them."""

from radar_hooks.core.errors import Refused
from radar_hooks.index.triggers import when
from radar_hooks.vault.markdown.headers.header import Header
from radar_hooks.vault.writing.writer import line_of

_FIX = 'Name a command or a path, such as "docker compose down -v" or "db/migrations/*".'


def checked(given: list[str]) -> list[str]:
    entries = list(dict.fromkeys(line_of(one, "trigger") for one in given if one.strip()))
    if len(entries) > when.MAX_TRIGGERS:
        raise Refused(f"a note can have {when.MAX_TRIGGERS} triggers", "Split it into several.")
    for entry in entries:
        problem = when.problem(entry)
        if problem:
            raise Refused(
                f"{entry!r} cannot be a trigger: {problem}",
                f"{_FIX} No note can hold every command; `always` makes it a standing rule.",
            )
    return entries


def for_header(header: Header, given: list[str]) -> tuple[str, str | list[str]]:
    """Return the key and its value."""
    entries = checked(given)
    key = when.key_for(header)
    if not all(map(when.looks_like_trigger, entries)):
        key = when.SPARE_KEY  # under `when` it would be read as the owner's
    if entries == [when.ALWAYS]:
        return key, when.ALWAYS
    return key, entries
