"""A section of the briefing, kept with all that it was worked out from.

Working a section out needs imports that take several times as long as the rest of the hook. So
the hook only checks that the same files, settings, code and time would give the same result.
"""

from __future__ import annotations

import os
import sys
import time

from radar_hooks.core.store import inputs, kinds, local
from radar_hooks.core.store.cache import Cache

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from radar_hooks.core.fastjson import Json
    from radar_hooks.vault.context import Context

    WorkOut = Callable[[float], Json]  # gives the section as of that time

_MOST_PERIODS = 4
_JUST_AFTER = 0.001  # seconds
_LOADED_AT = time.time()


class Prepared:
    """`name` tells a vault's sections apart. `given` is what the section uses besides files."""

    def __init__(self, context: Context, name: str, given: object = None) -> None:
        vault = context.vault
        self._file = kinds.BRIEFING.path(local.key(name), vault.root)
        setting = (vault.root, vault.settings, context.config, name, given, __file__, sys.version)
        self._key = local.key(repr(setting))

    def get(self, work_out: WorkOut, keep: bool = True) -> Json:
        """Return the section as it is now. What had to be worked out is kept for the next time."""
        now = time.time()
        stored = self._load()
        for period in stored.get("periods", []):
            if period["start"] <= now < period["end"] and inputs.are_unchanged(stored["inputs"]):
                section: Json = period["section"]
                return section
        with inputs.Recording(now) as recording:
            section = work_out(now)
        if keep:
            self._store(recording, [{"start": now, "end": recording.until, "section": section}])
        return section

    def prepare(self, work_out: WorkOut) -> None:
        """Work ahead too, since work that is running now will be stale at the next session."""
        now = time.time()
        if self._is_ready(now):
            return
        periods: list[Json] = []
        with inputs.Recording(now) as recording:
            while recording.now < inputs.NEVER and len(periods) < _MOST_PERIODS:
                section = work_out(recording.now)
                periods.append({"start": recording.now, "end": recording.until, "section": section})
                recording.now = recording.until + _JUST_AFTER
                recording.until = inputs.NEVER
        self._store(recording, periods)

    def _is_ready(self, now: float) -> bool:
        stored = self._load()
        if not stored or now < stored["periods"][0]["start"]:
            return False
        ahead = [period for period in stored["periods"] if now < period["end"]]
        if not ahead or (len(ahead) < _MOST_PERIODS and ahead[-1]["end"] < inputs.NEVER):
            return False
        return inputs.are_unchanged(stored["inputs"])

    def _load(self) -> Json:
        return Cache(self._file).find("section", self._key) or {}

    def _store(self, recording: inputs.Recording, periods: list[Json]) -> None:
        with recording:
            _note_code()
        if not recording.is_reliable:
            return
        cache = Cache(self._file)
        cache.put("section", self._key, {"inputs": recording.rows(), "periods": periods})
        cache.save()


def _note_code() -> None:
    """Note our modules, and the first file of each library, so that any upgrade is noticed."""
    for name, module in list(sys.modules.items()):
        is_library = "." not in name and name not in sys.stdlib_module_names
        if not is_library and not name.startswith("radar_hooks."):
            continue
        file = getattr(module, "__file__", None)
        if not file:
            continue
        inputs.note_status(file)
        try:
            if _LOADED_AT < os.path.getmtime(file) <= time.time():
                inputs.doubt()  # it was upgraded under this process, which runs the older code
        except OSError:
            inputs.doubt()
