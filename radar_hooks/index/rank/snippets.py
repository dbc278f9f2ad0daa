"""Choose what to show of a section."""

from __future__ import annotations

from radar_hooks.core import text
from radar_hooks.index.language import analysis
from radar_hooks.index.language.spelling import fold_word
from radar_hooks.index.rank import signals
from radar_hooks.index.rank.query import Query
from radar_hooks.index.rank.signals import Candidate

TYPE_CHECKING = False
if TYPE_CHECKING:
    from radar_hooks.index.records import Answer

ELLIPSIS = "…"
MAX_CHARS = 240
_MARGIN = 40  # characters around a matching word

# What a line is worth, beside the weight of the prompt's words in it.
_ANY_LINE = 0.01
_TITLE_LINE = 0.001  # the title is shown anyway
_HEADING_FACTOR = 0.6  # also for a line of the header
_CLOSE_FACTOR = 1.5
_CLOSEST_FACTOR = 1.6

# When a prompt repeats a line.
_MIN_REPEATED = 3  # words
_REPEATED = 0.6  # of its terms


class Choice:
    """A line to show, and the lines to show after it."""

    def __init__(self, number: int, line: str, following: list[str], is_answer: bool) -> None:
        self.number = number
        self.line = line
        self.following = following
        self.is_answer = is_answer  # it is read from its start, wherever the prompt's words are


def choose(query: Query, candidate: Candidate) -> Choice:
    """Take the line that matches best, or its answer if it is an error or a question."""
    shown = candidate.shown
    place, has_word = _best_place(query, candidate)
    if place < 0:
        return Choice(1, title_of(candidate), [], is_answer=False)
    answer = _answer_to(query, candidate, place)
    if answer:
        first, *rest = [text.one_line(line) for line in answer["lines"]]
        return Choice(answer["number"], first, rest, is_answer=True)
    line = shown["lines"][place]
    if line.startswith(("# ", "##")):
        line = line.lstrip("# ")
    following: list[str] = []
    if candidate.piece >= 0 and not has_word:
        # Meaning tells which piece is close, but not which of its lines, so show as much as fits.
        following = _prose_after(candidate, place, MAX_CHARS - len(line))
    return Choice(shown["numbers"][place], line, following, is_answer=False)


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


def _best_place(query: Query, candidate: Candidate) -> tuple[int, bool]:
    """Return the best line's place or -1, and whether it has a word of the prompt."""
    shown = candidate.shown
    closeness = _closeness(candidate)
    best_worth = -1.0
    best_place = -1
    has_word = False
    rows = zip(shown["numbers"], shown["lines"], candidate.terms.split("\n"), strict=False)
    for place, (number, line, terms) in enumerate(rows):
        is_eligible = bool(terms) and number not in shown["bare"]
        if candidate.quoted:
            is_eligible = place in candidate.quoted
        if not is_eligible:
            continue
        found = signals.matches(query, terms, set(terms.split()))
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
        if worth > best_worth:
            best_worth = worth
            best_place = place
            has_word = bool(found)
    return best_place, has_word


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
    if candidate.quoted:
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


def _prose_after(candidate: Candidate, place: int, room: int) -> list[str]:
    shown = candidate.shown
    corrections = corrections_at(candidate, shown["numbers"][place])
    found = []
    for number, line in zip(
        shown["numbers"][place + 1 :], shown["lines"][place + 1 :], strict=True
    ):
        if room <= 0 or corrections_at(candidate, number) != corrections:
            break
        is_text = number not in shown["notice_lines"] and number not in shown["bare"]
        if is_text and number >= shown["body"] and not line.startswith("#"):
            found.append(text.one_line(line))
            room -= len(found[-1]) + 1
    return found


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


def shorten(query: Query, line: str, from_start: bool = False) -> str:
    """Cut a long line down to the stretch that holds most of the prompt, or to its start."""
    width = MAX_CHARS
    if text.size(line) > 2 * len(line):
        width //= 2  # a hook's room is counted in bytes, and these letters take three each
    if len(line) <= width:
        return line
    folded = fold_word(line)
    spots = [(folded.find(word.terms[-1]), word.weight) for word in query.words]
    spots = [(place, weight) for place, weight in spots if place >= 0 and not from_start]

    def weight_from(start: int) -> float:
        end = start + width - _MARGIN
        return sum([weight for place, weight in spots if start <= place < end])

    starts = [0, *sorted(max(0, place - _MARGIN) for place, _ in spots)]
    start = min(max(starts, key=weight_from), len(line) - width)
    word_start = line.rfind(" ", 0, start) + 1
    if start - word_start <= _MARGIN:  # some scripts have no spaces
        start = word_start
    end = start + width
    snippet = line[start:end].strip()
    if start > 0:
        snippet = ELLIPSIS + snippet
    if end < len(line):
        snippet += ELLIPSIS
    return snippet


def matching_chunks(query: Query, snippet: str) -> list[str]:
    """List the snippet's runs of text that hold a word of the prompt."""
    found = set()
    for chunk in snippet.split():
        terms = analysis.note_terms(chunk)
        if signals.matches(query, " ".join(terms), set(terms)):
            found.add(chunk)
    return sorted(found)
