"""Read and replace a host's settings file without losing what is not ours."""

import contextlib
import json
import os
import stat
import time
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from radar_hooks.core.decoding import decode
from radar_hooks.core.errors import NotWritten, Refused, cause
from radar_hooks.core.store import local
from radar_hooks.hosts.settings import differences, json_splice

_ATTEMPTS = 5


@dataclass
class Change:
    path: Path
    before: bytes | None
    after: bytes | None  # None removes the file
    is_worth_a_backup: bool = True
    is_settings: bool = False  # so that it can be made again on what a client saved meanwhile

    def apply(self, keep_backup: bool = True) -> "Saved":
        require_writable(self.path)
        change = self
        try:
            for _ in range(_ATTEMPTS):
                saved = change._save(keep_backup)
                if saved:
                    return saved
                change = self._on_present_file()
        except OSError as error:
            raise NotWritten(
                f"cannot write {self.path}: {cause(error)}", "Check its permissions."
            ) from error
        raise self._edited_meanwhile()

    def _save(self, keep_backup: bool) -> "Saved | None":
        """Return nothing if the file is no longer as it was."""
        target = Path(os.path.realpath(self.path))  # a dotfile manager's link stays a link
        mode = stat.S_IMODE(target.stat().st_mode) if target.exists() else 0o600
        stamp = f"{time.strftime('%Y%m%d-%H%M%S')}-{os.urandom(2).hex()}"
        new_folders = [folder for folder in target.parents if not folder.exists()]
        backup = None
        saved = None
        try:
            if self.before is not None and keep_backup and self.is_worth_a_backup:
                backup = self.path.with_name(f"{self.path.name}.radar-backup-{stamp}")
                local.write_bytes(str(backup), self.before, mode, durable=True)
            if self._swap(target, target.with_name(f"{target.name}.{stamp}.tmp"), mode):
                saved = Saved(self, backup, new_folders)
        finally:
            if backup and not saved:
                local.remove(str(backup))
        return saved

    def _swap(self, target: Path, draft: Path, mode: int) -> bool:
        try:
            if self.after is not None:
                local.write_bytes(str(draft), self.after, mode, durable=True)
                draft.chmod(mode)
            # The slow writing comes first, so that a client has only an instant to get between.
            if read_bytes(self.path) != self.before:
                return False
            if self.after is None:
                self.path.unlink(missing_ok=True)
            elif self.before is not None and target.stat().st_nlink > 1:
                target.write_bytes(self.after)  # a new file would leave the hard link behind
            else:
                local.replace(str(draft), str(target))
            return True
        finally:
            local.remove(str(draft))

    def _on_present_file(self) -> "Change":
        if not self.is_settings:
            raise self._edited_meanwhile()
        before, after, present = (
            SettingsFile(self.path, comments=True, trailing_commas=True, data=data or b"")
            for data in (self.before, self.after, read_bytes(self.path))
        )
        for difference in differences.between(before.values, after.values):
            if not difference.fits(present.values):
                raise self._edited_meanwhile()
            difference.make(present.values)
        return replace(self, before=present.data, after=present.new_bytes())

    def _edited_meanwhile(self) -> NotWritten:
        return NotWritten(
            f"did not change {self.path}: it was edited meanwhile",
            "Close the program that writes it, then run the command again.",
        )


@dataclass
class Saved:
    change: Change
    backup: Path | None
    new_folders: list[Path]  # the deepest first

    def undo(self) -> None:
        """What a client has saved since then stays."""
        made = self.change
        replace(made, before=made.after, after=made.before).apply(keep_backup=False)
        if self.backup:
            local.remove(str(self.backup))
        for folder in self.new_folders:
            with contextlib.suppress(OSError):  # it holds something else
                folder.rmdir()


def require_writable(path: Path) -> None:
    """A rename would replace even a read-only file, against the wish of whoever made it so."""
    target = Path(os.path.realpath(path))
    folder = next(folder for folder in target.parents if os.path.exists(folder))
    for place in (target, folder):
        if not os.path.exists(place):
            continue
        is_marked = place.is_file() and not place.stat().st_mode & 0o222
        if is_marked or not os.access(place, os.W_OK):
            raise Refused(
                f"cannot change {path}: {'it' if place == path else place} is read-only",
                "Make it writable, then run the command again. If a tool generates it, put a "
                "writable copy in its place, and carry our changes over to its source.",
            )


def read_bytes(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise Refused(f"cannot read {path}: {cause(error)}", "Check its permissions.") from error


def refuse(path: Path, why: object) -> Refused:
    return Refused(
        f"cannot use {path}: {why}",
        "Mend that file, then run the command again. It was not changed.",
    )


class SettingsFile:
    """A JSON or TOML file. Change `values`, then ask for the `changes`."""

    def __init__(
        self,
        path: Path,
        comments: bool = False,
        trailing_commas: bool = False,
        data: bytes | None = None,  # in place of what the file holds
    ) -> None:
        self.path = path
        self._comments = comments
        self._trailing_commas = trailing_commas
        self._toml = path.suffix == ".toml"
        self.data = read_bytes(path) if data is None else data
        try:
            self._decoded = decode(self.data or b"")
            self.text = self._decoded.raw
            self._original = self._parse(self.text)
        except (ValueError, RecursionError) as error:
            raise refuse(path, f"it is not valid {path.suffix[1:].upper()} ({error})") from error
        if not isinstance(self._original, dict):
            raise refuse(path, "it is not a JSON object")
        self.values: dict[str, Any] = self._parse(self.text)

    def _parse(self, text: str) -> Any:
        if self._toml:
            from radar_hooks.hosts.settings import toml_splice

            return toml_splice.parse(text)
        if self._comments:
            text = json_splice.without_comments(text)
        if self._trailing_commas:
            text = json_splice.without_trailing_commas(text)
        if not text.strip():
            return {}
        return json.loads(text, parse_constant=int)  # this refuses NaN, which is no JSON

    @property
    def is_utf8(self) -> bool:
        return self._decoded.encoding == "utf-8"

    def drop(self, table: str, key: str) -> None:
        """Remove the key, and its table too if that is then empty."""
        del self.values[table][key]
        if table in self.values and not self.values[table]:
            del self.values[table]

    @property
    def is_changed(self) -> bool:
        return bool(self.values != self._original)

    def changes(self) -> list[Change]:
        if not self.is_changed:
            return []
        return [Change(self.path, self.data, self.new_bytes(), is_settings=True)]

    def new_bytes(self) -> bytes:
        try:
            text = self._new_text()
            if not differences.are_same(self._parse(text), self.values):
                raise ValueError("our change would change other settings too")
        except ValueError as error:
            raise refuse(self.path, error) from error
        if not self.is_utf8:  # hosts read nothing else
            return text.encode()
        return self._decoded.encode(text)

    def _new_text(self) -> str:
        text = self.text
        newline = self._decoded.newline
        if self._toml:
            from radar_hooks.hosts.settings import toml_splice

            return toml_splice.rewrite(text, self.values, newline)
        if not json_splice.without_comments(text).strip():
            if text:
                text += newline  # it may end in a comment
            text += "{}" + newline
        return json_splice.rewrite(text, self.values, newline)


def readable_values(
    path: Path, comments: bool = False, trailing_commas: bool = False
) -> dict[str, Any]:
    """Return nothing for a file that cannot be read. Whoever must change it says why."""
    try:
        return SettingsFile(path, comments, trailing_commas).values
    except Refused:
        return {}


def lenient_values(path: Path) -> dict[str, Any]:
    return readable_values(path, comments=True, trailing_commas=True)
