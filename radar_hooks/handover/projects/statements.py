"""One thing that a source says about a project, with how far it can be trusted."""

import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, NamedTuple, cast

from radar_hooks.core import text
from radar_hooks.core.secrets import secrets
from radar_hooks.core.settings.records import VaultSettings
from radar_hooks.handover.projects.records import ShownStatement, StatementFields, StoredStatement
from radar_hooks.knowledge.catalog.authors import counts_as_person
from radar_hooks.vault.markdown import dates


class Trust(NamedTuple):
    status: str
    confidence: float


DETERMINISTIC = Trust("confirmed", 0.98)
PERSON = Trust("confirmed", 0.95)
AGENT = Trust("inferred", 0.6)
UNSIGNED = Trust("unverified", 0.5)
CONFLICTED = Trust("conflicted", 0.5)
STALE = Trust("stale", 0.5)
AUTOMATIC = Trust("inferred", 0.3)

ID = re.compile(r"s-[0-9a-f]{8}")
NEVER_CONFIRMED = ("chat", "automatic")
# Such a statement needs its source mended, and a confirmation would hide that.
IN_DOUBT = (STALE.status, CONFLICTED.status)
LONGEST_TEXT = 2000
_LAST_DATE = 32_000_000_000  # about the year 3000, the last that every platform can print


def cleaned(said: str) -> str:
    """Remove colour codes and mask secrets. The codes go first, since one could split a secret."""
    if not said:
        return ""
    return secrets.mask(text.uncoloured(said))


@dataclass
class Statement:
    # One of checkpoint, automatic, next, task, workstream, decision, proposal, blocker, question,
    # commit, work and chat.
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
    follows: list[str] = field(default_factory=list)  # ids of earlier ones with a later date

    def __post_init__(self) -> None:
        self.at = float(self.at)
        if not 0 <= self.at <= _LAST_DATE:
            self.at = 0
        self.text = text.one_line(cleaned(self.text), LONGEST_TEXT)
        self.reference = cleaned(self.reference)
        self.detail = cleaned(self.detail)
        if not self.id:
            what = f"{self.kind} {self.source_type} {self.reference} {self.text} {self.state}"
            self.id = "s-" + hashlib.sha256(what.encode(errors="replace")).hexdigest()[:8]

    def set_trust(self, trust: Trust, why: str) -> None:
        self.status = trust.status
        self.confidence = trust.confidence
        self.detail = why

    def dump(self) -> StoredStatement:
        return {**self._fields(), "at": self.at}

    def shown(self) -> ShownStatement:
        if not self.at:
            return {**self._fields(), "at": None}
        return {**self._fields(), "at": dates.stamp(self.at)}

    def _fields(self) -> StatementFields:
        return cast("StatementFields", {**vars(self), "follows": list(self.follows)})


def load(values: Mapping[str, Any]) -> Statement:
    """Check a stored statement. Keys that a later release added are passed over."""
    known = {one.name: values[one.name] for one in fields(Statement) if one.name in values}
    found = Statement(**known)
    found.confidence = float(found.confidence)
    words = [found.kind, found.source_type, found.status, found.machine, found.state]
    words += [found.commit, found.id, *found.follows]
    if not all(isinstance(word, str) for word in words):
        raise ValueError("a statement in it is damaged")
    return found


def trust_in(author: str, settings: VaultSettings) -> Trust:
    if counts_as_person(author, settings):
        return PERSON
    if not author:
        return UNSIGNED
    return AGENT
