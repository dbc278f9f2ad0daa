"""Recognise a revision that was cut off after its write, but before its answer."""

from radar_hooks.vault.markdown import dates
from radar_hooks.vault.markdown.headers import keys
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.names import lookup, names
from radar_hooks.vault.writing import write
from radar_hooks.vault.writing.operation import Arguments, Tries
from radar_hooks.vault.writing.writer import Writer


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
