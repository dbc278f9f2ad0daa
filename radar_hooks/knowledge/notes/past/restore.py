"""Bring back an earlier version of a note."""

from radar_hooks.core.errors import Refused
from radar_hooks.core.store import local
from radar_hooks.core.texts import at_desk
from radar_hooks.knowledge.catalog import decisions, setters
from radar_hooks.knowledge.notes import triggers
from radar_hooks.knowledge.notes.past.versions import path_with_versions
from radar_hooks.vault.copies import versions
from radar_hooks.vault.markdown.note import Note
from radar_hooks.vault.names import names
from radar_hooks.vault.writing.operation import operation
from radar_hooks.vault.writing.writer import Writer, Written


@operation("restore", notes=["note"], destructive=True)
def restore(writer: Writer, note: str, version: str) -> Written:
    path = path_with_versions(writer.vault, note)
    kept = versions.history(writer.vault, path)
    matching = [known for known in kept if known.sha == version]
    if not matching:
        raise Refused(
            at_desk.NO_VERSION.instead_of(f"{path} has no version {version}", path=path),
            f"`radar-hooks versions {path}` lists them.",
        )
    wanted_data = local.read_bytes(writer.vault.path(matching[0].path))
    latest_data = local.read_bytes(writer.vault.path(kept[-1].path))

    def change(old: bytes | None) -> bytes:
        if not writer.actor.is_person and wanted_data != old:
            present = _note_or_none(path, old)
            latest = _note_or_none(path, latest_data)
            wanted = names.parse_note(path, wanted_data)
            if present:
                triggers.protect_rule(writer, path, "restore an earlier version of a standing rule")
            decisions.check_restore(writer, present, latest, wanted)
            _record_as_setter(writer, present, latest, wanted)
        return wanted_data

    return writer.rewrite(path, change)


def _note_or_none(path: str, data: bytes | None) -> Note | None:
    try:
        return names.parse_note(path, data)
    except Refused:
        return None


def _record_as_setter(
    writer: Writer, present: Note | None, latest: Note | None, wanted: Note
) -> None:
    """Record the agent as the setter of each value that it brings back."""
    if present and present.header.values:
        before = present.header.values
    elif latest:
        before = dict(latest.header.values)
        for key in ("when", "radar_when"):
            before.pop(key, None)  # a rule that a person deleted must not return as theirs
    else:
        before = {}
    after = wanted.header.values
    changed = [key for key in setters.WATCHED if key in after and after[key] != before.get(key)]
    signature = decisions.signature_of_change(writer, wanted)
    setters.record(writer, wanted, dict.fromkeys(changed, signature))
