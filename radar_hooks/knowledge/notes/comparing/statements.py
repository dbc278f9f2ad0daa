"""A note as statements: what each sentence, `key: value` line or table row says, and of what."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import islice

from radar_hooks.core import lazy_re
from radar_hooks.index.language import analysis
from radar_hooks.knowledge.notes import similar
from radar_hooks.knowledge.notes.comparing import values
from radar_hooks.knowledge.notes.comparing.values import Value
from radar_hooks.knowledge.sources import parse
from radar_hooks.vault.markdown import marks, outline
from radar_hooks.vault.markdown.note import Note

DATE = lazy_re.compile(r"\b\d{4}-\d\d-\d\d\b|\b\d\d?\.\d\d?\.\d{4}\b")
_DECORATION = lazy_re.compile(r"^[\s>]*(?:[-*+] |\d{1,3}[.)](?: |$))?|\[\^[^\[\]\s]+\]|\*\*")
_LINK_TARGET = lazy_re.compile(r"(?<=\])\([^()\s]*\)")
_KEY = lazy_re.compile(r"[*`]*\w[\w.-]*(?: \w+){0,2}[*`]*(?::[*:]*| ?=) ?\S")
_TABLE_RULE = lazy_re.compile(r"[ |:-]*\|[ |:-]*")
_PRONOUNS = ("It", "Its", "They", "Er", "Sie", "Es")  # they stand for what the title names
_CLAUSE_END = lazy_re.compile(r"[,;] | [(–—]|\)| (?=(?:since|because|but|weil|aber) )")
# Such a clause gives a reason or tells of the past, so its values do not hold.
_ASIDE = lazy_re.compile(
    r"^(?:since|because|as|weil|da|denn)\b"
    r"|\b(?:used to|formerly|previously|no longer|früher|vorher|bisher|nicht mehr|war|waren)\b"
    r"|\b(?:was|were)\b(?! \w+ed\b| set\b)",
    re.IGNORECASE,
)
_REPLACED = lazy_re.compile(
    r"\b(?:from|von) (?:\S+ ){0,2}?\S*[\d/\\.]\S* (?:\w+ )?(?=(?:to|auf|nach|zu) )"
    r"|\b(?:instead of|rather than|(?:an)?statt|^not|^nicht) (?:\w+ ){0,2}?\S*[\d/\\.]\S*"
    r"(?: (?-i:[KMGT]i?B)\b)?",
    re.IGNORECASE,
)
_ONE_MORE = lazy_re.compile(
    r"\b(?:also|too|another|a second|additional\w*|auch|zusätzlich\w*|zweite\w?|weitere\w?)\b",
    re.IGNORECASE,
)
# Words that only tie a value to its subject, or name the value's kind.
_FILLERS = """
    run runs running listen listens listening answer answers serve serves served bind binds bound
    use uses used using accept accepts expose exposes exposed reach reached reachable available
    accessible live lives sit sits located found keep keeps kept store stores stored save saved go
    goes written get gets hold holds allow allows permit permits need needs require requires set
    move moves moved change changes changed switched upgraded updated downgraded raised lowered
    increased reduced configured installed mounted hosted pinned scheduled start starts begin begins
    now currently new instead port ports address ip host url path folder directory version
    server service setup settings config configuration update notes
    läuft laufen hört lauscht antwortet nutzt nutzen verwendet benutzt erreichbar liegt liegen
    befindet steht gespeichert abgelegt bleibt bleiben verfügt braucht benötigt erlaubt beginnt
    startet geändert umgestellt umgezogen verschoben aktualisiert erhöht gesenkt installiert
    eingehängt jetzt nun inzwischen aktuell neu neue deshalb daher adresse pfad ordner verzeichnis
    dienst einstellungen einrichtung notizen erreichen finden
"""
_LONGEST = 600
_REMEMBERED_CHUNKS = 4096  # notes that are compared share most of their words
_REMEMBERED_STATEMENTS = 4096


@dataclass
class Statement:
    """Each part is worked out when it is asked for, since most of a long note rivals nothing."""

    text: str
    line: int  # where its paragraph starts, from 0
    section: str  # the full name of its heading, unless that is the title
    context: frozenset[str]  # the topic of the title and its heading
    subject: frozenset[str]  # the same of the nearer of the two
    _undated: str
    _title: str

    @cached_property
    def words(self) -> frozenset[str]:
        found = words(similar.NEGATION.sub(" ", self._undated))
        if self.text.split()[0] in _PRONOUNS:
            return found | words(self._title)
        return found

    @cached_property
    def topic(self) -> frozenset[str]:
        """The words that say whose values these are."""
        _, rest = self._values_and_rest
        return topic(rest)

    @cached_property
    def values(self) -> frozenset[Value]:
        """Those that it says hold now."""
        if not values.SIGN.search(self._undated):
            return frozenset()
        stated, _ = self._values_and_rest
        return frozenset(stated)

    @cached_property
    def dates(self) -> frozenset[str]:
        return frozenset(DATE.findall(self.text))

    @cached_property
    def is_negated(self) -> bool:
        if not similar.NEGATION.search(self._undated):
            return False
        return bool(similar.NEGATION.search(self._current or self._undated))

    @cached_property
    def is_one_more(self) -> bool:
        return bool(_ONE_MORE.search(self._current))

    @cached_property
    def _values_and_rest(self) -> tuple[list[Value], str]:
        return values.read(self._current)

    @cached_property
    def _current(self) -> str:
        return _current(self._undated)


# A long note is a neighbour of many new ones, and an entry leaves its other statements as they are.
_statement = lru_cache(maxsize=_REMEMBERED_STATEMENTS)(Statement)


def read(note: Note, most: int) -> list[Statement]:
    sections = [part for part in outline.read(note) if part.names != [note.title]]
    starting = {part.start: part for part in sections}
    title = topic(note.title)
    section, heading = "", frozenset[str]()
    found = []
    for line, sentence, said in islice(_sentences(note), most):
        if line in starting:
            section, heading = starting[line].full_name, topic(starting[line].names[-1])
            continue
        if sentence[0] == "#" or marks.is_byline(sentence):
            continue
        statement = _statement(
            text=sentence,
            line=line,
            section=section,
            context=title | heading,
            subject=heading or title,
            _undated=DATE.sub(" ", _LINK_TARGET.sub("", said)),
            _title=note.title,
        )
        found.append(statement)
    return found


def _sentences(note: Note) -> Iterator[tuple[int, str, str]]:
    """Yield each sentence's line, its text, and what it says. A row says it with its columns."""
    columns: list[str] = []
    previous = ""
    for line, raw in _numbered(note):
        sentence = _DECORATION.sub("", raw).strip()
        if not 0 < len(sentence) <= _LONGEST:
            continue
        if _TABLE_RULE.fullmatch(sentence):
            columns = _cells(previous)
        elif columns and "|" in sentence:
            first, *others = _cells(sentence)
            for column, cell in zip(columns[1:], others, strict=False):
                is_nameless = column.lower() in ("value", "wert")
                yield line, sentence, f"{first} {'' if is_nameless else column}: {cell}"
        else:
            columns = []
            yield line, sentence, sentence
        previous = sentence


def _numbered(note: Note) -> Iterator[tuple[int, str]]:
    """A `key: value` line stands alone, even where Markdown joins it to the line before."""
    lines = [f"- {line}" if _KEY.match(line) else line for line in note.visible]
    return parse.sentences(lines, note.body_line)


def _cells(row: str) -> list[str]:
    return [cell.strip() for cell in row.strip("|").split("|")]


def _current(sentence: str) -> str:
    """Leave out what a sentence says of the past: "3200, since 3100 was taken"."""
    clauses = [_REPLACED.sub(" ", clause) for clause in _CLAUSE_END.split(sentence)]
    return ", ".join(clause for clause in clauses if not _ASIDE.search(clause))


def topic(sentence: str) -> frozenset[str]:
    """Return the words and names that tell one subject from another."""
    found: set[str] = set()
    for chunk in analysis.chunks(sentence):
        found.update(*_stems_and_names(chunk))
    return frozenset(found - _fillers())


@cache
def _fillers() -> frozenset[str]:
    return words(_FILLERS)


def words(sentence: str) -> frozenset[str]:
    found: set[str] = set()
    for chunk in analysis.chunks(sentence):
        stems, _ = _stems_and_names(chunk)
        found.update(stems)
    return frozenset(found)


@lru_cache(maxsize=_REMEMBERED_CHUNKS)
def _stems_and_names(chunk: str) -> tuple[list[str], list[str]]:
    """Each word counts once, by its first stem."""
    plain, identifiers = analysis.split(chunk)
    stems = [analysis.stems(word)[0] for word in plain if word.isalpha()]
    return stems, [name for name in identifiers if not name.isalpha()]
