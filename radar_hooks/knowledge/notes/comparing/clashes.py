"""Find two statements that give one thing different values, or say the same with opposite signs."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from radar_hooks.knowledge.notes.comparing import statements, values
from radar_hooks.knowledge.notes.comparing.statements import Statement
from radar_hooks.knowledge.notes.comparing.values import Value
from radar_hooks.vault.markdown.note import Note

_SHARE_FOR_NEGATION = 0.8  # of the shorter statement's words; a "not" can stand for much else
_SHARED_PER_OTHER_WORD = 3
_MOST_VALUES = 4  # in both together; more are two rows of figures
_MOST_NEW_STATEMENTS = 100
_MOST_OLD_STATEMENTS = 2000


class Clash(NamedTuple):
    new: Statement
    old: Statement


def find(new: Note, old: Note) -> Clash | None:
    """Return a statement of each note that cannot both hold, as far as their wording shows."""
    if statements.DATE.findall(new.title) != statements.DATE.findall(old.title):
        return None  # minutes and logs of different days
    ours = _new_statements(new)
    theirs = statements.read(old, _MOST_OLD_STATEMENTS)
    for one, other in _rivals(ours, theirs):
        if _is_about(other, one, ours) or _is_about(one, other, theirs):
            continue  # such as "Server alpha" and "Server beta"
        labels = _labels(new, ours), _labels(old, theirs)
        if all(labels) and labels[0] != labels[1]:
            return None
        return Clash(one, other)
    return None


def _rivals(ours: list[Statement], theirs: list[Statement]) -> Iterator[Clash]:
    """Yield the pairs that disagree, unless the other note also says what one of the two does."""
    for one in ours:
        found = [other for other in theirs if _differ(one, other) or _are_opposite(one, other)]
        if not found or any(_agree(one, other) for other in theirs):
            continue
        for other in found:
            if not any(_agree(other, own) for own in ours):
                yield Clash(one, other)


@lru_cache(maxsize=1)
def _new_statements(note: Note) -> list[Statement]:
    """One new note is compared with several in a row."""
    return statements.read(note, _MOST_NEW_STATEMENTS)


def _labels(note: Note, found: list[Statement]) -> set[str]:
    """Return the numbers by which a title tells its thing from others, as in "Node 2"."""
    in_title, _ = values.read(note.title)
    labels = {value.text for value in in_title}
    if not labels:
        return labels
    return labels - {value.text for one in found for value in one.values}


def _is_about(one: Statement, other: Statement, other_note: list[Statement]) -> bool:
    """Tell whether a statement is about a title or heading that the other note does not know."""
    names_its_subject = bool(one.topic & other.context) or len(one.topic & other.topic) > 2
    unknown = one.subject & one.topic if names_its_subject else one.subject
    for statement in chain([other], other_note):
        if not unknown:
            return False
        unknown = unknown - statement.context - statement.topic
    return bool(unknown)


def _same_matter(one: Statement, other: Statement) -> bool:
    if one.dates != other.dates:  # what held on different days can differ
        return False
    here, there = one.topic | one.context, other.topic | other.context
    shared = (one.topic | one.subject) & there | (other.topic | other.subject) & here
    if not shared:
        return False
    # "Port: 80" is about its heading, and about nothing else that the title names.
    for terse, rival in ((one, there), (other, here)):
        if not terse.topic and not terse.subject & rival:
            return False
    more_here, more_there = one.topic - there, other.topic - here
    if more_here and more_there:  # "web port" and "SSH port"
        return len(shared) >= _SHARED_PER_OTHER_WORD * max(len(more_here), len(more_there))
    more = more_here or more_there
    return not more or (len(shared) > 1 and len(more) <= len(shared) + 1)


def _is_same(one: Value, other: Value) -> bool:
    return values.covers(one, other) or values.covers(other, one)


def _are_comparable(one: Value, other: Value) -> bool:
    """A bare number may be a port or a version whose sentence does not say so."""
    return one.kind == other.kind or {one.kind, other.kind} in (
        {"number", "port"},
        {"number", "version"},
    )


def _unmatched(one: Statement, other: Statement) -> list[Value]:
    return [own for own in one.values if not any(_is_same(own, value) for value in other.values)]


def _differ(one: Statement, other: Statement) -> bool:
    if not one.values or one.is_negated or one.is_one_more:
        return False
    if not other.values or not _same_matter(one, other) or other.is_negated or other.is_one_more:
        return False
    here, there = _unmatched(one, other), _unmatched(other, one)
    if len(here) + len(there) > _MOST_VALUES:
        return False
    return any(_are_comparable(own, value) for own in here for value in there)


def _share(one: Statement, other: Statement) -> float:
    shared = len(one.words & other.words)
    if shared < 2 or one.dates != other.dates:
        return 0
    return shared / min(len(one.words), len(other.words))


def _agree(one: Statement, other: Statement) -> bool:
    if (one.values, one.is_negated) != (other.values, other.is_negated):
        return False
    return _same_matter(one, other) if one.values else _share(one, other) == 1


def _are_opposite(one: Statement, other: Statement) -> bool:
    if one.is_negated == other.is_negated or _share(one, other) < _SHARE_FOR_NEGATION:
        return False
    if _unmatched(one, other) and _unmatched(other, one):
        return False  # "not on port 80" fits "on port 81"
    shorter, longer = sorted([len(one.words), len(other.words)])
    return longer <= 2 * shorter
