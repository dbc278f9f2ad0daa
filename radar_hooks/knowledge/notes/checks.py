"""What several operations check before they change a note."""

from radar_hooks.core import folding, lazy_re
from radar_hooks.core.errors import Refused
from radar_hooks.core.texts import at_desk
from radar_hooks.vault.markdown import dates
from radar_hooks.vault.markdown.headers import header, keys
from radar_hooks.vault.markdown.note import Note
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.names import lookup, names

KINDS = ("dated", "durable")
_RECORD_KEY = lazy_re.compile(
    r"generated|verified|revised|rechecked|superseded.by|supersedes|sources"
    r"|authors?|autor|by|id|radar_.*|kanban-plugin"
)


def is_record(key: str, value: object) -> bool:
    """Say whether this would state who wrote, verified or superseded a note. Only we write that."""
    if key.lower() == "status":
        return any(text.strip().lower() in keys.RETIRED for text in header.flatten(value))
    return bool(_RECORD_KEY.fullmatch(key.lower()))


def checked_date(text: str) -> str:
    day = dates.parse(text)
    if not day:
        raise Refused(
            at_desk.NO_DATE.instead_of(f"{text!r} is no date, or an ambiguous one", text=text),
            "Write it as 2026-05-14.",
        )
    return day


def is_the_board(vault: Vault, path: str) -> bool:
    return folding.fold(path) == folding.fold(vault.settings["board"])


def changeable(vault: Vault, note: str) -> str:
    """Return the path of a note, and refuse a board or one of our generated pages."""
    return changeable_note(vault, note).path


def changeable_note(vault: Vault, note: str) -> Note:
    path = lookup.resolve(vault, note)
    found = names.read_note(vault, path)
    if is_the_board(vault, path) or "kanban-plugin" in found.header.values:
        raise Refused(
            at_desk.IS_BOARD.instead_of(
                f"cannot write to {path} like that: "
                "it is a board, and a card could end up in two lanes",
                path=path,
            ),
            "Use `radar-hooks board add`, `board claim`, `board move` or `board done`.",
        )
    if found.generated:
        raise Refused(
            at_desk.GENERATED.instead_of(
                f"cannot write to {path}: it is generated, and would be overwritten", path=path
            ),
            "Write to its source.",
        )
    return found
