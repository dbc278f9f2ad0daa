"""Put what a new note contradicts into the review queue.

A conflict flags both notes in every recall, so being close is not enough: one statement of each
must say nearly the same, with another number or with the opposite sign.
"""

from typing import NamedTuple, TypedDict

from radar_hooks.core import crashes, lazy_re, text
from radar_hooks.core.errors import RadarError, Refused
from radar_hooks.core.secrets import secrets
from radar_hooks.core.texts import vault as texts
from radar_hooks.index.language import analysis
from radar_hooks.knowledge.catalog import index, proposals
from radar_hooks.knowledge.notes import checks, similar
from radar_hooks.knowledge.sources import parse
from radar_hooks.vault.markdown import marks
from radar_hooks.vault.markdown.note import Note
from radar_hooks.vault.names import names
from radar_hooks.vault.note_set import NoteSet
from radar_hooks.vault.writing.writer import Writer

_DATE = lazy_re.compile(r"\b\d{4}-\d\d-\d\d\b|\b\d\d?\.\d\d?\.\d{4}\b")
_DECORATION = lazy_re.compile(r"^[\s>]*(?:[-*+] |\d{1,3}[.)] )?|\[\^[^\[\]\s]+\]")
_PRONOUNS = ("It", "Its", "They", "Er", "Sie", "Es")  # they stand for what the title names
# Shares of the shorter statement's words. A "not" can stand for much else, so it needs more.
_SHARE_FOR_NUMBERS = 0.6
_SHARE_FOR_NEGATION = 0.8
_MOST_NUMBERS = 4  # that differ, in both together; more are two rows of figures
_MOST_NEW_STATEMENTS = 100
_MOST_OLD_STATEMENTS = 2000
_LONGEST_STATEMENT = 600
_LONGEST_QUOTE = 160
_WAIT_FOR_THE_INDEX = 2.0  # seconds


class Queued(TypedDict):
    id: str  # of the conflict
    path: str  # the note that was there before


class Outcome(NamedTuple):
    conflicts: list[Queued]
    warnings: list[str]


class _Statement(NamedTuple):
    text: str
    words: frozenset[str]
    numbers: frozenset[str]
    dates: frozenset[str]
    is_negated: bool


def queue(writer: Writer, path: str, close: list[similar.CloseNote]) -> Outcome:
    """The note at `path` is written, so nothing that goes wrong here may fail its request."""
    outcome = Outcome([], [])
    for other in close:
        try:
            item_id = _queue_one(writer, path, other["path"])
        except Exception as error:
            cause = error if isinstance(error, RadarError) else crashes.explain(error)
            outcome.warnings.append(
                f"it may contradict {other['path']}, which could not be queued for review: "
                f"{cause.message}"
            )
            continue
        if item_id:
            outcome.conflicts.append({"id": item_id, "path": other["path"]})
    return outcome


def _queue_one(writer: Writer, path: str, other: str) -> str:
    try:
        old = names.read_note(writer.vault, checks.changeable(writer.vault, other))
    except Refused:
        return ""  # a board, or a note that is gone
    new = names.read_note(writer.vault, path)
    found = find(new, old)
    if not found:
        return ""
    index.refresh(writer.vault, only=[path], wait=_WAIT_FOR_THE_INDEX)
    note_set = index.last_seen(writer.vault)
    if _is_no_rival(note_set, new, old):
        return ""
    here, there = (text.one_line(secrets.mask(one), _LONGEST_QUOTE).rstrip(".") for one in found)
    reason = texts.CONTRADICTS.say(writer.language, new=here, old=there)
    return proposals.raise_item(writer, note_set, "conflict", [other, path], reason)["id"]


def _is_no_rival(note_set: NoteSet, new: Note, old: Note) -> bool:
    """A note that is known to be wrong needs no decision, and a capture only records a talk."""
    facts = note_set.facts.get(old.path, {})
    if "deprecated" in facts or "corrected" in facts:
        return True
    return any(note_set.facts.get(one.path, {}).get("_type") == "capture" for one in (new, old))


def find(new: Note, old: Note) -> tuple[str, str] | None:
    """Return a statement of each note that cannot both hold, as far as their wording shows."""
    if _DATE.findall(new.title) != _DATE.findall(old.title):
        return None  # minutes and logs of different days
    ours = _statements(new, _MOST_NEW_STATEMENTS)
    theirs = _statements(old, _MOST_OLD_STATEMENTS)
    own_subject = _subject(new, old, theirs)
    other_subject = _subject(old, new, ours)
    for one in ours:
        if any(_agree(one, other) for other in theirs):
            continue
        for other in theirs:
            if one.words & own_subject and other.words & other_subject:
                continue  # such as "Server alpha" and "Server beta"
            if _clash(one, other) and not any(_agree(other, own) for own in ours):
                return one.text, other.text
    return None


def _subject(note: Note, other: Note, others_statements: list[_Statement]) -> frozenset[str]:
    """Return the words of a note's title that the other note never uses."""
    used = _words(other.title).union(*(one.words for one in others_statements))
    return _words(note.title) - used


def _share(one: _Statement, other: _Statement) -> float:
    shared = len(one.words & other.words)
    if shared < 2 or one.dates != other.dates:  # what held on different days can differ
        return 0
    return shared / min(len(one.words), len(other.words))


def _agree(one: _Statement, other: _Statement) -> bool:
    is_same = (one.numbers, one.is_negated) == (other.numbers, other.is_negated)
    return is_same and _share(one, other) == 1


def _clash(one: _Statement, other: _Statement) -> bool:
    if one.text.count("|") != other.text.count("|"):
        return False  # rows of different tables
    share = _share(one, other)
    if one.numbers - other.numbers and other.numbers - one.numbers:
        return share >= _SHARE_FOR_NUMBERS and len(one.numbers ^ other.numbers) <= _MOST_NUMBERS
    shorter, longer = sorted([len(one.words), len(other.words)])
    is_opposite = one.is_negated != other.is_negated
    return is_opposite and share >= _SHARE_FOR_NEGATION and longer <= 2 * shorter


def _statements(note: Note, most: int) -> list[_Statement]:
    found = []
    for sentence in parse.sentences(note.visible, note.body_line):
        sentence = _DECORATION.sub("", sentence).strip()
        if (
            0 < len(sentence) <= _LONGEST_STATEMENT
            and sentence[0] != "#"
            and not marks.is_byline(sentence)
        ):
            found.append(_statement(sentence, note.title))
        if len(found) == most:
            break
    return found


def _statement(sentence: str, title: str) -> _Statement:
    undated = _DATE.sub(" ", sentence)
    words = _words(similar.NEGATION.sub(" ", undated))
    if sentence.split()[0] in _PRONOUNS:
        words |= _words(title)
    return _Statement(
        text=sentence,
        words=words,
        numbers=frozenset(similar.NUMBER.findall(undated)),
        dates=frozenset(_DATE.findall(sentence)),
        is_negated=bool(similar.NEGATION.search(sentence)),
    )


def _words(sentence: str) -> frozenset[str]:
    """Each word counts once, by its first stem."""
    found: set[str] = set()
    for chunk in analysis.chunks(sentence):
        words, _ = analysis.split(chunk)
        found.update(analysis.stems(word)[0] for word in words if word.isalpha())
    return frozenset(found)
