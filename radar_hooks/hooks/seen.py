"""What a conversation has been shown and has opened, until it is compacted or cleared."""

from __future__ import annotations

import os
import time

from radar_hooks import hosts
from radar_hooks.core.store import cache, local, usage
from radar_hooks.hooks import conversation
from radar_hooks.hosts.reader import Tail

TYPE_CHECKING = False
if TYPE_CHECKING:
    from radar_hooks.hosts.records import HookEvent
    from radar_hooks.index.rank.conversation import Mention
    from radar_hooks.vault.context import Context

_MAX_READING_SECONDS = 0.15
_READING_SHARE = 1 / 3  # of the time that is left


class History(conversation.Record):
    """A conversation's record, kept up with its transcript."""

    def __init__(self, context: Context, key: str) -> None:
        self.key = key
        self._context = context
        self.tails: dict[tuple[str, int, int], Tail] | None = None  # shared by `histories`
        super().__init__(context.root, key)

    def follow(self, host: str, event: HookEvent) -> None:
        transcript = event["transcript"]
        if event["agent"] not in os.path.basename(transcript):
            transcript = ""  # a subagent was given its parent's
        if transcript != self.stored["transcript"]:
            self.stored["start"] = 0
            self.stored["read_to"] = 0
        self.stored["host"] = host
        self.stored["conversation"] = "" if event["agent"] else event["conversation"]
        self.stored["transcript"] = transcript
        self.stored["cwd"] = event["cwd"]

    def read_tail(self, give_up: float, asked: str = "") -> Tail:
        stored = self.stored
        if not stored["transcript"]:
            return Tail()
        place = stored["transcript"], stored["start"], stored["read_to"]
        if self.tails and place in self.tails:
            return self.tails[place]
        try:
            reader = hosts.reader_for(stored["host"])
            reader.asked = asked
            tail = reader.read(*place, give_up)
        except (OSError, ValueError):
            return Tail()
        if self.tails is not None:
            self.tails[place] = tail
        return tail

    def has_unread(self) -> bool:
        stored = self.stored
        if not stored["transcript"]:
            return False
        try:
            return hosts.reader_for(stored["host"]).size(stored["transcript"]) != stored["read_to"]
        except (OSError, ValueError):
            return False

    def opened_in(self, tail: Tail) -> list[str]:
        if not tail.looks:
            return []
        from radar_hooks.hooks import opened

        return opened.Finder(self._context, self.stored["cwd"], self.shown_paths()).notes(
            tail.looks
        )

    def shown_paths(self) -> set[str]:
        return {path for path, _, _ in self.stored["shown"]}

    def catch_up(self, give_up: float, asked: str = "") -> Tail:
        """Take in what has happened since the transcript was last read."""
        tail = self.read_tail(give_up, asked)
        opened = self.opened_in(tail)
        shown_and_opened = sorted(self.shown_paths().intersection(opened))
        if shown_and_opened:
            usage.opened(self._context.root, self.key, shown_and_opened)
        if tail.has_forgotten:
            self.forget()
        for path in opened[: conversation.MOST["opened"]]:
            self.stored["opened"].pop(path, None)
            self.stored["opened"][path] = {"by": tail.written, "version": ""}
        if tail.size < self.stored["start"]:
            self.stored["start"] = 0
        self.stored["read_to"] = tail.size
        return tail

    def still_opened(self, give_up: float) -> set[str]:
        """Return the opened notes that have not changed since. This asks the drive."""
        for path, opening in list(self.stored["opened"].items()):
            if time.time() > give_up:
                break
            try:
                status = os.stat(os.path.join(self._context.root, path))
            except OSError:
                del self.stored["opened"][path]
                continue
            version = cache.stamp(status)
            # A time in the future only shows that the drive's clock is ahead.
            changed_before_now = opening["by"] < status.st_mtime < time.time()
            if not opening["version"] and not changed_before_now:
                opening["version"] = version
            if opening["version"] != version:
                del self.stored["opened"][path]
        return set(self.stored["opened"])

    def add(self, mentions: list[Mention]) -> None:
        self.stored["shown"] += [[one.path, one.section, one.version] for one in mentions]

    def forget(self) -> None:
        self.stored["traps"] = []
        self.stored["shown"] = []
        self.stored["opened"] = {}


def history(context: Context, host: str, event: HookEvent) -> History:
    found = History(context, conversation.key_of(context.root, event))
    found.follow(host, event)
    return found


def histories(contexts: list[Context], host: str, event: HookEvent) -> dict[Context, History]:
    """Each vault keeps its own record of the conversation, but one reading serves them all."""
    found = {one: history(one, host, event) for one in contexts}
    tails: dict[tuple[str, int, int], Tail] = {}
    for one in found.values():
        one.tails = tails
    return found


def time_to_give_up(deadline: float) -> float:
    now = time.time()
    return now + min(_MAX_READING_SECONDS, (deadline - now) * _READING_SHARE)


def settle(context: Context, host: str, event: HookEvent, deadline: float, after: str = "") -> None:
    """Count what the last turn opened. `after` is "compact" or "clear" if that has happened."""
    for found in histories(context.vaults(), host, event).values():
        if event["conversation"] and (after or found.stored["shown"]):
            _settle(found, deadline, after)


def _settle(found: History, deadline: float, after: str) -> None:
    found.catch_up(time_to_give_up(deadline))
    if after:
        found.forget()
    if after == "clear":
        found.stored["start"] = found.stored["read_to"]
        found.stored["triggered"] = []
        found.stored["holds"] = 0
    try:
        found.save()
    except OSError:
        local.remove(found.file)  # on a full disk, a repeated note is better than a missing one
