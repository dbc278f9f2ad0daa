"""How programs and people say that something went wrong, in English and German.

Hooks use this, so it does without `re`. Words are spelled as `spelling.fold_word` leaves them.
"""

from __future__ import annotations

from itertools import pairwise

from radar_hooks.core.text import uncoloured
from radar_hooks.index.language.spelling import fold_word

SIGNS = "!\"#$%&'()*+,:;<=>?@[]^`{|}~‘’‚“”„«»…"
_SPACES = {code: code for code in range(128)}  # `translate` is slow on what a table lacks
_SPACES.update(str.maketrans(SIGNS + "-", " " * (len(SIGNS) + 1)))
_END_CHARS = 20_000
_EDGE_LINES = 20  # after exit code 0, which must stay cheap
_MAX_LINE = 300  # characters
_LABELS = ("error", "fatal", "failed", "cannot", "could not", "unable", "npm err", "[E", "[F")


class _Wording:
    """Words and phrases, given with commas between them."""

    def __init__(self, listed: str) -> None:
        entries = [entry.strip() for entry in listed.split(",")]
        self._words = frozenset([entry for entry in entries if " " not in entry])
        self._phrases = [f" {entry} " for entry in entries if " " in entry]
        self._phrase_starts = frozenset([phrase.split()[0] for phrase in self._phrases])

    def is_in(self, words: list[str]) -> bool:
        if not self._words.isdisjoint(words):
            return True
        if self._phrase_starts.isdisjoint(words):
            return False
        line = f" {' '.join(words)} "
        return any(map(line.__contains__, self._phrases))


_UNKNOWN_NAME = """
    invalid, unknown, unrecognized, no such, not found, does not exist, did not match,
    cannot find, cannot open, unexpected argument, nicht gefunden, unbekannt, unbekannte,
    unbekannter, unbekanntes, ungueltig, ungueltige, ungueltiger, ungueltiges
"""
_UNKNOWN = _Wording(_UNKNOWN_NAME)
_FAILURE = _Wording(
    f"""{_UNKNOWN_NAME},
    error, errors, failed, failure, denied, refused, cannot, could not, unable to, missing,
    undefined, unexpected, timed out, not permitted, already in use, no space left,
    segmentation fault, fehler, fehlgeschlagen, verweigert, konnte nicht, kann nicht
    """
)
# In a note these are as often a name in code, or a word of ordinary prose.
_FAILURE_IN_OUTPUT = _Wording(
    "err, fail, fails, failing, failures, fatal, panic, panicked, crit, critical, emerg"
)
_FAILURE_ENDINGS = ("error", "exception", "fehler", "refused")  # of OSError or ECONNREFUSED
_COUNTED = frozenset("error errors fail failed failing failure failures fehler missing".split())
_WARNING = _Wording("warn, warning, warnung")
# Many messages name only what is in the way.
_OBSTACLE = _Wording(
    """
    aborted, rejected, forbidden, unauthorized, unsupported, illegal, expired, exceeded, busy,
    locked, unavailable, unreachable, corrupt, too many, too long, too large, not allowed,
    read only file, stale file, broken pipe, no matches found,
    abgebrochen, abgelehnt, abgelaufen, gesperrt
    """
)
_HINT = _Wording(
    "no, not, unable, already, abort, timeout, conflict, fault, nicht, kein, keine, fehlt, bereits"
)
# The words with which HTTP's reasons for a failure begin.
_HTTP_REASONS = frozenset(
    "bad conflict content forbidden gateway gone insufficient internal length locked method "
    "misdirected not payload payment precondition proxy range request service too unauthorized "
    "unprocessable unsupported uri".split()
)
_LABEL_WORDS = 2  # programs put "error" or "warning" first, or after their own name


def is_named(text: str) -> bool:
    """Say whether a text of any kind, such as a line of a note, names a failure or a warning."""
    words = _words(text)
    return _FAILURE.is_in(words) or _WARNING.is_in(words)


def is_reported(line: str) -> bool:
    """Say whether a line of a program's output reports a failure."""
    words = _words(line.replace("_", " "))
    if _FAILURE.is_in(words) or _FAILURE_IN_OUTPUT.is_in(words):
        return True
    return any(word.endswith(_FAILURE_ENDINGS) for word in words)


def is_hinted_at(line: str) -> bool:
    """Say whether a line that a failed command printed may be about its failure."""
    words = _words(line)
    if _HINT.is_in(words) or _OBSTACLE.is_in(words) or _WARNING.is_in(words):
        return True
    return _has_http_status(words) or is_reported(line)


def error_messages(output: str) -> list[str]:
    """Return the lines at both ends of an output that are errors, whatever its exit code."""
    lines = ends(output).strip().splitlines()
    edges = dict.fromkeys(lines[:_EDGE_LINES] + lines[-_EDGE_LINES:])
    return [line for line in edges if _is_error_message(line.strip()[:_MAX_LINE])]


def _is_error_message(line: str) -> bool:
    """Good runs speak of errors too, in the names of tests and files and in counts."""
    words = _words(line)
    if _has_http_status(words):
        return True
    is_message = line[:1].isupper() or ": " in line or '":' in line or line.startswith(_LABELS)
    if not is_message:
        return False
    said = " ".join([word for word in words if "_" not in word and "/" not in word])
    if not is_reported(said) and not _OBSTACLE.is_in(words):
        return False
    return not _counts_none(line) and not is_warning(line)


def is_http_status(word: str, following: str) -> bool:
    """Say whether two words begin a failure such as "502 bad gateway"."""
    return following in _HTTP_REASONS and len(word) == 3 and word.isdecimal() and word[0] in "45"


def _counts_none(line: str) -> bool:
    """Say whether a line is a count such as "12 passed, 0 failed" or "Errors: 0"."""
    words = _words(line)
    return any("0" in pair and not _COUNTED.isdisjoint(pair) for pair in pairwise(words))


def is_warning(line: str) -> bool:
    return _WARNING.is_in(_words(line)[:_LABEL_WORDS])


def calls_unknown(line: str) -> bool:
    """Say whether a line of output complains of a name, an option or a file that does not exist."""
    words = _words(line)
    return _UNKNOWN.is_in(words) or any("notfound" in word for word in words)


def ends(output: str) -> str:
    """Programs report an error first or last, so the middle of a long output is passed over."""
    if len(output) > 2 * _END_CHARS:
        output = f"{output[:_END_CHARS]}\n{output[-_END_CHARS:]}"
    return uncoloured(output)


def without_paths(line: str) -> str:
    return " ".join([chunk for chunk in line.split() if "/" not in chunk and "\\" not in chunk])


def _has_http_status(words: list[str]) -> bool:
    return any(map(is_http_status, words, words[1:]))


def _words(text: str) -> list[str]:
    """A path or a file's name stays in one piece, so that `error.log` names no failure."""
    text = fold_word(text).replace("can't", "cannot").replace("n't", " not")
    return [word.strip("._") for word in text.translate(_SPACES).split()]
