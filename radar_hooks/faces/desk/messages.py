"""What an action has to say on the page that follows it. Messages live as long as the desk runs."""

import secrets
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

# The fields that hold a person's own words, which are shown even when their form is gone.
TYPED = ("title", "text", "reason", "result", "measured")
_KEPT = 200


@dataclass
class Message:
    text: str
    tone: str = "good"  # or "warn" or "bad"
    details: list[str] = field(default_factory=list)
    # It takes the visit that asks for it, and returns what it did.
    undo: Callable[[Any], str] | None = None
    origin: str = "/"  # the address of the page on which the action was taken
    form: list[tuple[str, str]] = field(default_factory=list)  # of an action that failed
    filed: list[tuple[str, str]] = field(default_factory=list)  # each note's old and new path
    id: str = field(default_factory=lambda: secrets.token_hex(6))


class Messages:
    def __init__(self) -> None:
        self._by_id: dict[str, Message] = {}
        self._lock = threading.Lock()
        self.run = secrets.token_hex(6)  # no secret: it only tells this run's drafts from others

    def add(self, message: Message) -> None:
        with self._lock:
            self._by_id[message.id] = message
            if len(self._by_id) > _KEPT:
                del self._by_id[next(iter(self._by_id))]

    def find(self, id: str) -> Message | None:
        return self._by_id.get(id)

    def filings(self) -> list[Message]:
        """Return those that can still be undone, the latest first."""
        with self._lock:
            return [one for one in reversed(self._by_id.values()) if one.filed and one.undo]


class Typed:
    """Gives a failed form its fields back, and knows which of them no field has asked for."""

    def __init__(self, message: Message | None) -> None:
        self._fields = message.form if message else []
        self._given_back: set[str] = set()

    def __call__(self, name: str, form: str = "", default: str = "") -> str:
        values = self.all(name, form)
        if not values:
            return default
        return values[-1]

    def all(self, name: str, form: str = "") -> list[str]:
        if not self.failed(form):
            return []
        self._given_back.add(name)
        return [value for key, value in self._fields if key == name]

    def failed(self, form: str = "") -> bool:
        """Tell whether this is the form that failed, so that a page can unfold it."""
        return dict(self._fields).get("form") == form

    def left_over(self) -> list[str]:
        names = set(TYPED) - self._given_back
        return [value for name, value in self._fields if name in names and value.strip()]
