"""The socket by which hooks find this resident process. Only this user can open it."""

import contextlib
import os
import socket

from radar_hooks.core.store import local
from radar_hooks.events import front
from radar_hooks.hooks import warm

_BACKLOG = 64


class Listener:
    def __init__(self, folder: str = front.SOCKETS) -> None:
        self._entry = local.state_path(folder, os.urandom(4).hex())
        self._path = self._entry
        local.make_parent(self._entry)
        os.chmod(os.path.dirname(self._entry), 0o700)
        if len(os.fsencode(self._entry)) > warm.MAX_SOCKET_PATH:
            self._path = _short_path()
        self.socket = socket.socket(socket.AF_UNIX)
        self.socket.bind(self._path)
        self.socket.listen(_BACKLOG)
        os.chmod(self._path, 0o600)
        self.socket.setblocking(False)
        if self._path != self._entry:
            os.symlink(self._path, self._entry)

    def is_lost(self) -> bool:
        """A hook removes the entry of a socket that did not answer, and people clear folders.

        A state folder that is gone is left for the next hook to make.
        """
        return not os.path.exists(self._entry) and os.path.isdir(local.state_path())

    def close(self) -> None:
        local.remove(self._entry)
        self.socket.close()
        if self._path != self._entry:
            local.remove(self._path)
            with contextlib.suppress(OSError):
                os.rmdir(os.path.dirname(self._path))


def _short_path() -> str:
    """TMPDIR may lie in the same long home folder."""
    folder = f"/tmp/radar-hooks-{os.urandom(8).hex()}"
    os.mkdir(folder, 0o700)
    return os.path.join(folder, "socket")
