"""Keep the index of a large or slow vault fresh, so that no page has to wait for its listing."""

import threading
import time

from radar_hooks.core import crashes
from radar_hooks.core.errors import Unreachable
from radar_hooks.index import store
from radar_hooks.knowledge.catalog import index
from radar_hooks.vault.context import Context

_IN_USE_SECONDS = 120  # after the last page
_SHORTEST_PAUSE = 3.0
_DUTY_IN_USE = 0.2  # the share of time that refreshes may take


class Refresher:
    """It starts with the first page that could not refresh the index itself."""

    def __init__(self) -> None:
        self.problem = ""  # why the last refresh failed
        self._is_needed = False
        self._visited = 0.0
        self._started = threading.Lock()

    def note_visit(self, context: Context, needs_refresh: bool) -> None:
        self._visited = time.monotonic()
        self._is_needed = needs_refresh
        if not needs_refresh:
            self.problem = ""
        elif self._started.acquire(blocking=False):
            threading.Thread(target=self._run, args=(context,), daemon=True).start()

    def _run(self, context: Context) -> None:
        while True:
            started = time.monotonic()
            if self._is_due(context):
                self._refresh(context)
            seconds = time.monotonic() - started
            time.sleep(min(_IN_USE_SECONDS, max(_SHORTEST_PAUSE, seconds / _DUTY_IN_USE)))

    def _is_due(self, context: Context) -> bool:
        if not self._is_needed:
            return False
        if time.monotonic() - self._visited < _IN_USE_SECONDS:
            return True
        return store.refresh_due(context.root, time.time())

    def _refresh(self, context: Context) -> None:
        try:
            context.look(index.index, wait=0)
            self.problem = ""
        except Unreachable:
            self.problem = ""  # each page finds that out for itself
        except Exception as error:
            self.problem = crashes.explain(error).message
