"""Which paths are the vault's notes and our own files. Paths elsewhere are judged without touching the drive."""

from __future__ import annotations

import os
import sys

from radar_hooks.guard.find_expression import Selection
from radar_hooks.guard.shell_syntax import UNKNOWN
from radar_hooks.vault import marker

TYPE_CHECKING = False
if TYPE_CHECKING:
    from radar_hooks.base.records import Config

_MAX_MATCHES = 200
_MAX_VISITS = 5000


def _fold(path: str) -> str:
    if not path.isascii():
        import unicodedata

        path = unicodedata.normalize("NFC", path)
    return os.path.normcase(path).lower() if sys.platform in ("win32", "darwin") else path


def _plain(path: str) -> str:
    """Without Windows' prefix for long paths, which `realpath` keeps and whose `?` is no pattern."""
    if sys.platform == "win32" and path[:4].replace("/", "\\") in ("\\\\?\\", "\\\\.\\"):
        if path[4:8].upper() in ("UNC\\", "UNC/"):
            return "\\\\" + path[8:]
        return path[4:] if path[5:6] == ":" else path
    return path


def _as_folder(path: str) -> str:
    """Python 3.11's `join` adds no separator to the root of a share."""
    return path.rstrip(os.sep) + os.sep


def is_note(path: str) -> bool:
    return path.lower().endswith((".md", ".markdown"))


class Territory:
    def __init__(self, config: Config) -> None:
        self.root = config["vault"]
        roots = dict.fromkeys([config["vault_real"] or self.root, self.root])
        self._roots = [_as_folder(_plain(root)) for root in roots]
        self._vault: marker.Vault | None = None

    @property
    def vault(self) -> marker.Vault:
        self._vault = self._vault or marker.reach(self.root)
        return self._vault

    def relative(self, path: str, follow: bool = True) -> str | None:
        """The path within the vault; "" for the vault itself and None for anywhere else."""
        if UNKNOWN in path:
            return None
        folder, name = os.path.split(path := _plain(path))
        real = (
            os.path.realpath(path)
            if follow or name in ("", ".", "..")
            else os.path.join(os.path.realpath(folder), name)
        )
        for root in self._roots:
            if _fold(_as_folder(real)).startswith(_fold(root)):
                return "/".join(real.split(os.sep)[root.count(os.sep) :])
        return None

    def guards(self, relative: str) -> bool:
        """Whether this file is ours to write."""
        parts = relative.lower().split("/")
        if parts[0] == ".radar":
            return bool(self.vault)
        if not is_note(relative) or any(part.startswith(".") for part in parts):
            return False
        folders = tuple(map(self._prefix, self.vault.settings["guard"]))
        if folders and not f"/{_fold(relative).lower()}/".replace(os.sep, "/").startswith(folders):
            return False
        if self.vault.settings["ignore"]:
            from radar_hooks.vault import listing

            return not listing.ignore_rule(self.vault)(relative)
        return True

    def _prefix(self, folder: str) -> str:
        """A folder of the `guard` setting as "/a/b/", however it is spelled."""
        folder = os.path.expanduser(folder.replace("\\", "/"))
        inside = self.relative(folder) if os.path.isabs(folder) else None
        parts = _fold(os.path.normpath(folder if inside is None else inside)).lower().split(os.sep)
        return "/" + "".join(f"{part}/" for part in parts if part not in ("", "."))

    def written(self, path: str) -> str | None:
        """The first guarded file that writing to this path or pattern would change."""
        found = (self.relative(match) for match in self.matches(path))
        return next((relative for relative in found if relative and self.guards(relative)), None)

    def removed(self, path: str) -> str | None:
        """The first guarded file that would go with this file, folder or pattern."""
        for match in self.matches(path):
            relative = self.relative(match, follow=False)
            if (
                relative is None
                and UNKNOWN not in match
                and not os.path.islink(match.rstrip("/" + os.sep))
            ):
                above = _fold(_as_folder(os.path.realpath(match)))
                relative = "" if _fold(self._roots[0]).startswith(above) else None
            if relative is not None and (
                found := self._first_guarded(self.vault.path(relative), relative)
            ):
                return found
        return None

    def copied(self, source: str, destination: str) -> str | None:
        if (relative := self.relative(destination)) is None:
            return None
        into = os.path.isdir(destination) or destination.endswith(("/", os.sep))
        for match in self.matches(source, anywhere=True):
            name = (
                os.path.basename(match.rstrip("/" + os.sep)).removeprefix(UNKNOWN) if into else ""
            )
            target = "/".join(part for part in (relative, name) if part not in ("", "."))
            if found := self._first_guarded(match, target):
                return found
        return None

    def selected(self, selection: Selection) -> str | None:
        """The first guarded file that a search hands to a command that changes it."""
        for root, shown in selection.roots if selection.plain else []:
            for match in self.matches(root):
                if UNKNOWN in match or (not selection.follow and os.path.islink(match)):
                    continue
                if found := self._search(
                    selection, os.path.realpath(match), shown if match == root else match
                ):
                    return found
        return None

    def _search(self, selection: Selection, root: str, shown: str) -> str | None:
        """From above the vault, only the way down to it is followed."""
        vault = self._roots[0]
        above = self.relative(root) is None
        if above and not (
            selection.from_above and _fold(vault).startswith(_fold(_as_folder(root)))
        ):
            return None
        queue = [(root, shown, 0)]
        for path, shown, depth in queue:
            changed, descend = selection.judge(path, shown, depth)
            folder = os.path.isdir(path) and not os.path.islink(path)
            if (
                changed
                and (selection.whole_folders or not folder)
                and (found := self._lost_with(path, folder))
            ):
                return found
            if folder and descend and len(queue) < _MAX_VISITS:
                way = vault[len(_as_folder(path)) :].split(os.sep)[0]
                try:
                    names = (
                        [way]
                        if way
                        else [n for n in sorted(os.listdir(path)) if n == ".radar" or n[0] != "."]
                    )
                except OSError:
                    continue
                # Notes first: the advice for one of them is of more use than that for our own folder.
                names.sort(key=lambda name: name == ".radar")
                queue += [
                    (os.path.join(path, name), f"{shown.rstrip('/')}/{name}", depth + 1)
                    for name in names
                ]
        return None

    def _lost_with(self, path: str, folder: bool) -> str | None:
        relative = self.relative(path, follow=False) or ""
        if folder:
            return self._first_guarded(self.vault.path(relative), relative)
        return relative if self.guards(relative) else None

    def _first_guarded(self, path: str, relative: str) -> str | None:
        if not os.path.isdir(path) or relative.lower() == ".radar":
            return relative if self.guards(relative) else None
        for folder, folders, files in os.walk(path):
            folders[:] = [name for name in folders if name == ".radar" or not name.startswith(".")]
            for name in files:
                inner = os.path.relpath(os.path.join(folder, name), path).replace(os.sep, "/")
                if self.guards(found := f"{relative}/{inner}".lstrip("/")):
                    return found
        return None

    def matches(self, pattern: str, anywhere: bool = False) -> list[str]:
        """Patterns are usually expanded only in and just above the vault; elsewhere that is not worth the import."""
        pattern = _plain(pattern)
        cut = min([pattern.find(char) for char in "*?{" if char in pattern], default=-1)
        if cut < 0 or UNKNOWN in pattern:
            return [pattern]
        folder = os.path.dirname(pattern[:cut])
        beside = _fold(os.path.realpath(folder)) == _fold(
            os.path.dirname(self._roots[0].rstrip(os.sep))
        )
        if not anywhere and not beside and self.relative(folder) is None:
            return [pattern]
        import glob

        start, _, rest = pattern.partition("{")
        options, closed, end = rest.partition("}")
        patterns = [start + option + end for option in options.split(",")] if closed else [pattern]
        return [found for one in patterns for found in glob.glob(one.replace("[", "[[]")) or [one]][
            :_MAX_MATCHES
        ]
