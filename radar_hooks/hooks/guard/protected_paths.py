"""Which paths are the vault's notes and our own files.

Paths elsewhere are judged without touching the drive.
"""

from __future__ import annotations

import os
import sys

from radar_hooks.core import folding
from radar_hooks.hooks.guard.shell_syntax import UNKNOWN, expand_home
from radar_hooks.vault import marker

TYPE_CHECKING = False
if TYPE_CHECKING:
    from radar_hooks.hooks.guard.find_expression import Selection
    from radar_hooks.vault.context import Context

_OUR_FOLDER = ".radar"
_MAX_MATCHES = 200
_MAX_VISITS = 5000


class ProtectedPaths:
    """The `first_...` methods return a protected file's path within the vault, or None."""

    def __init__(self, context: Context, home: str) -> None:
        self._context = context
        self._home = home
        self._real_root = _as_folder(_without_long_prefix(context.real_root))
        self._given_root = _as_folder(_without_long_prefix(context.root))

    def reach_vault(self) -> marker.Vault:
        return self._context.vault

    def relative(self, path: str, follow_link: bool = True) -> str | None:
        """Return the path within the vault: "" for the vault itself, and None for elsewhere."""
        if UNKNOWN in path:
            return None
        path = _without_long_prefix(path)
        folder, name = os.path.split(path)
        if follow_link or name in ("", ".", ".."):
            real = os.path.realpath(path)
        else:
            real = os.path.join(os.path.realpath(folder), name)
        for root in (self._real_root, self._given_root):
            if _is_within(real, root):
                return "/".join(real.split(os.sep)[root.count(os.sep) :])
        return None

    def protects(self, relative: str) -> bool:
        """Return whether only radar-hooks may write this file."""
        parts = relative.lower().split("/")
        if parts[0] == _OUR_FOLDER:
            self.reach_vault()  # raises if the folder is no vault, and then the guard lets go
            return True
        if not parts[-1].endswith((".md", ".markdown")):
            return False
        if any(part.startswith(".") for part in parts):
            return False
        vault = self.reach_vault()
        guarded = tuple(self._setting_as_prefix(folder) for folder in vault.settings["guard"])
        if guarded and not _as_prefix(relative).startswith(guarded):
            return False
        if not vault.settings["ignore"]:
            return True
        from radar_hooks.vault.files import ignoring

        is_ignored = ignoring.rule(vault)
        return not is_ignored(relative)

    def first_written(self, pattern: str) -> str | None:
        for path in self.expand(pattern):
            relative = self.relative(path)
            if relative and self.protects(relative):
                return relative
        return None

    def first_removed(self, pattern: str) -> str | None:
        for path in self.expand(pattern):
            relative = self.relative(path, follow_link=False)
            if relative is None and self._takes_vault_along(path):
                relative = ""
            if relative is None:
                continue
            found = self._first_in(self.reach_vault().path(relative), relative)
            if found:
                return found
        return None

    def first_copied(self, source: str, destination: str) -> str | None:
        relative = self.relative(destination)
        if relative is None:
            return None
        into_folder = os.path.isdir(destination) or destination.endswith(("/", os.sep))
        for path in self.expand(source, anywhere=True):
            name = os.path.basename(path.rstrip("/" + os.sep)).removeprefix(UNKNOWN)
            target = relative
            if into_folder and name not in ("", "."):
                target = _join(relative, name)
            found = self._first_in(path, target)
            if found:
                return found
        return None

    def first_selected(self, selection: Selection) -> str | None:
        if not selection.is_plain():
            return None
        for root, written in selection.roots:
            for path in self.expand(root):
                if UNKNOWN in path or (os.path.islink(path) and not selection.follows_links):
                    continue
                printed = written if path == root else path
                found = self._search(selection, os.path.realpath(path), printed)
                if found:
                    return found
        return None

    def expand(self, pattern: str, anywhere: bool = False) -> list[str]:
        """Patterns far from the vault are usually left alone, which spares a slow import."""
        pattern = _without_long_prefix(pattern)
        wildcards = [pattern.index(char) for char in "*?{" if char in pattern]
        if not wildcards or UNKNOWN in pattern:
            return [pattern]
        folder = os.path.dirname(pattern[: min(wildcards)])
        if not anywhere and not self._is_vault_parent(folder) and self.relative(folder) is None:
            return [pattern]
        import glob

        paths = []
        for alternative in _brace_alternatives(pattern):
            paths += glob.glob(alternative.replace("[", "[[]")) or [alternative]
        return paths[:_MAX_MATCHES]

    def _setting_as_prefix(self, folder: str) -> str:
        """Return a folder of the `guard` setting as "/a/b/", however it is spelled."""
        folder = expand_home(folder.replace("\\", "/"), self._home)
        if os.path.isabs(folder):
            inside = self.relative(folder)
            if inside is not None:
                folder = inside
        return _as_prefix(os.path.normpath(folder))

    def _is_vault_parent(self, folder: str) -> bool:
        parent = os.path.dirname(self._real_root.rstrip(os.sep))
        return _comparable(os.path.realpath(folder)) == _comparable(parent)

    def _takes_vault_along(self, path: str) -> bool:
        if UNKNOWN in path or os.path.islink(path.rstrip("/" + os.sep)):
            return False
        return _is_within(self._real_root, os.path.realpath(path))

    def _search(self, selection: Selection, root: str, printed: str) -> str | None:
        from radar_hooks.hooks.guard.find_expression import Visit

        starts_outside = self.relative(root) is None
        leads_to_vault = selection.counts_from_above and _is_within(self._real_root, root)
        if starts_outside and not leads_to_vault:
            return None
        queue = [Visit(root, printed, 0)]
        for visit in queue:
            is_changed, goes_on = selection.judge(visit)
            is_folder = os.path.isdir(visit.path) and not os.path.islink(visit.path)
            if is_changed and (selection.whole_folders or not is_folder):
                found = self._first_lost_with(visit.path, is_folder)
                if found:
                    return found
            if is_folder and goes_on and len(queue) < _MAX_VISITS:
                queue += [visit.child(name) for name in self._names_to_visit(visit.path)]
        return None

    def _names_to_visit(self, folder: str) -> list[str]:
        """From above the vault, only the way down to it is followed."""
        way_down = self._real_root[len(_as_folder(folder)) :]
        if way_down:
            return way_down.split(os.sep)[:1]
        try:
            names = sorted(os.listdir(folder))
        except OSError:
            return []
        visible = [name for name in names if not name.startswith(".")]
        if _OUR_FOLDER in names:
            visible.append(_OUR_FOLDER)  # last, since the advice for a note is of more use
        return visible

    def _first_lost_with(self, path: str, is_folder: bool) -> str | None:
        relative = self.relative(path, follow_link=False) or ""
        if is_folder:
            return self._first_in(self.reach_vault().path(relative), relative)
        if self.protects(relative):
            return relative
        return None

    def _first_in(self, path: str, relative: str) -> str | None:
        """Judge the file or folder at `path` as if it were at `relative` in the vault."""
        if not os.path.isdir(path) or relative.lower() == _OUR_FOLDER:
            if self.protects(relative):
                return relative
            return None
        for folder, folders, files in os.walk(path):
            folders[:] = [name for name in folders if name == _OUR_FOLDER or name[0] != "."]
            for name in files:
                inner = os.path.relpath(os.path.join(folder, name), path)
                found = _join(relative, inner.replace(os.sep, "/"))
                if self.protects(found):
                    return found
        return None


def _comparable(path: str) -> str:
    """Unlike `folding.fold`, this ignores case only where the system's own paths do."""
    path = folding.compose(path)
    if sys.platform in ("win32", "darwin"):
        return os.path.normcase(path).lower()
    return path


def _is_within(path: str, folder: str) -> bool:
    return _comparable(_as_folder(path)).startswith(_comparable(_as_folder(folder)))


def _as_folder(path: str) -> str:
    """Python 3.11's `join` adds no separator to the root of a share."""
    return path.rstrip(os.sep) + os.sep


def _as_prefix(relative: str) -> str:
    parts = folding.fold(relative).replace(os.sep, "/").split("/")
    return "/" + "".join(f"{part}/" for part in parts if part not in ("", "."))


def _join(folder: str, name: str) -> str:
    return f"{folder}/{name}".lstrip("/")


def _without_long_prefix(path: str) -> str:
    """`realpath` keeps Windows' prefix for long paths, and its `?` is no pattern."""
    prefix = path[:4].replace("/", "\\")
    if sys.platform != "win32" or prefix not in ("\\\\?\\", "\\\\.\\"):
        return path
    rest = path[len(prefix) :]
    if rest.upper().startswith(("UNC\\", "UNC/")):
        return "\\\\" + rest[len("UNC/") :]
    if rest[1:2] == ":":
        return rest
    return path


def _brace_alternatives(pattern: str) -> list[str]:
    start, _, rest = pattern.partition("{")
    options, closed, end = rest.partition("}")
    if not closed:
        return [pattern]
    return [start + option + end for option in options.split(",")]
