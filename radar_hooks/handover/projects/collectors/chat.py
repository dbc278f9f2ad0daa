"""The last request and answer of substance in a session."""

import re

from radar_hooks import hosts
from radar_hooks.core import small_talk, text
from radar_hooks.core.secrets import secrets
from radar_hooks.index.language.spelling import fold_word

_TAIL_BYTES = 2_000_000
_MOST_MASKED = 20_000  # characters; far more than is shown, so that no secret is cut in two
_LONGEST_EXCERPT = 300
_LONGEST_PLEASANTRY = 200  # characters, of a prompt or of the answer to it
_LABELS = {"user": "Asked", "assistant": "Answered"}
_ENDING = small_talk.THANKS | small_talk.FAREWELLS | {"exit", "quit"}
_GO_AHEAD = small_talk.GO_AHEAD | {"do"}
# These make a sentence of small talk. Most stop words are not among them, since "why?" and
# "it does not work" ask for something.
_FILLERS = frozenset(
    "no excellent very many a so you your that s thats it is was all for the now done we re i m am "
    "are see and help have evening works worked looks job work let call on ahead "
    "nein gute guten klasse alles vielen sehr schoen dir das war es fuer fuers die deine hilfe bis "
    "dann bald und abend tag ich mach mache funktioniert".split()
)
_SMALL_TALK = _FILLERS.union(
    _ENDING,
    _GO_AHEAD,
    small_talk.GREETINGS,
    small_talk.PLEASE,
    small_talk.PRAISE,
    small_talk.AROUND_FAREWELLS,
)

Exchange = dict[str, str]  # the last words of each role


def excerpt(host: str, transcript: str) -> str:
    exchange: Exchange = {}
    prompt = ""  # the latest, whether of substance or not
    for turn in hosts.reader_for(host).turns(transcript, tail_bytes=_TAIL_BYTES):
        if turn.role == "user":
            prompt = turn.text
            if not _is_small_talk(prompt):
                exchange = {"user": prompt}
        elif not _answers_small_talk(prompt, turn.text):
            exchange["assistant"] = turn.text
    parts = []
    for role, label in _LABELS.items():
        if role in exchange:
            masked = secrets.mask(exchange[role][:_MOST_MASKED])
            parts.append(f"{label}: {text.one_line(masked, _LONGEST_EXCERPT)}")
    return " ".join(parts)


def _words(said: str) -> set[str]:
    return set(re.findall(r"\w+", fold_word(said)))


def _is_small_talk(prompt: str) -> bool:
    return len(prompt) <= _LONGEST_PLEASANTRY and _words(prompt) <= _SMALL_TALK


def _answers_small_talk(prompt: str, answer: str) -> bool:
    """What follows "yes, go on" is work on the earlier request. What follows "thanks" is not."""
    if not prompt or not _is_small_talk(prompt):
        return False
    words = _words(prompt)
    if words & _GO_AHEAD:
        return False
    return bool(words & _ENDING) or len(answer) <= _LONGEST_PLEASANTRY
