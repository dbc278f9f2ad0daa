"""Read and replace a host's settings file without losing what is not ours."""

import json
import os
import stat
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from radar_hooks.base import local
from radar_hooks.base.decoding import decode
from radar_hooks.base.errors import NotWritten, Refused, cause
from radar_hooks.hosts import json_splice


@dataclass
class Change:
    path: Path
    before: bytes | None
    after: bytes | None  # None removes the file
    is_worth_a_backup: bool = True

    def apply(self, keep_backup: bool = True) -> Path | None:
        """Write the file, and return the path of its backup if it existed."""
        target = Path(os.path.realpath(self.path))  # a dotfile manager's link stays a link
        try:
            if read_bytes(self.path) != self.before:
                raise NotWritten(
                    f"did not change {self.path}: it was edited meanwhile", "Run the command again."
                )
            mode = 0o600
            backup = None
            if self.before is not None:
                mode = stat.S_IMODE(target.stat().st_mode)
            if self.before is not None and keep_backup and self.is_worth_a_backup:
                stamp = f"{time.strftime('%Y%m%d-%H%M%S')}-{os.urandom(2).hex()}"
                backup = self.path.with_name(f"{self.path.name}.radar-backup-{stamp}")
                local.write_bytes(str(backup), self.before, mode, durable=True)
            if self.after is None:
                self.path.unlink(missing_ok=True)
            else:
                local.write_bytes(str(target), self.after, mode, durable=True)
                target.chmod(mode)
        except OSError as error:
            raise NotWritten(
                f"cannot write {self.path}: {cause(error)}", "Check its permissions."
            ) from error
        return backup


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

    def __init__(self, path: Path, comments: bool = False, trailing_commas: bool = False) -> None:
        self.path = path
        self._comments = comments
        self._trailing_commas = trailing_commas
        self._toml = path.suffix == ".toml"
        self._before = read_bytes(path)
        try:
            self._decoded = decode(self._before or b"")
            self._original = self._parse()
        except (ValueError, RecursionError) as error:
            raise refuse(path, f"it is not valid {path.suffix[1:].upper()} ({error})") from error
        if not isinstance(self._original, dict):
            raise refuse(path, "it is not a JSON object")
        self.values: dict[str, Any] = self._parse()

    def _parse(self) -> Any:
        if self._toml:
            import tomlkit

            return tomlkit.parse(self._decoded.raw)
        text = self._decoded.raw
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

    def changes(self) -> list[Change]:
        if self.values == self._original:
            return []
        text = self._new_text()
        if not self.is_utf8:  # hosts read nothing else
            return [Change(self.path, self._before, text.encode())]
        return [Change(self.path, self._before, self._decoded.encode(text))]

    def _new_text(self) -> str:
        if self._toml:
            import tomlkit

            return _with_same_ending(tomlkit.dumps(self.values), self._decoded.raw)
        text = self._decoded.raw
        newline = self._decoded.newline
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


def _with_same_ending(text: str, before: str) -> str:
    """A new table comes after an empty line, which would otherwise stay when the table goes."""
    if not before.strip():
        return text
    ending = before.removeprefix(before.rstrip("\r\n"))
    return text.rstrip("\r\n") + ending
