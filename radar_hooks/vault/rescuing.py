"""Settle a note's recent writes: text found only in their files becomes a rescued version."""

import contextlib
import errno
import os
import random
import re
import time
from dataclasses import dataclass, field

from radar_hooks.base import local
from radar_hooks.base.errors import NotWritten
from radar_hooks.vault import lock, recent, renaming, sharing, versions
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.recent import Record

TEMP_NAME = re.compile(r"\.radar-([0-9a-f]{16}-[0-9a-f]{8})\.tmp")
WATCHED = 4  # displaced files per note, besides those that an editor may have open
_EXPIRED_PER_WRITE = 2


@dataclass
class Rescuer:
    """It works on one note, whose lock its caller holds."""

    vault: Vault
    path: str
    warnings: list[str] = field(default_factory=list)
    records: list[Record] = field(default_factory=list)  # oldest first
    others: list[str] = field(default_factory=list)  # the ids of writes to other notes

    def settle(self) -> None:
        """Every holder of the lock starts with this, so that no earlier holder can still rename."""
        key = lock.file_key(self.path)
        folder = os.path.dirname(self.vault.path(self.path))
        for name in local.names(folder):
            match = TEMP_NAME.fullmatch(name)
            if match and match[1].startswith(key):
                self.take_temp(match[1])
        self.records = []
        self.others = []
        for id, suffixes in recent.ids(self.vault).items():
            if not id.startswith(key):
                self.others.append(id)
                continue
            with contextlib.suppress(PermissionError):  # another account's, for it to settle
                self._review(id, suffixes)
        self.records.sort(key=lambda record: record.at)

    def take_temp(self, id: str, suffix: str = "left") -> None:
        """It is moved before it is judged, since its writer may wake and swap it at any moment."""
        record = self._blank(id)
        make_folder(self.vault)
        with contextlib.suppress(FileNotFoundError):
            _move(record.temp(self.vault), record.file(self.vault, suffix))

    def _blank(self, id: str) -> Record:
        return Record(id, self.path, at=0, old="", new="", added=[], removed=[])

    def _review(self, id: str, suffixes: set[str]) -> None:
        record = recent.load(self.vault, id)
        if os.path.lexists((record or self._blank(id)).temp(self.vault)):
            return  # it is under way, so we are the ones who lost the lock
        if not record:
            self._review_unrecorded(self._blank(id))
            return
        if "left" in suffixes:
            landed = self._finish(record)
            if not landed:
                self.check_displaced(record)
                self.forget(record)
                return
        if "old" in suffixes:
            self.check_displaced(record)
        if "new" in suffixes:
            self.check_written(record)
        self.records.append(record)

    def _review_unrecorded(self, record: Record) -> None:
        """Its writer stopped before the rename, or was of a release that kept no record."""
        left = recent.content(record.file(self.vault, "left"))
        if left and not os.path.lexists(self.vault.path(self.path)):
            self._rescue(
                left,
                "a write was broken off, and the file is missing",
                record.file(self.vault, "left"),
            )
        self.check_displaced(record)
        self.forget(record)

    def _finish(self, record: Record) -> bool:
        """Finish a write that was broken off, as far as anything depends on it.

        Return whether it has reached the note.
        """
        left = record.file(self.vault, "left")
        data = recent.content(left)
        if data is None:
            return True
        if recent.fingerprint(data) != record.new:
            # The swap was made, so this is the displaced file.
            os.replace(left, record.file(self.vault, "old"))
            self.check_displaced(record)
            return True
        if not record.old or os.path.lexists(self.vault.path(record.path)):
            return False
        # The note is gone and this is its last copy. It is put back by way of a temp file.
        temp = self._blank(new_id(self.path)).temp(self.vault)
        try:
            sharing.create(temp, data, like=left, durable=True)
            renaming.to_free_name(temp, self.vault.path(record.path))
        except OSError:
            self._rescue(data, "a write was broken off, and the file was missing", left)
        local.remove(temp)
        local.remove(left)
        return True

    def check_displaced(self, record: Record) -> None:
        file = record.file(self.vault, "old")
        data = recent.content(file)
        if data is None or recent.fingerprint(data) == record.old:
            return
        if data and data != recent.content(self.vault.path(self.path)):
            self._rescue(data, "another program saved it while we wrote", file)
        record.old = recent.fingerprint(data)
        record.busy = True
        update(self.vault, record)

    def check_written(self, record: Record, note: bytes | None = None) -> None:
        if note is None:
            note = recent.content(self.vault.path(self.path))
        if note is None or not record.is_incomplete_in(note):
            return
        file = record.file(self.vault, "new")
        data = recent.content(file)
        if not data:
            return
        if record.is_undone_in(note) and recent.written_in_time(self.vault, record):
            self._rescue(data, "a save by another program undid our last write", file)
        else:
            versions.save(self.vault, self.path, data)
        local.remove(file)

    def _rescue(self, data: bytes, why: str, file: str) -> None:
        self.warnings.append(versions.rescue(self.vault, self.path, data, why, like=file))

    def forget(self, record: Record) -> None:
        """The record goes last. It stays if another file does, which is judged by it."""
        with contextlib.suppress(OSError):
            for suffix in ("new", "old", "left", "next", "json"):
                with contextlib.suppress(FileNotFoundError):
                    os.unlink(record.file(self.vault, suffix))

    def hand_over(self) -> None:
        """A newer write holds all that earlier ones wrote, so only their displaced files count."""
        for position, record in enumerate(reversed(self.records), 1):
            local.remove(record.file(self.vault, "new"))
            if _expired(record) or (position >= WATCHED and not record.busy):
                self.close(record)

    def close(self, record: Record) -> None:
        self.check_displaced(record)
        if not os.path.lexists(self.vault.path(self.path)):
            # It was renamed or deleted by hand, so we cannot see whether it holds our write.
            written = recent.content(record.file(self.vault, "new"))
            if written:
                versions.save(self.vault, self.path, written)
        self.forget(record)

    def close_all(self, only_expired: bool = False) -> None:
        for record in self.records:
            if _expired(record) or not only_expired:
                self.close(record)
        self.records = []

    def expire_some(self) -> None:
        """Each write clears away more than it leaves, so that no janitor is needed."""
        for id in random.sample(self.others, min(_EXPIRED_PER_WRITE, len(self.others))):
            with contextlib.suppress(OSError, NotWritten):
                record = recent.load(self.vault, id)
                if record and _expired(record):
                    other = Rescuer(self.vault, record.path, self.warnings)
                    other._review(id, {"left", "old", "new"})
                    other.close_all()

    def follow(self, destination: str) -> None:
        """The note has moved, and an editor may still have one of its displaced files open."""
        for record in self.records:
            moved = record.changed(id=new_id(destination), path=destination)
            update(self.vault, moved)
            for suffix in ("old", "new"):
                with contextlib.suppress(FileNotFoundError):
                    os.rename(record.file(self.vault, suffix), moved.file(self.vault, suffix))
            self.forget(record)


def new_id(path: str) -> str:
    return f"{lock.file_key(path)}-{os.urandom(4).hex()}"


def make_folder(vault: Vault) -> None:
    keep_out_of_git = vault.path(f"{recent.FOLDER}/.gitignore")
    if not os.path.exists(keep_out_of_git):
        sharing.make_folder(vault, recent.FOLDER)
        with contextlib.suppress(FileExistsError):
            sharing.create(keep_out_of_git, b"*\n")


def update(vault: Vault, record: Record) -> None:
    following = record.file(vault, "next")
    local.remove(following)
    sharing.create(following, record.encoded(), like=vault.path(record.path))
    local.replace(following, record.file(vault, "json"))


def _expired(record: Record) -> bool:
    return abs(time.time() - record.at) > recent.SECONDS


def _move(source: str, target: str) -> None:
    try:
        os.rename(source, target)
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise
        sharing.create(target, local.read_bytes(source), like=source, durable=True)
        os.unlink(source)
