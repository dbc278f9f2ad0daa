"""Join a text's own header to the note's, so that no key's text is lost."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from radar_hooks.core import lazy_re
from radar_hooks.knowledge.notes import checks
from radar_hooks.knowledge.notes.own_header import Text, with_code_block
from radar_hooks.vault.markdown.headers import header_text

_KEY = lazy_re.compile(r"\w[\w .-]{0,59}")
_WORD = lazy_re.compile(r"[^\W_]+")


@dataclass
class Merged:
    values: dict[str, Any]  # the keys that join the note's header
    body: str
    warnings: list[str]


def merge(
    text: Text, present: Mapping[str, object], closed: Collection[str], known: str = ""
) -> Merged:
    """Sort the text's keys into those that join the header and those that stay as text.

    `present` is what the note's header holds, and `known` its text. `closed` keys cannot join.
    """
    joining: dict[str, Any] = {}
    staying: dict[str, Any] = {}
    for key, value in text.values.items():
        name = key.lower()
        if value == present.get(name) or not (value or present.get(name)):
            continue
        repeated = name in map(str.lower, joining)
        if repeated or name in closed or checks.is_record(name, value) or not _KEY.fullmatch(key):
            staying[key] = value
        else:
            joining[key] = value
    rest = "\n".join(f"{_one_line(key)}: {header_text.render(staying[key])}" for key in staying)
    if _words(text.block) - _words(f"{_all_text(text.values)} {known}"):
        rest = text.block  # it has comments, or lines that could not be read
    warnings = []
    if rest:
        what = ", ".join(f"`{_one_line(key)}`" for key in staying) or "part"
        warnings.append(
            f"{what} of the text's own header is kept at the end of the text, "
            "not in the note's header"
        )
    return Merged(joining, with_code_block(text.body, rest), warnings)


def _one_line(key: str) -> str:
    if _KEY.fullmatch(key):
        return key
    return header_text.render(key)


def _all_text(value: object) -> str:
    if isinstance(value, dict):
        return " ".join(f"{key} {_all_text(item)}" for key, item in value.items())
    if isinstance(value, list):
        return " ".join(map(_all_text, value))
    return str(value)


def _words(text: str) -> set[str]:
    return set(_WORD.findall(text.lower()))
