"""From what someone typed to a path in the vault, and from a title to a file name."""

import os
import re
import sys
import unicodedata

from radar_hooks.base import local
from radar_hooks.base.decoding import readable
from radar_hooks.base.errors import Refused, Unreachable
from radar_hooks.markdown.note import Note
from radar_hooks.vault import listing, placeholders
from radar_hooks.vault.marker import Vault

_UNSAFE = re.compile(
    r'[<>:"|?*\x00-\x1f]|[. ]$|^(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)', re.IGNORECASE
)
_ID_SUFFIX = re.compile(r"-[0-9a-f]{6}$")


class NoSuchNote(Refused):
    pass


def fold(path: str) -> str:
    return unicodedata.normalize("NFC", path).casefold()


def file_name(title: str, suffix: str) -> str:
    """Lower-case ASCII, which every drive spells alike. The suffix keeps machines and Windows' names apart."""
    title = fold(title).translate(str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"}))
    plain = unicodedata.normalize("NFKD", title).encode("ascii", "ignore").decode()
    return f"{re.sub('[^a-z0-9]+', '-', plain)[:60].strip('-') or 'note'}-{suffix}.md"


def relative(root: str, given: str) -> str:
    """The path within the vault, judged by its text alone."""
    path = os.path.expanduser(given.strip().removeprefix("[[").removesuffix("]]")).replace(
        "\\", "/"
    )
    if (
        "\0" in path
        or readable(path) != path
        or any(len(part.encode()) > 255 for part in path.split("/"))
    ):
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
    if path != "." and (
        hidden := next((part for part in path.split("/") if part.startswith(".")), "")
    ):
        raise Refused(
            f"cannot use {given}: {hidden} is hidden and holds no notes", "Give the path of a note."
        )
    return path


def confined(vault: Vault, given: str) -> str:
    """The path within the vault after following links, spelled as on this drive."""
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
    """The existing path that differs from this one only in letter case or in how umlauts are composed."""
    # macOS opens any spelling and, unlike Windows, does not correct it in `realpath`.
    if sys.platform != "darwin" and os.path.lexists(vault.path(path)):
        return path
    folder, _, name = path.rpartition("/")
    folder = spelled(vault, folder) if folder else ""
    try:
        present = sorted(os.listdir(vault.path(folder)))
        name = (
            name
            if name in present
            else next((other for other in present if fold(other) == fold(name)), name)
        )
    except (FileNotFoundError, NotADirectoryError):
        pass
    return f"{folder}/{name}" if folder else name


def portable(path: str) -> str:
    if any(_UNSAFE.search(part) for part in path.split("/")):
        raise Refused(
            f"cannot use {path}: Windows cannot open that name",
            'Leave out <>:"|?* and names such as CON.',
        )
    return unicodedata.normalize("NFC", path)


def with_suffix(path: str) -> str:
    return path if listing.is_note(path) else path + ".md"


def resolve(vault: Vault, given: str) -> str:
    """A note by its path, or by a file name or title that only one note has."""
    given = given.strip().removeprefix("[[").removesuffix("]]")
    if not given:
        raise Refused("no note was named", "Give a note's path or name.")
    path = confined(vault, with_suffix(given))
    if os.path.isfile(vault.path(path)):
        return path
    _check_downloaded(vault, path)
    present = listing.Listing() if os.path.isabs(given) else listing.scan(vault)
    evicted = sorted(path for path, why in present.skipped.items() if why == placeholders.REASON)
    found = _named(vault, given, sorted([*present.notes, *filter(listing.is_note, evicted)]))
    if len(found) > 1:
        raise Refused(f"{given} could be any of {', '.join(found[:8])}", "Give the path.")
    if not found:
        fix = "Find it with `search`, or make it with `add`."
        if folders := [path for path in evicted if path.endswith("/")]:
            fix = f"It may be in {folders[0]}, which could not be searched: {placeholders.REASON}. {placeholders.FIX}"
        raise NoSuchNote(f"there is no note {given} in {vault.root}", fix)
    _check_downloaded(vault, found[0])
    return confined(vault, found[0])


def _check_downloaded(vault: Vault, path: str) -> None:
    if not os.path.isfile(vault.path(path)) and listing.is_evicted(vault.path(path)):
        raise Unreachable(f"cannot read {path}: {placeholders.REASON}", placeholders.FIX)


def _named(vault: Vault, given: str, paths: list[str]) -> list[str]:
    ending = "/" + fold(with_suffix(given.replace("\\", "/")))
    if found := [path for path in paths if f"/{fold(path)}".endswith(ending)]:
        return found
    slug = file_name(given.removesuffix(".md"), "").removesuffix("-.md")
    stems = {path: fold(path).rpartition("/")[2].rpartition(".")[0] for path in paths}
    found = [path for path in paths if _ID_SUFFIX.sub("", stems[path]) == slug]
    if slug != "note":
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
    """Where it is recorded which of a note's header keys an agent has set."""
    return f".radar/setters/{local.key(fold(path))}.json"
