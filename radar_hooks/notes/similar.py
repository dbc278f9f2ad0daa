"""What the writer of a new note should hear: dates that will not age well, and notes that it may contradict."""

import re
from typing import Any

from radar_hooks.base.text import MONTHS
from radar_hooks.search import analysis, prompt, ranking, store
from radar_hooks.search.query import Query
from radar_hooks.vault.marker import Vault

Json = dict[str, Any]
_RELATIVE = re.compile(
    r"\b(?:(?:next|last|this) (?:week|month|year|quarter|summer|winter|spring|autumn)|yesterday|tomorrow|"
    r"(?:nächste|naechste|letzte|diese|kommende|vorige)[nmsr]? (?:woche|monat|jahr|quartal|sommer|winter)|"
    r"gestern|übermorgen|(?<!am )(?<!jeden )morgen)\b",
    re.IGNORECASE,
)
_MONTH_NAMES = "|".join({name for names in MONTHS.values() for name in names})
# A month counts only after a day or a preposition: "May I" and "March on" are none.
_BARE_MONTH = re.compile(
    rf"(?:\b(?i:in|im|since|seit|until|bis|by|from|ab|of|on|for|ende|anfang|mitte|before|after) |\d\.? )"
    rf"((?:{_MONTH_NAMES}))\b(?!(?: \d\d?(?:st|nd|rd|th)?)?,? (?:of )?(?:\d{{4}}|'\d\d))"
)
_NEGATION = re.compile(
    r"\b(?:not|no|never|cannot|without|nicht|kein\w*|nie|niemals|ohne)\b|n['’]t\b", re.IGNORECASE
)
_NUMBER = re.compile(r"(?<![\w.])v?(\d+(?:[.,]\d+)*)")
_CLOSE = 0.55  # of the shorter note's words


def on_dates(text: str) -> list[str]:
    relative = [
        f'"{words}" will mean something else later; write the date'
        for words in _RELATIVE.findall(text)
    ]
    return list(
        dict.fromkeys(relative + [f'"{month}" has no year' for month in _BARE_MONTH.findall(text)])
    )[:5]


def _words(terms: list[str]) -> set[str]:
    return {term for term in terms if term.isalpha()}


def close_notes(vault: Vault, title: str, text: str, own_path: str) -> list[Json]:
    new = f"{title}\n{text[:4000]}"
    try:
        ranked = ranking.rank(Query(store.Index(vault.root), prompt.passages(new), chat=False))
    except BaseException as error:
        if not store.is_damage(error):
            raise
        return []  # advice is not worth failing a finished write
    words, found = _words(analysis.terms(new)), []
    for candidate in [candidate for candidate in ranked if candidate.path != own_path][:5]:
        theirs = _words(candidate.term_list)
        if len(words & theirs) >= max(2, _CLOSE * min(len(words), len(theirs))):
            shown = candidate.shown
            body = [
                line
                for number, line in zip(shown["numbers"], shown["lines"], strict=True)
                if number >= shown["body"]
            ]
            related = [
                line for line in body if len(words & _words(analysis.terms(line))) > 1
            ] or body
            differs = _differences(new, "\n".join([shown["title"], *related]))
            found.append({"path": candidate.path, "title": shown["title"], "differs": differs})
    return found[:3]


def _differences(new: str, old: str) -> list[str]:
    ours, theirs = set(_NUMBER.findall(new)), set(_NUMBER.findall(old))
    found = []
    if ours - theirs and theirs - ours:
        here, there = (", ".join(sorted(numbers)[:5]) for numbers in (ours - theirs, theirs - ours))
        found.append(f"numbers or versions differ: {here} here, {there} there")
    if bool(_NEGATION.search(new)) != bool(_NEGATION.search(old)):
        found.append("negation differs")
    return found
