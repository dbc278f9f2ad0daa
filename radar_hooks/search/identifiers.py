"""Which of a prompt's words are written as only a name, path, version or code is. Each form costs stray lines."""

from __future__ import annotations

from radar_hooks.search import analysis
from radar_hooks.search.lexicon import RARE, Lexicon

_EVERYWHERE = frozenset(
    "bin cache config dev etc home include lib library local log mnt opt private run sbin share src srv system32 "
    "tmp users usr var windows www".split()
)


def is_coined(lexicon: Lexicon, name: str, technical: bool, chunk: str) -> bool:
    """Tell E_ACCES, /etc/fstab and 1.9.7 from and/or, read-only, 10px and 2026."""
    if len(name) < 3 or lexicon.zipf(name) > RARE:
        return False
    bare = chunk.strip(".,;:!?()\"'*`")
    if not technical:
        return len(name) > 4 and _is_set_off(name, bare, chunk)
    if len(name) == 3:  # wg0, but not a group of an IPv6 address
        return name[:2].isalpha() and name[2].isdigit() and name in bare and "::" not in chunk
    if ":" in name:
        return True
    if name.isdigit():
        return (
            not (len(name) == 4 and name[:2] in ("19", "20"))
            and len(name.strip("0")) > 2
            and "-" not in bare
        )
    if name[0].isdigit():
        rest = name.lstrip("0123456789")
        return name[-1].isdigit() if "." in name else rest.isalnum() and not rest.isalpha()
    if "/" in name:
        return bare[0] in "/~." or ":" in bare or "." in name or bare.count("/") > 1
    if name.isalpha() and "-" in bare and "_" not in bare:
        if (head := analysis.compound_head(bare)) and name in analysis.split(head)[1]:
            return is_coined(lexicon, name, technical, head)
        return bare.count("-") > 1 or any(
            lexicon.zipf(part) == RARE for part in analysis.split(bare)[0]
        )
    return True


def _is_set_off(word: str, bare: str, chunk: str) -> bool:
    """By capitals, by backticks, as the end of a path or as a dotfile."""
    if bare.isupper() or word.upper() in bare or chunk[0] == "`":
        return True
    before, dotted, _ = chunk.partition(f".{word}")
    return analysis.fold(bare).endswith(f"/{word}") or (bool(dotted) and before[-1:] in "/\\(\"'=")


def folders(chunk: str) -> list[str]:
    """The folders above an absolute path, nearest first, as terms; not those that every machine has."""
    found = []
    for token in analysis.tokens(chunk) if "://" not in chunk else ():
        segments = analysis.fold(token).strip("._-/").split("/")[:12] if token[0] == "/" else []
        for depth in range(len(segments) - 1, 1, -1):
            is_home = depth == 2 and segments[0] in ("home", "users")
            if not is_home and not _EVERYWHERE.issuperset(segments[:depth]):
                found.append("/".join(segments[:depth]))
    return found
