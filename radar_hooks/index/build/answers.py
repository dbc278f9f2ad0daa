"""Find the errors and questions in a note, and the line that answers each.

This runs at index time, since the hook has no regular expressions.
"""

import bisect
import re
from dataclasses import dataclass
from enum import Enum, auto

from radar_hooks.core import lazy_re
from radar_hooks.index.build.sections import Section
from radar_hooks.index.language import failures
from radar_hooks.index.rank.snippets import MAX_CHARS
from radar_hooks.index.records import Answer
from radar_hooks.index.statements.outline import FOOTNOTE
from radar_hooks.vault.markdown.note import Note

_REACH = 30  # lines below an error in which its fix is looked for
_NEAR = 6  # lines, if no label says that it is the fix
_MIN_WORDS = 3

_LABEL_WORDS = {
    "question": "q|f|question|frage",
    "error": "error|error message|symptoms?|symptome|problem|fehler|fehlermeldung|meldung",
    "cause": "(?:root )?cause|reason|why|explanation|ursache|grund|erklärung",
    "fix": "a|answer|fix|fixed|solution|workaround|resolution|remedy|how to fix(?: it)?"
    "|antwort|lösung|loesung|abhilfe|behebung",
}
_LAST_WORD = lazy_re.compile(r"[a-z]+[.,]?$")  # of a wrapped sentence
# "Fix:", "- **Fix.**", "## The fix" and the like at the start of a line. This and `_REMEDY` read
# lower case, which is several times as quick as ignoring case.
_LABEL = lazy_re.compile(
    r"[\W\d_]*+(?:(?:the|die|der|das) )?(?:"
    + "|".join(f"(?P<{label}>{words})" for label, words in _LABEL_WORDS.items())
    + r")(?: ?\d+)?(?:[*_]*:[*_]*|\.?(?:\*\*|__)|\W*$)"
)
_HOW = lazy_re.compile(r"[\W\d]*(?:how (?:to|do|can)|why|wie|warum|wieso) ", re.IGNORECASE)
# The forms in which programs report an error. Code that merely handles one has none of them.
_MESSAGE = lazy_re.compile(
    r"(?:^|[\s`\"(])(?:(?i:error|fatal|panic|fehler)(?:\[\w+\])?: \S"
    r"|(?<!except )[\w.:]{1,80}(?:Error|Exception)(?: \(.*\))?: \S|(?:ERROR|FATAL|FAILED|ERR!)\W"
    r"|error [A-Z]+\d+|Traceback \(most|E[A-Z]{4,12}: )"
    r"|: (?i:command not found|permission denied|no such file|connection refused"
    r"|no matches found|keine berechtigung|zugriff verweigert)"
)
_QUOTED = lazy_re.compile(r"`[^`]+`|\"[^\"]+\"|[„“][^„“”]+[“”]")
_REMEDY = lazy_re.compile(
    r"\b(?:fix(?:e[sd])?|solves?d?|solution|workaround|instead|avoid|lösung|hilft|half|behoben"
    r"|beheb\w+|stattdessen)\b|(?:^\W*|[.,;] )(?:run|use|add|set|put|just|try|remove|install)\b"
)
_SENTENCE_END = lazy_re.compile(r"[.!?][`\"”*]* +(?=[A-ZÄÖÜ`])")
_FRAME = lazy_re.compile(r'at \S+(?: \(.*\))?$|File ".*", line \d')
_OUTPUT_LANGUAGES = ("", "text", "txt", "plain", "plaintext", "log", "console", "output")

_BULLET = lazy_re.compile(r"(?:[-*+>] +|\d+[.)] +|\[[ xX]\] +)*")
_LINK = lazy_re.compile(
    r"!?\[\[[^\[\]]*\]\]|\[!\[[^\[\]]*\]\([^()]*\)\]\([^()]*\)"
    r"|!?\[[^\[\]]*\]\((?:[^()]|\([^()]*\))*\)|<?https?://\S+|^\[[^\[\]^]+\]: \S+$"
)
_PLACEHOLDER = lazy_re.compile(
    r"\{\{[^{}]*\}\}|<%[^%]*%>|^<[^<>]*>$|^\[[^\[\]]*\]$|^(?:TODO|TBD)\W*$"
)
_MAY_BE_BARE = lazy_re.compile(r"[\[{<]|http|TODO|TBD")
_KEY = lazy_re.compile(r"[\w*# -]{1,30}:[:*]* ")
_WORD = lazy_re.compile(r"[^\W_]")


class _Kind(Enum):
    TEXT = auto()
    BARE = auto()  # it says nothing when it is shown alone
    QUESTION = auto()
    ERROR = auto()
    POSSIBLE = auto()  # it may be a program's output, like anything in a fence or quote


@dataclass(slots=True)
class _Line:
    number: int
    text: str
    label: str | None = None  # a key of `_LABEL_WORDS`
    is_heading: bool = False
    block: int = 0  # the first line of the fence or quote that it stands in
    is_code: bool = False
    kind: _Kind = _Kind.TEXT


@dataclass
class Guide:
    """What the hook must know of a note's lines to choose among them."""

    bare: set[int]
    answers: list[Answer]

    def answers_to(self, numbers: list[int]) -> list[Answer]:
        """Return the answers to the lines of one ranked section. They may stand in the next."""
        if not numbers:
            return []
        start = bisect.bisect_left(self.answers, numbers[0], key=lambda answer: answer["last"])
        end = bisect.bisect_right(self.answers, numbers[-1], key=lambda answer: answer["first"])
        return self.answers[start:end]


def read(note: Note, sections: list[Section], notice_lines: set[int]) -> Guide:
    lines = _lines(note, sections, notice_lines)
    bare = {line.number for line in lines if line.kind is _Kind.BARE}
    lines = [line for line in lines if line.number > note.body_line and line.number not in bare]
    answers = []
    for start, end in _runs(lines):
        asked = lines[start:end]
        answer = _answer(asked, lines[end : end + _REACH])
        if not answer and asked[0].kind is _Kind.ERROR and asked[0].block:
            answer = _introduction(asked, lines[max(0, start - _NEAR) : start])
        if answer:
            answers.append(answer)
    return Guide(bare, answers)


def _lines(note: Note, sections: list[Section], notice_lines: set[int]) -> list[_Line]:
    """The text comes from the sections, where secrets are masked and comments are gone."""
    by_number: dict[int, _Line] = {}
    for section in sections:
        for number, shape, text in section.rows:
            # Of a long line, the first piece is enough.
            if number not in notice_lines and shape != FOOTNOTE and number not in by_number:
                by_number[number] = _Line(number, text, _label_of(text))
    for heading in note.headings:
        if heading.line + 1 in by_number:
            by_number[heading.line + 1].is_heading = True
    _mark_fences(note, by_number)
    for line in by_number.values():
        if line.is_code:
            continue
        above = by_number.get(line.number - 1, line)
        if line.text.startswith(">"):
            line.block = above.block or line.number
        line.kind = _kind_of(line)
        if line.block and _goes_on_with_error(above, line):
            line.kind = _Kind.ERROR
    return list(by_number.values())


def _label_of(text: str) -> str | None:
    label = _LABEL.match(text.lower())
    if not label or _LAST_WORD.match(text):
        return None
    return label.lastgroup


def _has_remedy(text: str) -> bool:
    return bool(_REMEDY.search(text.lower()))


def _goes_on_with_error(above: _Line, line: _Line) -> bool:
    """A quoted error may have several lines. Below a callout's title stands its answer."""
    if line.kind is not _Kind.POSSIBLE or above.kind is not _Kind.ERROR:
        return False
    is_quote = above.text.startswith(">") and not above.text.startswith("> [!")
    return is_quote and not _has_remedy(line.text)


def _mark_fences(note: Note, by_number: dict[int, _Line]) -> None:
    fenced: dict[int, list[_Line]] = {}
    opening = 0
    for place, fence in note.fences:
        if not fence:
            opening = 0
            continue
        line = by_number.get(place + 1)
        if not line:
            continue
        line.is_code = True
        if not opening:
            opening = line.number
        elif line.text.lstrip("> ").startswith(fence) and not _WORD.search(line.text):
            line.kind = _Kind.BARE
            opening = 0
            continue
        line.block = opening
        fenced.setdefault(opening, []).append(line)
    for first, *inside in fenced.values():
        first.kind = _Kind.BARE
        is_output = first.text.strip("`~>-* ").lower() in _OUTPUT_LANGUAGES
        kind = _Kind.POSSIBLE
        for line in inside:
            if _is_reported(line.text, is_output):
                kind = _Kind.ERROR
                break
        for line in inside:
            line.kind = kind
            if _is_bare(line.text):
                line.kind = _Kind.BARE


def _is_reported(text: str, is_output: bool) -> bool:
    if text.startswith(("#", "//", "$ ")) or text.endswith(("{", ",", ";")):
        return False  # a comment, a command or code
    if _message_in(text):
        return is_output or not _message_in(" ".join(_QUOTED.findall(text)))
    return is_output and failures.is_named(text)


def _message_in(text: str) -> re.Match[str] | None:
    return _MESSAGE.search(text) if _may_be_message(text) else None


def _may_be_message(text: str) -> bool:
    """Each form of `_MESSAGE` has one of these, which are found far more quickly."""
    return ": " in text or "ERR" in text or "FA" in text or "error " in text or "Traceback" in text


def _is_bare(text: str) -> bool:
    if not text[0].isalpha():
        text = _BULLET.sub("", text, count=1)
    if _starts_with_word(text.lstrip("# ")) and "{{" not in text and "<%" not in text:
        return False  # most end here
    opening = _MAY_BE_BARE.search(text)
    if not opening:
        return not _WORD.search(text)
    if not _WORD.search(text, 0, opening.start()) and not _WORD.search(_LINK.sub("", text)):
        return True
    if not _PLACEHOLDER.search(text.lstrip("# ")):
        return False
    key = _KEY.match(text)
    if key:
        text = text[key.end() :]
    return not _WORD.search(_PLACEHOLDER.sub("", text.lstrip("# ")))


def _starts_with_word(text: str) -> bool:
    return text[:1].isalnum() and not text.startswith(("http", "TODO", "TBD"))


def _kind_of(line: _Line) -> _Kind:
    text = line.text
    if _is_bare(text):
        return _Kind.BARE
    if text.startswith("|") or line.label in ("fix", "cause"):
        return _Kind.TEXT  # a table's row holds its own answer
    if _is_question(line):
        return _Kind.QUESTION
    if line.label == "error" or _message_in(text):
        return _Kind.ERROR
    names_failure = failures.is_named(text)
    if (names_failure or _may_be_message(text)) and _quotes_failure(text):
        return _Kind.ERROR
    tells_failure = names_failure and not _has_remedy(text)
    if tells_failure and line.is_heading:
        return _Kind.ERROR
    if tells_failure or line.block:
        return _Kind.POSSIBLE
    return _Kind.TEXT


def _is_question(line: _Line) -> bool:
    text = line.text
    if line.label == "question" or (line.is_heading and _HOW.match(text)):
        return True
    if not text.rstrip("*_# ").endswith(("?", "？")):
        return False
    if line.is_heading or text.endswith("**"):
        return True
    # What follows an item in a list of open questions is not its answer.
    return not text.startswith(("- ", "* ", "+ ")) and not _SENTENCE_END.search(text)


def _quotes_failure(text: str) -> bool:
    return any(map(_is_failure, _QUOTED.findall(text)))


def _is_failure(quoted: str) -> bool:
    return " " in quoted and bool(failures.is_named(quoted) or _message_in(quoted))


def _runs(lines: list[_Line]) -> list[tuple[int, int]]:
    """Return the places of each error, question, fence and quote."""
    runs: list[tuple[int, int]] = []
    for place, line in enumerate(lines):
        if line.kind is _Kind.TEXT:
            continue
        above = lines[place - 1]
        if place and line.block and (line.block, line.kind) == (above.block, above.kind):
            runs[-1] = (runs[-1][0], place + 1)
        else:
            runs.append((place, place + 1))
    return runs


def _answer(asked: list[_Line], below: list[_Line]) -> Answer | None:
    first = asked[0]
    below = _belonging(first, below)
    shown = _labelled_fix(below)
    if (
        not shown
        and first.kind is not _Kind.POSSIBLE
        and not first.is_code
        and not first.is_heading
    ):
        rest = _rest_of_line(first)
        if rest:
            return _record(asked, [_Line(first.number, rest), *_continuation(first, below)])
        if first.kind is _Kind.ERROR and _holds_its_fix(first):
            return None
    if not shown:
        shown = _likely_fix(first, below)
    if not shown:
        return None
    return _record(asked, shown)


def _introduction(asked: list[_Line], above: list[_Line]) -> Answer | None:
    """With nothing below a pasted error, the paragraph above it says what to make of it."""
    paragraph: list[_Line] = []
    for line in reversed(above):
        is_apart = bool(paragraph) and line.number != paragraph[0].number - 1
        if is_apart or line.is_heading or line.block or line.kind is _Kind.ERROR:
            break
        paragraph.insert(0, line)
    if not paragraph:
        return None
    return _record(asked, paragraph)


def _belonging(asked: _Line, below: list[_Line]) -> list[_Line]:
    """Return the lines up to the next subject, without those that only go on with the error."""
    kept: list[_Line] = []
    has_fix = False
    for line in below:
        is_fix = line.label == "fix" and not line.is_code
        is_step = is_fix or line.label in ("cause", "error")
        if line.kind is _Kind.QUESTION or (line.is_heading and not is_step):
            break
        if has_fix and line.is_heading:
            break
        has_fix = has_fix or is_fix
        if not is_fix and not kept and _is_more_output(asked, line):
            continue
        if line.kind is not _Kind.ERROR:
            kept.append(line)
        elif line.label == "error" and not line.is_code:
            if has_fix or (kept and not asked.is_heading):
                break
        elif has_fix or (asked.kind is _Kind.QUESTION and _holds_its_fix(line)):
            kept.append(line)
        elif kept and not asked.is_heading:
            break
    return kept


def _is_more_output(asked: _Line, line: _Line) -> bool:
    """Say whether the line is a stack frame, or the error that a line of prose announces."""
    if asked.kind is _Kind.QUESTION:
        return False
    is_announced = asked.label == "error" and asked.text.rstrip("*_").endswith(":")
    return bool(is_announced and line.block) or bool(_FRAME.match(line.text))


def _labelled_fix(below: list[_Line]) -> list[_Line]:
    for place, line in enumerate(below):
        if line.label == "fix" and not line.is_code:
            if _WORD.search(_LABEL.sub("", line.text.lower(), count=1)):
                return below[place:]
            return below[place + 1 :]
    return []


def _rest_of_line(line: _Line) -> str:
    """Return the sentences that follow the error or question in its own line."""
    start = 0
    message = _message_in(line.text)
    if message:
        start = message.end()
    for quoted in _QUOTED.finditer(line.text):
        if _is_failure(quoted[0]):
            start = max(start, quoted.end() - 2)
    if line.kind is _Kind.QUESTION:
        start = max(0, line.text.find("?"))
    end = _SENTENCE_END.search(line.text, start)
    if not start or not end or _has_remedy(_QUOTED.sub("", line.text[: end.start()])):
        return ""
    rest = line.text[end.end() :]
    is_set_off = line.kind is _Kind.QUESTION or _QUOTED.search(line.text[: end.end()])
    if len(rest.split()) < _MIN_WORDS or not (is_set_off or _has_remedy(rest)):
        return ""  # an error may have several sentences of its own
    return rest


def _continuation(first: _Line, below: list[_Line]) -> list[_Line]:
    """Return the rest of a wrapped paragraph."""
    return [line for step, line in enumerate(below, 1) if line.number == first.number + step]


def _holds_its_fix(line: _Line) -> bool:
    """Say whether this is advice about an error, as in "On `access denied`, log in again"."""
    text = line.text
    if line.label == "error" or not _quotes_failure(text):
        return False
    after = _QUOTED.split(text)[-1]
    return _has_remedy(_QUOTED.sub("", text)) or len(after.split()) >= _MIN_WORDS


def _likely_fix(asked: _Line, below: list[_Line]) -> list[_Line]:
    """Start right below, unless an explanation would leave no room for the remedy."""
    below = [line for line in below if not line.is_heading]
    if asked.kind is _Kind.QUESTION or sum([len(line.text) for line in below[:_NEAR]]) <= MAX_CHARS:
        return below
    size = 0
    paragraph = 0
    for place, line in enumerate(below[:_NEAR]):
        size += len(line.text)
        above = below[place - 1]
        if above.number != line.number - 1 or above.text.endswith((".", "!")):
            paragraph = place
        if not line.is_code and _has_remedy(line.text):
            if size > MAX_CHARS:
                return below[paragraph:]
            break
    return below


def _record(asked: list[_Line], shown: list[_Line]) -> Answer:
    texts = [shown[0].text]
    for line in shown[1:]:
        if line.is_heading or len(" ".join(texts)) >= MAX_CHARS:
            break
        texts.append(line.text[:MAX_CHARS])
    return {
        "first": asked[0].number,
        "last": asked[-1].number,
        "certain": asked[0].kind is not _Kind.POSSIBLE,
        "number": shown[0].number,
        "lines": texts,
    }
