"""Templates, and the words and formats that they use."""

import functools
import re
import time
from datetime import datetime
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

import jinja2
from jinja2.runtime import Context
from markupsafe import Markup, escape

from radar_hooks.core import texts
from radar_hooks.core.texts import Text
from radar_hooks.faces.desk import addresses
from radar_hooks.faces.desk.texts import common
from radar_hooks.faces.desk.views import card_words

STATIC = Path(__file__).with_name("static")


class Destination(NamedTuple):
    address: str
    label: Text
    key: str  # pressed after "g"
    also: str = ""  # another address that belongs to it

    def holds(self, path: str) -> bool:
        first = "/" + path.split("/")[1]
        return first in (self.address, self.also)


NAVIGATION = (
    Destination("/", common.TODAY, "t"),
    Destination("/review", common.REVIEW, "r"),
    Destination("/inbox", common.INBOX, "i"),
    Destination("/board", common.BOARD, "b"),
    Destination("/notes", common.NOTES, "n", also="/note"),
    Destination("/projects", common.PROJECTS, "p"),
    Destination("/recall", common.RECALL, "c"),
)


class Words:
    """A module of texts in one language. A text with placeholders is called with their values."""

    def __init__(self, module: ModuleType, language: str) -> None:
        self._module = module
        self._language = language

    def __getattr__(self, name: str) -> object:
        return self._spoken(getattr(self._module, name))

    def _spoken(self, found: object) -> object:
        if isinstance(found, dict):
            return {key: self._spoken(text) for key, text in found.items()}
        if not isinstance(found, Text):
            return found
        if "{" in found.en:
            return functools.partial(found.say, self._language)
        return found.say(self._language)


def ago(moment: float | str, language: str, now: float) -> str:
    """Say how long ago a time was. It is in seconds or ISO 8601; other text is left as it is."""
    if isinstance(moment, str):
        try:
            moment = datetime.fromisoformat(moment).timestamp()
        except (ValueError, OverflowError, OSError):
            return str(moment)
    minutes = int((now - moment) // 60)
    if minutes < 1:
        return common.JUST_NOW.say(language)
    if minutes < 60:
        return common.MINUTES_AGO.say(language, count=minutes)
    if minutes < 48 * 60:
        return common.HOURS_AGO.say(language, count=minutes // 60)
    return common.DAYS_AGO.say(language, count=minutes // (24 * 60))


@jinja2.pass_context
def _ago(context: Context, moment: float | str) -> str:
    return ago(moment, context["language"], time.time())


@jinja2.pass_context
def _number(context: Context, value: int) -> str:
    return texts.number(value, context["language"])


def code(text: str) -> Markup:
    """Set what stands between backticks as code."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text))))


def sentence(text: str) -> Markup:
    """Show a message that was worded for the command line, where it follows a colon."""
    if re.match(r"[a-z]+ ", text):  # a path keeps its case
        text = text[0].upper() + text[1:]
    if not text.endswith((".", "?", "!")):
        text += "."
    return code(text)


@functools.cache
def environment() -> jinja2.Environment:
    made = jinja2.Environment(
        loader=jinja2.PackageLoader("radar_hooks.faces.desk"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    made.filters.update(ago=_ago, number=_number, sentence=sentence, code=code)
    made.filters.update(card_words=card_words.html)
    made.globals.update(url=addresses.url, navigation=NAVIGATION)
    return made


def stylesheets(words: ModuleType) -> list[str]:
    """The page whose words are in texts/NAME.py gets static/NAME.css, if there is one."""
    name = words.__name__.rpartition(".")[2]
    sheets = dict.fromkeys(["desk.css", f"{name}.css"])
    return [sheet for sheet in sheets if (STATIC / sheet).is_file()]
