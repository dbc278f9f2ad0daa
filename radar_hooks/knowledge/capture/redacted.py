"""Know a redacted secret in a memory file, so that an import does not bring it back.

Nothing about a secret is added to the vault. A note's masked line is filled with the file's words
until it has the hash under which it was imported. For the day that the note is gone, the machine
that redacted keeps a hash, but only of what stands in its own memory files anyway.
"""

import hashlib
import itertools
import os
import re
from collections.abc import Collection, Iterable, Iterator

from radar_hooks.core.secrets.secrets import MASK
from radar_hooks.core.store import kinds, local
from radar_hooks.knowledge.capture import memory_text
from radar_hooks.knowledge.capture.memories import Memory
from radar_hooks.knowledge.notes.past.eraser import MIN_CHARS

_MOST_HASHED = 50_000_000  # characters, for one masked piece
_MOST_FILLINGS = 50_000
_WORDS = (r"\S+", r"[^\s\"'`]+", r"[^\s\"'`=:@,;()<>\[\]|*/]+", r"\w+")


def remember(secrets: list[str], memories: list[Memory]) -> list[str]:
    """Return the memory files that hold one of the secrets."""
    holders = []
    stored = local.read_json(kinds.REDACTED_MEMORIES.path())
    salt = stored.get("id") or os.urandom(8).hex()
    marks = stored.get("marks", {})
    for secret, memory in itertools.product(secrets, memories):
        if secret in _all_of(memory):
            holders.append(memory["origin"])
            marks[_hash(salt, secret)] = len(secret)
    if holders:
        local.write_json(kinds.REDACTED_MEMORIES.path(), {"id": salt, "marks": marks}, durable=True)
    return sorted(set(holders))


def remembered_in(memory: Memory) -> set[str]:
    stored = local.read_json(kinds.REDACTED_MEMORIES.path())
    marks = stored.get("marks", {})
    text = _all_of(memory)
    found: set[str] = set()
    for length in set(marks.values()):
        parts = (text[start : start + length] for start in range(len(text) - length + 1))
        found.update(part for part in parts if _hash(stored["id"], part) in marks)
    return found


def _all_of(memory: Memory) -> str:
    return f"{memory['title']}\n{memory['text']}"


def _hash(salt: str, text: str) -> str:
    return hashlib.sha256((salt + text).encode(errors="replace")).hexdigest()


def masked_in(body: str, text: str, imported: Collection[str]) -> set[str]:
    """Return what the note's body masks of the file's text. `imported` are its pieces' `said`."""
    if MASK not in body:
        return set()
    lines = body.split("\n")
    unseen = sorted(_words(text) - _words(body))
    found: set[str] = set()
    for piece in memory_text.pieces(body):
        masked = "\n".join(lines[piece.lines.start : piece.lines.stop])
        if MASK not in masked or piece.said in imported:  # then the import itself masked it
            continue
        tries = min(_MOST_FILLINGS, _MOST_HASHED // len(masked))
        for filling in itertools.islice(_fillings(masked, text, unseen), tries):
            if memory_text.said(_filled(masked, filling)) in imported:
                found.update(filling)
                break
    return found - {MASK}


def _words(text: str) -> set[str]:
    words = {word for pattern in _WORDS for word in re.findall(pattern, text)}
    words |= {word.rstrip(".,;:!?)") for word in words}
    return {word for word in words if len(word) >= MIN_CHARS}


def _fillings(masked: str, text: str, words: list[str]) -> Iterator[tuple[str, ...]]:
    """Yield guesses, each with one text for every mask."""
    for word in words:
        yield (word,) * masked.count(MASK)
    options = []
    for line in masked.split("\n"):
        for before, after in itertools.pairwise(line.strip().split(MASK)):
            options.append([MASK, *_between(before, after, text)])
    yield from itertools.product(*options)


def _between(before: str, after: str, text: str) -> Iterable[str]:
    """This finds a secret of several words, and one that is part of a word."""
    found = {}
    for line in map(str.strip, text.split("\n")):
        start = line.find(before)
        if start < 0:
            continue
        rest = line[start + len(before) :]
        if after:
            rest = rest[: max(0, rest.find(after, MIN_CHARS))]
        if len(rest) >= MIN_CHARS:
            found[rest] = True
    return found


def _filled(masked: str, filling: tuple[str, ...]) -> str:
    first, *rest = masked.split(MASK)
    return first + "".join(secret + after for secret, after in zip(filling, rest, strict=True))
