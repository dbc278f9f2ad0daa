"""The last request and answer of substance in a session."""

import re

from radar_hooks import hosts
from radar_hooks.core import text
from radar_hooks.core.secrets import secrets

_TAIL_BYTES = 2_000_000
_MOST_MASKED = 20_000  # characters; far more than is shown, so that no secret is cut in two
_LONGEST_EXCERPT = 300
_LONGEST_PLEASANTRY = 200  # characters, of a prompt or of the answer to it
_LABELS = {"user": "Asked", "assistant": "Answered"}
_FAREWELLS = frozenset(
    "thanks thank thx ty cheers bye goodbye cya night tomorrow later today exit quit "
    "danke dank dankeschön tschüss tschüs tschau ciao nacht morgen später heute feierabend".split()
)
_GO_AHEAD = frozenset("yes yeah yep go do continue ja weiter".split())
_FILLERS = frozenset(
    "ok okay no great perfect nice cool good awesome excellent fine well very much "
    "many a lot so you your that s thats it is was all for the now done we re i m am are see and "
    "help have day weekend evening works worked looks job work enough let call on ahead "
    "please nein gut gute guten super prima perfekt klasse toll passt alles klar "
    "vielen sehr schön schönen schönes dir das war wars es für fürs die deine hilfe bis dann bald "
    "und abend tag wochenende reicht erstmal ich mach mache bitte funktioniert".split()
)
_SMALL_TALK = _FAREWELLS | _GO_AHEAD | _FILLERS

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
    return set(re.findall(r"\w+", said.lower()))


def _is_small_talk(prompt: str) -> bool:
    return len(prompt) <= _LONGEST_PLEASANTRY and _words(prompt) <= _SMALL_TALK


def _answers_small_talk(prompt: str, answer: str) -> bool:
    """What follows "yes, go on" is work on the earlier request. What follows "thanks" is not."""
    if not prompt or not _is_small_talk(prompt):
        return False
    words = _words(prompt)
    if words & _GO_AHEAD:
        return False
    return bool(words & _FAREWELLS) or len(answer) <= _LONGEST_PLEASANTRY
