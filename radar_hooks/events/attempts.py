"""Which commands have failed in a conversation, and what it has been told about them."""

from __future__ import annotations

from radar_hooks.base import fastjson, local

TYPE_CHECKING = False
if TYPE_CHECKING:
    from radar_hooks.events.records import StoredAttempts
    from radar_hooks.hosts.records import HookEvent

_MAX_STRUGGLES = 20
_MAX_SHOWN = 200


class Attempts:
    """A missing or damaged record knows nothing. A subagent has one of its own."""

    def __init__(self, root: str, event: HookEvent) -> None:
        key = local.key(root + event["conversation"] + event["agent"])
        self._file = local.state_path("seen", f"{key}-commands.json")
        self.stored: StoredAttempts = {"struggles": {}, "shown": [], "reminders": 0}
        found = local.read_json(self._file)
        if found.keys() == self.stored.keys():
            self.stored.update(found)  # type: ignore[typeddict-item]

    def to_store(self) -> tuple[str, str]:
        """Return the file and its new text, which the front writes once the reply is printed."""
        self.stored["struggles"] = dict(list(self.stored["struggles"].items())[-_MAX_STRUGGLES:])
        self.stored["shown"] = self.stored["shown"][-_MAX_SHOWN:]
        return self._file, fastjson.dumps(self.stored)
