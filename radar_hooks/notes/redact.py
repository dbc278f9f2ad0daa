"""Take a leaked secret out of a note and every copy we made. Nothing else removes text."""

import contextlib
import os
import re
from pathlib import Path

from radar_hooks.base import local, secrets
from radar_hooks.base.errors import RadarError, Refused, cause
from radar_hooks.catalog import announce, derived_copies, setters
from radar_hooks.markdown.note import Note
from radar_hooks.notes.eraser import MIN_CHARS, Eraser
from radar_hooks.search import indexer
from radar_hooks.vault import (
    identity,
    listing,
    lock,
    lookup,
    marker,
    names,
    pool,
    recent,
    reports,
    splice,
    versions,
    write,
)
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.operation import operation
from radar_hooks.vault.rescuing import Rescuer
from radar_hooks.vault.writer import Writer, Written

# These hold text that cannot be made again, so they are cleaned and not deleted.
_LOCAL_FOLDERS = ("outbox", "delivered", "applied", "sessions", "jobs")
_NOT_COPIES = (lock.FOLDER, recent.FOLDER, marker.MARKER, identity.ID_FILE, indexer.REDACTIONS)


class Redacted(Written):
    versions: int  # how many of the note's versions were cleaned
    copies: int  # how many other files were cleaned


@operation("redact", notes=["note"], destructive=True, for_people=True, repeatable=True)
def redact(writer: Writer, note: str, texts: list[str]) -> Redacted:
    """Remove these texts, or without any, whatever looks like a secret."""
    if any(len(text) < MIN_CHARS for text in texts):
        raise Refused(
            f"a text of under {MIN_CHARS} characters would be cut from many words",
            "Give the whole secret.",
        )
    vault = writer.vault
    path = lookup.resolve(vault, note)
    listed = listing.scan(vault)
    paths = sorted(listed.notes)
    eraser = Eraser(texts or _likely_secrets(vault, [path, *_versions(vault, path)]))

    def clean(raw: str, newline: str) -> str:
        if not texts:
            raw = secrets.mask(raw)
        return eraser.text(raw)

    def clean_version(data: bytes | None) -> bytes:
        try:
            return splice.apply(path, data, clean)
        except Refused:
            return eraser.file(data or b"")

    before = names.read_note(vault, path)
    set_by = setters.Records(vault, paths).for_note(before)
    written = writer.rewrite(path, lambda old: splice.apply(path, old, clean), keep=False)
    _carry_setters(writer, before, set_by)
    cleaned_versions = 0
    for file in _versions(vault, path):
        version = writer.rewrite(file, clean_version, keep=False)
        if version["changed"]:
            cleaned_versions += 1

    _close_recent_writes(vault, eraser)
    others = [other for other in paths if other != path]
    other_notes = dict(pool.each(lambda other: _versions(vault, other), others))
    their_versions = {file for files in other_notes.values() for file in files}
    announce.remove_all(vault)
    cleaned_copies, warnings = _clean_vault(writer, eraser, spared=their_versions)
    cleaned_copies += _clean_machine(eraser)
    if not (written["changed"] or cleaned_versions or cleaned_copies or warnings):
        what = "anything that looks like a secret"
        if texts:
            what = "that text"
        raise Refused(
            f"neither {path} nor its versions hold {what}", "Pass the exact text on stdin."
        )
    writer.rewrite(indexer.REDACTIONS, lambda _: writer.id.encode(), keep=False)
    derived_copies.purge_if_redacted(vault)

    def warn_of(other: str) -> str:
        return _warning_about(vault, other, other_notes[other], eraser)

    for _, warning in pool.each(warn_of, others):
        if warning:
            warnings.append(warning)
    for skipped, reason in sorted(listed.skipped.items()):
        warnings.append(f"could not look for it in {skipped}: {reason}")
    if any(names.file_name(text, "").removesuffix("-.md") in path.lower() for text in texts):
        warnings.append(
            "the file name still holds it. "
            f"Rename it: radar-hooks move {path} NEW.md, then index --rebuild"
        )
    return {**written, "versions": cleaned_versions, "copies": cleaned_copies, "warnings": warnings}


def _carry_setters(writer: Writer, before: Note, set_by: dict[str, setters.Setter]) -> None:
    """A value that was masked keeps its setter, or an agent's guess would pass as a person's."""
    after = names.read_note(writer.vault, before.path)
    masked = [key for key in set_by if before.header.values[key] != after.header.values.get(key)]
    setters.carry(writer, after, {key: set_by[key] for key in masked})
    setters.forget_values(writer.vault, before, masked)


def _versions(vault: Vault, path: str) -> list[str]:
    return [version.path for version in versions.history(vault, path)]


def _likely_secrets(vault: Vault, files: list[str]) -> list[str]:
    """Name the secrets, since a copy may lack the words around one that gave it away."""
    found = []
    for file in files:
        with contextlib.suppress(Refused):
            text = names.read_note(vault, file).text
            for _, start, end in secrets.find(text):
                found += re.split(r"\s*\n\s*", text[start:end].rstrip(".,;"))
    return found


def _warning_about(vault: Vault, path: str, its_versions: list[str], eraser: Eraser) -> str:
    """Say if another note holds the secret too, or if nobody can tell."""
    warning = ""
    for file in (path, *its_versions):
        try:
            text = names.read_note(vault, file).text
        except FileNotFoundError:
            continue
        except (OSError, Refused) as error:
            warning = f"could not look for it in {file}: {cause(error)}"
            continue
        if eraser.text(text) != text:
            return f"{path} or one of its versions holds it too. Run: radar-hooks redact {path}"
    return warning


def _holds(vault: Vault, file: str, eraser: Eraser) -> bool:
    try:
        text = names.read_note(vault, file).text
    except (OSError, Refused):
        return False
    return eraser.text(text) != text


def _close_recent_writes(vault: Vault, eraser: Eraser) -> None:
    """Drop the short-lived copies of the secret, or turn them into versions, which we can clean."""
    for write_id, suffixes in recent.ids(vault).items():
        files = [f"{recent.FOLDER}/{write_id}.{suffix}" for suffix in suffixes]
        record = recent.load(vault, write_id)
        if record and any(_holds(vault, file, eraser) for file in files):
            with lock.hold(vault, record.path):
                rescuer = Rescuer(vault, record.path)
                rescuer.settle()
                rescuer.close_all()


def _our_files(vault: Vault) -> list[str]:
    """List our generated pages and all under .radar/, also the versions of notes that are gone."""
    found = reports.generated(vault)
    for folder, _, files in os.walk(vault.path(".radar")):
        found += [Path(folder, name).relative_to(vault.root).as_posix() for name in files]
    return [file for file in found if not file.startswith(_NOT_COPIES)]


def _clean_vault(writer: Writer, eraser: Eraser, spared: set[str]) -> tuple[int, list[str]]:
    """Return how many files were cleaned, and a warning for each that could not be."""
    cleaned = 0
    warnings = []
    for file in _our_files(writer.vault):
        if file in spared:
            continue
        try:
            data = write.read(writer.vault, file) or b""
            if eraser.file(data) != data:
                writer.rewrite(file, lambda old: eraser.file(old or b""), keep=False)
                cleaned += 1
        except (OSError, RadarError) as error:
            warnings.append(f"{file} may still hold it: {cause(error)}")
    return cleaned, warnings


def _clean_machine(eraser: Eraser) -> int:
    cleaned = 0
    for folder in _LOCAL_FOLDERS:
        for file in Path(local.state_path(folder)).rglob("*"):
            if not file.is_file():
                continue
            data = file.read_bytes()
            new = eraser.file(data)
            if new != data:
                local.write_bytes(str(file), new, durable=True)
                cleaned += 1
    return cleaned
