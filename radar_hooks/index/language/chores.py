"""Prompts that ask for routine work, on which no note bears."""

from __future__ import annotations

from radar_hooks.index.language import analysis
from radar_hooks.index.language.spelling import fold_word
from radar_hooks.index.language.stopwords import (
    CHAT_WORDS,
    CHORE_WORDS,
    POINTING_WORDS,
    ROUTINE_WORDS,
)

COMMAND = "command"
LINK = "link"
ROUTINE = "routine"
STEERING = "steering"
_MAX_CHUNKS = 30
_AROUND_LINK = "<>/" + analysis.PUNCTUATION
_QUESTION_WORDS = frozenset("how why what where which wie warum wieso was wo welche".split())


def kind(asked: str) -> str:
    """Return what kind of chore the prompt is, or nothing if it may have a subject."""
    chunks = asked.split(maxsplit=_MAX_CHUNKS)
    if not chunks or len(chunks) > _MAX_CHUNKS:
        return ""
    has_command = _is_command(chunks[0])
    if has_command:
        chunks = chunks[1:]
    spelled = set()
    words = set()
    for chunk in analysis.chunks(" ".join([one for one in chunks if not is_link(one)])):
        plain, identifiers = analysis.split(chunk)
        is_number = chunk.strip(analysis.PUNCTUATION).isdigit() and len(chunk) < 3
        if identifiers and not is_number and not (plain and chunk.count("/") == 1):
            return ""
        spelled.add(fold_word(chunk.strip(analysis.PUNCTUATION)))
        words.update(plain)
    if words - CHAT_WORDS - CHORE_WORDS - ROUTINE_WORDS:
        return ""
    if spelled & _QUESTION_WORDS:
        return ""  # "how do we merge?" asks for knowledge
    if has_command:
        return COMMAND
    if any(map(is_link, chunks)):
        return LINK
    if words & CHORE_WORDS:
        return ROUTINE
    if words <= CHAT_WORDS and not spelled & POINTING_WORDS:
        return STEERING
    return ""


def cites(lines: list[str], asked: str) -> bool:
    """Say whether these lines hold one of the prompt's links whole, and not just its start."""
    links = {chunk.strip(_AROUND_LINK) for chunk in asked.split() if is_link(chunk)}
    for line in lines:
        if any(chunk.strip(_AROUND_LINK) in links for chunk in line.replace("](", " ").split()):
            return True
    return False


def is_link(chunk: str) -> bool:
    return chunk.lstrip("<(").startswith(("http://", "https://"))


def split_command(asked: str) -> tuple[str, str]:
    """Return the slash command that opens the prompt, or nothing, and the rest."""
    first = "".join(asked.split(maxsplit=1)[:1])
    if not _is_command(first):
        return "", asked
    return first, asked.lstrip().removeprefix(first)


def _is_command(chunk: str) -> bool:
    """Tell /review and /plugin:check from /etc/fstab, and Codex's $review from $HOME."""
    is_marked = chunk.startswith("/") or (chunk.startswith("$") and chunk.islower())
    return is_marked and chunk[1:2].isalpha() and not set(chunk[1:]) & set("/.=")
