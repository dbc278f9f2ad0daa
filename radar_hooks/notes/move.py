"""File one note, and say which links that breaks."""

import contextlib
import os
import posixpath
from collections.abc import Mapping
from typing import TypedDict

from radar_hooks.base.errors import Refused, cause
from radar_hooks.catalog import review_items, setters
from radar_hooks.notes import checks, mute, recovery
from radar_hooks.vault import links, listing, lookup, names, write
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.operation import operation
from radar_hooks.vault.writer import Writer, Written


class BrokenLink(TypedDict):
    path: str
    line: int
    link: str


_Origin = TypedDict("_Origin", {"from": str})  # a class cannot have a field called `from`


class Filed(Written, _Origin):
    pass


class Moved(Filed):
    broken_links: list[BrokenLink]


@operation(
    "move",
    notes=["note"],
    destructive=True,
    paths=["destination"],
    refuses_secrets=True,
    recognise=recovery.moved,
)
def move(writer: Writer, note: str, destination: str) -> Moved:
    vault = writer.vault
    source = lookup.resolve(vault, note)
    check_movable(vault, source)
    target = target_path(vault, source, destination)
    present = listing.scan(vault)
    paths = list(present.notes)
    set_by = {}
    with contextlib.suppress(Refused):  # a file that is no text can still be moved
        set_by = setters.Records(vault, paths).for_note(names.read_note(vault, source))
    written = writer.note_receipt(write.move(vault, source, target))
    writer.touched.append(source)
    if set_by:
        setters.carry(writer, names.read_note(vault, target), set_by)
    review_items.follow(writer, source, target)
    mute.follow(writer, source, target)
    broken, unread = broken_links(vault, paths, {source: target})
    result: Moved = {**written, "from": source, "broken_links": broken}
    warnings = [*written.get("warnings", []), *not_listed(present), *unread]
    if warnings:
        result["warnings"] = warnings
    return result


def check_movable(vault: Vault, source: str) -> None:
    if checks.is_the_board(vault, source):
        raise Refused(
            f"cannot move {source}: every machine looks for the board there",
            "Change `board` in vault.toml.",
        )


def target_path(vault: Vault, source: str, destination: str) -> str:
    """The destination is a folder, unless it ends in the name of a note."""
    old_name = posixpath.basename(source)
    folder, name = os.path.split(destination.replace("\\", "/"))
    if not name or not listing.is_note(name):
        folder = destination
        name = old_name
    target = names.relative(vault.root, f"{names.confined(vault, folder or '.')}/{name}")
    if target == source:
        return target
    if name == old_name:
        names.portable(posixpath.dirname(target))  # a name that exists already is not judged
    else:
        names.portable(target)
    return target


def not_searched(path: str, why: str) -> str:
    return f"{path} was not searched for links: {why}"


def not_listed(present: listing.Listing) -> list[str]:
    """Name the notes and folders that the listing had to leave out."""
    return [not_searched(path, why) for path, why in sorted(present.skipped.items())]


def broken_links(
    vault: Vault, paths: list[str], moved: Mapping[str, str]
) -> tuple[list[BrokenLink], list[str]]:
    """Find the links to and from the moved notes that no longer lead where they did.

    Return them with a warning for each note that could not be read.
    """
    unread = []
    before = links.Resolver(paths)
    after = links.Resolver([moved.get(path, path) for path in paths])
    broken: list[BrokenLink] = []
    old_paths = sorted(paths)
    notes = names.read_notes(vault, [moved.get(path, path) for path in old_paths])
    for old_path, (new_path, note) in zip(old_paths, notes, strict=True):
        if isinstance(note, OSError | Refused):
            unread.append(not_searched(new_path, cause(note.__cause__ or note)))
            continue
        for line, link in links.targets(note):
            meant = before.find(old_path, link)
            if not meant or (meant not in moved and old_path not in moved):
                continue
            if after.find(new_path, link) != moved.get(meant, meant):
                broken.append({"path": new_path, "line": line, "link": link.removeprefix("./")})
    return broken, unread
