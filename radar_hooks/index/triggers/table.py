"""The table of a vault's triggers. Hooks read it around every tool call, in place of the index.

Its first line lists each note's clues, and each further line is one note. So a call that holds no
clue costs one short line.
"""

from __future__ import annotations

from radar_hooks.core import fastjson
from radar_hooks.core.store import kinds, local

TYPE_CHECKING = False
if TYPE_CHECKING:
    from radar_hooks.index.records import CatalogueEntry, Relations, TriggerRow


def save(root: str, entries: dict[str, CatalogueEntry], relations: dict[str, Relations]) -> None:
    clues = []
    rows = []
    for path, entry in sorted(entries.items()):
        if "_triggers" not in entry.facts:
            continue
        row: TriggerRow = {
            "path": path,
            "file": [entry.signature.size, entry.signature.mtime_ns],
            "facts": entry.facts,
            "relations": relations.get(path, {}),
        }
        clues.append(sorted({trigger["clue"] for trigger in entry.facts["_triggers"]}))
        rows.append(row)
    lines = [fastjson.dumps(line) for line in [clues, *rows]]
    local.update_bytes(kinds.TRIGGERS.path(root), "\n".join(lines).encode())


def rows_for(root: str, call: str) -> list[TriggerRow]:
    """Return the notes that may match a call with this text."""
    call = call.lower()
    try:
        with open(kinds.TRIGGERS.path(root), "rb") as file:
            clues = fastjson.loads(file.readline().decode())
            places = [place for place, own in enumerate(clues) if any(one in call for one in own)]
            lines = file.readlines() if places else []
        return [fastjson.loads(lines[place].decode()) for place in places]
    except (FileNotFoundError, ValueError, IndexError, TypeError):
        return []  # the next refresh writes it anew
