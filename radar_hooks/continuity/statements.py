"""One thing that a source says about a project, with how far it can be trusted."""

import hashlib
import re
from dataclasses import asdict, dataclass, fields
from typing import Any

from radar_hooks.base import actor, secrets, text

Json = dict[str, Any]
ID = re.compile(r"s-[0-9a-f]{8}")
Trust = tuple[str, float]  # status and confidence
DETERMINISTIC: Trust = ("confirmed", 0.98)
PERSON: Trust = ("confirmed", 0.95)
AGENT: Trust = ("inferred", 0.6)
UNSIGNED: Trust = ("unverified", 0.5)
AUTOMATIC: Trust = ("inferred", 0.3)


@dataclass
class Statement:
    kind: str  # checkpoint, automatic, next, task, workstream, decision, blocker, question, commit, work or chat
    text: str
    source_type: str
    reference: str
    status: str
    confidence: float
    at: float = 0
    machine: str = ""
    state: str = ""  # open, running, done or failed
    commit: str = ""  # what a checkpoint names
    detail: str = ""
    id: str = ""

    def __post_init__(self) -> None:
        self.text = text.one_line(secrets.mask(self.text), 2000)
        what = f"{self.kind} {self.source_type} {self.reference} {self.text} {self.state}"
        self.id = self.id or "s-" + hashlib.sha256(what.encode(errors="replace")).hexdigest()[:8]

    def dump(self) -> Json:
        return asdict(self)


def load(values: Json) -> Statement:
    """Keys that a later release added are passed over."""
    found = Statement(**{field.name: values[field.name] for field in fields(Statement) if field.name in values})
    found.at, found.confidence = float(found.at), float(found.confidence)
    return found


def trust_in(author: str, settings: Json) -> Trust:
    if author:
        return PERSON if actor.is_person(author) else AGENT
    return PERSON if settings["unsigned_notes"] == "person" else UNSIGNED
