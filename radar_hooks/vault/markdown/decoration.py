"""When a name means a heading or lane, whatever emoji, marks, number or subtitle that has."""

import html
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from radar_hooks.core import lazy_re
from radar_hooks.core.folding import fold
from radar_hooks.vault.markdown import comments

# How well a name fits. Each step leaves out more than the one before.
_EXACT, _WITHOUT_MARKS, _WITHOUT_NUMBER, _WITHOUT_SUBTITLE = range(4)

_WIKILINK = lazy_re.compile(r"\[\[(?:[^\[\]|]*\|)?([^\[\]]*)\]\]")
_LINK = lazy_re.compile(r"\[([^\[\]]*)\](?:\((?:[^()]|\([^()]*\))*\)|\[[^\[\]]*\])")
_IMAGE = lazy_re.compile(r"!\[[^\[\]]*\]\([^()]*\)|!\[\[[^\[\]]*\]\]")
_BREAK = lazy_re.compile(r"<br ?/?>")
# Only elements that style text, since the <T> of "List<T>" is part of the name.
_ELEMENT = lazy_re.compile(
    r"</?(?:a|b|i|u|s|em|strong|span|font|mark|small|big|sup|sub|code|center|img)(?: [^<>]*)?>"
)
_EMPHASIS = lazy_re.compile(r"(?<!\w)(\*{1,3}|_{1,3}|==|~~)(?=\S)(.{1,300}?)(?<=\S)\1(?!\w)")
_ESCAPE = lazy_re.compile(r"\\([!-/:-@\[-`{-~])")
_ANCHOR = lazy_re.compile(r" (?:\^[a-z0-9-]+|\{#[\w-]+\})$")
_KEYCAP = lazy_re.compile("([0-9])\ufe0f?\u20e3")
_SHORTCODE = lazy_re.compile(r"(?<!\S):[a-z][a-z0-9_+-]*:(?!\S)")
_NUMBER = lazy_re.compile(
    r"(?:\(?(\d{1,3}(?:\.\d{1,3})*|[ivx]{1,4})(?:[.):]| [-–—|]) "  # 1. 2) (3) IV. 5 -
    r"|(\d(?:\.\d{1,2})*|0\d) "  # a longer number without a mark is a date or an amount
    r"|(\d{1,2})[._、)](?=[^\W\d])"
    r"|([①-⑳]) ?)"
)
_SUBTITLE = lazy_re.compile(r": | (?:--?|–|\||·|•|//) |[—：（]| [(\[]| #(?=[^\W\d])")
_BEFORE = " :·•|–—"
_AFTER = f"{_BEFORE}：.!。！"
_AS_EMOJI = "\ufe0f"
_SKIN_TONES = "🏻🏼🏽🏾🏿"


class Parts(NamedTuple):
    """The parts of "2. 📝 **Notes** — today" are "📝", "2", "notes — today" and "notes"."""

    emoji: str
    number: str
    text: str
    title: str


def parts(name: str) -> Parts:
    text = _without_marks(_exact(name))
    emoji, text = _split_emoji(_KEYCAP.sub(r"\1. ", text))
    text = _trimmed(" ".join(text.split()))
    number = ""
    numbered = _NUMBER.match(text)
    if numbered:
        number = "".join(numbered.groups(default=""))
        text = _trimmed(text[numbered.end() :])
    title = _trimmed(_SUBTITLE.split(text, maxsplit=1)[0])
    return Parts(emoji, number, text, title)


def best(wanted: str, names: Sequence[str]) -> list[int]:
    """Return the positions of the names that fit best, or none if no name fits.

    Several fit equally well if they are the same, or differ only in what `wanted` leaves out.
    """
    found: dict[int, list[int]] = {}
    for position, name in enumerate(names):
        fit = _fit(wanted, name)
        if fit is not None:
            found.setdefault(fit, []).append(position)
    if not found:
        return []
    return found[min(found)]


def matches(wanted: str, name: str) -> bool:
    """The order counts: "Call" means "Call: Ada", but "Call: Ada" does not mean "Call"."""
    return _fit(wanted, name) is not None


def _fit(wanted: str, name: str) -> int | None:
    if _exact(wanted) == _exact(name):
        return _EXACT
    asked = parts(wanted)
    given = parts(name)
    if _contradict(asked.emoji, given.emoji) or _contradict(asked.number, given.number):
        return None
    if not asked.text:
        if asked.emoji and asked == given:
            return _WITHOUT_MARKS
        return None
    if asked.text == given.text:
        if asked.number == given.number:
            return _WITHOUT_MARKS
        return _WITHOUT_NUMBER
    if asked.text == given.title:
        return _WITHOUT_SUBTITLE
    return None


def _contradict(one: str, other: str) -> bool:
    """Decoration that both sides have tells them apart, as in "✅ Tests" and "❌ Tests"."""
    return bool(one and other) and one != other


def _trimmed(text: str) -> str:
    """A dot at the start stays, as in ".NET"."""
    return text.lstrip(_BEFORE).rstrip(_AFTER)


def _exact(name: str) -> str:
    return " ".join(fold(name).split())


def _without_marks(text: str) -> str:
    text = _ANCHOR.sub("", comments.strip(text).strip())
    text = _IMAGE.sub("", text)
    text = _WIKILINK.sub(r"\1", text)
    text = _LINK.sub(r"\1", text)
    text = _BREAK.sub(" — ", text)
    text = _ELEMENT.sub("", text)
    for _ in range(3):  # marks may be nested
        text = _EMPHASIS.sub(r"\2", text)
    return html.unescape(_ESCAPE.sub(r"\1", text.replace("`", "")))


def _split_emoji(text: str) -> tuple[str, str]:
    """Return the emoji, and the text without them and without invisible characters."""
    text = _SHORTCODE.sub("", text)
    if text.isascii():
        return "", text
    emoji = ""
    rest = ""
    for character, following in zip(text, f"{text[1:]} ", strict=True):
        category = unicodedata.category(character)
        if category == "Cf" or character in _AS_EMOJI + _SKIN_TONES:
            continue
        # An emoji that is newer than this Python is still unassigned.
        if category in ("So", "Cn", "Co") or following == _AS_EMOJI:
            emoji += character
            rest += " "
        else:
            rest += character
    return emoji, rest
