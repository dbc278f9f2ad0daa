"""What stays the same when an error comes again: its words, without paths, ids and times."""

from __future__ import annotations

from itertools import pairwise

from radar_hooks.index.language import failures, unseen
from radar_hooks.index.language.spelling import fold_word, normalize

Words = tuple[str, ...]

_EDGE_LINES = 60
_MAX_LINE = 600  # characters
_CODE_LETTERS = 5  # TS2304 and E0502 are codes, while a longer mix of letters and digits is an id
_SHORTEST_HASH = 7
_HEX = "0123456789abcdef"
_SPACES = str.maketrans(failures.SIGNS + "\\", " " * len(failures.SIGNS) + "/")
_PATH_MARK = "/"
_STATUS = ("code", "status", "exit", "error", "fehler")
_STATUS_WORDS = 10  # a longer line also names a cause
_HIGHEST_STATUS = 255


def lines_of(output: str) -> dict[Words, str]:
    """Return the lines at both ends of an output by their words. Repeated ones count once."""
    lines = failures.ends(output).splitlines()
    found: dict[Words, str] = {}
    for edge in (reversed(lines), lines):
        most = len(found) + _EDGE_LINES
        for line in edge:
            if len(found) == most:
                break
            if len(line) > _MAX_LINE:
                line = f"{line[: _MAX_LINE // 2]} {line[-_MAX_LINE // 2 :]}"
            said = words(line)
            if len(said) > 1 and not _only_reports_status(line, said):
                found.setdefault(said, line)
    return found


def words(line: str) -> Words:
    """Drop numbers and ids. Of a path or dotted name, keep the last part with a mark before it."""
    if not line.isascii():
        line = normalize(unseen.for_matching(line))
    found = []
    chunks = fold_word(line).replace("n't", " not").translate(_SPACES).split()
    for chunk, following in pairwise([*chunks, ""]):
        chunk = chunk.rstrip("/.").strip("-_")
        if "/" in chunk or "." in chunk:
            name = chunk.rpartition("/")[2]
            if not _is_id(name.lstrip(".")):
                found.append(_PATH_MARK + name)
        elif not _is_id(chunk) or failures.is_http_status(chunk, following):
            found.append(chunk)
    return tuple(found)


def is_path(word: str) -> bool:
    return word.startswith(_PATH_MARK)


def without_paths(said: Words) -> Words:
    return tuple([word for word in said if not is_path(word)])


def signature(line: str) -> str:
    """Return the words by which a line is known again, whichever files it names."""
    return " ".join(words(failures.without_paths(line)))


def tells_of_trouble(said: Words) -> bool:
    return failures.is_hinted_at(" ".join([word.removeprefix(_PATH_MARK) for word in said]))


def _only_reports_status(line: str, said: Words) -> bool:
    """A wrapper ends every failure alike, as in "Command failed with exit code 1"."""
    if len(said) > _STATUS_WORDS:
        return False
    *before, last = line.lower().translate(_SPACES).rstrip(". ").split()
    is_exit_status = last.isdecimal() and len(last) <= 3 and int(last) <= _HIGHEST_STATUS
    return is_exit_status and bool(before) and before[-1] in _STATUS


def _is_id(word: str) -> bool:
    if word.isalpha():
        return False
    if not word[:1].isalpha():
        return True
    if sum(map(str.isdigit, word)) < 2:
        return False
    stem = word.rstrip("0123456789")
    is_code = stem.isalpha() and len(stem) <= _CODE_LETTERS
    is_hash = len(word) >= _SHORTEST_HASH and not word.strip(_HEX)
    return is_hash or not is_code
