"""The ways in which editors save. Each yields once: what follows happens after our write."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path

from radar_hooks.core.store import local

Save = Callable[[Path, bytes], Iterator[None]]


def in_place(note: Path, text: bytes) -> Iterator[None]:
    note.write_bytes(text)
    yield


def by_rename(note: Path, text: bytes) -> Iterator[None]:
    new = note.with_name(f"{note.name}.new")
    new.write_bytes(text)
    new.replace(note)
    yield


def with_a_backup(note: Path, text: bytes) -> Iterator[None]:
    """Emacs and Vim do this."""
    backup = note.replace(f"{note}~")
    note.write_bytes(text)
    backup.unlink()
    yield


def slowly(note: Path, text: bytes) -> Iterator[None]:
    """It empties the note, and pauses in the first line."""
    with open(note, "wb", buffering=0) as file:
        file.write(text[:5])
        yield
        file.write(text[5:])


def through_an_open_file(note: Path, text: bytes) -> Iterator[None]:
    with open(os.open(note, os.O_WRONLY), "wb") as file:
        yield
        file.write(text)
        file.truncate()


def by_appending(note: Path, text: bytes) -> Iterator[None]:
    """It has the note open as a log, and adds only the last line."""
    with open(os.open(note, os.O_WRONLY | os.O_APPEND), "wb") as file:
        yield
        file.write(text.splitlines(keepends=True)[-1])


SAVES: list[Save] = [in_place, by_rename, with_a_backup, slowly, through_an_open_file, by_appending]


class Editor:
    """It has a note open, and a person types one line. Unless it reloads, its text is older."""

    def __init__(self, note: Path, line: str, save: Save, reloads: bool = True) -> None:
        self.note = note
        self.line = line
        self.save = save
        self.reloads = reloads
        self.buffer = local.read_bytes(str(note))
        self.has_saved = False  # after an error it has not, and the person still has the text
        self._saving: Iterator[None] = iter(())

    def begin(self) -> None:
        try:
            if self.reloads and self.note.exists():
                self.buffer = self.note.read_bytes()
            self._saving = self.save(self.note, self.buffer + f"\n{self.line}\n".encode())
            next(self._saving)
            self.has_saved = True
        except OSError:
            self.has_saved = False

    def finish(self) -> None:
        try:
            next(self._saving, None)
        except OSError:
            self.has_saved = False
