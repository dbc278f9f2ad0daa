"""Settle a note's recent writes: text found only in their files becomes a rescued version."""

import contextlib
import errno
import os
import re
from dataclasses import dataclass, field

from radar_hooks.core.store import local
from radar_hooks.vault.copies import recent, versions
from radar_hooks.vault.copies.recent import Record
from radar_hooks.vault.drive import access, lock, refilling, renaming, sharing
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.traces import away

TEMP_NAME = re.compile(r"\.radar-([0-9a-f]{16}-[0-9a-f]{8})(?:\.away)?\.tmp")
WATCHED = 4  # displaced files per note, besides those that an editor may have open
_SUFFIXES = ("new", "old", "left", "next", "json")  # the record goes last


@dataclass
class Rescuer:
    """It works on one note, whose lock its caller holds."""

    vault: Vault
    path: str
    warnings: list[str] = field(default_factory=list)
    records: list[Record] = field(default_factory=list)  # oldest first
    others: list[str] = field(default_factory=list)  # the ids of writes to other notes

    @property
    def _note(self) -> str:
        return self.vault.path(self.path)

    @property
    def _older(self) -> str:
        return f"{recent.OLDER}/{lock.file_key(self.path)}"

    def settle(self) -> None:
        """Every holder of the lock starts with this, so that no earlier holder can still rename."""
        key = lock.file_key(self.path)
        beside = [name for name in local.names(os.path.dirname(self._note)) if name[0] == "."]
        for id in away.writes_among(beside, self.path):
            self.bring_back(id)
        for name in beside:
            match = TEMP_NAME.fullmatch(name)
            if match and match[1].startswith(key):
                self.take_temp(match[1])
        self._unshelve()
        self.records = []
        self.others = []
        for id, suffixes in recent.ids(self.vault).items():
            if not id.startswith(key):
                self.others.append(id)
                continue
            with contextlib.suppress(PermissionError):  # another account's, for it to settle
                self._review(id, suffixes)
        self.records.sort(key=lambda record: record.at)
        self._check_all_written()

    def _check_all_written(self) -> None:
        note = recent.content(self._note) if self.records else None
        if note is None:
            return
        # A writer that was stopped after its swap has not handed over from the earlier ones.
        is_ours = recent.fingerprint(note) == self.records[-1].new
        for record in self.records:
            with contextlib.suppress(PermissionError):
                if is_ours and record is not self.records[-1]:
                    local.remove(record.file(self.vault, "new"))
                self.check_written(record, note)

    def bring_back(self, id: str) -> None:
        """End the time in which this write has the note set aside. This needs no lock.

        The file itself never returns, since its writer may wake and write into it.
        """
        record = self._blank(id)
        aside = away.file_of(self._note, id)
        if not os.path.lexists(aside):
            return
        with contextlib.suppress(FileExistsError, FileNotFoundError):
            if os.path.lexists(record.temp(self.vault)):
                renaming.to_free_name(record.temp(self.vault), self._note)
        with contextlib.suppress(FileExistsError, FileNotFoundError):
            if not os.path.lexists(self._note):
                self._put_back(aside)
        self.take(aside, record.file(self.vault, "old"))

    def _put_back(self, file: str) -> None:
        temp = self._blank(new_id(self.path)).temp(self.vault)
        try:
            sharing.create(temp, local.read_bytes(file), access.own(file), durable=True)
            renaming.to_free_name(temp, self._note)
        finally:
            local.remove(temp)

    def take_temp(self, id: str, suffix: str = "left") -> None:
        """It is moved before it is judged, since its writer may wake and swap it at any moment."""
        record = self._blank(id)
        self.take(record.temp(self.vault), record.file(self.vault, suffix))

    def take(self, file: str, kept: str) -> None:
        """Move a file out of the note's folder, which may be all that kept it private."""
        renaming.look_up_again(file)
        with contextlib.suppress(FileNotFoundError):
            if os.path.lexists(self._note) and os.path.samefile(file, self._note):
                os.unlink(file)  # a second name, from a link whose writer was stopped
                return
        readers = access.for_copy(self.vault, file)
        if not readers:
            return
        make_folder(self.vault)
        with contextlib.suppress(FileNotFoundError):
            if access.is_wider(file, readers):
                access.give(file, readers)
            if access.is_wider(file, readers) or not _renamed(file, kept):
                sharing.create(kept, local.read_bytes(file), readers, durable=True)
                os.unlink(file)

    def _blank(self, id: str) -> Record:
        return Record(id, self.path, at=0, old="", new="", added=[], removed=[])

    def _review(self, id: str, suffixes: set[str]) -> None:
        record = recent.load(self.vault, id)
        if os.path.lexists((record or self._blank(id)).temp(self.vault)):
            return  # it is under way, so we are the ones who lost the lock
        if not record:
            self._review_unrecorded(self._blank(id), suffixes)
            return
        if "left" in suffixes:
            landed = self._finish(record)
            if not landed:
                self.give_up(record)
                return
        if "old" in suffixes:
            self.check_displaced(record)
        self.records.append(record)

    def _review_unrecorded(self, record: Record, suffixes: set[str]) -> None:
        """Its writer stopped before the rename, or the record is lost."""
        left = record.file(self.vault, "left")
        data = recent.content(left)
        if data and not os.path.lexists(self._note):
            # As a rule it was a new file, of which nobody was told that it is written.
            self._rescue(data, "a write was broken off, and the file is missing", left, loud=False)
        if "left" not in suffixes:
            self._keep_written(record)
        self._check_set_aside(record)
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
            self.check_displaced(record)
            os.replace(left, record.file(self.vault, "old"))
            self.check_displaced(record)
            return True
        note = recent.content(self._note)
        if note is not None:
            holds_ours = record.added and not record.is_incomplete_in(note)
            if not holds_ours and recent.fingerprint(note) != record.new:
                return False
        elif not record.old:
            return False
        else:  # the note is gone, and this is its last copy
            try:
                self._put_back(left)
            except OSError:
                self._rescue(data, "a write was broken off, and the file was missing", left)
        local.remove(left)
        return True

    def give_up(self, record: Record) -> None:
        """Clear away a write that has not reached the note."""
        self._check_set_aside(record)
        self.forget(record)

    def _check_set_aside(self, record: Record) -> None:
        """A program that found no file there may have started an empty one."""
        file = record.file(self.vault, "old")
        data = recent.content(file)
        if data and record.has_more_than(recent.content(self._note) or b"", data):
            self._rescue(data, "another program saved it while we wrote", file)

    def check_displaced(self, record: Record) -> None:
        file = record.file(self.vault, "old")
        data = recent.content(file)
        if data is None or recent.fingerprint(data) in (record.old, record.new):
            return
        if not self._is_torn_by_us(record, data):
            self._rescue(data, "another program saved it while we wrote", file)
        record.old = recent.fingerprint(data)
        record.busy = True
        update(self.vault, record)

    def _is_torn_by_us(self, record: Record, data: bytes) -> bool:
        """A file that we could not finish refilling starts like the note, and ends as it did."""
        note = recent.content(self._note) or b""
        done = len(os.path.commonprefix([data, note]))  # noqa: RUF071 - these are no paths
        if done == len(data):
            return True
        for version in versions.history(self.vault, self.path)[-1:]:
            old = local.read_bytes(self.vault.path(version.path))
            return recent.fingerprint(old) == record.old and old[done:] == data[done:]
        return False

    def check_written(self, record: Record, note: bytes | None) -> None:
        if note is None or not record.is_incomplete_in(note):
            return
        file = record.file(self.vault, "new")
        data = recent.content(file)
        if not data:
            return
        if record.is_undone_in(note):
            loud = recent.written_in_time(self.vault, record)
            self._rescue(data, "a save by another program undid our last write", file, loud)
        else:
            versions.save(self.vault, self.path, data)
        local.remove(file)

    def _rescue(self, data: bytes, why: str, file: str, loud: bool = True) -> None:
        self.warnings.append(versions.rescue(self.vault, self.path, data, why, file, loud))

    def _keep_written(self, record: Record) -> None:
        file = record.file(self.vault, "new")
        written = recent.content(file)
        if written and not (recent.content(self._note) or b"").startswith(written):
            versions.save(self.vault, self.path, written, like=file)

    def forget(self, record: Record) -> None:
        """The record stays if another file does, which is judged by it."""
        with contextlib.suppress(OSError):
            for suffix in _SUFFIXES:
                with contextlib.suppress(FileNotFoundError):
                    os.unlink(record.file(self.vault, suffix))

    def hand_over(self) -> None:
        """A newer write holds all that earlier ones wrote, so only their displaced files count."""
        for position, record in enumerate(reversed(self.records), 1):
            local.remove(record.file(self.vault, "new"))
            if not os.path.lexists(record.file(self.vault, "old")):
                self.forget(record)
            elif position >= WATCHED and not record.busy and not self._is_in_use(record):
                self.close(record)

    def _is_in_use(self, record: Record) -> bool:
        return refilling.is_in_use(record.file(self.vault, "old"), record.file(self.vault, "json"))

    def close(self, record: Record) -> None:
        self.check_displaced(record)
        if not os.path.lexists(self._note):
            # It was renamed or deleted by hand, so we cannot see whether it holds our write.
            self._keep_written(record)
        displaced = record.file(self.vault, "old")
        # One that is read-only is held by a frozen writer of ours.
        is_open = self._is_in_use(record) and os.access(displaced, os.W_OK)
        if is_open and os.stat(displaced).st_nlink == 1:
            # Its text may be a secret, but what is still to come must not be lost.
            os.truncate(displaced, 0)
            local.remove(record.file(self.vault, "new"))
            update(self.vault, record.changed(old=recent.fingerprint(b""), busy=True))
        else:
            self.forget(record)

    def close_all(self) -> None:
        for record in self.records:
            self.close(record)
        self.records = []

    def watch_again(self, closed: Record) -> None:
        """Guard what is left of a write whose copy had to go, by a copy of the note as it is."""
        note = recent.content(self._note)
        if note is None:
            return
        record = closed.as_left_in(note).changed(id=new_id(self.path), at=closed.at + 1)
        if record.added or record.bylines:
            readers = access.for_copy(self.vault, self._note)
            sharing.create(record.file(self.vault, "json"), record.encoded(), readers)
            sharing.create(record.file(self.vault, "new"), note, readers)

    def shelve(self) -> None:
        """Move what must stay out of the way. The note's next `settle` fetches it back."""
        for record in self.records:
            if not self._is_in_use(record):
                self.check_displaced(record)
                local.remove(record.file(self.vault, "old"))
            files = [record.file(self.vault, suffix) for suffix in ("json", "new", "old")]
            present = list(filter(os.path.lexists, files))
            if len(present) < 2 or not os.path.lexists(self._note):
                self.close(record)
                continue
            sharing.make_folder(self.vault, self._older)
            for file in present:
                os.rename(file, self.vault.path(f"{self._older}/{os.path.basename(file)}"))
        self.records = []

    def _unshelve(self) -> None:
        names = local.names(self.vault.path(self._older))
        for name in names:
            shelved = self.vault.path(f"{self._older}/{name}")
            os.rename(shelved, self.vault.path(f"{recent.FOLDER}/{name}"))
        if names:
            with contextlib.suppress(OSError):
                os.rmdir(self.vault.path(self._older))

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
    sharing.create(following, record.encoded(), access.for_copy(vault, vault.path(record.path)))
    local.replace(following, record.file(vault, "json"))


def _renamed(source: str, target: str) -> bool:
    """Return False if the two lie on different drives."""
    try:
        os.rename(source, target)
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise
        return False
    renaming.look_up_again(target)
    return True
