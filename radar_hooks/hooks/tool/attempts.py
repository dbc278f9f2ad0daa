"""Which commands have failed in a conversation, and what it has been told about them."""

from __future__ import annotations

from radar_hooks.core import fastjson
from radar_hooks.core.store import local

TYPE_CHECKING = False
if TYPE_CHECKING:
    from radar_hooks.hooks.records import StoredAttempts
    from radar_hooks.hosts.records import HookEvent

_MAX_STRUGGLES = 20
_MAX_SHOWN = 200


def forget_shown(conversation: str) -> None:
    """The agent no longer has the notes that its failures brought, so they may come again."""
    file = _file_of(conversation)
    stored = local.read_json(file)
    if not stored.get("shown"):
        return
    try:
        local.write_json(file, {**stored, "shown": []})
    except OSError:
        local.remove(file)


def _file_of(conversation: str) -> str:
    return local.state_path("seen", f"{conversation}-commands.json")


class Attempts:
    """A missing or damaged record knows nothing. A subagent has one of its own."""

    def __init__(self, root: str, event: HookEvent) -> None:
        self._file = _file_of(local.key(root + event["conversation"] + event["agent"]))
        self.stored: StoredAttempts = {"struggles": {}, "shown": [], "reminders": 0}
        found = local.read_json(self._file)
        if found.keys() == self.stored.keys():
            self.stored.update(found)  # type: ignore[typeddict-item]

    def to_store(self) -> tuple[str, str]:
        """Return the file and its new text, which the front writes once the reply is printed."""
        self.stored["struggles"] = dict(list(self.stored["struggles"].items())[-_MAX_STRUGGLES:])
        self.stored["shown"] = self.stored["shown"][-_MAX_SHOWN:]
        return self._file, fastjson.dumps(self.stored)
