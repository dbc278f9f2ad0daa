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
    after: bytes

    def apply(self) -> Path | None:
        """Returns the backup's path."""
        target = Path(os.path.realpath(self.path))  # a dotfile manager's link stays a link
        try:
            if read_bytes(self.path) != self.before:
                raise NotWritten(
                    f"did not change {self.path}: it was edited meanwhile", "Run the command again."
                )
            mode, backup = 0o600, None
            if self.before is not None:
                mode = stat.S_IMODE(target.stat().st_mode)
                stamp = f"{time.strftime('%Y%m%d-%H%M%S')}-{os.urandom(2).hex()}"
                backup = self.path.with_name(f"{self.path.name}.radar-backup-{stamp}")
                local.write_bytes(str(backup), self.before, mode, durable=True)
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
    """JSON or TOML. Change `values`, then ask for the `changes`."""

    def __init__(self, path: Path, comments: bool = False) -> None:
        self.path, self._comments, self._toml = path, comments, path.suffix == ".toml"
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
        text = (
            json_splice.without_comments(self._decoded.raw) if self._comments else self._decoded.raw
        )
        return json.loads(text, parse_constant=int) if text.strip() else {}  # NaN is no JSON

    @property
    def is_utf8(self) -> bool:
        return self._decoded.encoding == "utf-8"

    def changes(self) -> list[Change]:
        if self.values == self._original:
            return []
        raw, newline = self._decoded.raw, self._decoded.newline
        if self._toml:
            import tomlkit

            text = tomlkit.dumps(self.values)
        else:
            text = (
                raw
                if json_splice.without_comments(raw).strip()
                else f"{raw}{newline * bool(raw)}{{}}{newline}"
            )
            text = json_splice.rewrite(text, self.values, newline)
        # Hosts read only UTF-8.
        return [
            Change(
                self.path,
                self._before,
                self._decoded.encode(text) if self.is_utf8 else text.encode(),
            )
        ]
