"""Write the changes of one `install` or `uninstall` to the hosts' settings."""

from pathlib import Path

from radar_hooks.hosts.settings_file import Change


class Applier:
    """A file that is changed twice gets one backup and one step."""

    def __init__(self, dry_run: bool) -> None:
        self.dry_run = dry_run
        self._changed: set[Path] = set()

    def apply(self, changes: list[Change]) -> list[str]:
        steps = []
        for change in changes:
            is_first = change.path not in self._changed
            self._changed.add(change.path)
            step = f"update {change.path}"
            if change.after is None:
                step = f"remove {change.path}"
            if not self.dry_run:
                backup = change.apply(keep_backup=is_first)
                if backup:
                    step += f" (backup: {backup.name})"
            if is_first:
                steps.append(step)
        return steps
