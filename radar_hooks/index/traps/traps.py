"""The notes that quote what a failed command has printed. This is on a hook path."""

from __future__ import annotations

from radar_hooks.core import text
from radar_hooks.index import store
from radar_hooks.index.language.prompt import OWN
from radar_hooks.index.rank import hits, ranking, selection, snippets, stand_ins
from radar_hooks.index.rank.query import Query
from radar_hooks.index.rank.signals import Candidate
from radar_hooks.index.store import Index
from radar_hooks.index.traps import wording
from radar_hooks.index.traps.quotes import Failure, Quote
from radar_hooks.vault import muted
from radar_hooks.vault.marker import Vault

TYPE_CHECKING = False
if TYPE_CHECKING:
    from radar_hooks.index.records import Answer, Hit

THRESHOLD = 1.0  # chosen by benchmarks/traps.py
MAX_NOTES = 2
_MAX_SECTIONS = 40
_SECTIONS_PER_LINE = 4
_OWN_WORDS = 5  # a line with this many words beside the error may hold the fix itself
_MAX_TERMS = 24  # of a line


def find(vault: Vault, index: Index, command: str, output: str) -> list[Hit]:
    """Return the notes on this failure, best first, each with the line that says what to do."""
    store.check_follows_ignore(index.state, vault)
    index = index.for_recall(vault)
    failure = Failure(index, command, output)
    found = [quote for quote in quotes(index, failure) if quote.score >= THRESHOLD]
    if not found:
        return []
    silenced = muted.paths(vault)
    found = [quote for quote in found if quote.section.path not in silenced]
    quoting = {quote.section.path for quote in found}
    # A card that quotes the error itself knows which of its lines is the fix.
    found = [
        quote
        for quote in found
        if quoting.isdisjoint(index.relations.get(quote.section.path, {}).get("cards", ()))
    ]
    described: dict[str, Hit] = {}
    for quote in found[: selection.LINES]:
        for hit in _with_successor(vault, index, quote):
            if hit["path"] not in silenced:
                described.setdefault(hit["path"], hit)
        if len(described) >= MAX_NOTES:
            break
    return list(described.values())


def quotes(index: Index, failure: Failure) -> list[Quote]:
    """Return the best quote of each note that has one, best first."""
    sections = _propose(index, failure)
    found = [quote for section in sections for quote in failure.quotes_in(section)]
    best: dict[str, Quote] = {}
    for quote in sorted(found, key=lambda one: (-one.score, one.section.path)):
        best.setdefault(quote.section.path, quote)
    return list(best.values())


def _propose(index: Index, failure: Failure) -> list[Candidate]:
    """Each line proposes its own sections, so that a long log does not drown one error."""
    proposed = []
    for words in failure.lines:
        terms = list(dict.fromkeys([term for word in words for term in failure.terms(word)]))
        clause = ranking.any_of([index.term("terms", term) for term in terms[:_MAX_TERMS]])
        for rank, (score, address) in enumerate(index.find(clause, _SECTIONS_PER_LINE)):
            proposed.append((score / (1 + rank), address))
    proposed.sort(key=lambda match: -match[0])
    addresses = {(address.segment_ord, address.doc): address for _, address in proposed}
    return [Candidate(index, address) for address in list(addresses.values())[:_MAX_SECTIONS]]


def _with_successor(vault: Vault, index: Index, quote: Quote) -> list[Hit]:
    """A note that supersedes this one comes first, though it need not quote the error."""
    section = quote.section
    section.score = quote.score
    fix = _fix(quote)
    if fix:
        # Whichever line `hits.describe` takes for the best match, this is its answer.
        numbers = section.shown["numbers"]
        section.shown["answers"] = [
            {**fix, "first": numbers[0], "last": numbers[-1], "certain": True}
        ]
    query = Query(index, [(" ".join(quote.words), OWN)], chat=False)
    standing = stand_ins.for_captures(query, [section], [])[:1]
    shown = selection.with_successors(query, standing, 1)
    found = [hits.describe(vault, query, one) for one in shown]
    return [hit for hit in found if hit]


def _fix(quote: Quote) -> Answer | None:
    """Where the indexer saw no answer, the text that follows the error stands in."""
    answer = quote.answer()
    if answer:
        return answer
    shown = quote.section.shown
    start = quote.place
    if len(wording.words(shown["lines"][start])) < len(quote.words) + _OWN_WORDS:
        start += 1
    numbers = []
    lines: list[str] = []
    for number, line in zip(shown["numbers"][start:], shown["lines"][start:], strict=True):
        is_full = sum(map(len, lines)) >= snippets.MAX_CHARS
        if is_full or number in shown["notice_lines"] or line.startswith(("# ", "##")):
            break
        if line and number not in shown["bare"]:
            numbers.append(number)
            lines.append(text.one_line(line))
    if not lines:
        return None
    return {"first": 0, "last": 0, "certain": True, "number": numbers[0], "lines": lines}
