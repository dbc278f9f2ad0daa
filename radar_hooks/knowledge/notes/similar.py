"""Advice for the writer of a new note: dates that will age badly, and notes it may contradict."""

import contextlib
import re
from collections.abc import Iterator
from typing import NamedTuple, TypedDict

from radar_hooks.core import lazy_re, projects
from radar_hooks.core.errors import RadarError
from radar_hooks.core.settings.records import Whose
from radar_hooks.core.text import MONTHS
from radar_hooks.index import store
from radar_hooks.index.language import analysis, prompt
from radar_hooks.index.rank import ranking
from radar_hooks.index.rank.query import Query
from radar_hooks.knowledge.catalog import facts
from radar_hooks.vault import scope
from radar_hooks.vault.files import ignoring, listing
from radar_hooks.vault.markdown.note import Note
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.names import names

_RELATIVE_DATE = lazy_re.compile(
    r"\b(?:(?:next|last|this) (?:week|month|year|quarter|summer|winter|spring|autumn)"
    r"|yesterday|tomorrow"
    r"|(?:nächste|naechste|letzte|diese|kommende|vorige)[nmsr]?"
    r" (?:woche|monat|jahr|quartal|sommer|winter)"
    r"|gestern|übermorgen|(?<!am )(?<!jeden )morgen)\b",
    re.IGNORECASE,
)
_MONTH_NAMES = "|".join({name for names in MONTHS.values() for name in names})
_PREPOSITIONS = "in|im|since|seit|until|bis|by|from|ab|of|on|for|ende|anfang|mitte|before|after"
_YEAR = r"(?: \d\d?(?:st|nd|rd|th)?)?,? (?:of )?(?:\d{4}|'\d\d)"
# A month counts only after a day or a preposition: "May I" and "March on" are none.
_MONTH_WITHOUT_YEAR = lazy_re.compile(
    rf"(?:\b(?i:{_PREPOSITIONS}) |\d\.? )({_MONTH_NAMES})\b(?!{_YEAR})"
)
NEGATION = lazy_re.compile(
    r"\b(?:not|no|never|cannot|without|nicht|kein\w*|nie|niemals|ohne)\b|n['’]t\b", re.IGNORECASE
)
NUMBER = lazy_re.compile(r"(?<![\w.])v?(\d+(?:[.,]\d+)*)")
_CLOSE_SHARE = 0.55  # of the shorter note's words
_COMPARED_CHARS = 4000
_COMPARED_NOTES = 5
_MAX_CLOSE_NOTES = 3
_MAX_NAMED = 5  # dates or numbers
_NOT_COMPARED = (
    "it was not checked for contradictions, since the index cannot be read; run `radar-hooks index`"
)


class CloseNote(TypedDict):
    path: str
    title: str
    differs: list[str]


class Neighbours(NamedTuple):
    close: list[CloseNote]
    rivals: list[str]  # these, and the notes whose subject the new one may share
    warnings: list[str]


class _Standing(NamedTuple):
    """How another note stands to the new one."""

    is_told: bool
    may_conflict: bool


def date_warnings(text: str) -> list[str]:
    warnings = []
    for words in _RELATIVE_DATE.findall(text):
        warnings.append(f'"{words}" will mean something else later; write the date')
    for month in _MONTH_WITHOUT_YEAR.findall(text):
        warnings.append(f'"{month}" has no year')
    return list(dict.fromkeys(warnings))[:_MAX_NAMED]


def close_notes(vault: Vault, title: str, text: str, own_path: str) -> list[CloseNote]:
    return neighbours(vault, title, text, own_path).close


def neighbours(vault: Vault, title: str, text: str, own_path: str) -> Neighbours:
    from radar_hooks.knowledge.catalog import (
        index,  # slow, and only the process that writes needs it
    )

    new = f"{title}\n{text[:_COMPARED_CHARS]}"
    try:
        own = facts.whose(names.read_note(vault, own_path))
        unindexed = index.make_ready(vault)
        ranked = ranking.rank(Query(store.Index(vault.root), prompt.passages(new), chat=False))
    except BaseException as error:
        if not (isinstance(error, RadarError | OSError) or store.is_damage(error)):
            raise
        return Neighbours([], [], [_NOT_COMPARED])  # advice is not worth failing a finished write
    words = _words(analysis.terms(new))
    standings = [
        (one, _standing(vault, own_path, own, one.path, one.shown["facts"]))
        for one in ranked
        if one.path != own_path
    ]
    others = [(one, standing) for one, standing in standings if any(standing)]
    title_words = _words(analysis.terms(title))
    found: list[CloseNote] = []
    rivals = []
    for candidate, (is_told, may_conflict) in others[:_COMPARED_NOTES]:
        theirs = _words(candidate.term_list)
        is_close = _are_close(words, theirs)
        shares_subject = title_words & theirs or words.intersection(candidate.title_terms)
        if may_conflict and (is_close or shares_subject):
            rivals.append(candidate.path)
        if not is_close or not is_told or len(found) == _MAX_CLOSE_NOTES:
            continue
        shown = candidate.shown
        numbered = zip(shown["numbers"], shown["lines"], strict=True)
        body = [line for number, line in numbered if number >= shown["body"]]
        related = [line for line in body if len(words & _words(analysis.terms(line))) > 1]
        differs = _differences(new, "\n".join([shown["title"], *(related or body)]))
        found.append({"path": candidate.path, "title": shown["title"], "differs": differs})
    for note in _read(vault, set(unindexed) - {own_path, *rivals}):
        their_title = _words(analysis.terms(note.title))
        theirs = their_title | _words(analysis.terms(note.body[:_COMPARED_CHARS]))
        is_related = _are_close(words, theirs) or title_words & theirs or words & their_title
        if (
            is_related
            and _standing(vault, own_path, own, note.path, facts.whose(note)).may_conflict
        ):
            rivals.append(note.path)
    return Neighbours(found, rivals, [])


def _read(vault: Vault, paths: set[str]) -> Iterator[Note]:
    """A busy index lacks the latest notes, and nothing would compare them later."""
    for path in sorted(filter(listing.is_note, paths)):
        if not ignoring.rule(vault)(path):
            with contextlib.suppress(RadarError, OSError):  # it may have been moved since
                yield names.read_note(vault, path)


def _are_close(words: set[str], theirs: set[str]) -> bool:
    return len(words & theirs) >= max(2, _CLOSE_SHARE * min(len(words), len(theirs)))


def _standing(vault: Vault, path: str, own: Whose, other: str, theirs: Whose) -> _Standing:
    """Two projects each have their own values, and a note kept in one is that project's exception.

    Any other note may contradict a general one, since it got its project by where it was written.
    """
    own_limit = scope.kept_in(vault.settings, path, own)
    their_limit = scope.kept_in(vault.settings, other, theirs)
    own_projects = own_limit or own.get("projects", [])
    their_projects = their_limit or theirs.get("projects", [])
    is_told = not scope.hides(vault, other, theirs)
    if own_projects and their_projects:
        is_shared = projects.overlap(own_projects, their_projects)
        return _Standing(is_told and is_shared, is_shared)
    return _Standing(is_told, own_limit is None and their_limit is None)


def _words(terms: list[str]) -> set[str]:
    return {term for term in terms if term.isalpha()}


def _differences(new: str, old: str) -> list[str]:
    new_numbers = set(NUMBER.findall(new))
    old_numbers = set(NUMBER.findall(old))
    here = ", ".join(sorted(new_numbers - old_numbers)[:_MAX_NAMED])
    there = ", ".join(sorted(old_numbers - new_numbers)[:_MAX_NAMED])
    found = []
    if here and there:
        found.append(f"numbers or versions differ: {here} here, {there} there")
    if bool(NEGATION.search(new)) != bool(NEGATION.search(old)):
        found.append("negation differs")
    return found
