"""Take a leaked secret out of a note and out of every copy that we made: the one thing that removes text."""

import contextlib
import html
import json
import os
import re
import unicodedata
from pathlib import Path
from typing import Any

from radar_hooks.base import local, secrets
from radar_hooks.base.decoding import decode
from radar_hooks.base.errors import RadarError, Refused, cause
from radar_hooks.catalog import derived_copies, setters
from radar_hooks.search import indexer
from radar_hooks.vault import (
    identity,
    listing,
    lock,
    marker,
    names,
    recent,
    reports,
    splice,
    versions,
    write,
)
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.operation import operation
from radar_hooks.vault.rescuing import Rescuer
from radar_hooks.vault.writer import Writer

_MIN_CHARS = 4
# These hold text that cannot be made again, so they are cleaned and not deleted.
_LOCAL_FOLDERS = ("outbox", "delivered", "applied", "sessions", "jobs")
_NOT_COPIES = (lock.FOLDER, recent.FOLDER, marker.MARKER, identity.ID_FILE, indexer.REDACTIONS)
# A record stops working without these, and they hold no text of a note.
_STRUCTURE = frozenset(
    "id root operation note notes note_ids path sha256 kind state status source_type by at machine actor marks".split()
)


class _Eraser:
    """Masks the secrets in each spelling that our own files give them."""

    def __init__(self, texts: list[str]) -> None:
        spellings = {spelling for text in texts for spelling in _spellings(text)}
        self._spellings = sorted(spellings, key=len, reverse=True)

    def text(self, text: str) -> str:
        for spelling in self._spellings:
            text = text.replace(spelling, secrets.MASK)
        return text

    def excerpt(self, text: str) -> str:
        """Also mask the start of a secret at which a line was cut short."""
        *cut, rest = self.text(text).split("…")
        return "…".join([*map(self._masked_end, cut), rest])

    def _masked_end(self, text: str) -> str:
        for spelling in self._spellings:
            for length in range(min(len(spelling), len(text)), _MIN_CHARS - 1, -1):
                if text.endswith(spelling[:length]):
                    return text[:-length] + secrets.MASK
        return text

    def file(self, data: bytes) -> bytes:
        """Clean a record value by value, so that it stays valid, and any other file as text."""
        with contextlib.suppress(ValueError):
            record = json.loads(data)
            cleaned = self._value(record)
            return data if cleaned == record else json.dumps(cleaned, indent=1).encode()
        try:
            decoded = decode(data)
            text = self.excerpt(decoded.raw)
            return data if text == decoded.raw else decoded.encode(text)
        except ValueError:
            return self.text(data.decode(errors="surrogateescape")).encode(errors="surrogateescape")

    def _value(self, value: Any) -> Any:
        if isinstance(value, str):
            return self.excerpt(value)
        if isinstance(value, list):
            return [self._value(item) for item in value]
        if isinstance(value, dict):
            return {
                key: item if key in _STRUCTURE else self._value(item) for key, item in value.items()
            }
        return value


def _spellings(text: str) -> set[str]:
    found = set()
    for form in (
        text,
        " ".join(text.split()),
        unicodedata.normalize("NFC", text),
        unicodedata.normalize("NFD", text),
    ):
        in_page = html.escape(form, quote=False).replace('"', "&#34;").replace("'", "&#39;")
        found |= {form, json.dumps(form)[1:-1], json.dumps(form, ensure_ascii=False)[1:-1]}
        found |= {form.replace("'", "''"), reports.escaped(form), in_page}
    return {spelling for spelling in found if len(spelling) >= _MIN_CHARS}


@operation("redact", notes=["note"], for_people=True, repeatable=True)
def redact(writer: Writer, note: str, texts: list[str]) -> dict[str, Any]:
    """Remove these texts, or without any, whatever looks like a secret."""
    writer.actor.require_person("redact")
    if any(len(text) < _MIN_CHARS for text in texts):
        raise Refused(
            f"a text of under {_MIN_CHARS} characters would be cut from many words",
            "Give the whole secret.",
        )
    vault = writer.vault
    path = names.resolve(vault, note)
    paths = sorted(listing.scan(vault).notes)
    eraser = _Eraser(texts or _likely_secrets(vault, [path, *_versions(vault, path)]))

    def clean(raw: str, newline: str) -> str:
        return eraser.text(raw if texts else secrets.mask(raw))

    def clean_version(data: bytes | None) -> bytes:
        try:
            return splice.apply(path, data, clean)
        except Refused:
            return eraser.file(data or b"")

    before = names.read_note(vault, path)
    set_by = setters.Records(vault, paths).of(before)
    result = writer.rewrite(path, lambda old: splice.apply(path, old, clean), keep=False)
    after = names.read_note(vault, path)
    masked = [key for key in set_by if before.header.values[key] != after.header.values.get(key)]
    setters.carry(writer, after, {key: set_by[key] for key in masked})
    setters.forget_values(vault, before, masked)
    cleaned = sum(
        writer.rewrite(file, clean_version, keep=False)["changed"]
        for file in _versions(vault, path)
    )

    _close_recent_writes(vault, eraser)
    others = {other: _versions(vault, other) for other in paths if other != path}
    in_vault, warnings = _clean_vault(
        writer, eraser, {file for files in others.values() for file in files}
    )
    found_copies = in_vault + _clean_machine(eraser)
    if not result["changed"] and not cleaned and not found_copies and not warnings:
        what = "that text" if texts else "anything that looks like a secret"
        raise Refused(
            f"neither {path} nor its versions hold {what}", "Pass the exact text on stdin."
        )
    writer.rewrite(indexer.REDACTIONS, lambda _: writer.id.encode(), keep=False)
    derived_copies.purge_if_redacted(vault)

    for other, files in others.items():
        if any(_holds(vault, file, eraser) for file in (other, *files)):
            warnings.append(
                f"{other} or one of its versions holds it too. Run: radar-hooks redact {other}"
            )
    if any(names.file_name(text, "").removesuffix("-.md") in path.lower() for text in texts):
        warnings.append(
            f"the file name still holds it. Rename it: radar-hooks move {path} NEW.md, then index --rebuild"
        )
    return {**result, "versions": cleaned, "copies": found_copies, "warnings": warnings}


def _versions(vault: Vault, path: str) -> list[str]:
    return [version.path for version in versions.of(vault, path)]


def _likely_secrets(vault: Vault, files: list[str]) -> list[str]:
    """Name the secrets, since a copy may lack the words around one that gave it away."""
    found = []
    for file in files:
        with contextlib.suppress(Refused):
            text = names.read_note(vault, file).text
            for _, start, end in secrets.find(text):
                found += re.split(r"\s*\n\s*", text[start:end].rstrip(".,;"))
    return found


def _holds(vault: Vault, file: str, eraser: _Eraser) -> bool:
    try:
        text = names.read_note(vault, file).text
    except (OSError, Refused):
        return False
    return eraser.text(text) != text


def _close_recent_writes(vault: Vault, eraser: _Eraser) -> None:
    """Drop the short-lived copies that hold the secret, or turn them into versions, which can be cleaned."""
    for write_id, suffixes in recent.ids(vault).items():
        files = [f"{recent.FOLDER}/{write_id}.{suffix}" for suffix in suffixes]
        record = recent.load(vault, write_id)
        if record and any(_holds(vault, file, eraser) for file in files):
            with lock.hold(vault, record.path):
                rescuer = Rescuer(vault, record.path)
                rescuer.settle()
                rescuer.close_all()


def _our_files(vault: Vault) -> list[str]:
    """List our generated pages and everything under .radar/, including the versions of notes that are gone."""
    found = reports.generated(vault)
    for folder, _, files in os.walk(vault.path(".radar")):
        found += [Path(folder, name).relative_to(vault.root).as_posix() for name in files]
    return [file for file in found if not file.startswith(_NOT_COPIES)]


def _clean_vault(writer: Writer, eraser: _Eraser, spared: set[str]) -> tuple[int, list[str]]:
    """Return how many files were cleaned, and a warning for each that could not be."""
    cleaned, warnings = 0, []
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


def _clean_machine(eraser: _Eraser) -> int:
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
