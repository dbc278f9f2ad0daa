"""Proposals and conflicts, a file each. A decided one stays, so that it is not raised again."""

import hashlib
import json
from typing import TYPE_CHECKING, Literal, NotRequired, TypedDict

from radar_hooks.core import folding, lazy_re
from radar_hooks.core.actor import Signature
from radar_hooks.core.decoding import decode
from radar_hooks.core.store import kinds, local
from radar_hooks.core.store.cache import Cache
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.note_set import NoteSet

if TYPE_CHECKING:
    from radar_hooks.vault.writing.writer import Writer

FOLDER = kinds.REVIEW.folder()
_FILE_NAME = lazy_re.compile(r"[0-9a-f]{8}\.json")


class Before(TypedDict):
    """What a supersession overwrites in a note, and undoing it brings back."""

    status: str
    blank_line: bool  # its text began with one


class Correction(TypedDict):
    """The section that lost a conflict, in a note that otherwise stays."""

    side: int  # which of the notes
    section: str
    notice: str  # its id
    before: str  # the id of the note's version before it
    after: str  # the SHA-256 of the note with it


class ReviewItem(TypedDict):
    id: str
    kind: Literal["supersede", "conflict", "due"]  # "due" stands in for an unreadable record
    state: str  # open, accepted or rejected
    notes: list[str]  # of a supersession, the old note comes first
    note_ids: list[str]
    reason: str
    raised: Signature
    decided: NotRequired[Signature]
    marks: NotRequired[list[list[str]]]  # they tell each note again after a renaming
    damaged: NotRequired[bool]
    decision_reason: NotRequired[str]
    retired: NotRequired[int | None]  # which of the notes the decision superseded
    before: NotRequired[Before]  # of that note
    corrected: NotRequired[Correction]
    handed_over: NotRequired[list[str]]  # the items that the decision raised about its winner
    behind: NotRequired[str]  # the decision by which one side of this open item has lost
    undone: NotRequired[Signature]
    reopened: NotRequired[str]  # the id under which an undone matter is open again


def item_id(kind: str, *notes: str) -> str:
    parts = [kind, *map(folding.fold, notes)]
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:8]


def path_of(name: str) -> str:
    return kinds.REVIEW.path(name)


def id_of(path: str) -> str:
    return path.rpartition("/")[2].removesuffix(".json")


def is_id(name: str) -> bool:
    return bool(_FILE_NAME.fullmatch(f"{name}.json"))


def parse(data: bytes) -> ReviewItem | None:
    """Return None for a damaged item."""
    try:
        item: ReviewItem = json.loads(decode(data).text)
        if _is_whole(item):
            return item
    except (ValueError, KeyError, TypeError):
        pass
    return None


def _is_whole(item: ReviewItem) -> bool:
    if item["state"] == "open":
        signature = item["raised"]
    elif item["state"] in ("accepted", "rejected"):
        signature = item["decided"]
    else:
        return False
    if item["kind"] not in ("supersede", "conflict"):
        return False
    if len(item["notes"]) != 2 or len(item["note_ids"]) != 2:
        return False
    texts = [item["id"], item["reason"], signature["by"], signature["at"]]
    if "corrected" in item:
        done = item["corrected"]
        if done["side"] not in (0, 1):
            return False
        texts += [done["section"], done["notice"], done["before"], done["after"]]
    return all(isinstance(text, str) for text in [*texts, *item["notes"], *item["note_ids"]])


def stored_ids(vault: Vault) -> list[str]:
    files = local.names(vault.path(FOLDER))
    return [id_of(file) for file in files if _FILE_NAME.fullmatch(file)]


def _read(vault: Vault, name: str) -> bytes | None:
    """Return None for a record about another account's private note."""
    try:
        return local.read_bytes(vault.path(path_of(name)))
    except PermissionError:
        return None
    except OSError:
        return b""


def read(vault: Vault, name: str) -> ReviewItem | None:
    return parse(_read(vault, name) or b"")


def latest_id(vault: Vault, name: str) -> str:
    """Follow an item through each time that its decision was undone."""
    seen = set()
    while is_id(name) and name not in seen:
        seen.add(name)
        item = read(vault, name)
        if item:
            name = str(item.get("reopened", name))
    return name


def whole_items(vault: Vault) -> list[ReviewItem]:
    parsed = [read(vault, name) for name in stored_ids(vault)]
    return [item for item in parsed if item]


def present_paths(note_set: NoteSet, item: ReviewItem) -> list[str | None]:
    sides = zip(item["notes"], item["note_ids"], strict=True)
    return [note_set.find(path, note_id) for path, note_id in sides]


def open_items(note_set: NoteSet) -> list[ReviewItem]:
    """List what awaits a person."""
    return [item for item in undecided_items(note_set) if not rests(note_set, item)]


def undecided_items(note_set: NoteSet) -> list[ReviewItem]:
    """List them with the present paths of their notes. A decided item is read only once."""
    decided = Cache(kinds.DECIDED.inside(note_set.cache))
    found = []
    for name in stored_ids(note_set.vault):
        if decided.find(name, ""):
            continue
        data = _read(note_set.vault, name)
        if data is None:
            continue
        item = parse(data)
        if not item:
            found.append(_salvaged(note_set, name, data))
        elif item["state"] != "open":
            decided.put(name, "", True)
        else:
            first, second = present_paths(note_set, item)
            if first and second:
                item["notes"] = [first, second]
                found.append(item)
    decided.save()
    return sorted(found, key=lambda item: item["raised"]["at"])


def rests(note_set: NoteSet, item: ReviewItem) -> bool:
    """There is nothing to ask while one of its sides has lost, here or in another item."""
    if item.get("damaged"):
        return False
    if any(map(note_set.successors, item["notes"])):
        return True
    name = str(item.get("behind", ""))
    decision = read(note_set.vault, name) if is_id(name) else None
    return bool(decision and "corrected" in decision and "undone" not in decision)


def _salvaged(note_set: NoteSet, name: str, data: bytes) -> ReviewItem:
    """A damaged item awaits a person again. If its notes can be made out, they stay flagged."""
    text = data.decode(errors="replace")
    notes = [path for path in note_set.signatures if json.dumps(path) in text]
    notes.sort(key=lambda path: text.find(json.dumps(path)))
    item: ReviewItem = {
        "id": name,
        "state": "open",
        "damaged": True,
        "note_ids": ["", ""],
        "raised": {"by": "", "at": "", "machine": ""},
        "reason": f"its record {path_of(name)} is damaged, so it must be decided again",
        "kind": "conflict",
        "notes": notes,
    }
    if len(notes) != 2:
        item["kind"] = "due"
        item["notes"] = [path_of(name)]
        item["reason"] = "this record is damaged; accepting drops it"
    elif '"supersede"' in text:
        item["kind"] = "supersede"
    return item


def follow(writer: "Writer", source: str, destination: str) -> None:
    """Keep proposals, conflicts and decisions with a note that was moved."""
    moved = folding.fold(source)

    def change(old: bytes | None) -> bytes:
        item = parse(old or b"")
        if not item:
            return old or b""
        for side, path in enumerate(item["notes"]):
            if folding.fold(path) == moved:
                item["notes"][side] = folding.compose(destination)
        return json.dumps(item, indent=1).encode()

    for item in whole_items(writer.vault):
        if moved in map(folding.fold, item["notes"]):
            writer.rewrite(path_of(item["id"]), change, keep=False, about=[destination])
