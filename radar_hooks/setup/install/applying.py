"""Write the changes of one `install` or `uninstall`: all of them, or none."""

import contextlib
from collections.abc import Callable, Iterator
from pathlib import Path

from radar_hooks.core.errors import RadarError
from radar_hooks.hosts.settings.settings_file import Change, Saved, read_bytes


class Applier:
    """A file that is changed twice gets one backup and one step."""

    def __init__(self, dry_run: bool) -> None:
        self.dry_run = dry_run
        self._changed: set[Path] = set()
        self._saved: list[Saved] = []

    def apply(self, changes: list[Change]) -> list[str]:
        steps = []
        for change in changes:
            is_first = change.path not in self._changed
            self._changed.add(change.path)
            step = f"update {change.path}"
            if change.after is None:
                step = f"remove {change.path}"
            if not self.dry_run:
                saved = change.apply(keep_backup=is_first)
                self._saved.append(saved)
                if saved.backup:
                    step += f" (backup: {saved.backup.name})"
            if is_first:
                steps.append(step)
        return steps

    @contextlib.contextmanager
    def all_or_nothing(self, *own_files: str) -> Iterator[None]:
        """After a failure, undo what was applied, and put our own files back as they were."""
        earlier = {Path(name): read_bytes(Path(name)) for name in own_files}
        try:
            yield
        except BaseException as error:
            stuck = [saved.change.path for saved in reversed(self._saved) if _fails(saved.undo)]
            if not stuck:  # otherwise `uninstall` needs our records of what is left
                for path, data in earlier.items():
                    if read_bytes(path) != data:
                        _fails(Change(path, read_bytes(path), data, False).apply)
            elif isinstance(error, RadarError):
                names = ", ".join(map(str, dict.fromkeys(stuck)))
                error.fix += f" Our change to {names} could not be taken back."
            raise


def _fails(step: Callable[[], object]) -> bool:
    try:
        step()
    except RadarError:
        return True
    return False
