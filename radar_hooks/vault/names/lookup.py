"""From what someone typed, be it a path, a link, a file name or a title, to the note they mean."""

import contextlib
import itertools
import os
import re
import time
from typing import NamedTuple

from radar_hooks.core import lazy_re
from radar_hooks.core.decoding import decode, readable
from radar_hooks.core.errors import Refused, Unreachable
from radar_hooks.core.folding import fold
from radar_hooks.core.texts import at_desk
from radar_hooks.vault.files import ignoring, listing, reading
from radar_hooks.vault.markdown import links
from radar_hooks.vault.markdown.note import Note
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.names import names, owners, titles
from radar_hooks.vault.traces import placeholders

_ID_SUFFIX = lazy_re.compile(r"-[0-9a-f]{6}$")
_HEADING_SIGN = lazy_re.compile(r"#(?=[^\s#])")  # not that of "C# style"
_MAX_CANDIDATES = 8
_SECONDS_FOR_TITLES = 1.5  # well before a command takes the drive for stalled


class _SeveralNotes(Refused):
    pass


class Ignored(Refused):
    """It is raised whether or not such a note exists, so it tells an agent nothing."""


class _Titled(NamedTuple):
    notes: list[str]
    close: list[str]  # their files are named as this title's would be
    searched_all: bool = True


def resolve(vault: Vault, given: str, listed: listing.Listing | None = None) -> str:
    """Find a note by its path, a link to it, or a file name or title that only one note has.

    Who looks for many notes passes the vault's listing, which is otherwise made when needed.
    """
    if links.unwrapped(given) != given.strip():
        return resolve_with_heading(vault, given)[0]
    return _resolve_name(vault, given.strip(), listed)


def place(vault: Vault, given: str) -> str:
    """Return the path that the caller may use for a note, whether or not one is there.

    Every name that an agent gives ends here, which is what makes `ignore` hold.
    """
    path = names.confined(vault, given)
    check_not_ignored(vault, path, given)
    return path


def check_not_ignored(vault: Vault, path: str, given: str) -> None:
    if not vault.viewer.is_person and ignoring.rule(vault)(path):
        raise Ignored(
            f"cannot use {given}: the vault's `ignore` setting keeps it from agents",
            "Ask the person for what you need from it.",
        )


def resolve_with_heading(vault: Vault, given: str) -> tuple[str, str]:
    """Return the note and heading of `name#heading`. A # can also belong to the name."""
    given = links.unwrapped(given)
    name, sign, heading = given.partition(".md#")
    if sign:
        return _resolve_name(vault, f"{name}.md"), heading
    cuts = [found.start() for found in _HEADING_SIGN.finditer(given)]
    cuts.append(len(given))
    for cut in reversed(cuts[1:]):  # the longest name first
        try:
            return _resolve_name(vault, given[:cut].strip()), given[cut + 1 :]
        except _SeveralNotes:
            raise
        except Refused:
            continue
    return _resolve_name(vault, given[: cuts[0]].strip()), given[cuts[0] + 1 :]


def _resolve_name(vault: Vault, given: str, listed: listing.Listing | None = None) -> str:
    if not given:
        raise Refused("no note was named", "Give a note's path or name.")
    try:
        path = place(vault, names.with_suffix(given))
    except Ignored:
        # As a file name or a title, the same words may mean a note that is not ignored.
        with contextlib.suppress(names.NoSuchNote):
            return _find_listed(vault, given, listed)
        raise
    except Refused:
        if readable(given) != given:
            raise
        # A title need not be a valid path, as ".NET" shows.
        found = _titled(vault, given, sorted(listing.scan(vault).notes)).notes
        if not found:
            raise
        return _only(vault, given, found)
    if not _is_other_word(given, path):
        if os.path.isfile(reading.find(vault, path)):
            return path
        _check_downloaded(vault, path)
    return _find_listed(vault, given, listed)


def _find_listed(vault: Vault, given: str, listed: listing.Listing | None) -> str:
    present = listing.Listing()
    if not os.path.isabs(given) or not listing.is_note(given):
        present = listed or listing.scan(vault)
    evicted = sorted(present.evicted)
    paths = sorted([*present.notes, *filter(listing.is_note, evicted)])
    ending = "/" + fold(names.with_suffix(given.replace("\\", "/")))
    alike = [path for path in paths if f"/{fold(path)}".endswith(ending)]
    found = _in_reach(vault, [path for path in alike if not _is_other_word(given, path)])
    if found:
        return _only(vault, given, found)
    titled = _titled(vault, given, paths, frozenset(evicted))
    if titled.notes:
        return _only(vault, given, titled.notes)
    message = f"there is no note {given} in {vault.root}"
    close = _to_name(vault, [*alike, *titled.close])
    if close:
        message += f"; the closest: {', '.join(close)}"
    fix = "Find it with `search`, or make it with `add`."
    if not titled.searched_all:
        fix = f"There was no time to read every note's title. {fix}"
    folders = [path for path in evicted if path.endswith("/")]
    if folders:
        fix = (
            f"It may be in {folders[0]}, which could not be searched: "
            f"{placeholders.REASON}. {placeholders.FIX}"
        )
    message = at_desk.NO_NOTE.instead_of(message, name=given)
    if close:
        message = at_desk.CLOSE_NOTES.instead_of(message, name=given, paths=", ".join(close))
    error = names.NoSuchNote(message, fix)
    error.close = close
    raise error


def _is_other_word(given: str, path: str) -> bool:
    """Tell whether the two are equal only when folded, as "Masse" and "Maße" are."""
    typed = re.split(r"[/\\]", names.with_suffix(given).rpartition(".")[0])
    present = path.rpartition(".")[0].split("/")
    for typed_part, part in zip(reversed(typed), reversed(present), strict=False):
        if fold(typed_part) == fold(part) and not titles.is_exact(typed_part, part):
            return True
    return False


def _only(vault: Vault, given: str, found: list[str]) -> str:
    if len(found) > 1:
        named = _to_name(vault, found)
        if len(named) < min(len(found), _MAX_CANDIDATES):
            named.append("the notes of that name in other projects")
        candidates = ", ".join(named)
        raise _SeveralNotes(
            at_desk.SEVERAL_NOTES.instead_of(
                f"{given} could be any of {candidates}", name=given, paths=candidates
            ),
            "Give the path.",
        )
    _check_downloaded(vault, found[0])
    return place(vault, found[0])


def _in_reach(vault: Vault, paths: list[str]) -> list[str]:
    """Only its path leads to another project's scoped note, since a title is easily guessed."""
    return [path for path in paths if owners.may_name(vault, path)]


def _to_name(vault: Vault, paths: list[str]) -> list[str]:
    allowed = (path for path in dict.fromkeys(paths) if owners.may_name(vault, path))
    return list(itertools.islice(allowed, _MAX_CANDIDATES))


def _check_downloaded(vault: Vault, path: str) -> None:
    if not os.path.isfile(vault.path(path)) and placeholders.is_evicted(vault.path(path)):
        raise Unreachable(
            at_desk.EVICTED.instead_of(f"cannot read {path}: {placeholders.REASON}", path=path),
            placeholders.FIX,
        )


def _titled(
    vault: Vault, given: str, paths: list[str], evicted: frozenset[str] = frozenset()
) -> _Titled:
    """The file's name only says where to look first. The title in the note decides."""
    name = given.removesuffix(".md")
    slugs = (names.slug(given), names.slug(name))
    close = _in_reach(vault, [path for path in paths if _stem(path) in slugs])
    known = {}
    for path in close:
        _check_downloaded(vault, path)
        with contextlib.suppress(FileNotFoundError, Refused):
            known[path] = names.read_note(vault, path).title
    found = [path for path, title in known.items() if titles.is_exact(given, title)]
    if not found and "-" in name:  # a file's name without its six characters
        named = [path for path in close if _stem(path) == name]
        found = [path for path in named if not _is_other_word(given, path)]
    if found:
        return _Titled(found, close)
    elsewhere = _search_titles(vault, given, [path for path in paths if path not in evicted])
    respelled = [path for path, title in known.items() if titles.is_respelled(name, title)]
    return _Titled(elsewhere or respelled, close, searched_all=elsewhere is not None)


def _stem(path: str) -> str:
    return _ID_SUFFIX.sub("", fold(path).rpartition("/")[2].rpartition(".")[0])


def _search_titles(vault: Vault, given: str, paths: list[str]) -> list[str] | None:
    """Return None if it takes too long, since a title found so far may not be the only one."""
    if listing.is_note(given):
        return []
    deadline = time.monotonic() + _SECONDS_FOR_TITLES
    found = []
    for path, data in names.read_each(vault, paths):
        if time.monotonic() > deadline:
            return None
        if isinstance(data, OSError):
            continue
        with contextlib.suppress(ValueError):
            if not titles.may_stand_in(given, decode(data).text):
                continue
            if titles.is_exact(given, Note(path, data).title):
                found.append(path)
    return _in_reach(vault, found)
