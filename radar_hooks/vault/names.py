"""From what someone typed to a path in the vault, and from a title to a file name."""

import contextlib
import os
import re
import sys
import time
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from radar_hooks.base import lazy_re, local
from radar_hooks.base.decoding import decode, readable
from radar_hooks.base.errors import Refused, Unreachable
from radar_hooks.base.folding import compose, fold
from radar_hooks.markdown import links
from radar_hooks.markdown.note import Note
from radar_hooks.vault import listing, placeholders, pool, titles
from radar_hooks.vault.marker import Vault

_UNSAFE = lazy_re.compile(
    r'[<>:"|?*\x00-\x1f]|[. ]$|^(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)', re.IGNORECASE
)
_MAX_SLUG_CHARS = 60
_MAX_NAME_BYTES = 255
_FALLBACK_SLUG = "note"  # for a title without Latin letters or digits
_ID_SUFFIX = lazy_re.compile(r"-[0-9a-f]{6}$")
_HEADING_SIGN = lazy_re.compile(r"#(?=[^\s#])")  # not that of "C# style"
_MAX_CANDIDATES = 8
_SECONDS_FOR_TITLES = 1.5  # well before a command takes the drive for stalled


class NoSuchNote(Refused):
    close: Sequence[str] = ()  # the notes that may have been meant


class _SeveralNotes(Refused):
    pass


class _Titled(NamedTuple):
    notes: list[str]
    close: list[str]  # their files are named as this title's would be
    searched_all: bool = True


def file_name(title: str, suffix: str) -> str:
    """The suffix keeps two machines' notes apart, and the name from those that Windows reserves."""
    return f"{_slug(title)}-{suffix}.md"


def _slug(title: str) -> str:
    """Return the title in lower-case ASCII, which every drive spells alike."""
    title = fold(title).translate(titles.UMLAUTS)
    plain = unicodedata.normalize("NFKD", title).encode("ascii", "ignore").decode()
    slug = re.sub("[^a-z0-9]+", "-", plain)[:_MAX_SLUG_CHARS].strip("-")
    return slug or _FALLBACK_SLUG


def _is_valid(path: str) -> bool:
    if "\0" in path or readable(path) != path:
        return False
    return all(len(part.encode()) <= _MAX_NAME_BYTES for part in path.split("/"))


def relative(root: str, given: str) -> str:
    """Return the path within the vault, judged by its text alone."""
    path = os.path.expanduser(links.unwrapped(given)).replace("\\", "/")
    if not _is_valid(path):
        raise Refused(f"cannot use {readable(given)[:80]!r}: it is no valid path", "Name a note.")
    if os.path.isabs(path):
        try:
            path = os.path.relpath(path, root)
        except ValueError:  # another drive
            path = ".."
    path = os.path.normpath(path).replace(os.sep, "/")
    if path.split("/")[0] == ".." or re.match(r"[A-Za-z]:/|/", path):
        raise Refused(
            f"cannot use {given}: it leaves the vault {root}", "Give a path inside the vault."
        )
    for part in path.split("/"):
        if part.startswith(".") and path != ".":
            raise Refused(
                f"cannot use {given}: {part} is hidden and holds no notes",
                "Give the path of a note.",
            )
    return path


def confined(vault: Vault, given: str) -> str:
    """Return the path within the vault after following links, spelled as on this drive."""
    real_root = os.path.realpath(vault.root)
    if not os.path.isabs(given):
        given = vault.path(spelled(vault, relative(vault.root, given)))
    real = os.path.realpath(given.replace("\0", ""))
    if not (real + os.sep).startswith(os.path.join(real_root, "")):
        raise Refused(
            f"cannot use {given}: it leaves the vault {vault.root}", "Give a path inside the vault."
        )
    return relative(real_root, real)


def spelled(vault: Vault, path: str) -> str:
    """Return the existing path that differs only in letter case or in how umlauts are composed."""
    # macOS opens any spelling and, unlike Windows, does not correct it in `realpath`.
    if sys.platform != "darwin" and os.path.lexists(vault.path(path)):
        return path
    folder, _, name = path.rpartition("/")
    if not folder:
        return _spelled_name(vault.path(folder), name)
    folder = spelled(vault, folder)
    return f"{folder}/{_spelled_name(vault.path(folder), name)}"


def _spelled_name(folder: str, name: str) -> str:
    try:
        present = sorted(os.listdir(folder))
    except (FileNotFoundError, NotADirectoryError):
        return name
    if name in present:
        return name
    for other in present:
        if fold(other) == fold(name):
            return other
    return name


def portable(path: str) -> str:
    if any(_UNSAFE.search(part) for part in path.split("/")):
        raise Refused(
            f"cannot use {path}: Windows cannot open that name",
            'Leave out <>:"|?* and names such as CON.',
        )
    return compose(path)


def with_suffix(path: str) -> str:
    if listing.is_note(path):
        return path
    return path + ".md"


def resolve(vault: Vault, given: str, listed: listing.Listing | None = None) -> str:
    """Find a note by its path, a link to it, or a file name or title that only one note has.

    Who looks for many notes passes the vault's listing, which is otherwise made when needed.
    """
    if links.unwrapped(given) != given.strip():
        return resolve_with_heading(vault, given)[0]
    return _resolve_name(vault, given.strip(), listed)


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
        path = confined(vault, with_suffix(given))
    except Refused:
        if readable(given) != given:
            raise
        # A title need not be a valid path, as ".NET" shows.
        found = _titled(vault, given, sorted(listing.scan(vault).notes)).notes
        if not found:
            raise
        return _only(vault, given, found)
    if not _is_other_word(given, path):
        if os.path.isfile(vault.path(path)):
            return path
        _check_downloaded(vault, path)
    present = listing.Listing()
    if not os.path.isabs(given) or not listing.is_note(given):
        present = listed or listing.scan(vault)
    evicted = sorted(path for path, why in present.skipped.items() if why == placeholders.REASON)
    paths = sorted([*present.notes, *filter(listing.is_note, evicted)])
    ending = "/" + fold(with_suffix(given.replace("\\", "/")))
    alike = [path for path in paths if f"/{fold(path)}".endswith(ending)]
    found = [path for path in alike if not _is_other_word(given, path)]
    if found:
        return _only(vault, given, found)
    titled = _titled(vault, given, paths)
    if titled.notes:
        return _only(vault, given, titled.notes)
    message = f"there is no note {given} in {vault.root}"
    close = list(dict.fromkeys([*alike, *titled.close]))[:_MAX_CANDIDATES]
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
    error = NoSuchNote(message, fix)
    error.close = close
    raise error


def _is_other_word(given: str, path: str) -> bool:
    """Tell whether the two are equal only when folded, as "Masse" and "Maße" are."""
    typed = re.split(r"[/\\]", with_suffix(given).rpartition(".")[0])
    present = path.rpartition(".")[0].split("/")
    for typed_part, part in zip(reversed(typed), reversed(present), strict=False):
        if fold(typed_part) == fold(part) and not titles.is_exact(typed_part, part):
            return True
    return False


def _only(vault: Vault, given: str, found: list[str]) -> str:
    if len(found) > 1:
        candidates = ", ".join(found[:_MAX_CANDIDATES])
        raise _SeveralNotes(f"{given} could be any of {candidates}", "Give the path.")
    _check_downloaded(vault, found[0])
    return confined(vault, found[0])


def _check_downloaded(vault: Vault, path: str) -> None:
    if not os.path.isfile(vault.path(path)) and placeholders.is_evicted(vault.path(path)):
        raise Unreachable(f"cannot read {path}: {placeholders.REASON}", placeholders.FIX)


def _titled(vault: Vault, given: str, paths: list[str]) -> _Titled:
    """The file's name only says where to look first. The title in the note decides."""
    name = given.removesuffix(".md")
    slugs = (_slug(given), _slug(name))
    close = [path for path in paths if _stem(path) in slugs]
    known = {}
    for path in close:
        _check_downloaded(vault, path)
        with contextlib.suppress(FileNotFoundError, Refused):
            known[path] = read_note(vault, path).title
    found = [path for path, title in known.items() if titles.is_exact(given, title)]
    if not found and "-" in name:  # a file's name without its six characters
        named = [path for path in close if _stem(path) == name]
        found = [path for path in named if not _is_other_word(given, path)]
    if found:
        return _Titled(found, close)
    elsewhere = _search_titles(vault, given, paths)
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
    for path, data in _read_each(vault, paths):
        if time.monotonic() > deadline:
            return None
        if isinstance(data, OSError):
            continue
        with contextlib.suppress(ValueError):
            if not titles.may_stand_in(given, decode(data).text):
                continue
            if titles.is_exact(given, Note(path, data).title):
                found.append(path)
    return found


def read_note(vault: Vault, path: str) -> Note:
    return parse_note(path, _note_bytes(vault, path))


def read_notes(
    vault: Vault, paths: Iterable[str]
) -> Iterator[tuple[str, Note | OSError | Refused]]:
    """Yield each path in order, with its note or the reason why it cannot be read."""
    for path, data in _read_each(vault, paths):
        if isinstance(data, OSError):
            yield path, data
            continue
        try:
            note = parse_note(path, data)
        except Refused as error:
            yield path, error
        else:
            yield path, note


def _read_each(vault: Vault, paths: Iterable[str]) -> Iterator[tuple[str, bytes | OSError]]:
    def attempt(path: str) -> bytes | OSError:
        try:
            return _note_bytes(vault, path)
        except OSError as error:
            return error

    return pool.each(attempt, paths)


def _note_bytes(vault: Vault, path: str) -> bytes:
    with open(vault.path(path), "rb") as file:
        return file.read(4 * listing.MAX_NOTE_BYTES)


def parse_note(path: str, data: bytes | None) -> Note:
    if data is None:
        raise NoSuchNote(f"there is no note {path}", "Find it with `radar-hooks search`.")
    try:
        return Note(path, data)
    except ValueError as error:
        raise Refused(f"cannot use {path}: {error}", "Save it as UTF-8 text.") from error


def setters_path(path: str) -> str:
    """Return the file that records which of a note's header keys an agent has set."""
    return f".radar/setters/{local.key(fold(path))}.json"
