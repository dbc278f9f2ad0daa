"""This machine's own folders and small files. platformdirs is too slow an import for a hook."""

from __future__ import annotations

import errno
import os
import sys
import time
import zlib

from radar_hooks import folders
from radar_hooks.core import fastjson
from radar_hooks.core.fastjson import Json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from io import FileIO

FOLDER_VARIABLES = folders.VARIABLES
_PAUSES_BEFORE_RETRY = (0.01, 0.05, 0.2, 0.5)


def key(text: str) -> str:
    """Return a short file name for any text. Other machines derive it too, so it must stay."""
    data = text.encode(errors="surrogatepass")
    return f"{zlib.crc32(data):08x}{zlib.adler32(data):08x}"


def key_filter(keys: Iterable[str]) -> Callable[[str], bool]:
    """Return a quick test that each text with one of these keys passes, and hardly any other."""
    starts = {int(one[:8], 16) for one in keys if one and set(one) <= set("0123456789abcdef")}
    return lambda text: zlib.crc32(text.encode("utf-8", "surrogatepass")) in starts


def make_parent(path: str) -> None:
    folder = os.path.dirname(path)
    if not os.path.isdir(folder):
        make_parent(folder)
        os.makedirs(folder, mode=0o700, exist_ok=True)


def own_handle(path: str, flags: int, folder: int | None = None) -> int:
    """Open a file for reading. The two additions have no effect but on Linux's SMB client.

    That lends out any handle with equal flags on the file that once had this name, even after
    another machine has replaced it. And it keeps a handle after its close, unless it saw a lock.
    """
    if sys.platform != "linux":
        return os.open(path, flags, dir_fd=folder)
    handle = os.open(path, flags | os.O_SYNC, dir_fd=folder)
    try:
        os.lockf(handle, os.F_ULOCK, 0)
    except OSError:
        pass  # the drive has no locks
    return handle


def respelt(path: str, letters: int) -> str:
    """Return a name that is another to Linux's SMB client, and the same one to its server."""
    return path[:-letters] + path[-letters:].swapcase()


def open_to_read(path: str) -> FileIO:
    """Linux's SMB client refuses a name while it still holds the file that had it before.

    That happens when another machine has just replaced the file. A listing sets the client right,
    unless it does without the server's file numbers.
    """
    for _ in range(2):
        try:
            return open(path, "rb", buffering=0, opener=own_handle)
        except OSError as error:
            if error.errno != errno.EINVAL or sys.platform != "linux":
                raise
        listed = os.listdir(os.path.dirname(path))
    other = respelt(path, 1)
    if os.path.basename(other) in listed or not os.path.exists(other):  # letter case counts here
        other = path
    return open(other, "rb", buffering=0, opener=own_handle)


def read_bytes(path: str) -> bytes:
    with open_to_read(path) as file:
        return file.read()


def read_json(path: str) -> Json:
    """This is for disposable state: a missing or damaged file reads as empty."""
    try:
        value = fastjson.loads(read_bytes(path).decode())
    except (OSError, ValueError, RecursionError):
        return {}
    if not isinstance(value, dict):
        return {}
    return value


def write_bytes(path: str, data: bytes, mode: int = 0o600, durable: bool = False) -> None:
    """Replace a local file in one step."""
    make_parent(path)
    temp = f"{path}.{os.urandom(4).hex()}.tmp"
    try:
        with open(temp, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(data)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        replace(temp, path)
    except BaseException:
        remove(temp)
        raise


def write_json(path: str, value: Json, durable: bool = False) -> None:
    write_bytes(path, fastjson.dumps(value).encode(), durable=durable)


def update_bytes(path: str, data: bytes) -> None:
    """Write only if the content differs, since replacing a file costs far more than reading it."""
    try:
        if read_bytes(path) == data:
            return
    except OSError:
        pass
    write_bytes(path, data)


def update_json(path: str, value: Json) -> None:
    update_bytes(path, fastjson.dumps(value).encode())


def replace(source: str, target: str) -> None:
    """Windows refuses to replace a file that anyone is reading."""
    for pause in _PAUSES_BEFORE_RETRY:
        try:
            return os.replace(source, target)
        except PermissionError:
            if sys.platform == "win32":
                time.sleep(pause)
    os.replace(source, target)


def append_line(path: str, line: str) -> int:
    """Append the line, and return the file's new size."""
    make_parent(path)
    with open(path, "ab") as file:
        file.write(line.encode() + b"\n")
        return file.tell()


def remove(path: str) -> None:
    try:
        os.unlink(path)
    except OSError:
        pass


def names(folder: str) -> list[str]:
    """A folder that was never made is empty; any other failure is raised."""
    try:
        return sorted(os.listdir(folder))
    except FileNotFoundError:
        return []
