"""Bring a host's files from the entries that we added to those that are wanted now."""

import contextlib
import os
from pathlib import Path
from typing import Any

from radar_hooks.hosts.settings.grants import Entry
from radar_hooks.hosts.settings.settings_file import Change, SettingsFile, read_bytes, refuse
from radar_hooks.setup.install.applying import Applier
from radar_hooks.setup.install.ledger import Added, Table


def _file_change(path: Path, data: bytes | None) -> Change:
    return Change(path, read_bytes(path), data, is_worth_a_backup=False)


class Edit:
    """Making one writes nothing. What the person put there never becomes ours."""

    def __init__(self, before: Added, wanted: list[Entry]) -> None:
        self.after = Added(before.host, before.folder, tables=list(before.tables))
        self.new: list[Entry] = []
        self.withdrawn: list[Entry] = []
        self.left_alone: list[Entry] = []  # the person has something else in their place
        self._files: dict[str, SettingsFile] = {}
        for entry in before.entries:
            if not self._is_there(entry):
                continue
            if entry in wanted:
                self.after.entries.append(entry)
            else:
                self._withdraw(entry)
        for entry in wanted:
            if not self._is_there(entry):
                self._add(entry)
        self._drop_empty_tables()

    def changes(self) -> list[Change]:
        """Return the changes to settings files. `write_files` does the rest."""
        return [change for file in self._files.values() for change in file.changes()]

    def write_files(self, applier: Applier) -> None:
        written = {entry.path: entry.text for entry in self.new if entry.form == "file"}
        for name, text in written.items():
            applier.apply([_file_change(Path(name), text.encode())])
        for entry in self.withdrawn:
            if entry.form == "file" and entry.path not in written:
                applier.apply([_file_change(Path(entry.path), None)])
                self._remove_empty_folders(Path(entry.path))

    def _remove_empty_folders(self, path: Path) -> None:
        for folder in path.parents:
            if folder == Path(self.after.folder):
                break
            with contextlib.suppress(OSError):  # it holds something else
                folder.rmdir()

    def _values(self, path: str) -> Any:
        if path not in self._files:
            self._files[path] = SettingsFile(Path(path), comments=True, trailing_commas=True)
        return self._files[path].values

    def _at(self, path: str, keys: tuple[str, ...]) -> Any:
        found = self._values(path)
        for key in keys:
            if not isinstance(found, dict):
                return None
            found = found.get(key)
        return found

    def _is_there(self, entry: Entry) -> bool:
        if entry.form == "file":
            if not os.path.isfile(entry.path):
                return False
            data = read_bytes(Path(entry.path)) or b""
            return data.replace(b"\r\n", b"\n") == entry.text.encode()
        found = self._at(entry.path, entry.keys)
        if entry.form == "item":
            return isinstance(found, list) and entry.text in found
        return bool(found == entry.text)

    def _withdraw(self, entry: Entry) -> None:
        self.withdrawn.append(entry)
        if entry.form == "item":
            self._at(entry.path, entry.keys).remove(entry.text)
        elif entry.form == "value":
            del self._at(entry.path, entry.keys[:-1])[entry.keys[-1]]

    def _add(self, entry: Entry) -> None:
        if self._is_taken(entry):
            self.left_alone.append(entry)
            return
        if entry.form == "item":
            self._make(entry.path, entry.keys, list).append(entry.text)
        elif entry.form == "value":
            self._make(entry.path, entry.keys[:-1], dict)[entry.keys[-1]] = entry.text
        self.new.append(entry)
        self.after.entries.append(entry)

    def _is_taken(self, entry: Entry) -> bool:
        if entry.form == "item":
            return False
        if entry.form == "value":
            return self._at(entry.path, entry.keys) is not None
        if any(old.path == entry.path for old in self.withdrawn):
            return False
        folder = Path(entry.path).parent
        if entry.purpose == "skill" and (folder.is_symlink() or folder.is_file()):
            return True
        return os.path.lexists(entry.path)

    def _make(self, path: str, keys: tuple[str, ...], kind: type) -> Any:
        """Return the list or table at these keys, after creating what is missing."""
        found = self._values(path)
        for depth, key in enumerate(keys, 1):
            expected = kind if depth == len(keys) else dict
            if key not in found:
                found[key] = expected()
                self.after.tables.append(Table(path, keys[:depth]))
            found = found[key]
            if not isinstance(found, expected):
                raise refuse(Path(path), f"`{'.'.join(keys[:depth])}` has the wrong type")
        return found

    def _drop_empty_tables(self) -> None:
        deepest_first = sorted(dict.fromkeys(self.after.tables), key=lambda table: -len(table.keys))
        self.after.tables = []
        for table in deepest_first:
            found = self._at(table.path, table.keys)
            if found in ([], {}):
                del self._at(table.path, table.keys[:-1])[table.keys[-1]]
            elif found is not None:
                self.after.tables.append(table)
