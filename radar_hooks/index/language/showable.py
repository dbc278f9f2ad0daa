"""A note's lines as they may be shown: without secrets, control codes and embedded data."""

import re
from weakref import WeakKeyDictionary

from radar_hooks.core import lazy_re
from radar_hooks.core.secrets import secrets
from radar_hooks.index.language import unseen
from radar_hooks.vault.markdown.note import Note

_MIN_DATA = 1000  # characters
_KEPT = 100  # the start stays, so that a long key is still known for one
_DATA_IN_LINE = lazy_re.compile(
    rf"data:\w{{1,20}}/[^\s)\"'>]{{{_MIN_DATA},}}"
    rf"|(?<![A-Za-z0-9+/_-])[A-Za-z0-9+/_-]{{{_MIN_DATA},}}"
)
# Mail and PEM wrap base64 into lines, whose ends JSON escapes. A list of hashes is no such data.
_DATA_LINE = r"(?:\n[ \t>]*+|\\n)(?![0-9a-fA-F]{60})[A-Za-z0-9+/]{60,}+(?=\n|\\n)"
_WRAPPED_DATA = lazy_re.compile(rf"({_DATA_LINE})((?:{_DATA_LINE}){{15,}}+)")
_by_note: WeakKeyDictionary[Note, list[str]] = WeakKeyDictionary()


def lines(note: Note) -> list[str]:
    """Each keeps its number. Sections and triggers share the list, so nobody may change it."""
    if note not in _by_note:
        text = _without_data(note.visible)
        _by_note[note] = secrets.mask(unseen.for_showing(text)).split("\n")
    return _by_note[note]


def _without_data(visible: list[str]) -> str:
    text = "\n".join(visible)
    if len(text) < _MIN_DATA:
        return text
    if max(map(len, visible)) >= _MIN_DATA:
        text = _DATA_IN_LINE.sub(lambda data: data[0][:_KEPT], text)
    return _WRAPPED_DATA.sub(_first_line, text)


def _first_line(data: re.Match[str]) -> str:
    first, rest = data.groups()
    widths = set(map(len, rest.replace("\\n", "\n").split("\n")[1:-1]))
    if len(widths) > 1:
        return data[0]  # these are long names or paths
    return first + "\n" * rest.count("\n")
