"""The record of what we added to the hosts' files, by which we tell it from the person's own."""

import dataclasses
from dataclasses import dataclass, field

from radar_hooks.core.store import kinds, local
from radar_hooks.hosts.settings.grants import Entry, Level


@dataclass(frozen=True)
class Table:
    """A table or list in a settings file that we had to create."""

    path: str
    keys: tuple[str, ...]


@dataclass
class Added:
    """What we added in one settings folder of one host."""

    host: str
    folder: str
    entries: list[Entry] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)


@dataclass
class Ledger:
    level: Level = "read"
    added: list[Added] = field(default_factory=list)

    def find(self, host: str, folder: str) -> Added | None:
        for added in self.added:
            if (added.host, added.folder) == (host, folder):
                return added
        return None

    def put(self, added: Added) -> None:
        earlier = self.find(added.host, added.folder)
        if earlier:
            self.added.remove(earlier)
        self.added.append(added)

    def save(self) -> None:
        local.write_json(path(), dataclasses.asdict(self), durable=True)


def load() -> Ledger:
    """Without a usable record, every rule counts as the person's."""
    values = local.read_json(path())
    ledger = Ledger()
    if values.get("level") in ("none", "write"):
        ledger.level = values["level"]
    try:
        for one in values.get("added", []):
            entries = [Entry(**{**entry, "keys": tuple(entry["keys"])}) for entry in one["entries"]]
            tables = [Table(table["path"], tuple(table["keys"])) for table in one["tables"]]
            ledger.added.append(Added(one["host"], one["folder"], entries, tables))
    except (KeyError, TypeError):
        ledger.added.clear()
    return ledger


def path() -> str:
    return kinds.GRANTS.path()
