"""Step in between a process and the file operations that it makes in a vault.

This knows only Python's and the C library's calls, so it holds for any way of writing.
"""

import builtins
import ctypes
import io
import os
import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

LOOKING = ("stat", "lstat", "listdir", "scandir", "access")
NAMING = ("link", "rename", "replace", "unlink", "remove", "mkdir", "rmdir")
CHANGING = ("fsync", "chmod", "truncate")
# These two are renameat2 with a flag.
EXCHANGE = "exchange"
TO_FREE_NAME = "rename-to-free-name"
_WITH_TWO_PATHS = ("link", "rename", "replace")
_EXCHANGE_FLAG = 2
_WRITING_FLAGS = os.O_WRONLY | os.O_RDWR


@dataclass(frozen=True)
class Step:
    call: str  # the name of the function, or "create" for an `open` that can write
    paths: tuple[str, ...]  # in the vault

    @property
    def changes(self) -> bool:
        return self.call not in (*LOOKING, "open")

    def __str__(self) -> str:
        return " ".join([self.call, *self.paths])


# It is given a step and the function that makes it, and returns that function's result.
Handler = Callable[[Step, Callable[[], Any]], Any]


def intercept(root: str, handler: Handler) -> None:
    """From now on, the handler makes each step of this thread. This is for a fork: it stays."""
    thread = threading.current_thread()
    is_handling = False

    def watched(name: str, call: Callable[..., Any]) -> Callable[..., Any]:
        def watching(*args: Any, **options: Any) -> Any:
            nonlocal is_handling
            if threading.current_thread() is not thread or is_handling:
                return call(*args, **options)
            step = _step(root, name, args, options)
            if not step.paths:
                return call(*args, **options)
            is_handling = True
            try:
                return handler(step, lambda: call(*args, **options))
            finally:
                is_handling = False

        return watching

    builtins.open = io.open = watched("open", open)
    for name in ("open", *LOOKING, *NAMING, *CHANGING):
        setattr(os, name, watched(name, getattr(os, name)))
    _replace_renameat2(lambda call: watched("renameat2", call))


def _step(root: str, call: str, args: tuple[Any, ...], options: dict[str, Any]) -> Step:
    given = args[:1]
    if call == "renameat2":
        given = (args[1], args[3])
        call = EXCHANGE if args[4] == _EXCHANGE_FLAG else TO_FREE_NAME
    elif call == "link" and os.path.dirname(args[1]) == args[0]:
        call = "stat"  # linking a folder always fails, and only makes NFS look the name up
        given = args[1:2]
    elif call in _WITH_TWO_PATHS:
        given = args[:2]
    elif call == "fsync":
        given = (os.readlink(f"/proc/self/fd/{args[0]}"),)
    elif call == "open" and _can_write(args, options):
        call = "create"
    paths = [os.fsdecode(one) for one in given if isinstance(one, str | bytes | os.PathLike)]
    inside = [os.path.relpath(one, root) for one in paths if f"{one}/".startswith(f"{root}/")]
    return Step(call, tuple(inside))


def _can_write(args: tuple[Any, ...], options: dict[str, Any]) -> bool:
    mode = options.get("mode", "r")
    if len(args) > 1:
        mode = args[1]
    if isinstance(mode, int):
        return bool(mode & _WRITING_FLAGS)
    return not set(mode) <= set("rbt")


def _replace_renameat2(wrap: Callable[[Callable[..., None]], Callable[..., None]]) -> None:
    """Python has no such function, so callers look it up in the C library.

    Between the two wrappers it fails as Python's functions do.
    """
    real = ctypes.CDLL(None, use_errno=True)["renameat2"]

    def raising(*args: Any) -> None:
        if real(*args):
            raise OSError(ctypes.get_errno(), "renameat2")

    wrapped = wrap(raising)

    def as_in_c(*args: Any) -> int:
        try:
            wrapped(*args)
        except OSError as error:
            ctypes.set_errno(error.errno)
            return -1
        return 0

    # Unlike a plain attribute, a property also wins over what a library has looked up before.
    ctypes.CDLL.renameat2 = property(lambda _: as_in_c)
