"""Choose what to show of a section."""

from __future__ import annotations

from radar_hooks.core import text
from radar_hooks.index.language import analysis
from radar_hooks.index.rank import signals
from radar_hooks.index.rank.query import Query, Word
from radar_hooks.index.rank.signals import Candidate
from radar_hooks.index.statements import cues, outline, statement
from radar_hooks.index.statements.outline import Block
from radar_hooks.index.statements.statement import Statement

TYPE_CHECKING = False
if TYPE_CHECKING:
    from radar_hooks.index.records import Answer

MAX_CHARS = 240  # an answer takes no further line beyond this
_MAX_WHOLE = 500  # bytes of a note that may come whole

# What a line is worth, beside the weight of the prompt's words in it.
_ANY_LINE = 0.01
_TITLE_LINE = 0.001  # the title is shown anyway
_HEADING_FACTOR = 0.6  # also for a line of the header
_CLAIM_FACTOR = 1.25
_POINTER_FACTOR = 0.7  # a label or a link names the subject and states nothing
_RESULT_FACTOR = 1.5  # under a heading such as "Decision"
_ASIDE_FACTOR = 0.4  # under one such as "References"
_NEARBY = 0.6  # for a word that stands only in the line above or below, in the same paragraph
_MIN_STATING = 5  # words
_CLOSE_FACTOR = 1.5
_CLOSEST_FACTOR = 1.6

# When a prompt repeats a line.
_MIN_REPEATED = 3  # words
_REPEATED = 0.6  # of its terms


def choose(query: Query, candidate: Candidate) -> tuple[Statement, str]:
    """Take the statement that matches best, or its answer if it is an error or a question.

    With it comes the whole note, if that is short and may stand in for the statement.
    """
    shown = candidate.shown
    blocks = outline.read(shown)
    place = _best_place(query, candidate, blocks)
    answer = _answer_to(query, candidate, place)
    if answer:
        return statement.of_answer(blocks, answer, shown["title"]), ""
    position, row = outline.find(blocks, place)
    if place < 0 or position < 0:
        return Statement(1, text.one_line(title_of(candidate)), [shown["title"]]), ""
    stems = [(word.terms[-1], word.weight) for word in query.words]
    terms = candidate.terms.split("\n")[place]
    if candidate.piece >= 0 and not signals.matches(query, terms, set(terms.split())):
        stems = []  # meaning tells which piece is close, but not which of its lines
    number = shown["numbers"][place]
    # What is corrected and what is not must not share a line.
    corrections = corrections_at(candidate, number)
    for end in range(position + 1, len(blocks)):
        if corrections_at(candidate, blocks[end].first) != corrections:
            del blocks[end:]
            break
    found = statement.at(blocks, position, row, stems, shown["title"])
    if number < shown["body"] or shown["notice_count"] or not shown["is_whole"]:
        return found, ""
    return found, _whole(blocks, shown["title"])


def _whole(blocks: list[Block], title: str) -> str:
    body = [one for one in blocks if one.kind != outline.PROPERTY and one.text != title]
    words = " ".join(map(statement.flattened, body))
    if text.size(words) > _MAX_WHOLE:
        return ""
    return text.one_line(words)


def title_of(candidate: Candidate) -> str:
    """A template's title is a placeholder, so its file's name stands in."""
    title = candidate.shown["title"]
    if title.startswith(("{{", "<%")) and title.endswith(("}}", "%>")):
        return candidate.path.rpartition("/")[2].rpartition(".")[0]
    return title


def corrections_at(candidate: Candidate, number: int) -> list[str]:
    """Return the corrections of the sections that this line stands in."""
    found = candidate.shown["corrections"]
    return [one["text"] for one in found if one["first"] <= number <= one["last"]]


def _best_place(query: Query, candidate: Candidate, blocks: list[Block]) -> int:
    """Return the best line's place, or -1."""
    shown = candidate.shown
    closeness = _closeness(candidate)
    by_line = candidate.terms.split("\n")
    matches = signals.matches_by_line(query, candidate)
    block_of = {place: block for block in blocks for place in block.places}
    by_heading = _heading_factors(blocks, shown["title"])
    best_worth = -1.0
    best_place = -1
    rows = zip(shown["numbers"], shown["lines"], by_line, strict=False)
    for place, (number, line, terms) in enumerate(rows):
        is_eligible = bool(terms) and number not in shown["bare"]
        if candidate.quoted:
            is_eligible = place in candidate.quoted
        if not is_eligible or shown["shapes"][place] == outline.FOOTNOTE:
            continue
        found = matches[place]
        worth = (_ANY_LINE + signals.total_weight(found)) * closeness.get(place, 1)
        if number in shown["notice_lines"]:
            place = _corrected_place(candidate, place)
            if place < 0 or not found:
                continue
        elif found and not candidate.quoted and _is_answered_heading(query, candidate, place):
            pass  # it stands for its answer, which is prose
        elif line.lstrip("# ") == shown["title"]:
            worth = _TITLE_LINE
        elif line.startswith("#") or number < shown["body"]:
            worth *= _HEADING_FACTOR
        elif found and place in block_of:
            worth += _NEARBY * _weight_nearby(block_of[place], place, matches)
            if worth * (_CLAIM_FACTOR * by_heading[block_of[place]]) <= best_worth:
                continue  # however it is worded
            worth *= _stating_factor(block_of[place], line) * by_heading[block_of[place]]
        if worth > best_worth:
            best_worth = worth
            best_place = place
    return best_place


def _heading_factors(blocks: list[Block], title: str) -> dict[Block, float]:
    factors = {}
    factor = 1.0
    for block in blocks:
        if block.kind == outline.HEADING and block.text != title:
            factor = 1.0
            if cues.names_result(block.text):
                factor = _RESULT_FACTOR
            elif cues.names_aside(block.text):
                factor = _ASIDE_FACTOR
        factors[block] = factor
    return factors


def _weight_nearby(block: Block, place: int, matches: list[dict[Word, float]]) -> float:
    """Where a sentence is wrapped must not decide whether it wins."""
    if block.kind == outline.COMMANDS:
        return 0.0
    nearby: dict[Word, float] = {}
    for other in (place - 1, place + 1):
        if other >= 0 and other in block.places:
            nearby |= matches[other]
    new = {word: share for word, share in nearby.items() if word not in matches[place]}
    return signals.total_weight(new)


def _stating_factor(block: Block, line: str) -> float:
    is_link = line.lstrip("-*+ ").startswith(("[[", "See ", "Siehe ")) or "](" in line
    is_label = len(block.text.split()) < _MIN_STATING and not block.text.endswith((".", ":"))
    if block.kind != outline.COMMANDS and cues.claims(line):
        return _CLAIM_FACTOR
    if is_link or is_label:
        return _POINTER_FACTOR
    return 1.0


def _is_answered_heading(query: Query, candidate: Candidate, place: int) -> bool:
    """Say whether this heading is a question or an error. A title must be repeated too."""
    shown = candidate.shown
    line = shown["lines"][place]
    if not line.startswith("#"):
        return False
    if line.lstrip("# ") == shown["title"] and not _is_repeated(query, candidate, place):
        return False
    return any(answer["first"] == shown["numbers"][place] for answer in shown["answers"])


def _corrected_place(candidate: Candidate, notice_place: int) -> int:
    """A match in a section's notice counts for the nearest line of that section. -1 is none."""
    shown = candidate.shown
    numbers = shown["numbers"]
    corrections = corrections_at(candidate, numbers[notice_place])
    if not corrections:
        return -1
    for place in [*range(notice_place, len(numbers)), *reversed(range(notice_place))]:
        number = numbers[place]
        is_text = number not in shown["notice_lines"] and number not in shown["bare"]
        if is_text and corrections[0] in corrections_at(candidate, number):
            return place
    return -1


def _answer_to(query: Query, candidate: Candidate, place: int) -> Answer | None:
    if place < 0 or candidate.quoted:
        return None  # whoever searches for a phrase wants to see it
    number = candidate.shown["numbers"][place]
    for answer in candidate.shown["answers"]:
        is_its_answer = answer["first"] <= number <= answer["last"]
        if is_its_answer and (answer["certain"] or _is_repeated(query, candidate, place)):
            return answer
    return None


def _is_repeated(query: Query, candidate: Candidate, place: int) -> bool:
    """Say whether the prompt already holds most of the line."""
    terms = set(candidate.terms.split("\n")[place].split())
    repeated = terms.intersection(query.by_term)
    words = {query.by_term[term] for term in repeated}
    return len(words) >= _MIN_REPEATED and len(repeated) >= _REPEATED * len(terms)


def _closeness(candidate: Candidate) -> dict[int, float]:
    """Return a factor for each line of the piece that is closest in meaning, by its place."""
    if candidate.piece < 0:
        return {}
    from radar_hooks.index.language import pieces

    lines = candidate.shown["lines"]
    starts = [start for start, _ in pieces.cut(candidate.shown["title"], lines)]
    if len(starts) <= max(1, candidate.piece):
        return {}
    edges = [*starts, len(lines)]
    start = edges[candidate.piece]
    end = edges[candidate.piece + 1]
    factors = dict.fromkeys(range(start, end), _CLOSE_FACTOR)
    # Pieces are cut by length, so their edges may belong to another subject.
    factors[(start + end) // 2] = _CLOSEST_FACTOR
    return factors


def matching_chunks(query: Query, snippet: str) -> list[str]:
    """List the snippet's runs of text that hold a word of the prompt."""
    found = set()
    for chunk in snippet.split():
        terms = analysis.note_terms(chunk)
        if signals.matches(query, " ".join(terms), set(terms)):
            found.add(chunk)
    return sorted(found)
