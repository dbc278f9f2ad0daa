"""One thing that a source says about a project, with how far it can be trusted."""

import hashlib
import re
from dataclasses import asdict, dataclass, field, fields
from typing import Any

from radar_hooks.base import actor, secrets, text
from radar_hooks.base.records import VaultSettings

Json = dict[str, Any]
ID = re.compile(r"s-[0-9a-f]{8}")
Trust = tuple[str, float]  # status and confidence
DETERMINISTIC: Trust = ("confirmed", 0.98)
PERSON: Trust = ("confirmed", 0.95)
AGENT: Trust = ("inferred", 0.6)
UNSIGNED: Trust = ("unverified", 0.5)
AUTOMATIC: Trust = ("inferred", 0.3)
_LAST_DATE = 32_000_000_000  # about the year 3000, the last that every platform can print
_ESCAPES = re.compile(
    r"(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)|\x1b\([0B]"
)


def uncoloured(said: str) -> str:
    return _ESCAPES.sub("", said)


def cleaned(said: str) -> str:
    """Colour codes go first, since one could split a secret."""
    return secrets.mask(uncoloured(said)) if said else ""


@dataclass
class Statement:
    # checkpoint, automatic, next, task, workstream, decision, proposal, blocker, question, commit, work or chat
    kind: str
    text: str
    source_type: str
    reference: str
    status: str
    confidence: float
    at: float = 0
    machine: str = ""
    state: str = ""  # open, running, done, cancelled, failed, cleared, proposed or rejected
    commit: str = ""  # what a checkpoint names
    detail: str = ""
    id: str = ""
    dated: bool = True  # or else `at` is only when its file last changed
    follows: list[str] = field(
        default_factory=list
    )  # ids of what came before it but has a later date

    def __post_init__(self) -> None:
        self.at = float(self.at)
        if not 0 <= self.at <= _LAST_DATE:
            self.at = 0
        self.text = text.one_line(cleaned(self.text), 2000)
        self.reference, self.detail = cleaned(self.reference), cleaned(self.detail)
        what = f"{self.kind} {self.source_type} {self.reference} {self.text} {self.state}"
        self.id = self.id or "s-" + hashlib.sha256(what.encode(errors="replace")).hexdigest()[:8]

    def dump(self) -> Json:
        return asdict(self)


def load(values: Json) -> Statement:
    """Keys that a later release added are passed over."""
    found = Statement(
        **{one.name: values[one.name] for one in fields(Statement) if one.name in values}
    )
    found.confidence = float(found.confidence)
    words = [
        found.kind,
        found.source_type,
        found.status,
        found.machine,
        found.state,
        found.commit,
        found.id,
    ]
    if not all(isinstance(word, str) for word in [*words, *found.follows]):
        raise ValueError("a statement in it is damaged")
    return found


def trust_in(author: str, settings: VaultSettings) -> Trust:
    if author:
        return PERSON if actor.is_person(author) else AGENT
    return PERSON if settings["unsigned_notes"] == "person" else UNSIGNED
