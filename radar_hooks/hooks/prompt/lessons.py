"""Recognise what is worth a note: "remember this", a correction, a rule or a decision."""

from __future__ import annotations

from radar_hooks.core.small_talk import GREETINGS, PLEASE
from radar_hooks.hooks.prompt import cues

_MAX_SKIPPED = 5  # words
_ENOUGH_HINTS = 2
_LEAD_INS = GREETINGS.union("and also but so just then now und aber dann jetzt nun na ach".split())
_FILLERS = PLEASE.union(["doch", "einfach"])
_SPELLING = str.maketrans(
    {"'": "", "\u2019": "", "*": "", "ä": "ae", "ö": "oe", "ü": "ue", "ß": "ss"}
)
_CLAUSE_ENDS = (", ", "; ", ": ", " - ", " -- ", "\u2013", "\u2014", "(", ")")


class Cues:
    """One table of `cues`, arranged so that a sentence is compared with few of them."""

    def __init__(self, table: str) -> None:
        self._by_first_word: dict[str, list[str]] = {}
        for cue in table.strip().splitlines():
            first = cue.replace("^", "").split()[0]
            for word in first.split("/"):
                self._by_first_word.setdefault(word, []).append(cue)

    def met(self, clauses: list[list[str]]) -> set[str]:
        """Return the cues that one of the clauses holds."""
        met = set()
        for clause in clauses:
            for place, word in enumerate(clause):
                for cue in self._by_first_word.get(word, ()):
                    steps = cue.split()
                    start = place - 1 if steps[0] == "^" else place
                    if _holds(clause, start, steps):
                        met.add(cue)
        return met


_REQUESTS = Cues(cues.REQUESTS)
_POLITE_REQUESTS = Cues(cues.POLITE_REQUESTS)
_SURE = Cues(cues.SURE)
_HINTS = Cues(cues.HINTS)
_AGAINST = Cues(cues.AGAINST)


class Lesson:
    """What the person's own text gives to remember."""

    def __init__(self, typed: str) -> None:
        self.is_requested = False
        self.is_taught = False
        self.sentences: list[str] = []  # those that hold a cue
        hints: set[str] = set()
        for sentence in _sentences(typed):
            clauses = _clauses(sentence)
            is_question = "?" in sentence[-3:]
            if _POLITE_REQUESTS.met(clauses) or (not is_question and _REQUESTS.met(clauses)):
                self.is_requested = True
                self.sentences.append(sentence)
            elif not is_question and not _AGAINST.met(clauses):
                is_sure = bool(_SURE.met(clauses))
                its_hints = _HINTS.met(clauses)
                hints |= its_hints
                if is_sure or its_hints:
                    self.sentences.append(sentence)
                if is_sure or len(hints) >= _ENOUGH_HINTS:
                    self.is_taught = True


def _sentences(typed: str) -> list[str]:
    for mark in ".!?":
        typed = typed.replace(f"{mark} ", f"{mark}\n")
    return [line.strip() for line in typed.splitlines() if line.strip()]


def _clauses(sentence: str) -> list[list[str]]:
    plain = sentence.lower().translate(_SPELLING).strip("-.!?: ")
    for end in _CLAUSE_ENDS:
        plain = plain.replace(end, "\n")
    clauses = []
    for part in plain.splitlines():
        words = [word for word in part.split() if word not in _FILLERS]
        while words and words[0] in _LEAD_INS:
            del words[0]
        clauses.append(["^", *words, "$"])
    return clauses


def _holds(clause: list[str], place: int, steps: list[str]) -> bool:
    if not steps:
        return True
    if steps[0] == "...":
        return any(_holds(clause, place + skip, steps[1:]) for skip in range(_MAX_SKIPPED + 1))
    if place >= len(clause) or clause[place] not in steps[0].split("/"):
        return False
    return _holds(clause, place + 1, steps[1:])
