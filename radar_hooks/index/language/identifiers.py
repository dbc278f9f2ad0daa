"""Which of a prompt's words are "coined": written as only a name, path, version or code is.

A rare coined word always gets a line, so each form that is accepted here costs stray lines.
"""

from __future__ import annotations

from radar_hooks.index.language import analysis, stemming
from radar_hooks.index.language.lexicon import RARE, Lexicon
from radar_hooks.index.language.spelling import fold_word

_COMMON_FOLDERS = frozenset(
    "bin cache config dev etc home include lib library local log mnt opt private run sbin share "
    "src srv system32 tmp users usr var windows www".split()
)
_MAX_DEPTH = 12


def is_coined(lexicon: Lexicon, name: str, technical: bool, chunk: str) -> bool:
    """Tell E_ACCES, /etc/fstab and 1.9.7 from and/or, read-only, 10px and 2026."""
    if len(name) < 3 or lexicon.zipf(name) > RARE or analysis.is_whole(name):
        return False
    if name.isalpha() and stemming.is_cyrillic(name):
        return False  # the lexicon cannot tell a name from an everyday word here
    bare = chunk.strip(analysis.PUNCTUATION)
    if not technical:
        return len(name) > 4 and _is_set_off(name, bare, chunk)
    if len(name) == 3:  # wg0, but not a group of an IPv6 address
        return name[:2].isalpha() and name[2].isdigit() and name in bare and "::" not in chunk
    if ":" in name:
        return True
    if name[0].isdigit():
        return _is_coined_number(name, bare)
    if "/" in name:
        return bare[0] in "/~." or ":" in bare or "." in name or bare.count("/") > 1
    if name.isalpha() and "-" in bare and "_" not in bare:
        return _is_coined_with_hyphens(lexicon, name, bare)
    return True


def _is_coined_number(name: str, bare: str) -> bool:
    if name.isdigit():
        is_year = len(name) == 4 and name[:2] in ("19", "20")
        is_round = len(name.strip("0")) <= 2
        return not is_year and not is_round and "-" not in bare
    if "." in name:
        return name[-1].isdigit()
    rest = name.lstrip(analysis.DIGITS)
    return rest.isalnum() and not rest.isalpha()  # letters alone are a unit


def _is_coined_with_hyphens(lexicon: Lexicon, name: str, bare: str) -> bool:
    head = analysis.compound_head(bare)
    if head:
        _, identifiers = analysis.split(head)
        if name in identifiers:
            return is_coined(lexicon, name, True, head)
    if bare.count("-") > 1:
        return True
    words, _ = analysis.split(bare)
    return any(lexicon.zipf(word) == RARE for word in words)


def _is_set_off(word: str, bare: str, chunk: str) -> bool:
    """Say whether the word is in capitals or backticks, ends a path, or names a dotfile."""
    if bare.isupper() or word.upper() in bare or chunk[0] == "`":
        return True
    if fold_word(bare).endswith(f"/{word}"):
        return True
    before, dotfile, _ = chunk.partition(f".{word}")
    return bool(dotfile) and (not before or before[-1] in "/\\(\"'=")


def folders(chunk: str) -> list[str]:
    """List the folders above an absolute path, nearest first, but not those of every machine."""
    if "://" in chunk:
        return []
    found = []
    for token in analysis.tokens(chunk):
        if not token.startswith("/"):
            continue
        segments = fold_word(token).strip(analysis.JOINERS).split("/")[:_MAX_DEPTH]
        for depth in range(len(segments) - 1, 1, -1):
            is_home = depth == 2 and segments[0] in ("home", "users")
            if not is_home and not _COMMON_FOLDERS.issuperset(segments[:depth]):
                found.append("/".join(segments[:depth]))
    return found
