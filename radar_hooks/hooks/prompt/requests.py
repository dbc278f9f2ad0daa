"""Recognise the two things that a prompt can ask of us: to remember, and where the work stands."""

from __future__ import annotations

from radar_hooks import hosts
from radar_hooks.core import fastjson
from radar_hooks.core.small_talk import GREETINGS, PLEASE

_LONGEST_QUESTION = 300  # characters; in a longer prompt the words are about something else
_LONGEST_INPUT = 4000  # bytes of a hook's input around such a question
_ENDS = 400  # characters at each end of a prompt in which a request is looked for
_MARKS: dict[int, str | None] = {
    **dict.fromkeys(map(ord, ".,;:!?()\u2013\u2014"), "\n"),
    **dict.fromkeys(map(ord, "'\u2019*"), None),
}
_LEAD_INS = frozenset(
    "so and also now but just then always und jetzt nun aber dann na ach".split()
).union(GREETINGS, PLEASE)
_POLITE = ("can you ", "could you ", "would you ", "will you ", "i want you to ", "remind me ")
_FILLERS = PLEASE.union(
    "again exactly last mal nochmal noch denn eigentlich gleich doch zuletzt gerade gestern "
    "genau".split()
)
_REMEMBER = (
    "remember this|remember that|remember the following|remember for|keep this in mind|"
    "keep that in mind|make a note|note this down|note that down|write this down|write that down|"
    "memorize this|save this for later|dont forget this|dont forget that|merk dir|merke dir|"
    "merks dir|notier dir|notiere dir|notier das|notiere das|schreib dir das auf|schreib das auf|"
    "vergiss das nicht|kannst du dir das merken|kannst du dir merken|das solltest du dir merken"
).split("|")
_REMEMBER_ALONE = ("remember", "merken", "zum merken")
_WHERE = {
    "en": (
        "where was i|where were we|where did i leave off|where did we leave off|where did i stop|"
        "where did we stop|where i left off|where we left off|where i was|where we were|"
        "what was i working on|what were we working on|what was i doing|what were we doing|"
        "pick up where we left off|pick up where i left off|continue where we left off|"
        "continue where i left off"
    ).split("|"),
    "de": (
        "wo war ich|wo waren wir|wo bin ich stehengeblieben|wo sind wir stehengeblieben|"
        "wo habe ich aufgehört|wo hab ich aufgehört|wo haben wir aufgehört|"
        "woran habe ich gearbeitet|woran hab ich gearbeitet|woran haben wir gearbeitet"
    ).split("|"),
}
# "Where was I with the login?" asks for the resume point, but "where was I wrong?" does not.
_AFTER_WHERE = frozenset(
    "with on in at here yesterday before time stehengeblieben dran mit bei beim im hier".split()
)


def to_remember(prompt: str) -> bool:
    if len(prompt) > 2 * _ENDS:
        prompt = f"{prompt[:_ENDS]}\n{prompt[-_ENDS:]}"
    for sentence in prompt.replace("?", "?\n").replace(". ", ".\n").splitlines():
        # "Remember that bug?" asks about the past.
        if sentence.endswith("?") and not _is_polite_question(sentence.lower()):
            continue
        for clause in _clauses(sentence):
            if clause in _REMEMBER_ALONE:
                return True
            if any(f"{clause} ".startswith(f"{phrase} ") for phrase in _REMEMBER):
                return True
    return False


def resume_language(prompt: str) -> str:
    """Return the language in which the prompt asks "where was I?", or "" if it does not."""
    if len(prompt) > _LONGEST_QUESTION:
        return ""
    for clause in _clauses(prompt):
        for language, phrases in _WHERE.items():
            if not clause.startswith(tuple(phrases)):
                continue
            if any(_asks_where(clause, phrase) for phrase in phrases):
                return language
    return ""


def resume_language_of_input(host: str, data: bytes) -> str:
    """Do the same for a hook's raw input, since that question needs a longer deadline."""
    if len(data) > _LONGEST_INPUT:
        return ""
    try:
        payload = fastjson.loads(data.decode(errors="replace").lstrip("\ufeff"))
        return resume_language(hosts.find(host).parse(payload)["prompt"])
    except (ValueError, TypeError, RecursionError):
        return ""  # the worker reports bad input


def _is_polite_question(sentence: str) -> bool:
    if "kannst du dir" in sentence:
        return True
    is_addressed = any(start in sentence for start in _POLITE)
    return is_addressed and "you remember that" not in sentence


def _asks_where(clause: str, phrase: str) -> bool:
    if not f"{clause} ".startswith(f"{phrase} "):
        return False
    rest = clause.removeprefix(phrase).split()
    return not rest or rest[0] in _AFTER_WHERE


def _clauses(prompt: str) -> list[str]:
    """Split at punctuation, and leave out the words that only make a request polite."""
    plain = prompt.lower().replace("stehen geblieben", "stehengeblieben").replace(" - ", "\n")
    clauses = []
    for part in plain.translate(_MARKS).splitlines():
        words = [word for word in part.split() if word not in _FILLERS]
        while words and words[0] in _LEAD_INS:
            del words[0]
        clause = " ".join(words).removeprefix("lets ")
        for start in _POLITE:
            clause = clause.removeprefix(start)
        clauses.append(clause)
    return clauses
