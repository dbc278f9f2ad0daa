"""The log of bugs, and the one place where any exception becomes an error that we can show.

Hooks import this module, so whatever is slow to import is imported when a bug has happened.
"""

from __future__ import annotations

import os
import sys
import time

from radar_hooks import __version__
from radar_hooks.core import text
from radar_hooks.core.errors import Bug, RadarError, Unreachable, cause
from radar_hooks.core.store import kinds, local

MAX_LOG_BYTES = 200_000
_MAX_FRAMES = 40
_MAX_CAUSES = 5
_MAX_MESSAGE_BYTES = 1000
_LIBRARIES = ("click", "tantivy", "filelock", "python-frontmatter", "pyyaml", "mcp")


def path() -> str:
    return kinds.CRASHES.path()


def record(error: BaseException, with_message: bool = True) -> str:
    """Append the traceback to the log. Return the log's path, or "" if it cannot be written.

    Hooks leave the message out, since it could quote the prompt.
    """
    log = path()
    try:
        entry = "\n".join([*_heading(), *_traceback(error, with_message), ""])
        size = local.append_line(log, entry.encode(errors="replace").decode())
    except Exception:  # a full disk or a broken installation must not hide the first error
        return ""
    if size > MAX_LOG_BYTES:
        _drop_older_half(log)
    return log


def explain(error: BaseException) -> RadarError:
    """Return the error as we show it. Anything unexpected is a bug, and is logged."""
    if isinstance(error, RadarError):
        return error
    if isinstance(error, OSError):
        from radar_hooks.core.texts import at_desk

        message = f"cannot use {error.filename or 'a file'}: {cause(error)}"
        if error.filename:
            message = at_desk.FILE_FAILED.instead_of(
                message, path=error.filename, cause=cause(error)
            )
        return Unreachable(message, "Run `radar-hooks doctor`.")
    message = f"unexpected {_describe(error)}"
    log = record(error)
    if log:
        message += f" (the traceback is in {log})"
    return Bug(message, "This is a bug in radar-hooks. Please report it.")


def _heading() -> list[str]:
    import platform
    from importlib import metadata

    libraries = []
    for name in _LIBRARIES:
        try:
            libraries.append(f"{name} {metadata.version(name)}")
        except metadata.PackageNotFoundError:
            libraries.append(f"{name} missing")
    system = f"{platform.system()} {platform.release()} {platform.machine()}"
    return [
        f"=== {time.strftime('%Y-%m-%d %H:%M:%S %z')}, process {os.getpid()}",
        f"radar-hooks {__version__}, Python {sys.version.split()[0]}, {system}",
        ", ".join(libraries),
    ]


def _traceback(error: BaseException, with_message: bool) -> list[str]:
    import traceback

    lines = []
    for link in reversed(_chain(error)):
        lines.append("Traceback (most recent call last):")
        frames = traceback.format_tb(link.__traceback__, limit=-_MAX_FRAMES)
        lines += "".join(frames).splitlines()
        if with_message:
            lines.append(_describe(link))
        else:
            lines.append(type(link).__name__)
    return lines


def _chain(error: BaseException) -> list[BaseException]:
    """Return the error and those that led to it, the latest first."""
    chain: list[BaseException] = []
    link: BaseException | None = error
    while link is not None and len(chain) < _MAX_CAUSES:
        chain.append(link)
        link = link.__cause__ or link.__context__
    return chain


def _describe(error: BaseException) -> str:
    from radar_hooks.core.secrets import secrets

    # A secret that was cut in two would no longer be recognised, so masking comes first.
    message = text.one_line(secrets.mask(str(error)), _MAX_MESSAGE_BYTES)
    return f"{type(error).__name__}: {message}"


def _drop_older_half(log: str) -> None:
    try:
        newer = local.read_bytes(log)[-MAX_LOG_BYTES // 2 :]
        first_whole_entry = newer.find(b"\n=== ") + 1
        local.write_bytes(log, newer[first_whole_entry:])
    except OSError:
        pass  # the next bug tries again


def describe(error: BaseException) -> str:
    """Name a hook's bug. The error's message is left out, since it could quote the prompt."""
    return f"unexpected {type(error).__name__} (the traceback is in {path()})"
