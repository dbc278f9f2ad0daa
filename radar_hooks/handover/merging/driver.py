"""Merge two versions of a vault's file for git. Which side is "ours" makes no difference."""

import functools
import hashlib
import posixpath
from typing import NamedTuple

from radar_hooks.core import crashes
from radar_hooks.core.decoding import Decoded, decode
from radar_hooks.core.git import git
from radar_hooks.core.store import kinds, survey
from radar_hooks.handover.board import contest
from radar_hooks.handover.board.card import SIGNED_KEYS
from radar_hooks.handover.board.parse import Board
from radar_hooks.handover.merging import boards, choices, keys, lines, notes, records, redactions
from radar_hooks.handover.merging.cards import IsShared
from radar_hooks.handover.merging.choices import Conflict
from radar_hooks.vault import create, reports
from radar_hooks.vault.files import listing
from radar_hooks.vault.markdown import blocks, merge_marks
from radar_hooks.vault.markdown.headers import header


class Merged(NamedTuple):
    data: bytes
    conflict: str  # why a person must look at it, or ""
    warnings: list[str]


def merge(path: str, base: bytes, ours: bytes, theirs: bytes, is_shared: IsShared) -> Merged:
    """`path` starts at the top of the repository, which may lie above the vault."""
    if not choices.clash(base, ours, theirs):
        return Merged(choices.pick(base, ours, theirs), "", [])
    try:
        old, own, others = decode(base), decode(ours), decode(theirs)
    except ValueError as error:
        return Merged(ours, f"both sides changed it, and {error}", [])
    sides = [own, others] if ours < theirs else [others, own]
    form = [old if base else sides[0], *sides]
    newline = choices.pick(*(side.newline for side in form))
    is_alike = len({side.newline for side in form}) == 1
    raws = [side.raw if is_alike else side.text.replace("\n", newline) for side in (old, *sides)]
    start, one, other = redactions.applied(*(_ended(raw, newline) for raw in raws))

    try:
        text = _merge_text(path, start, one, other, newline, is_shared)
    except Exception as error:  # even after a bug, a person must find both sides in the file
        reason = "both sides changed the same text"
        if not isinstance(error, Conflict):
            reason = crashes.explain(error).message
        if ours > theirs:
            one, other = other, one
        marked = _marked(start, one, other, newline)
        return Merged(_encoded(marked, form), reason, [])
    if not choices.pick(*(side.raw.endswith(("\r", "\n")) for side in form)):
        text = text.removesuffix(newline)
    warnings = []
    if _is_board(path, one, other):
        known = contest.reports(Board(one).cards + Board(other).cards)
        warnings = [line for line in contest.reports(Board(text).cards) if line not in known]
    return Merged(_encoded(text, form), "", warnings)


def is_on_a_remote(path: str, words: str) -> bool:
    """Say whether the file holds these words on a remote branch of the repository around us."""
    branches = (git.git(".", "for-each-ref", "--format=%(refname)", "refs/remotes") or "").split()
    search = ["grep", "--quiet", "--fixed-strings", "-e", words, *branches]
    return bool(branches) and git.git(".", *search, "--", f":(literal){path}") is not None


def _ended(raw: str, newline: str) -> str:
    return raw if not raw or raw.endswith(("\r", "\n")) else raw + newline


def _encoded(text: str, form: list[Decoded]) -> bytes:
    chosen = Decoded("", *choices.pick(*((side.encoding, side.bom) for side in form)))
    return chosen.encode_or_utf8(text)


def _marked(base: str, ours: str, theirs: str, newline: str) -> str:
    old, own, others = map(blocks.split_lines, (base, ours, theirs))
    text = "".join(lines.marked(old, own, others, newline))
    if merge_marks.first_line(text):
        return text
    return "".join(lines.marked([], own, others, newline))  # git sees no conflict in it


def _is_board(path: str, *texts: str) -> bool:
    def is_kanban_or_signed(text: str) -> bool:
        if "kanban-plugin" in header.parse(text).values:
            return True
        cards = Board(text).cards if "-by::" in text else []
        return any(card.signatures(key) for card in cards for key in SIGNED_KEYS)

    has_the_name = posixpath.basename(path).lower() == "board.md"
    return listing.is_note(path) and (has_the_name or any(map(is_kanban_or_signed, texts)))


def _merge_text(
    path: str, base: str, one: str, other: str, newline: str, is_shared: IsShared
) -> str:
    if not choices.clash(base, one, other):
        return choices.pick(base, one, other)
    _, folder, rest = f"/{path}".rpartition("/.radar/")
    if folder:
        return _merge_ours(f".radar/{rest}", base, one, other, newline)
    if reports.is_generated(one) and reports.is_generated(other):
        return max(one, other, key=choices.latest_stamp)  # it is right again when next generated
    if posixpath.basename(path) in (".gitattributes", ".gitignore"):
        return _merge_list(base, one, other)
    if _is_board(path, one, other):
        body = functools.partial(boards.merge, is_shared=is_shared)
        return notes.merge(base, one, other, newline, body)
    if listing.is_note(path):
        return notes.merge(base, one, other, newline, notes.prose)
    hunks = list(lines.hunks(*map(blocks.split_lines, (base, one, other))))
    if any(hunk.one != hunk.other for hunk in hunks):
        raise Conflict
    return "".join(line for hunk in hunks for line in hunk.one)


def _merge_ours(path: str, base: str, one: str, other: str, newline: str) -> str:
    kind = survey.in_vault(path)
    if path.endswith(".toml"):
        return keys.settings(base or create.MARKER_TEXT.replace("\n", newline), one, other, newline)
    if kind is kinds.REVIEW:
        return records.review_item(base, one, other, newline)
    if path.endswith(".json"):
        return records.merge(base, one, other, newline)
    if kind is kinds.REDACTIONS:  # it must be news to both machines
        return hashlib.sha256(f"{one}{other}".encode()).hexdigest()[:16]
    if kind is kinds.VERSIONS:
        return notes.prose(base, one, other, newline)
    if kind in (kinds.VAULT_ID, kinds.UNMUTED, kinds.WRITES):
        return one  # either will do
    return _merge_list(base, one, other)


def _merge_list(base: str, one: str, other: str) -> str:
    return "".join(choices.members(*map(blocks.split_lines, (base, one, other))))
