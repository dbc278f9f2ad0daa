"""File one note, and say which links that breaks."""

import contextlib
import os
from typing import Any

from radar_hooks.base.errors import Refused
from radar_hooks.catalog import review_items, setters
from radar_hooks.vault import links, listing, names, write
from radar_hooks.vault.operation import operation
from radar_hooks.vault.writer import Writer


@operation("move", notes=["note"])
def move(writer: Writer, note: str, destination: str) -> dict[str, Any]:
    vault = writer.vault
    source = names.resolve(vault, note)
    if names.fold(source) == names.fold(vault.settings["board"]):
        raise Refused(
            f"cannot move {source}: every machine looks for the board there",
            "Change `board` in vault.toml.",
        )
    folder, name = os.path.split(destination.replace("\\", "/"))
    if not name or not listing.is_note(name):
        folder, name = destination, source.rpartition("/")[2]
    target = names.relative(vault.root, f"{names.confined(vault, folder or '.')}/{name}")
    if target != source:
        names.portable(target if name != source.rpartition("/")[2] else target.rpartition("/")[0])
    paths = list(listing.scan(vault).notes)
    set_by = {}
    with contextlib.suppress(Refused):  # a file that is no text can still be moved
        set_by = setters.Records(vault, paths).of(names.read_note(vault, source))
    result = writer.note_receipt(write.move(vault, source, target))
    writer.touched.append(source)
    if set_by:
        setters.carry(writer, names.read_note(vault, target), set_by)
    review_items.follow(writer, source, target)
    before = links.Resolver(paths)
    after = links.Resolver([target if path == source else path for path in paths])
    broken = []
    for path in sorted(paths):
        now = target if path == source else path
        with contextlib.suppress(OSError, Refused):
            for line, link in links.targets(names.read_note(vault, now)):
                meant = before.find(path, link)
                if (
                    meant
                    and source in (meant, path)
                    and after.find(now, link) != (target if meant == source else meant)
                ):
                    broken.append({"path": now, "line": line, "link": link.removeprefix("./")})
    return {**result, "from": source, "broken_links": broken}
