"""Widen a line to the whole statement that it is part of."""

from __future__ import annotations

from radar_hooks.core import text
from radar_hooks.index.language.spelling import fold_word
from radar_hooks.index.statements import cues, cutting, governors
from radar_hooks.index.statements.cutting import UNDER
from radar_hooks.index.statements.outline import (
    CALLOUT,
    COMMANDS,
    FOLD,
    HEADING,
    ITEM,
    NEW_LINE,
    PROPERTY,
    TABLE_ROW,
    TEXT,
    Block,
)
from radar_hooks.index.statements.sentences import Span

TYPE_CHECKING = False
if TYPE_CHECKING:
    from radar_hooks.index.records import Answer

# All in bytes.
_MAX_STATEMENT = 400
_COMFORTABLE = 280  # up to here, the following sentences come along
_TIGHT = 160  # what is left of it among five long hits
_MAX_GOVERNOR = 120
_MARGIN = 30  # characters before a matching word
_COMMENTS = ("#", "//", "-- ", "/*", "<!--", "REM ")

Stems = list[tuple[str, float]]  # the prompt's words with their weights


class Statement:
    def __init__(self, number: int, words: str, sources: list[str]) -> None:
        self.number = number
        self.words = words
        self.sources = sources  # what the file must still say; the first stands at `number`
        self.focus = 0  # the character from which on the words matter most


def at(blocks: list[Block], position: int, row: int, stems: Stems, title: str) -> Statement:
    """Return the statement in this row of this block that holds most of the prompt.

    Without stems nothing tells which sentence is meant, so as much follows as fits.
    """
    block = blocks[position]
    start, end = _stretch(block, row, stems)
    words = text.one_line(block.text[start:end])
    if text.size(words) > _MAX_STATEMENT:
        words = cutting.fit(words, _MAX_STATEMENT, _focus(words, stems, _COMFORTABLE))
    number, _, line = block.rows[row]
    found = Statement(number, _opening(block, start) + words, [line, *block.lines_in(start, end)])
    if end == len(block.text):
        _add_what_follows(found, blocks, position, reads_on=not stems)
    elif block.kind == COMMANDS:
        found.words += f" {cutting.ELLIPSIS}"
    if block.kind == COMMANDS or end == len(block.text):
        _add_verdict(found, block, blocks[position + 1 :])
    _govern(found, governors.of(blocks, position, title))
    found.focus = found.words.find(words) + _focus(words, stems, _TIGHT)
    return found


def of_answer(blocks: list[Block], answer: Answer, title: str) -> Statement:
    """An answer is stored as lines, which may start and stop in the middle of a sentence."""
    lines = [" ".join(line.split()) for line in answer["lines"]]
    found = Statement(answer["number"], " ".join(lines), list(answer["lines"]))
    above = []
    for position, block in enumerate(blocks):
        if block.last < answer["number"]:
            continue
        if block.first <= answer["number"]:
            found.words = _sentence_around(block, lines[0])[0] + found.words
            above = governors.of(blocks, position, title)
        if lines[-1] in block.text:
            found.words += _sentence_around(block, lines[-1])[1]
            break
    found.words = cutting.fit(text.one_line(found.words), _MAX_STATEMENT)
    # The prompt has said the error or question, and a mere "Fix:" says nothing.
    warnings = [
        (block, words)
        for block, words in above
        if not answer["first"] <= block.last <= answer["last"]
        and words not in found.words
        and cues.has_reservation(words)
    ]
    _govern(found, warnings)
    return found


def _sentence_around(block: Block, line: str) -> tuple[str, str]:
    """Return the start of the sentence that runs into this line, and the end of its last."""
    first = block.text.find(line)
    last = first + len(line)
    head = tail = ""
    for start, end in block.parts():
        if start < first < end and not (line[0].isupper() and _is_apart(block.text[start:first])):
            head = block.text[start:first]
        if first >= 0 and start < last < end:
            tail = block.text[last:end]
    return head, tail


def _is_apart(above: str) -> bool:
    """A pasted error has no full stop, and a capital below it starts a new sentence."""
    return not cues.negates(" ".join(above.split()[-2:]))


def _govern(found: Statement, above: list[tuple[Block, str]]) -> None:
    shown = [cutting.fit(text.one_line(words), _MAX_GOVERNOR) for _, words in above]
    found.words = UNDER.join([*shown, found.words])
    for block, _ in above:
        found.sources += block.lines_in(0, len(block.text))


def flattened(block: Block) -> str:
    if block.kind == COMMANDS and "`" not in block.text:
        return f"`{block.text}`"
    if block.kind == FOLD:
        return block.rows[0][2]  # the tags show where it ends
    if block.kind == HEADING:
        return block.rows[0][2] + UNDER.rstrip()
    return block.text


def _stretch(block: Block, row: int, stems: Stems) -> Span:
    """Take the best sentence, those that it needs, and then those that fit."""
    parts = block.parts()
    texts = [block.text[start:end] for start, end in parts]
    row_start, row_end = block.spans[row]
    in_row = [one for one, (start, end) in enumerate(parts) if start < row_end and row_start < end]
    first = last = max(in_row or [0], key=lambda one: _weight(texts[one], stems))

    def fits(first: int, last: int, room: int) -> bool:
        if first < 0 or last >= len(parts):
            return False
        return text.size(block.text[parts[first][0] : parts[last][1]]) <= room

    if last + 1 < len(parts) and _takes_back(texts[last + 1]):
        last += 1
    if fits(first - 1, last, _MAX_STATEMENT) and _needs(texts[first], texts[first - 1]):
        first -= 1
    while fits(first, last + 1, _COMFORTABLE):
        last += 1
    while block.kind == COMMANDS and fits(first - 1, last, _COMFORTABLE):
        first -= 1
    return parts[first][0], parts[last][1]


def _needs(sentence: str, before: str) -> bool:
    return cues.points_back(sentence) or cues.has_reservation(before)


def _takes_back(sentence: str) -> bool:
    """Say whether it is like "Never do that.", and so about its neighbour."""
    return cues.negates(sentence) and cues.mentions_the_above(sentence)


def _opening(block: Block, start: int) -> str:
    """Return what must stay of the part of a block that is left out before `start`."""
    if not start:
        return ""
    if block.kind != COMMANDS:
        label = block.label()
        return f"{text.one_line(label)} {cutting.ELLIPSIS} " if label else ""
    for line in reversed(block.text[:start].split(NEW_LINE)):
        if line.startswith(_COMMENTS):
            comment = cutting.fit(text.one_line(line), _MAX_GOVERNOR)
            return f"{comment}{NEW_LINE}{cutting.ELLIPSIS} "
    return f"{cutting.ELLIPSIS} "


def _add_what_follows(found: Statement, blocks: list[Block], position: int, reads_on: bool) -> None:
    """A heading or a lead-in only announces the fact."""
    above = blocks[position]
    announces = _announces(above)
    for block in blocks[position + 1 :]:
        is_example = block.kind == COMMANDS and above.kind in (TEXT, ITEM)
        is_next = block.kind == above.kind and block.kind in (ITEM, TABLE_ROW)
        is_sibling = block.kind == ITEM == blocks[position].kind
        is_sibling = is_sibling and block.depth <= blocks[position].depth
        is_wanted = _announces(above) or is_example or (announces and is_next)
        if block.kind == FOLD and not block.text:
            break
        if block.kind == HEADING or not (reads_on or (is_wanted and not is_sibling)):
            break
        more = text.one_line(flattened(block))
        if block.kind == TABLE_ROW and not more.strip("|-: "):
            continue
        room = _MAX_STATEMENT - text.size(found.words)
        is_cut = text.size(more) > room
        if is_cut and (room < _MAX_GOVERNOR or not (reads_on or _announces(above))):
            if announces:
                found.words += f" {cutting.ELLIPSIS}"
            return
        found.words += (UNDER if above.kind == HEADING else " ") + cutting.fit(more, room)
        found.sources += block.lines_in(0, room)
        if is_cut:
            return
        above = block
    if above.kind == TEXT and _announces(above):
        found.words += f" {cutting.ELLIPSIS}"


def _announces(block: Block) -> bool:
    if block.kind in (COMMANDS, PROPERTY):
        return False
    return block.kind in (HEADING, CALLOUT, FOLD) or block.text.rstrip("*_").endswith(":")


def _add_verdict(found: Statement, judged: Block, below: list[Block]) -> None:
    """The sentence below a command, paragraph or list may be the one that forbids it."""
    for place, block in enumerate(below):
        start, end = block.parts()[0]
        sentence = text.one_line(block.text[start:end])
        if block.kind == ITEM == judged.kind:
            # Only its first inner item speaks of it, and the rest of the list is passed over.
            is_verdict = not place and block.depth > judged.depth and cues.negates(sentence)
            if not is_verdict:
                continue
        else:
            is_verdict = block.kind == TEXT and not sentence.rstrip("*_").endswith(":")
            is_verdict = is_verdict and _judges(sentence, judged, is_adjacent=not place)
        if is_verdict and sentence not in found.words:
            found.words += NEW_LINE + cutting.fit(sentence, _MAX_GOVERNOR)
            found.sources += block.lines_in(start, end)
        return


def _judges(sentence: str, judged: Block, is_adjacent: bool) -> bool:
    if judged.kind == COMMANDS and _takes_back(sentence):
        return True
    return cues.is_verdict(sentence) and (is_adjacent or cues.warns_of_several(sentence))


def _weight(sentence: str, stems: Stems) -> float:
    folded = fold_word(sentence)
    return sum([weight for stem, weight in stems if stem in folded])


def _focus(words: str, stems: Stems, room: int) -> int:
    """Return where the stretch starts that holds most of the prompt."""
    if text.size(words) <= room:
        return 0
    width = room * len(words) // text.size(words)
    folded = fold_word(words)
    stems = [(stem, weight) for stem, weight in stems if stem in folded]
    spots = {0}
    position = 0
    # Word by word, since folding changes a text's length.
    for word, folded_word in zip(words.split(" "), folded.split(" "), strict=True):
        for stem, _ in stems:
            if stem in folded_word:
                spots.add(max(0, position + folded_word.find(stem) - _MARGIN))
        position += len(word) + 1
    return max(sorted(spots), key=lambda start: _weight(words[start : start + width], stems))
