"""The one record of a conversation. Its hooks may run at the same time, and each may change it."""

from __future__ import annotations

from radar_hooks.core import fastjson
from radar_hooks.core.store import kinds, local, updates

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, TypedDict

    from radar_hooks.core.fastjson import Json
    from radar_hooks.hooks.records import Opening, Struggle
    from radar_hooks.hosts.records import HookEvent

    class StoredConversation(TypedDict):
        """It holds nothing that was said in the conversation."""

        host: str
        conversation: str  # the host's id for it, or empty for a subagent
        transcript: str
        cwd: str
        start: int  # the byte of the transcript at which the conversation was last cleared
        read_to: int  # tool calls before this byte have been taken in
        shown: list[list[str]]  # the path, section and version of each line, oldest first
        opened: dict[str, Opening]
        told: list[str]  # the keys of the board's news that have been delivered
        cards: Json  # a `CardRecord`, or empty until the board has been read
        struggles: dict[str, Struggle]  # by the hash of the command's gist, the latest last
        traps: list[str]  # a hash for each note that a failed command or a file has brought
        triggered: list[str]  # a hash for each trigger whose command has brought its note
        holds: int
        lacks_rules: bool  # it was compacted, and no briefing has followed
        reminders: int
        doubted_silence: bool  # whether it was told that an empty answer may hide an error
        asked_for_checkpoint: bool  # after a farewell
        checkpoint_at: float  # when a checkpoint was last saved while it was running


# How many of the latest entries are kept.
MOST = {"shown": 500, "opened": 50, "told": 2000, "struggles": 20, "traps": 200}


def key_of(root: str, event: HookEvent) -> str:
    """A subagent has its parent's conversation id, but a record of its own."""
    return local.key(root + event["conversation"] + event["agent"])


class Record:
    """Change `stored`, then store the change. A missing or damaged record knows nothing."""

    def __init__(self, root: str, key: str) -> None:
        self.file = kinds.CONVERSATION.path(root, key)
        try:
            self._text = local.read_bytes(self.file).decode()
        except (OSError, ValueError):
            self._text = "{}"
        self.stored: StoredConversation = _parsed(self._text)

    def update(self) -> updates.Update:
        """Return what has changed, for the front to store once the reply is printed."""
        before = _parsed(self._text)
        after = {
            key: _latest(key, value) for key, value in self.stored.items() if value != before[key]
        }
        return self.file, fastjson.dumps({key: before[key] for key in after}), fastjson.dumps(after)

    def save(self) -> None:
        updates.apply(*self.update())
        self._text = fastjson.dumps(self.stored)


def note_rules(root: str, event: HookEvent, are_lacking: bool) -> None:
    record = Record(root, key_of(root, event))
    if event["conversation"] and record.stored["lacks_rules"] != are_lacking:
        record.stored["lacks_rules"] = are_lacking
        try:
            record.save()
        except OSError:
            pass  # a full home folder must not cost the answer


def _parsed(text: str) -> Any:
    record: Json = {
        "host": "",
        "conversation": "",
        "transcript": "",
        "cwd": "",
        "start": 0,
        "read_to": 0,
        "shown": [],
        "opened": {},
        "told": [],
        "cards": {},
        "struggles": {},
        "traps": [],
        "triggered": [],
        "holds": 0,
        "lacks_rules": False,
        "reminders": 0,
        "doubted_silence": False,
        "asked_for_checkpoint": False,
        "checkpoint_at": 0.0,
    }
    try:
        found = fastjson.loads(text)
        for key, value in found.items():
            if type(value) is type(record.get(key)):
                record[key] = value
    except (ValueError, AttributeError, RecursionError):
        pass
    return record


def _latest(key: str, value: Any) -> Any:
    if key not in MOST:
        return value
    if isinstance(value, dict):
        return dict(list(value.items())[-MOST[key] :])
    return value[-MOST[key] :]
