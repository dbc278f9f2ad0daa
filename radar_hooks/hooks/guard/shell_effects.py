"""Which paths one program plainly changes."""

from __future__ import annotations

import os
import sys

from radar_hooks.hooks.guard.arguments import EDITORS, Call
from radar_hooks.hooks.guard.shell_syntax import UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from radar_hooks.hooks.guard.find_expression import Selection

_REMOVE = {"rm", "unlink", "shred", "trash", "del", "erase", "remove-item", "ri", "rd"}
_WRITE_ALL = {"tee", "sponge", "truncate", "dos2unix", "unix2dos", "tee-object"}
_WRITE_FIRST = {"set-content", "add-content", "clear-content", "out-file", "new-item", "ac", "ni"}
_COPY = {"cp", "install", "ln", "copy", "copy-item", "cpi"}
_MOVE = {"mv", "move", "move-item", "mi", "rename-item", "ren"}
_OUTPUT_OPTIONS = {
    "curl": ("-o", "--output"),
    "pandoc": ("-o", "--output"),
    "sort": ("-o", "--output"),
    "wget": ("-O", "--output-document"),
}
# These options of sed and perl take no value, so an `i` after them still means "in place".
_FLAGS_BEFORE_IN_PLACE = "nErszuplaw0123456789"


class Effects:
    def __init__(self) -> None:
        self.written: list[str] = []
        self.removed: list[str] = []  # files, or folders with all that is in them
        self.copied: list[tuple[str, str]] = []  # source and destination, which may be a folder
        self.selected: list[Selection] = []  # searches whose finds are changed
        self.named: list[str] = []  # what may be notes, whether it is changed or not
        self.calls: list[Call] = []  # every simple command, in order
        self.calls_radar_hooks = False

    def add(self, call: Call) -> None:
        paths = [call.path(operand) for operand in call.operands()]
        self.named += [path for path in paths if path.lower().endswith((".md", "*"))]
        if call.program in _REMOVE:
            self.removed += paths
        elif call.program in _COPY or call.program in _MOVE:
            self._add_copy(call, paths)
        elif call.program in ("scp", "rsync"):
            self._add_transfer(call)
        else:
            self.written += _written(call, paths)

    def _add_copy(self, call: Call, paths: list[str]) -> None:
        folder = call.value("-t", "--target-directory") or call.value("-destination", any_case=True)
        destination = ""
        if folder:
            destination = call.path(folder) + os.sep
        elif len(paths) > 1:
            destination = paths[-1]
        for source in paths:
            if source.rstrip(os.sep) == destination.rstrip(os.sep):
                continue
            if destination:
                self.copied.append((source, destination))
            if call.program in _MOVE:
                self.removed.append(source)

    def _add_transfer(self, call: Call) -> None:
        paths = [_transfer_path(call, operand) for operand in call.operands()]
        is_rsync = call.program == "rsync"
        if is_rsync and call.has_flag("n", "--dry-run", "--list-only"):
            return
        if _excludes_notes(call):
            return
        if "--remove-source-files" in call.args:
            self.removed += paths[:-1]
        for source in paths[:-1]:
            if is_rsync and source.endswith("/"):
                source += "."  # rsync then copies what is in the folder, and not the folder
            self.copied.append((source, paths[-1]))


def _written(call: Call, paths: list[str]) -> list[str]:
    if call.program in _WRITE_ALL:
        return paths
    if call.program in EDITORS and any(_means_in_place(arg) for arg in call.args):
        if len(paths) < 2 or call.values("-e", "-f", "--expression", "--file"):
            return paths
        return paths[1:]  # the first operand is the script
    if call.program in _WRITE_FIRST:
        given = call.value("-path", "-filepath", "-literalpath", any_case=True)
        if given:
            return [call.path(given)]
        return paths[:1]
    if call.program == "dd":
        return [call.path(output) for output in call.values("of")]
    options = _OUTPUT_OPTIONS.get(call.program, ())
    return [call.path(output) for output in call.values(*options)]


def _means_in_place(arg: str) -> bool:
    if arg.startswith("--in-place"):
        return True
    return arg.startswith("-") and arg[1:].lstrip(_FLAGS_BEFORE_IN_PLACE).startswith("i")


def _excludes_notes(call: Call) -> bool:
    excluded = call.values("--exclude")
    if "*.md" in excluded:
        return True
    return "*" in excluded and "*.md" not in call.values("--include")


def _transfer_path(call: Call, operand: str) -> str:
    """Of a path on another machine, only the last name is known."""
    host, colon, path = operand.partition(":")
    is_drive_letter = sys.platform == "win32" and len(host) == 1
    if colon and "/" not in host and not is_drive_letter:
        return UNKNOWN + os.path.basename(path)
    return call.path(operand)
