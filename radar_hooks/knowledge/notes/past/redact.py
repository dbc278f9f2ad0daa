"""Take a leaked secret out of a note and every copy we made. Nothing else removes text."""

import contextlib
import os
import posixpath
import re
from pathlib import Path

from radar_hooks.core.errors import RadarError, Refused, cause
from radar_hooks.core.secrets import secrets
from radar_hooks.core.store import survey
from radar_hooks.core.store.kind import NOTHING, RADAR, TEXT
from radar_hooks.index.build import indexer
from radar_hooks.knowledge.catalog import derived_copies, setters
from radar_hooks.knowledge.notes.past.eraser import MIN_CHARS, Eraser
from radar_hooks.vault import reports
from radar_hooks.vault.copies import kept_copies, recent, versions
from radar_hooks.vault.files import listing
from radar_hooks.vault.markdown.note import Note
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.names import lookup, names
from radar_hooks.vault.writing import splice, write
from radar_hooks.vault.writing.operation import operation
from radar_hooks.vault.writing.writer import Writer, Written


class _LeftAsItIs(Exception):
    pass


class Redacted(Written):
    """Its `sha256` is empty if the note is gone."""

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
    derived_copies.purge_if_redacted(vault)  # our sign is about to replace an earlier one
    listed = listing.scan(vault)
    missing = None
    try:
        path = lookup.resolve(vault, note, listed)
    except names.NoSuchNote as error:
        missing = error
        path = names.confined(vault, names.with_suffix(note))
    _close_recent_writes(vault, path)
    # After a rename by hand, its past lies under a name that no note has.
    past = [*_versions(vault, path), *kept_copies.of_other_notes(vault, listed.notes)]
    eraser = Eraser(texts or _likely_secrets(vault, [path, *past]))

    def clean(raw: str, newline: str) -> str:
        if not texts:
            raw = secrets.mask(raw)
        return eraser.text(raw)

    written = Written(path=path, sha256="", changed=False)
    if not missing:
        before = names.read_note(vault, path)
        set_by = setters.Records(vault, sorted(listed.notes)).for_note(before)
        written = writer.rewrite(path, lambda old: splice.apply(path, old, clean), keep=False)
        _carry_setters(writer, before, set_by)
    cleaned_versions = _clean_versions(writer, path, clean, eraser)

    holders, warnings = _other_notes(vault, listed, path, eraser)
    in_vault, failures = _clean_vault(writer, listed, holders, eraser)
    writer.rewrite(indexer.REDACTIONS, lambda _: writer.id.encode(), keep=False)
    on_machine, local_failures = derived_copies.erase(vault, eraser.file)
    copies = in_vault + on_machine

    if missing and holders and not cleaned_versions:  # the name was probably mistyped
        raise Refused(missing.message, f"Run: radar-hooks redact {holders[0]}")
    warnings += failures + local_failures
    if missing:
        warnings.append(missing.message)
    if not (written["changed"] or cleaned_versions or copies):
        warnings.append(_nothing_found(texts))
    if not missing and _is_in_name(path, texts):
        warnings.append(
            "the file name still holds it. "
            f"Rename it: radar-hooks move {path} NEW.md, then redact that note"
        )
    return {**written, "versions": cleaned_versions, "copies": copies, "warnings": warnings}


def _nothing_found(texts: list[str]) -> str:
    """An index cannot be searched for it, so this is no reason to refuse."""
    if texts:
        return "no copy that can be searched held that text. Check its spelling"
    return "nothing looked like a secret. Pass the exact text on stdin, or use --ask"


def _is_in_name(path: str, texts: list[str]) -> bool:
    return any(names.slug(text) in path.lower() for text in texts)


def _clean_versions(writer: Writer, path: str, clean: splice.Edit, eraser: Eraser) -> int:
    def change(data: bytes | None) -> bytes:
        try:
            return splice.apply(path, data, clean)
        except Refused:
            return eraser.file(data or b"")

    files = _versions(writer.vault, path)
    return sum(writer.rewrite(file, change, keep=False)["changed"] for file in files)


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
        with contextlib.suppress(Refused, FileNotFoundError, PermissionError):
            text = names.read_note(vault, file).text
            for _, start, end in secrets.find(text):
                found += re.split(r"\s*\n\s*", text[start:end].rstrip(".,;"))
    return found


def _other_notes(
    vault: Vault, listed: listing.Listing, path: str, eraser: Eraser
) -> tuple[list[str], list[str]]:
    """Return the notes that hold the secret too, and a warning for each that does or may."""
    ours = {path, *reports.generated(vault)}
    unknown = dict(listed.skipped)
    holders = []
    for other, note in names.read_notes(vault, sorted(listed.notes.keys() - ours)):
        if not isinstance(note, Note):
            unknown[other] = cause(note)
        elif eraser.text(note.text) != note.text:
            holders.append(other)
    warnings = [f"{other} holds it too. Run: radar-hooks redact {other}" for other in holders]
    for other, reason in sorted(unknown.items()):
        warnings.append(f"could not look for it in {other}: {reason}")
    return holders, warnings


def _close_recent_writes(vault: Vault, path: str) -> None:
    """Leave no copy of the note but its versions, which we can clean. The note may be gone."""

    def leave(old: bytes | None) -> bytes:
        raise _LeftAsItIs

    with contextlib.suppress(_LeftAsItIs):
        write.rewrite(vault, path, leave, keep=False)


def _holds(vault: Vault, file: str, eraser: Eraser) -> bool:
    data = write.read(vault, file) or b""
    return eraser.file(data) != data


def _our_files(vault: Vault, listed: listing.Listing) -> list[str]:
    """List our generated pages, what killed writers left beside the notes, and all of .radar/."""
    found = reports.generated(vault)
    found += [file for file in listed.hidden if write.TEMP_NAME.fullmatch(posixpath.basename(file))]
    for folder, _, files in os.walk(vault.path(".radar")):
        found += [Path(folder, name).relative_to(vault.root).as_posix() for name in files]
    return list(filter(_may_hold_text, found))


def _may_hold_text(file: str) -> bool:
    declared = survey.in_vault(file)
    return declared is None or declared.holds != NOTHING


def _can_be_dropped(file: str) -> bool:
    """Such a file may hold words in any form, such as stems, in which nothing can be masked."""
    declared = survey.in_vault(file)
    return declared is not None and declared.place is RADAR and declared.holds == TEXT


def _settle(vault: Vault, file: str, eraser: Eraser) -> None:
    """A file of a recent write, masked where it lies, would pass for an editor's save."""
    folder, name = posixpath.split(file)
    if write.TEMP_NAME.fullmatch(name) and _holds(vault, file, eraser):
        write.clear_leftover(vault, file)
    elif folder.startswith(recent.FOLDER) and _holds(vault, file, eraser):
        record = recent.load(vault, name.partition(".")[0], folder)
        if record:
            _close_recent_writes(vault, record.path)


def _clean_vault(
    writer: Writer, listed: listing.Listing, holders: list[str], eraser: Eraser
) -> tuple[int, list[str]]:
    """Return how many files were cleaned, and a warning for each that could not be."""
    vault = writer.vault
    for file in _our_files(vault, listed):
        with contextlib.suppress(OSError, RadarError):  # it is then masked, or named, below
            _settle(vault, file, eraser)
    # The text may be harmless in another note, so that note's past is left to its own redaction.
    spared = {file for holder in holders for file in _versions(vault, holder)}
    cleaned = 0
    warnings = []
    for file in _our_files(vault, listed):
        try:
            if _can_be_dropped(file):
                Path(vault.path(file)).unlink(missing_ok=True)
            elif file not in spared and _holds(vault, file, eraser):
                writer.rewrite(file, lambda old: eraser.file(old or b""), keep=False)
                cleaned += 1
        except (OSError, RadarError) as error:
            warnings.append(f"{file} may still hold it: {cause(error)}")
    return cleaned, warnings
