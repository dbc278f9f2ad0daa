"""File one note, and say which links that breaks."""

import contextlib
import os
import posixpath
from typing import TypedDict

from radar_hooks.base.errors import Refused
from radar_hooks.catalog import review_items, setters
from radar_hooks.notes import checks, mute, recovery
from radar_hooks.vault import links, listing, names, write
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.operation import operation
from radar_hooks.vault.writer import Writer, Written


class BrokenLink(TypedDict):
    path: str
    line: int
    link: str


_Origin = TypedDict("_Origin", {"from": str})  # a class cannot have a field called `from`


class Moved(Written, _Origin):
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
    source = names.resolve(vault, note)
    if checks.is_the_board(vault, source):
        raise Refused(
            f"cannot move {source}: every machine looks for the board there",
            "Change `board` in vault.toml.",
        )
    target = _target_path(vault, source, destination)
    paths = list(listing.scan(vault).notes)
    set_by = {}
    with contextlib.suppress(Refused):  # a file that is no text can still be moved
        set_by = setters.Records(vault, paths).for_note(names.read_note(vault, source))
    written = writer.note_receipt(write.move(vault, source, target))
    writer.touched.append(source)
    if set_by:
        setters.carry(writer, names.read_note(vault, target), set_by)
    review_items.follow(writer, source, target)
    mute.follow(writer, source, target)
    return {**written, "from": source, "broken_links": _broken_links(vault, paths, source, target)}


def _target_path(vault: Vault, source: str, destination: str) -> str:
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


def _broken_links(vault: Vault, paths: list[str], source: str, target: str) -> list[BrokenLink]:
    """Find the links to and from the moved note that no longer lead where they did."""
    moved = {source: target}
    before = links.Resolver(paths)
    after = links.Resolver([moved.get(path, path) for path in paths])
    broken: list[BrokenLink] = []
    old_paths = sorted(paths)
    notes = names.read_notes(vault, [moved.get(path, path) for path in old_paths])
    for old_path, (new_path, note) in zip(old_paths, notes, strict=True):
        if isinstance(note, OSError | Refused):
            continue
        for line, link in links.targets(note):
            meant = before.find(old_path, link)
            if not meant or source not in (meant, old_path):
                continue
            if after.find(new_path, link) != moved.get(meant, meant):
                broken.append({"path": new_path, "line": line, "link": link.removeprefix("./")})
    return broken
