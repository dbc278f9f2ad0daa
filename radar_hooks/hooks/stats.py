"""Whether the hooks help, by this machine's usage log."""

import contextlib
import datetime
import math
import os
from collections import Counter
from collections.abc import Iterator
from typing import TypedDict, cast

from radar_hooks.core.settings.records import Use, WarningKind
from radar_hooks.core.store import usage
from radar_hooks.hooks import seen
from radar_hooks.hosts import transcript
from radar_hooks.vault.context import Context
from radar_hooks.vault.names import owners

OFTEN = 3  # times that a note is shown before it counts as ignored
_BYTES_PER_TOKEN = 4


class NoteStats(TypedDict):
    path: str
    shown: int
    opened: int  # how often it was opened later in a conversation that was shown it


class Warnings(TypedDict):
    given: int
    repeated: int  # the held command ran after all, or the error came again
    avoided: int  # the agent did something else for the rest of that conversation


class Stats(TypedDict):
    since: float | None  # the time of the first prompt that is counted
    prompts: int
    spoke: int
    tokens: int
    shown: int
    opened: int
    notes: list[NoteStats]  # every note that was shown, the most frequent first
    never_opened: list[NoteStats]  # without warnings, which work unopened
    holds: Warnings
    failures: Warnings  # the notes that an error has brought


class Day(TypedDict):
    day: str  # by this machine's clock, as 2026-01-31
    prompts: int
    spoke: int


def by_day(root: str, first: datetime.date, last: datetime.date) -> list[Day]:
    """Return every day from the first to the last, also those without a prompt."""
    days = {}
    for number in range((last - first).days + 1):
        day = first + datetime.timedelta(days=number)
        days[day] = Day(day=day.isoformat(), prompts=0, spoke=0)
    for use in _uses(root):
        counts = days.get(datetime.date.fromtimestamp(use["at"]))
        if counts and "shown" in use:
            counts["prompts"] += 1
            if use["shown"]:
                counts["spoke"] += 1
    return list(days.values())


def stats(context: Context, since: float) -> Stats:
    uses = [use for use in _uses(context.root) if use["at"] >= since]
    prompts = [use for use in uses if "shown" in use]
    notes = _notes(context, uses)
    warnings = {path for use in uses for path in use.get("notes", {}).values()}
    unopened = [note for note in notes if note["shown"] >= OFTEN and not note["opened"]]
    return {
        "since": min((prompt["at"] for prompt in prompts), default=None),
        "prompts": len(prompts),
        "spoke": sum(1 for prompt in prompts if prompt["shown"]),
        "tokens": math.ceil(sum(use.get("bytes", 0) for use in prompts) / _BYTES_PER_TOKEN),
        "shown": sum(note["shown"] for note in notes),
        "opened": sum(note["opened"] for note in notes),
        "notes": notes,
        "never_opened": [note for note in unopened if note["path"] not in warnings],
        "holds": _warnings(uses, "hold"),
        "failures": _warnings(uses, "failure"),
    }


def to_name(context: Context, notes: list[NoteStats]) -> list[NoteStats]:
    """Keep the notes that an agent may be told of. Whose one was that is gone, nobody can say."""
    vault = context.vault
    present = [note for note in notes if os.path.isfile(vault.path(note["path"]))]
    return [note for note in present if owners.may_name(vault, note["path"])]


def _warnings(uses: list[Use], kind: WarningKind) -> Warnings:
    given = 0
    repeated = 0
    later: dict[str, set[str]] = {}  # what each conversation went on to repeat
    for use in reversed(uses):
        repeats = later.setdefault(use["conversation"], set())
        if use.get("warning") == kind:
            given += 1
            if repeats.intersection(use["notes"]):
                repeated += 1
        repeats.update(use.get("repeated", []))
    return {"given": given, "repeated": repeated, "avoided": given - repeated}


def _notes(context: Context, uses: list[Use]) -> list[NoteStats]:
    shown: Counter[str] = Counter()
    opened: Counter[str] = Counter()
    unopened: dict[str, set[str]] = {}  # by conversation
    for use in uses:
        waiting = unopened.setdefault(use["conversation"], set())
        shown.update(use.get("shown", []))
        waiting.update(use.get("shown", []))
        opened.update(waiting.intersection(use.get("opened", [])))
        waiting.difference_update(use.get("opened", []))
    # No hook has seen the last turn of a conversation that is still going on, or was killed.
    for conversation, waiting in unopened.items():
        history = seen.History(context, conversation)
        if waiting and history.has_unread():
            opened.update(waiting.intersection(history.opened_in(history.read_tail(math.inf))))
    paths = sorted(shown, key=lambda path: (-shown[path], path))
    return [{"path": path, "shown": shown[path], "opened": opened[path]} for path in paths]


def _uses(root: str) -> Iterator[Use]:
    for file in usage.files(root):
        with contextlib.suppress(FileNotFoundError):
            for record in transcript.records(file, None, containing=(b'"conversation"',)):
                if "at" in record:
                    yield cast(Use, record)
