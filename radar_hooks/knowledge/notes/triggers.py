"""Check the triggers that someone gives a note, and show those that it has."""

from typing import TypedDict

from radar_hooks.core.errors import Refused
from radar_hooks.core.secrets import secrets
from radar_hooks.core.texts import at_desk
from radar_hooks.index.triggers import when
from radar_hooks.knowledge.catalog import rules
from radar_hooks.vault.markdown.headers.header import Header
from radar_hooks.vault.markdown.note import Note
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.writing.writer import Writer, line_of

_FIX = 'Name a command or a path, such as "docker compose down -v" or "db/migrations/*".'


class Shown(TypedDict):
    when: list[str]
    when_guessed: bool


def shown(note: Note) -> Shown:
    found = when.of(note)
    entries = [secrets.mask(entry) for entry in found.entries]
    if found.is_always:
        entries.insert(0, when.ALWAYS)
    return {"when": entries, "when_guessed": found.is_guessed and bool(entries)}


def as_value(entries: list[str]) -> str:
    """Return what `set` takes for exactly these triggers."""
    return "\n".join(f"- {entry}" for entry in entries if entry.strip()) or "[]"


def about_rule(vault: Vault, path: str) -> list[str]:
    """Warn of a rule that is not passed on yet."""
    rule = rules.read(vault, path)
    if not rule or rule["is_vouched"]:
        return []
    return ["it is no standing rule until a person confirms it in `radar-hooks review`"]


def about_scope(vault: Vault, path: str) -> list[str]:
    """A note that becomes a rule may have got its project unasked, when it was added."""
    rule = rules.read(vault, path)
    if not rule or not rule["projects"]:
        return []
    names = ", ".join(rule["projects"])
    return [f"this rule holds only in {names}. For every project, set its `project` to []"]


def protect_rule(writer: Writer, path: str, action: str) -> None:
    rule = rules.read(writer.vault, path)
    if rule and rule["is_vouched"]:
        writer.actor.require_person(action)


def checked(given: list[str]) -> list[str]:
    entries = list(dict.fromkeys(line_of(one, "trigger") for one in given if one.strip()))
    if len(entries) > when.MAX_TRIGGERS:
        raise Refused(
            at_desk.TOO_MANY_TRIGGERS.instead_of(
                f"a note can have {when.MAX_TRIGGERS} triggers", most=when.MAX_TRIGGERS
            ),
            "Split it into several.",
        )
    for entry in entries:
        problem = when.problem(entry)
        if problem:
            raise Refused(
                at_desk.NO_TRIGGER.instead_of(
                    f"{entry!r} cannot be a trigger: {problem}", entry=entry
                ),
                f"{_FIX} No note can hold every command; `always` makes it a standing rule.",
            )
    return entries


def stated(header: Header) -> list[str]:
    """Check those in the header of a text that is to be written."""
    return checked(when.declared(header) or [])


def for_header(header: Header, given: list[str]) -> tuple[str, str | list[str]]:
    """Return the key and its value."""
    entries = checked(given)
    key = when.key_for(header)
    if not all(map(when.looks_like_trigger, entries)):
        key = when.SPARE_KEY  # under `when` it would be read as the owner's
    if entries == [when.ALWAYS]:
        return key, when.ALWAYS
    return key, entries
