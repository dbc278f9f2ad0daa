"""Load what the frequent hooks need, and notice when it changes on disk."""

import gc
import os
import sys
import time

from radar_hooks import hosts
from radar_hooks.index.language import lexicon

# A module that is missing here is imported by the worker that needs it, which then ends.
_MODULES = (
    "hooks.tool.failed_command",
    "hooks.opened",
    "hooks.prompt.prompt",
    "hooks.prompt.requests",
    "hooks.briefing.session_start",
    "hooks.subagent",
    "hooks.tool.tool_result",
    "hooks.guard.advice",
    "hooks.guard.before_tool",
    "index.fresh.overlay",
    "index.fresh.recent_sections",
    "index.meaning.meaning",
    "vault.copies.recent",
)
_PACKAGES = ("radar_hooks", "tantivy")


class LoadedCode:
    def __init__(self, files: list[str], started_ns: int) -> None:
        self._changed_ns = {file: os.stat(file).st_ctime_ns for file in files}
        loading = range(started_ns, time.time_ns())
        self._is_mixed = any(changed in loading for changed in self._changed_ns.values())

    def is_current(self) -> bool:
        """Installers keep a file's time of modification, so the time of its last change counts."""
        if self._is_mixed:
            return False
        try:
            return all(os.stat(file).st_ctime_ns == ns for file, ns in self._changed_ns.items())
        except OSError:
            return False


def load(started_ns: int) -> LoadedCode:
    for name in _MODULES:
        __import__(f"radar_hooks.{name}")
    for host in hosts.NAMES:
        hosts.find(host)
        hosts.reader_for(host)
    gc.disable()  # workers collect between events
    gc.freeze()  # or a collection would make each of them copy every page
    files = [lexicon.PATH]
    for name, module in sys.modules.items():
        if name.partition(".")[0] in _PACKAGES and module.__file__:
            files.append(module.__file__)
    return LoadedCode(files, started_ns)
