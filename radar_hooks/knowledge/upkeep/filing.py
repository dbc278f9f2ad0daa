"""Folders that an agent proposes for notes in the inbox. Only a person files them."""

import json
import posixpath
from typing import TypedDict

from radar_hooks.core.errors import Refused
from radar_hooks.core.folding import compose, fold
from radar_hooks.core.store import kinds, local
from radar_hooks.knowledge.catalog.waiting import inbox_prefix
from radar_hooks.knowledge.notes.moves import move
from radar_hooks.vault.files import listing
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.names import lookup
from radar_hooks.vault.writing import write
from radar_hooks.vault.writing.operation import operation
from radar_hooks.vault.writing.writer import Writer

_MOST_AT_ONCE = 1000
_FAULTS_NAMED = 20


class Proposal(TypedDict):
    folder: str  # empty once it is withdrawn; it ends in .md if it also renames the note
    by: str
    at: str


class Proposed(TypedDict):
    proposed: int
    withdrawn: int


@operation(
    "propose_filing", notes=["notes"], paths=["folders"], only_adds=True, refuses_secrets=True
)
def propose_filing(writer: Writer, notes: list[str], folders: list[str]) -> Proposed:
    """Each note has a folder of its own. An empty one withdraws the proposal."""
    if len(notes) != len(folders) or not 0 < len(notes) <= _MOST_AT_ONCE:
        raise Refused(
            f"a proposal names 1 to {_MOST_AT_ONCE:,} notes, each with one folder",
            "Split a longer list.",
        )
    vault = writer.vault
    present = listing.scan(vault)
    wanted = _checked(vault, present, notes, folders)
    still_there = {compose(path) for path in present.notes}
    signature = writer.signature

    def change(old: bytes | None) -> bytes:
        kept = {path: one for path, one in _parse(old or b"").items() if path in still_there}
        for path, folder in wanted.items():
            kept[compose(path)] = Proposal(folder=folder, by=signature["by"], at=signature["at"])
        return (json.dumps(kept, indent=1, sort_keys=True) + "\n").encode()

    writer.rewrite(kinds.FILING.path(writer.actor.machine.lower()), change, keep=False)
    proposed = sum(1 for folder in wanted.values() if folder)
    return {"proposed": proposed, "withdrawn": len(wanted) - proposed}


def proposals(vault: Vault, paths: list[str]) -> dict[str, Proposal]:
    """Return the latest proposal of any machine for each of these notes that has one."""
    folder = kinds.FILING.folder()
    made: list[tuple[str, Proposal]] = []
    for name in sorted(local.names(vault.path(folder))):
        if name.endswith(".json"):
            made += _parse(local.read_bytes(vault.path(f"{folder}/{name}"))).items()
    latest = dict(sorted(made, key=lambda entry: entry[1]["at"]))
    found = {path: latest.get(compose(path)) for path in paths}
    return {path: one for path, one in found.items() if one and one["folder"]}


def _checked(
    vault: Vault, present: listing.Listing, notes: list[str], folders: list[str]
) -> dict[str, str]:
    """Name all faults at once, so that a long list needs only one more try."""
    wanted: dict[str, str] = {}
    faults = []
    for note, folder in zip(notes, folders, strict=True):
        try:
            path = lookup.resolve(vault, note, present)
            place = _place(vault, path, folder.strip())
            if wanted.setdefault(path, place) != place:
                raise Refused(f"{path} is given two folders")
        except Refused as error:
            faults.append(error.message)
        if len(faults) == _FAULTS_NAMED:
            break
    if faults:
        why = "; ".join(dict.fromkeys(faults))
        raise Refused(
            f"nothing was proposed: {why}", "Mend or leave out these, and send all again."
        )
    return wanted


def _place(vault: Vault, path: str, folder: str) -> str:
    if not fold(path).startswith(inbox_prefix(vault)):
        raise Refused(f"{path} is not in the inbox")
    if not folder:
        return ""
    target = move.target_path(vault, path, folder)
    if target == path:
        raise Refused(f"{path} is in {folder} already")
    if write.is_taken(vault, path, target):
        raise Refused(f"{target} exists")
    if posixpath.basename(target) != posixpath.basename(path):
        return target
    return posixpath.dirname(target) or "."


def _parse(data: bytes) -> dict[str, Proposal]:
    """A damaged file costs only proposals, which an agent can make again."""
    try:
        return {
            path: Proposal(folder=str(one["folder"]), by=str(one["by"]), at=str(one["at"]))
            for path, one in json.loads(data).items()
        }
    except (ValueError, TypeError, KeyError, AttributeError):
        return {}
