"""The files that a slash command is given, as in `/review plans/export.md`."""

from __future__ import annotations

import _thread
import os
import stat

from radar_hooks.core.decoding import decode

_MAX_FILES = 3
_MAX_BYTES = 8000
_MAX_TITLE = 200
_WAIT_SECONDS = 0.05  # the file may lie on a drive that has stalled
_MAX_EXTENSION = 5
# Other files open with imports or hold secrets, so only their names count.
_PROSE = (".md", ".mdx", ".markdown", ".txt", ".rst", ".adoc", ".org")
_QUOTES = "\"'`"


def split(arguments: str) -> tuple[list[str], str]:
    """Return the paths among a command's arguments, and the other words."""
    paths: list[str] = []
    others = []
    for argument in _arguments(arguments):
        path = argument.lstrip("@(<" + _QUOTES).rstrip(".,;:!?)>" + _QUOTES).replace("\\", "/")
        path = path.partition("#")[0].rstrip("0123456789-").removesuffix(":") or path
        if len(paths) < _MAX_FILES and _is_file(path):
            paths.append(path)
        else:
            others.append(argument)
    return paths, "\n".join(others)


def _arguments(text: str) -> list[str]:
    """Split at spaces, but not within double quotes."""
    found = []
    for number, part in enumerate(text.split('"')):
        if number % 2 and _is_file(part):
            found.append(part)
        else:
            found += part.split()
    return found


def _is_file(path: str) -> bool:
    stem, _, extension = path.rpartition("/")[2].rpartition(".")
    if "://" in path or len(stem) < 2 or not extension.isalpha():
        return False
    return len(extension) <= _MAX_EXTENSION or path.lower().endswith(_PROSE)


def name(path: str) -> str:
    """Return a document's name without its date, number and extension, and any other name whole."""
    whole = path.rpartition("/")[2]
    if not whole.lower().endswith(_PROSE):
        return whole  # notes cite it so
    stem = whole.rpartition(".")[0]
    return " ".join([part for part in stem.replace("-", " ").split() if not part.isdigit()])


def title(text: str) -> str:
    for line in text.splitlines():
        if line.lower().startswith(("# ", "title:", "titel:")):
            return line.partition(" ")[2][:_MAX_TITLE]
    return ""


def texts(folder: str, paths: list[str]) -> list[str]:
    """Return the start of each file that is prose and can be read at once."""
    found: list[str] = []
    done = _thread.allocate_lock()  # `threading` is a slow import

    def read_all() -> None:
        try:
            for path in paths:
                if path.lower().endswith(_PROSE) and not path.startswith("//"):
                    found.append(_start(os.path.join(folder, os.path.expanduser(path))))
        finally:
            done.release()

    done.acquire()
    _thread.start_new_thread(read_all, ())
    done.acquire(timeout=_WAIT_SECONDS)
    return [text for text in found if text]


def _start(path: str) -> str:
    try:
        if not stat.S_ISREG(os.stat(path).st_mode):
            return ""  # a pipe would wait for a writer
        with open(path, "rb") as file:
            data = file.read(_MAX_BYTES)
        if len(data) == _MAX_BYTES and b"\0" not in data:
            data = data.rpartition(b" ")[0]  # half a character would pass for another encoding
        return decode(data).text
    except (OSError, ValueError):
        return ""
