"""Which paths may name a note, the file name for a title, and reading the note at a path."""

import os
import re
import sys
import unicodedata
from collections.abc import Iterable, Iterator, Sequence

from radar_hooks.core import lazy_re
from radar_hooks.core.decoding import readable
from radar_hooks.core.errors import Refused
from radar_hooks.core.folding import compose, fold
from radar_hooks.core.git import worktrees
from radar_hooks.core.store import kinds, local
from radar_hooks.core.texts import at_desk
from radar_hooks.vault.files import listing, pool, reading
from radar_hooks.vault.markdown import links
from radar_hooks.vault.markdown.note import Note
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.names import titles

_UNSAFE = lazy_re.compile(
    r'[<>:"|?*\x00-\x1f]|[. ]$|^(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)', re.IGNORECASE
)
_MAX_SLUG_CHARS = 60
_MAX_NAME_BYTES = 255
_FALLBACK_SLUG = "note"  # for a title without Latin letters or digits


class NoSuchNote(Refused):
    close: Sequence[str] = ()  # the notes that may have been meant


def file_name(title: str, suffix: str) -> str:
    """The suffix keeps two machines' notes apart, and the name from those that Windows reserves."""
    return f"{slug(title)}-{suffix}.md"


def slug(title: str) -> str:
    """Return the title in lower-case ASCII, which every drive spells alike."""
    title = fold(title).translate(titles.UMLAUTS)
    plain = unicodedata.normalize("NFKD", title).encode("ascii", "ignore").decode()
    words = re.sub("[^a-z0-9]+", "-", plain)[:_MAX_SLUG_CHARS].strip("-")
    return words or _FALLBACK_SLUG


def _is_valid(path: str) -> bool:
    if "\0" in path or readable(path) != path:
        return False
    return all(len(part.encode()) <= _MAX_NAME_BYTES for part in path.split("/"))


def relative(root: str, given: str) -> str:
    """Return the path within the vault, judged by its text alone."""
    path = os.path.expanduser(links.unwrapped(given)).replace("\\", "/")
    if not _is_valid(path):
        raise Refused(
            at_desk.NO_PATH.instead_of(f"cannot use {readable(given)[:80]!r}: it is no valid path"),
            "Name a note.",
        )
    if os.path.isabs(path):
        try:
            path = os.path.relpath(path, root)
        except ValueError:  # another drive
            path = ".."
    path = os.path.normpath(path).replace(os.sep, "/")
    if path.split("/")[0] == ".." or re.match(r"[A-Za-z]:/|/", path):
        raise Refused(
            at_desk.OUTSIDE.instead_of(
                f"cannot use {given}: it leaves the vault {root}", path=given
            ),
            "Give a path inside the vault.",
        )
    for part in path.split("/"):
        if part.startswith(".") and path != ".":
            raise Refused(
                at_desk.HIDDEN.instead_of(
                    f"cannot use {given}: {part} is hidden and holds no notes", part=part
                ),
                "Give the path of a note.",
            )
    return path


def confined(vault: Vault, given: str) -> str:
    """Return the path within the vault after following links, spelled as on this drive."""
    real_root = os.path.realpath(vault.root)
    if not os.path.isabs(given):
        given = vault.path(spelled(vault, relative(vault.root, given)))
    real = os.path.realpath(given.replace("\0", ""))
    if not worktrees.is_within(real, real_root):
        raise Refused(
            at_desk.OUTSIDE.instead_of(
                f"cannot use {given}: it leaves the vault {vault.root}", path=given
            ),
            "Give a path inside the vault.",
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
            at_desk.NOT_PORTABLE.instead_of(
                f"cannot use {path}: Windows cannot open that name", path=path
            ),
            'Leave out <>:"|?* and names such as CON.',
        )
    return compose(path)


def with_suffix(path: str) -> str:
    if listing.is_note(path):
        return path
    return path + ".md"


def read_note(vault: Vault, path: str) -> Note:
    return parse_note(path, _note_bytes(vault, path))


def read_notes(
    vault: Vault, paths: Iterable[str]
) -> Iterator[tuple[str, Note | OSError | Refused]]:
    """Yield each path in order, with its note or the reason why it cannot be read."""
    for path, data in read_each(vault, paths):
        if isinstance(data, OSError):
            yield path, data
            continue
        try:
            note = parse_note(path, data)
        except Refused as error:
            yield path, error
        else:
            yield path, note


def read_each(vault: Vault, paths: Iterable[str]) -> Iterator[tuple[str, bytes | OSError]]:
    def attempt(path: str) -> bytes | OSError:
        try:
            return _note_bytes(vault, path)
        except OSError as error:
            return error

    return pool.each(attempt, paths)


def _note_bytes(vault: Vault, path: str) -> bytes:
    return reading.read(vault, path, 4 * listing.MAX_NOTE_BYTES)


def parse_note(path: str, data: bytes | None) -> Note:
    if data is None:
        message = at_desk.NO_NOTE.instead_of(f"there is no note {path}", name=path)
        raise NoSuchNote(message, "Find it with `radar-hooks search`.")
    try:
        return Note(path, data)
    except ValueError as error:
        raise Refused(
            at_desk.NO_TEXT.instead_of(f"cannot use {path}: {error}", path=path),
            "Save it as UTF-8 text.",
        ) from error


def setters_path(path: str) -> str:
    """Return the file that records which of a note's header keys an agent has set."""
    return kinds.SETTERS.path(setters_key(path))


def setters_key(path: str) -> str:
    return local.key(fold(path))
