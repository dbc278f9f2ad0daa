"""What the front hands to its worker. Hooks import this for the type checker only."""

from collections.abc import Callable
from typing import NotRequired, TypedDict

from radar_hooks.hosts.records import EventKind


class Job(TypedDict):
    """What is known about one run of a hook, apart from the host's input and the config."""

    host: str
    kind: EventKind
    probe: bool  # doctor is calling, so nothing is started or remembered
    deadline: float  # in seconds since the epoch
    environment: dict[str, str]  # the variables that a shell command may use; only for the guard
    afterwards: list[Callable[[], object]]  # what need not delay the answer
    slow_to_free: list[object]  # kept until the front is done; a cold worker just exits


class Opening(TypedDict):
    """A note that the agent has opened."""

    by: float  # the latest time at which that can have been
    version: str  # the file's size and time, or empty until the drive has been asked


class Struggle(TypedDict):
    """A command that has failed and has not worked since. Every text in it is a hash."""

    failures: int  # those that a note could have spared
    errors: list[str]  # the lines that reported its last failure
    doubted: list[str]  # the words of the command that its last failure called unknown
    has_note: bool
    calls: NotRequired[int]  # of tools, since it first failed


class WaitingCard(TypedDict):
    projects: list[str]
    line: str  # empty if enough cards of its project come before it
    is_ours: bool  # it is claimed here or meant for this machine, and not free for any


class BoardReading(TypedDict):
    problems: list[str]
    cards: list[WaitingCard]


class CardRecord(TypedDict):
    """How the board differed, when it was last read, from what a conversation began with."""

    reading: str  # it differs each time that the record is stored
    setting: str  # the board as the vault's settings name it
    path: str  # the board as the drive spells it
    version: str  # the file's size and times, or empty if it must be read again
    known: list[str]  # the keys of what is no news
    news: dict[str, str]  # a masked line for each other key
