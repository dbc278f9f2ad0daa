"""A note's triggers: the commands and paths that it names under `when`, or else warns against."""

from typing import NamedTuple

from radar_hooks.core import lazy_re
from radar_hooks.index.triggers import passages, wording
from radar_hooks.vault.markdown.headers import keys
from radar_hooks.vault.markdown.headers.header import Header
from radar_hooks.vault.markdown.note import Note

KEY = "when"
SPARE_KEY = "radar_when"
ALWAYS = "always"
MAX_TRIGGERS = 20  # of one note
MAX_LENGTH = 200
_DATE = lazy_re.compile(r"(?i)\[\[|(?:~|ca?\.? ?)?\d[\d\W]*(?:$|[ t]|[ap]m|uhr|h\b|s\b|th\b)|q\d\b")
_SHELL_SIGN = lazy_re.compile(r" --?\w|[/\\*=_]|\.\w|^[A-Z][a-z]+-[A-Z]")
# No command starts with one of these.
_OPENERS = frozenset(
    "a after ab am an anytime around as asap at bald before bei beim bis by der die during each "
    "early every falls few heute if im immer in irgendwann jeden jede late later morgen nach never "
    "nie now on once only sobald sofort someday sometime soon später tbd the this um until upon "
    "vor während wenn when whenever true false yes no".split()
)
_TASK_RUNNERS = frozenset("make just npm pnpm yarn git docker systemctl rake".split())
_TIME = lazy_re.compile(
    r"(?i)\b(?:(?:mon|tues|wednes|thurs|fri|satur|sun|to|yester|week)?days?|tomorrow|tonight"
    r"|(?:week|month|year|quarter|night|hour)(?:s|ly|ends?)?|daily|morning|evening|afternoon|noon"
    r"|(?:mon|diens|donners|frei|sams|sonn)tags?|mittwochs?|wochen?(?:ende)?|monat|jahr|gestern"
    r"|(?:täg|wöchent|monat|jähr)lich|abends?|morgens|nachts|nächste[nrs]?|summer|winter|autumn)\b"
)
_MAX_WORDS = 120  # a longer note warns of too many things in passing
_MAX_SPANS = 20  # of code; with more, it is a listing
_MAX_BYTES = 4000  # with its header and comments
_COMMAND = lazy_re.compile(
    r"(?:[A-Z_]+=\S+ )*(?:[a-z.~/][\w./-]*|[A-Z][a-z]+-\w+)(?: [^(){}=]\S*)*(?<!;)"
)
_FILE = lazy_re.compile(r"[\w.*~/@\[\]-]*(?:/(?!\d$)[\w.*-]*|\.[a-z][a-z0-9]{0,5}|[a-z]file)")
# Agents use these all day, so a note that names one says too little about the call at hand.
_EVERYDAY = lazy_re.compile(
    r"(?i)git (?:add|commit|status|diff|log|show|push|pull|fetch|checkout|switch|branch)(?: -m.*)?"
    r"|(?:npm|pnpm|yarn|bun|cargo|go|make|uv|dotnet)(?: run)?(?: test| build| lint| check| dev)?"
    r"|(?:ls|cd|cat|echo|grep|rg|head|tail|find|sed|mkdir|rm|cp|mv|python3?|bash|sh)(?: -\w+)*"
    r"|(?:readme|claude|agents|changelog|skill)\.md|package\.json|\.env|(?:index|main|__init__)\.\w+"
    r"|[*/]*\.(?:md|py|[jt]sx?|json|ya?ml|go|rs|rb|sh|txt)|[./~]*(?:src|lib|app|docs|tests?|tmp)?[/*]*"
)


class Triggers(NamedTuple):
    entries: list[str]  # commands and paths, as they are written
    is_guessed: bool = False  # they come from the text, since the header says nothing
    is_always: bool = False  # the note is a standing rule


def of(note: Note) -> Triggers:
    entries = declared(note.header)
    if entries is None:
        guessed = _guessed(note)
        return Triggers(guessed, is_guessed=bool(guessed))
    usable = [entry for entry in entries if not is_always(entry) and not problem(entry)]
    return Triggers(usable[:MAX_TRIGGERS], is_always=any(map(is_always, entries)))


def key_for(header: Header) -> str:
    """Return `when`, or its spare if the note keeps something of its own there."""
    if SPARE_KEY in header.values:
        return SPARE_KEY
    if keys.is_free(header, KEY):
        return KEY
    entries = _entries(header, KEY)
    ours = list(filter(looks_like_trigger, entries))
    # One word proves little, but one odd entry must not turn off a list of commands.
    if ours and (ours == entries or not all(map(str.isalpha, ours))):
        return KEY
    return SPARE_KEY


def declared(header: Header) -> list[str] | None:
    """Return None if the header says nothing. An empty list turns guesses off."""
    key = key_for(header)
    if header.values.get(key) == []:
        return []
    return _entries(header, key) or None


def is_always(entry: str) -> bool:
    return entry.lower() == ALWAYS


def looks_like_trigger(entry: str) -> bool:
    """Tell a command, a path or `always` from a date or a phrase such as "next Tuesday"."""
    if is_always(entry):
        return True
    if not entry.strip() or _DATE.match(entry):
        return False
    first, *others = entry.split()
    if first.lower() in _OPENERS:
        return False
    if _SHELL_SIGN.search(entry):
        return True
    if first[0].isupper():
        return not others and first.endswith("file")  # as in Makefile
    return first in _TASK_RUNNERS or not _TIME.search(entry)


def problem(entry: str) -> str:
    """Say why this cannot be a trigger, or nothing."""
    if len(entry) > MAX_LENGTH:
        return f"it is longer than {MAX_LENGTH} characters"
    first, *others = wording.plain(entry).split() or [""]
    if not any(map(str.isalnum, first)) or (others and "*" in first):
        return "it names no program or file"
    return ""


def _guessed(note: Note) -> list[str]:
    if len(note.data) > _MAX_BYTES or len(note.body.split()) > _MAX_WORDS:
        return []
    text = passages.joined(passages.paragraphs(note))
    if text.count("`") > 2 * _MAX_SPANS:
        return []
    found = list(wording.mentions(text))
    advised = [one.code for one in found if not one.is_warned]
    warned = dict.fromkeys(one.code for one in found if one.is_warned)
    return [code for code in warned if _is_specific(code, advised, text)][:MAX_TRIGGERS]


def _is_specific(code: str, advised: list[str], text: str) -> bool:
    if problem(code) or "::" in code or _EVERYDAY.fullmatch(code):
        return False
    if wording.is_path(code):
        return bool(_FILE.fullmatch(code))
    is_amended = any(one.startswith(f"{code} ") or wording.is_addition(one) for one in advised)
    if " " not in code and not (is_amended and wording.speaks_of_harm(text)):
        return False  # a program alone needs both a harm and a safe way to call it
    return bool(_COMMAND.fullmatch(code))


def _entries(header: Header, key: str) -> list[str]:
    """A command may hold a comma, so a text is one entry."""
    if keys.is_free(header, key):
        return []
    value = header.values[key]
    values = value if isinstance(value, list) else [value]
    if not all(isinstance(one, str) for one in values):
        return []
    return list(dict.fromkeys(one.strip() for one in values if one.strip()))
