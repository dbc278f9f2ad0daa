"""The last request and answer of substance in a session, and the next step that it states."""

import re
from dataclasses import dataclass, replace

from radar_hooks import hosts
from radar_hooks.core import small_talk, text
from radar_hooks.core.secrets import secrets
from radar_hooks.handover.projects.collectors import next_step
from radar_hooks.handover.projects.statements import AUTOMATIC, Statement
from radar_hooks.index.language.spelling import fold_word

_TAIL_BYTES = 2_000_000
_MOST_MASKED = 20_000  # characters; far more than is shown, so that no secret is cut in two
_LONGEST_EXCERPT = 300
_LONGEST_PLEASANTRY = 200  # characters, of a prompt or of the answer to it
_ENDING = small_talk.THANKS | small_talk.FAREWELLS | {"exit", "quit"}
_GO_AHEAD = small_talk.GO_AHEAD | {"do"}
_CARRY_ON = {"continue", "pick", "weiter"}  # as in "pick up where we left off"
_HANDOVER_SKILLS = ("where-was-i", "hand-over")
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

# Both are of the kind "chat", which keeps them on this machine. Their states tell them apart.
EXCERPT = "running"
STEP = "open"


@dataclass
class Exchange:
    prompt: str = ""
    answer: str = ""  # the agent's last words before the next prompt
    has_edited: bool = False
    later: str = ""  # what it said after that unasked, as when a background task ended


def statements(
    host: str, transcript: str, reference: str, now: float, machine: str
) -> list[Statement]:
    """Return nothing for a session without work, such as one that only asks "where was I?"."""
    work = last_work(_exchanges(host, transcript))
    parts = {"Asked": work.prompt, "Answered": work.answer, "Later": work.later}
    excerpt = " ".join(f"{label}: {_short(said)}" for label, said in parts.items() if said)
    step = _step_in(work.later) or _step_in(work.answer)
    return [
        Statement("chat", said, "chat", reference, *AUTOMATIC, now, machine, state)
        for state, said in ((EXCERPT, excerpt), (STEP, _short(step)))
        if said
    ]


def last_work(exchanges: list[Exchange]) -> Exchange:
    """What follows "yes, go on" is work on the earlier request. What follows "thanks" is not."""
    work = Exchange()
    for one in exchanges:
        if _is_aside(one):
            continue
        if not one.prompt and work.answer:
            work = replace(work, later=one.answer)
        elif not _is_small_talk(one.prompt):
            work = one
        elif one.answer:
            work = Exchange(work.prompt, one.answer)
    return work


def _step_in(answer: str) -> str:
    # Masking comes first, since a secret may be known only by the words before it.
    return next_step.stated_in(secrets.mask(answer[-_MOST_MASKED:]))


def _exchanges(host: str, transcript: str) -> list[Exchange]:
    found = [Exchange()]  # the tail may begin within an answer
    for turn in hosts.reader_for(host).turns(transcript, tail_bytes=_TAIL_BYTES):
        if turn.role == "user":
            found.append(Exchange(turn.text))
        else:
            found[-1].answer = turn.text
            found[-1].has_edited = turn.follows_edit
    return found


def _is_aside(exchange: Exchange) -> bool:
    prompt = exchange.prompt
    if exchange.has_edited or not prompt:
        return False
    # A plugin's name may stand before that of its skill.
    if prompt.startswith("/") and prompt.split()[0].endswith(_HANDOVER_SKILLS):
        return True
    if small_talk.is_farewell(prompt):
        clauses = small_talk.clauses(prompt)
        return all(small_talk.says_goodbye(one) or _is_small_talk(one) for one in clauses)
    words = _words(prompt)
    if small_talk.resume_language(prompt):
        return not words & _CARRY_ON
    if not _is_small_talk(prompt) or words & _GO_AHEAD:
        return False
    return bool(words & _ENDING) or len(exchange.answer) <= _LONGEST_PLEASANTRY


def _short(said: str) -> str:
    return text.one_line(secrets.mask(said[:_MOST_MASKED]), _LONGEST_EXCERPT)


def _words(said: str) -> set[str]:
    return set(re.findall(r"\w+", fold_word(said)))


def _is_small_talk(prompt: str) -> bool:
    return len(prompt) <= _LONGEST_PLEASANTRY and _words(prompt) <= _SMALL_TALK
