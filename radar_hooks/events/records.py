"""What the front hands to its worker. Hooks import this for the type checker only."""

from typing import TypedDict

from radar_hooks.hosts.records import EventKind


class Job(TypedDict):
    """What is known about one run of a hook, apart from the host's input and the config."""

    host: str
    kind: EventKind
    probe: bool  # doctor is calling, so nothing is started or remembered
    deadline: float  # in seconds since the epoch
    environment: dict[str, str]  # the variables that a shell command may use; only for the guard
