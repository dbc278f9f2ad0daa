"""Who is acting. This keeps honest agents honest; it is no security boundary."""

import re
from dataclasses import dataclass
from typing import TypedDict

from radar_hooks.core.errors import Refused


@dataclass(frozen=True)
class Actor:
    name: str  # human:NAME, process:NAME, or an agent's host
    machine: str

    @property
    def is_person(self) -> bool:
        return is_person(self.name)

    def require_person(self, action: str) -> None:
        if not self.is_person:
            raise Refused(
                f"only a person can {action}",
                "Ask the person to run this command in their own terminal.",
            )


class Signature(TypedDict):
    """Who did something, as headers and our records hold it."""

    by: str
    at: str
    machine: str


def is_person(name: str) -> bool:
    return name.lower().startswith("human:")


def label(name: str) -> str:
    """Return a name that is safe in a file name, a tag, a header and a cp1252 note."""
    name = name.translate(str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ß": "ss"}))
    return re.sub(r"[^A-Za-z0-9_.]+", "-", name).strip("-.")[:60] or "unknown"
