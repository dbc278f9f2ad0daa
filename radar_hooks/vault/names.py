"""From what someone typed to a path in the vault, and from a title to a file name."""

import os
import re
import sys
import unicodedata

from radar_hooks.base import local
from radar_hooks.base.decoding import readable
from radar_hooks.base.errors import Refused, Unreachable
from radar_hooks.base.folding import compose, fold
from radar_hooks.markdown.note import Note
from radar_hooks.vault import listing, placeholders
from radar_hooks.vault.marker import Vault

_UNSAFE = re.compile(
    r'[<>:"|?*\x00-\x1f]|[. ]$|^(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)', re.IGNORECASE
)
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})
_MAX_SLUG_CHARS = 60
_MAX_NAME_BYTES = 255
_FALLBACK_SLUG = "note"  # for a title without Latin letters or digits
_ID_SUFFIX = re.compile(r"-[0-9a-f]{6}$")


class NoSuchNote(Refused):
    pass


def file_name(title: str, suffix: str) -> str:
    """The suffix keeps two machines' notes apart, and the name from those that Windows reserves."""
    return f"{_slug(title)}-{suffix}.md"


def _slug(title: str) -> str:
    """Return the title in lower-case ASCII, which every drive spells alike."""
    title = fold(title).translate(_UMLAUTS)
    plain = unicodedata.normalize("NFKD", title).encode("ascii", "ignore").decode()
    slug = re.sub("[^a-z0-9]+", "-", plain)[:_MAX_SLUG_CHARS].strip("-")
    return slug or _FALLBACK_SLUG


def _without_brackets(given: str) -> str:
    return given.strip().removeprefix("[[").removesuffix("]]")


def _is_valid(path: str) -> bool:
    if "\0" in path or readable(path) != path:
        return False
    return all(len(part.encode()) <= _MAX_NAME_BYTES for part in path.split("/"))


def relative(root: str, given: str) -> str:
    """Return the path within the vault, judged by its text alone."""
    path = os.path.expanduser(_without_brackets(given)).replace("\\", "/")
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


def resolve(vault: Vault, given: str) -> str:
    """Find a note by its path, or by a file name or title that only one note has."""
    given = _without_brackets(given)
    if not given:
        raise Refused("no note was named", "Give a note's path or name.")
    path = confined(vault, with_suffix(given))
    if os.path.isfile(vault.path(path)):
        return path
    _check_downloaded(vault, path)
    present = listing.Listing()
    if not os.path.isabs(given):
        present = listing.scan(vault)
    evicted = sorted(path for path, why in present.skipped.items() if why == placeholders.REASON)
    found = _named(vault, given, sorted([*present.notes, *filter(listing.is_note, evicted)]))
    if len(found) > 1:
        raise Refused(f"{given} could be any of {', '.join(found[:8])}", "Give the path.")
    if not found:
        fix = "Find it with `search`, or make it with `add`."
        folders = [path for path in evicted if path.endswith("/")]
        if folders:
            fix = (
                f"It may be in {folders[0]}, which could not be searched: "
                f"{placeholders.REASON}. {placeholders.FIX}"
            )
        raise NoSuchNote(f"there is no note {given} in {vault.root}", fix)
    _check_downloaded(vault, found[0])
    return confined(vault, found[0])


def _check_downloaded(vault: Vault, path: str) -> None:
    if not os.path.isfile(vault.path(path)) and placeholders.is_evicted(vault.path(path)):
        raise Unreachable(f"cannot read {path}: {placeholders.REASON}", placeholders.FIX)


def _named(vault: Vault, given: str, paths: list[str]) -> list[str]:
    ending = "/" + fold(with_suffix(given.replace("\\", "/")))
    found = [path for path in paths if f"/{fold(path)}".endswith(ending)]
    if found:
        return found
    slug = _slug(given.removesuffix(".md"))
    stems = {path: fold(path).rpartition("/")[2].rpartition(".")[0] for path in paths}
    found = [path for path in paths if _ID_SUFFIX.sub("", stems[path]) == slug]
    if slug != _FALLBACK_SLUG:
        return found
    readable_notes = [path for path in found if os.path.isfile(vault.path(path))]
    return [path for path in readable_notes if fold(read_note(vault, path).title) == fold(given)]


def read_note(vault: Vault, path: str) -> Note:
    with open(vault.path(path), "rb") as file:
        return parse_note(path, file.read(4 * listing.MAX_NOTE_BYTES))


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
