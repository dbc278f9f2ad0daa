"""Recognise the two things that a prompt can ask of us: to remember, and where the work stands."""

from __future__ import annotations

from radar_hooks import hosts
from radar_hooks.core import fastjson, small_talk

_LONGEST_INPUT = 4000  # bytes of a hook's input around such a question
_ENDS = 400  # characters at each end of a prompt in which a request is looked for
_REMEMBER = (
    "remember this|remember that|remember the following|remember for|keep this in mind|"
    "keep that in mind|make a note|note this down|note that down|write this down|write that down|"
    "memorize this|save this for later|dont forget this|dont forget that|merk dir|merke dir|"
    "merks dir|notier dir|notiere dir|notier das|notiere das|schreib dir das auf|schreib das auf|"
    "vergiss das nicht|kannst du dir das merken|kannst du dir merken|das solltest du dir merken"
).split("|")
_REMEMBER_ALONE = ("remember", "merken", "zum merken")


def to_remember(prompt: str) -> bool:
    if len(prompt) > 2 * _ENDS:
        prompt = f"{prompt[:_ENDS]}\n{prompt[-_ENDS:]}"
    for sentence in prompt.replace("?", "?\n").replace(". ", ".\n").splitlines():
        # "Remember that bug?" asks about the past.
        if sentence.endswith("?") and not _is_polite_question(sentence.lower()):
            continue
        for clause in small_talk.clauses(sentence):
            if clause in _REMEMBER_ALONE:
                return True
            if any(f"{clause} ".startswith(f"{phrase} ") for phrase in _REMEMBER):
                return True
    return False


def resume_language_of_input(host: str, data: bytes) -> str:
    """Look for "where was I?" in a hook's raw input, since it needs a longer deadline."""
    if len(data) > _LONGEST_INPUT:
        return ""
    try:
        payload = fastjson.loads(data.decode(errors="replace").lstrip("\ufeff"))
        return small_talk.resume_language(hosts.find(host).parse(payload)["prompt"])
    except (ValueError, TypeError, RecursionError):
        return ""  # the worker reports bad input


def _is_polite_question(sentence: str) -> bool:
    if "kannst du dir" in sentence:
        return True
    is_addressed = any(start in sentence for start in small_talk.POLITE)
    return is_addressed and "you remember that" not in sentence
