"""Recall from an index that an earlier release made, while the new one is being built.

Such an index followed other rules, so it only proposes sections. Today's rules and the file itself
decide what may be shown of them. Hooks import this slow module only until the rebuild is done.
"""

import contextlib
import os
from collections.abc import Callable

from radar_hooks.core.decoding import Decoded, decode
from radar_hooks.core.folding import compose
from radar_hooks.core.secrets import secrets
from radar_hooks.core.store import local
from radar_hooks.index import store
from radar_hooks.index.language import analysis
from radar_hooks.index.rank import snippets
from radar_hooks.index.rank.signals import Candidate
from radar_hooks.vault.files import excluded
from radar_hooks.vault.markdown import comments, drawings
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.traces import conflict_names

_MAX_CHECKED = 10  # sections; each costs a read from the drive
_MAX_ANALYSED = 600  # characters of a line


def checked(vault: Vault, candidates: list[Candidate]) -> list[Candidate]:
    """Return the first sections that may be shown, each without what is hidden in it."""
    is_ignored = _ignore_rule(vault)
    editor = excluded.read(vault, store.editor_filters(vault.root))
    is_excluded = excluded.rule(editor.filters)
    kept: list[Candidate] = []
    for candidate in candidates:
        path = candidate.path
        if len(kept) == _MAX_CHECKED:
            break
        if conflict_names.is_conflict_copy(path) or is_ignored(path):
            continue
        if is_excluded(path) and not vault.settings["recall_excluded"]:
            continue
        lines = _lines_if_unchanged(vault, candidate)
        if lines:
            _complete(candidate)
            _drop_hidden_text(candidate, lines)
            _mask_secrets(candidate)
            kept.append(candidate)
    return kept


def _ignore_rule(vault: Vault) -> Callable[[str], bool]:
    if not vault.settings["ignore"]:
        return lambda path: False
    from radar_hooks.vault.files import ignoring  # this import is the slowest by far

    return ignoring.rule(vault)


def _lines_if_unchanged(vault: Vault, candidate: Candidate) -> list[str]:
    """A note that has changed may have been redacted, so nothing that is stored of it counts."""
    path = vault.path(candidate.path)
    try:
        data = local.read_bytes(path)
        stat = os.stat(path)
        if [stat.st_size, stat.st_mtime_ns] != candidate.shown["file"]:
            return []
        return compose(_text(data)).split("\n")
    except (OSError, ValueError):
        return []


def _text(data: bytes) -> str:
    """Plain UTF-8 does not need the slow import behind `decode`."""
    if b"\0" not in data:
        with contextlib.suppress(UnicodeDecodeError):
            return Decoded(data.decode("utf-8-sig"), "utf-8").text
    return decode(data).text


def _complete(candidate: Candidate) -> None:
    """Fill in what earlier releases did not store. A new key of `Shown` needs a line here."""
    shown = candidate.shown
    notices = shown["facts"].get("notices", [])
    notice_lines = [line for first, last in notices for line in range(first, last + 1)]
    shown.setdefault("notice_lines", notice_lines)
    shown.setdefault("notice_count", len(notices))
    shown.setdefault("encoding", "utf-8")
    shown.setdefault("corrections", [])
    shown.setdefault("bare", [])
    shown["answers"] = []  # their text has not been checked by today's rules


def _drop_hidden_text(candidate: Candidate, lines: list[str]) -> None:
    shown = candidate.shown
    body = shown["body"] - 1
    visible = comments.blank(lines[:body]) + comments.blank(lines, body)[body:]
    if drawings.is_drawing(candidate.path, lines):
        visible = drawings.without_data(lines, visible)
    if visible == lines:
        return
    all_visible = " ".join(" ".join(line.lstrip("> ") for line in visible).split())
    if shown["title"] not in all_visible:
        shown["title"] = os.path.splitext(os.path.basename(candidate.path))[0]
    facts = shown["facts"]
    if "corrected" in facts and " ".join(facts["corrected"].split()) not in all_visible:
        facts["corrected"] = snippets.ELLIPSIS
    for correction in shown["corrections"]:
        if " ".join(correction["text"].split()) not in all_visible:
            correction["text"] = snippets.ELLIPSIS
    terms = candidate.terms.split("\n")[: len(shown["lines"])]
    for place, number in enumerate(shown["numbers"]):
        line = "".join(visible[number - 1 : number]).strip()
        was_touched = line != "".join(lines[number - 1 : number]).strip()
        if was_touched and shown["lines"][place] not in line:
            shown["lines"][place] = line
            terms[place] = " ".join(analysis.terms(line[:_MAX_ANALYSED]))
    candidate.title_terms = analysis.terms(shown["title"])
    candidate.terms = "\n".join([*terms, " ".join(candidate.title_terms)])
    candidate.term_list = candidate.terms.split()
    candidate.term_set = set(candidate.term_list)


def _mask_secrets(candidate: Candidate) -> None:
    """Today's patterns may know more kinds of secret."""
    shown = candidate.shown
    lines = secrets.mask("\n".join(shown["lines"])).split("\n")
    shown["lines"] = [comments.MARK.sub("", line).strip() for line in lines]
    shown["title"] = secrets.mask(shown["title"])
    for correction in shown["corrections"]:
        correction["text"] = secrets.mask(correction["text"])
    if "corrected" in shown["facts"]:
        shown["facts"]["corrected"] = secrets.mask(shown["facts"]["corrected"])
