"""One request for a write, as it is worked on and as it is stored or sent."""

import os
import time
from dataclasses import dataclass, field
from typing import Any, NotRequired, TypedDict

from radar_hooks.core.actor import Actor
from radar_hooks.vault.writing.operation import AnyOperation, Arguments

# The result of any operation, as JSON. `perform` gives it back its operation's own type.
Result = dict[str, Any]


class StoredActor(TypedDict):
    name: str
    machine: str


class StoredRequest(TypedDict):
    """The format of an outbox entry and of the body of /write. Older releases read and write it."""

    root: str
    operation: str
    arguments: Arguments
    actor: StoredActor
    now: float
    id: str
    via: NotRequired[str | None]
    projects: NotRequired[list[str] | None]
    expected: NotRequired[dict[str, str]]  # only on the way to the process that uses the folder


def new_id() -> str:
    return os.urandom(8).hex()


@dataclass
class Request:
    root: str
    operation: AnyOperation
    arguments: Arguments
    actor: Actor
    now: float = field(default_factory=lambda: time.time())  # tests set the clock
    # Every try of one request has the same id, so that a repeat writes nothing.
    id: str = field(default_factory=new_id)
    # How it was last sent: a service's URL, "" for the folder, or None if it never was.
    via: str | None = None
    # By path, the SHA-256 of what a person was shown. It is not stored: text that has waited in
    # the outbox is delivered whatever has become of its note.
    expected: dict[str, str] = field(default_factory=dict)
    # The names of its author's project, since anyone may deliver it. None if they are unknown.
    projects: list[str] | None = None

    def become(self, earlier: "Request") -> None:
        """Go on as one more try of an earlier request, in that one's words."""
        self.arguments = earlier.arguments
        self.actor = earlier.actor
        self.now = earlier.now
        self.id = earlier.id
        self.via = earlier.via

    def stored(self) -> StoredRequest:
        return {
            "root": self.root,
            "operation": self.operation.name,
            "arguments": self.arguments,
            "actor": {"name": self.actor.name, "machine": self.actor.machine},
            "now": self.now,
            "id": self.id,
            "via": self.via,
            "projects": self.projects,
        }


def extended(result: Result, key: str, items: list[str]) -> Result:
    """Return the result with more items in one of its lists, such as its warnings."""
    if not items:
        return result
    return {**result, key: [*result.get(key, []), *items]}
