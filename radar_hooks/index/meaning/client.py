"""Ask the helper, starting it if need be. Nothing here raises, or waits longer than it is told."""

from __future__ import annotations

import time

from radar_hooks.core.errors import cause
from radar_hooks.runtime import client, rights, spawn

TYPE_CHECKING = False
if TYPE_CHECKING:
    from radar_hooks.index.meaning.records import Answer
    from radar_hooks.runtime.channel import Channel

STARTING = "the helper is starting"
LOADING = "the helper is loading"
SLOW = "the helper did not answer in time"
BEHIND = "the helper has not embedded the newest notes yet"
_GREETING = 0.05  # seconds
_POLL = 0.05  # seconds


class Question:
    """It is sent at once, so that the helper works on it while the caller searches.

    The helper may first take `wait` seconds to start, load and catch up. Hooks give it none, and
    only some `patience` for its greeting.
    """

    def __init__(
        self, key: str, root: str, text: str, wait: float = 0, patience: float = _GREETING
    ) -> None:
        self.problem = ""
        self._channel: Channel | None = None
        give_up = time.monotonic() + wait
        try:
            self._reach_helper(key, give_up, max(patience, _GREETING))
            if self._channel:
                self._channel.send(root, text, max(0, give_up - time.monotonic()))
        except OSError as error:
            self._fail(error)

    def _reach_helper(self, key: str, give_up: float, patience: float) -> None:
        """A sandbox may ask everyone's helper. But one that it starts serves only sandboxes."""
        shared = client.address_file(client.MEANING, key)
        while not self._connect(shared, max(give_up, time.monotonic() + patience)):
            own = shared
            if rights.is_sandboxed():
                own = client.address_file(client.MEANING, key, "sandboxed")
                if self._connect(own, max(give_up, time.monotonic() + patience)):
                    return
            has_started = spawn.server(client.MEANING, own, key)
            if self.problem in ("", STARTING):
                self.problem = STARTING if has_started else "the helper did not start last time"
            if time.monotonic() >= give_up:
                return
            time.sleep(_POLL)

    def _connect(self, file: str, give_up: float) -> bool:
        try:
            self._channel = client.connect(file, give_up).channel
        except (TimeoutError, ConnectionResetError) as error:
            self._fail(error)
        except OSError:
            pass  # there is none
        else:
            self.problem = ""
        return self._channel is not None

    def answer(self, hashes: list[int], most: int, seconds: float) -> Answer:
        """Rate these sections and the `most` closest. If that fails, `problem` says why."""
        answer: Answer = {}
        try:
            if self._channel and not self.problem:
                self._channel.give_up = time.monotonic() + seconds
                self._channel.send(hashes, most)
                (answer,) = self._channel.receive()
                self.problem = answer.get("problem", "")
        except OSError as error:
            self._fail(error)
        finally:
            self.close()
        return answer

    def close(self) -> None:
        if self._channel:
            self._channel.close()
            self._channel = None

    def _fail(self, error: OSError) -> None:
        if isinstance(error, TimeoutError | BlockingIOError):
            self.problem = SLOW
        elif isinstance(error, ConnectionError):
            self.problem = "the helper ended before it answered"
        else:
            self.problem = f"the helper cannot be asked: {cause(error)}"
