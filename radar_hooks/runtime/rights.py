"""What a process may do. A caller must neither gain nor lose anything by using a worker."""

import os
import sys

_STATUS_LINES = (b"Umask", b"Uid", b"Gid", b"Groups", b"Cap", b"NoNewPrivs", b"Seccomp")
_NAMESPACES = ("mnt", "net", "pid", "user", "ipc", "uts")


def own() -> list[object]:
    """Callers that differ in any of this get different servers."""
    if sys.platform == "win32":
        return []
    else:
        priority = os.getpriority(os.PRIO_PROCESS, 0)
        if sys.platform == "linux":
            return [priority, *of("self")]
        umask = os.umask(0o077)
        os.umask(umask)
        return [priority, umask, os.getgid(), sorted(os.getgroups())]


def of(process: int | str) -> list[object]:
    """Return what Linux shows of a process's confinement."""
    folder = f"/proc/{process}"
    status = _read(f"{folder}/status").split(b"\n")
    lines = [line for line in status if line.startswith(_STATUS_LINES)]
    namespaces = [os.readlink(f"{folder}/ns/{name}") for name in _NAMESPACES]
    root = os.stat(f"{folder}/root")
    try:
        label = _read(f"{folder}/attr/current")
    except OSError:
        label = b""  # no security module labels processes
    return [*lines, *namespaces, root.st_dev, root.st_ino, _read(f"{folder}/limits"), label]


def is_sandboxed(process: int = 0) -> bool:
    """Say whether the process, by default this one, is under rules that we cannot compare."""
    if sys.platform == "linux":  # Landlock needs this flag, and /proc does not show its rules
        try:
            return b"\nNoNewPrivs:\t1" in _read(f"/proc/{process or 'self'}/status")
        except OSError:
            return True
    import ctypes

    if sys.platform == "darwin":
        return bool(ctypes.CDLL(None).sandbox_check(process or os.getpid(), None, 0))
    if sys.platform == "win32":
        own_token = ctypes.c_void_p(-4)
        return bool(ctypes.windll.advapi32.IsTokenRestricted(own_token))
    return False


def is_elevated() -> bool:
    """On Windows, a server that runs "as administrator" would lend that to the user's programs."""
    if sys.platform == "win32":
        import ctypes

        own_token = ctypes.c_void_p(-4)
        elevation_type, full = 18, 2
        found, size = ctypes.c_ulong(), ctypes.c_ulong()
        ctypes.windll.advapi32.GetTokenInformation(
            own_token, elevation_type, ctypes.byref(found), 4, ctypes.byref(size)
        )
        return found.value == full
    return False


def has_terminal() -> bool:
    if sys.platform == "win32":
        import ctypes

        return bool(ctypes.windll.kernel32.GetConsoleWindow())
    else:
        try:
            os.close(os.open("/dev/tty", os.O_RDONLY))
        except OSError:
            return False
        return True


def _read(path: str) -> bytes:
    with open(path, "rb", buffering=0) as file:
        return file.read()
