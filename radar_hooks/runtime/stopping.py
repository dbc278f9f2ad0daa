"""End this user's servers. They leave once their files are gone, so no process id is trusted."""

import contextlib
import marshal
import os
import time

from radar_hooks.core.errors import RadarError
from radar_hooks.core.store import local
from radar_hooks.runtime import client

_STOPPING_SECONDS = 10
_POLL_SECONDS = 0.02


def stop(*lanes: str) -> None:
    """Return once they take no more calls. A worker that is busy finishes its job."""
    folder = client.folder()
    files = [os.path.join(folder, name) for name in local.names(folder) if name.startswith(lanes)]
    addresses = {}
    for file in files:
        with contextlib.suppress(OSError):
            addresses[file] = client.read_address(file)
        local.remove(file)
    give_up = time.monotonic() + _STOPPING_SECONDS
    while addresses and time.monotonic() < give_up:
        time.sleep(_POLL_SECONDS)
        addresses = {file: one for file, one in addresses.items() if _is_listening(one)}
        for file in addresses:
            local.remove(file)  # Windows refuses while the server reads it
    if addresses:
        for file, address in addresses.items():  # so that the next try finds them
            local.write_bytes(file, marshal.dumps(address))  # type: ignore[arg-type]
        processes = ", ".join(str(address["pid"]) for address in addresses.values())
        raise RadarError(
            f"cannot stop these processes of ours, which do not react: {processes}",
            "End them, and try again.",
        )


def _is_listening(address: "client.Address") -> bool:
    try:
        client.dial(address).close()
    except BlockingIOError:
        return True  # its queue is full
    except OSError:
        return False
    return True
