"""Recognise a revision or a move that was cut off after its write, but before its answer."""

import contextlib
import posixpath

from radar_hooks.markdown import dates, keys
from radar_hooks.vault import listing, lookup, names, write
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.operation import Arguments, Tries
from radar_hooks.vault.writer import Writer

_LINKS_NOT_LISTED = (
    "the links that the move breaks were not listed; `radar-hooks janitor --dry-run` finds them"
)


def unchanged(vault: Vault, path: str) -> dict[str, object]:
    """Return the result of a write that found its work done."""
    data = write.read(vault, path) or b""
    return {"path": path, "sha256": write.sha256(data), "changed": False}


def revised(writer: Writer, arguments: Arguments, tries: Tries) -> dict[str, object] | None:
    vault = writer.vault
    note = names.read_note(vault, lookup.resolve(vault, arguments["note"]))
    signature = note.header.values.get(keys.ours(note.header, "revised"))
    if not isinstance(signature, dict):
        return None
    signed_at = dates.moment(str(signature.get("at")))
    for earlier in tries:
        same_machine = earlier["machine"] == signature.get("machine")
        if same_machine and dates.moment(earlier["at"]) == signed_at:
            return unchanged(vault, note.path)
    return None


def moved(writer: Writer, arguments: Arguments, tries: Tries) -> dict[str, object] | None:
    vault = writer.vault
    with contextlib.suppress(names.NoSuchNote):
        lookup.resolve(vault, arguments["note"])
        return None
    source = names.with_suffix(names.relative(vault.root, arguments["note"]))
    destination = arguments["destination"]
    if not listing.is_note(destination):
        destination = posixpath.join(destination, posixpath.basename(source))
    path = names.confined(vault, destination)
    if write.read(vault, path) is None:
        return None
    result = unchanged(vault, path)
    return {**result, "from": source, "broken_links": [], "warnings": [_LINKS_NOT_LISTED]}
