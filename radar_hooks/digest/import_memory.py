"""Write a host's memory file into the vault once, and after that only what changes in it.

The record of what was imported is in the vault, so it outlasts this machine's state and the note.
"""

import contextlib
from dataclasses import dataclass
from typing import NotRequired, TypedDict

from radar_hooks.base import local
from radar_hooks.base.errors import Refused
from radar_hooks.catalog import index
from radar_hooks.digest import memory_text
from radar_hooks.digest.memories import Memory
from radar_hooks.notes import add, checks
from radar_hooks.notes.append import append
from radar_hooks.notes.correct import correct
from radar_hooks.texts.vault import MEMORY_CHANGED
from radar_hooks.vault import lock, marker, names
from radar_hooks.vault.note_set import NoteSet
from radar_hooks.vault.operation import operation
from radar_hooks.vault.writer import Writer, body_of, line_of


class Change(TypedDict):
    text: str  # what the vault lacks, which may be nothing
    note: str  # the note to which it would be appended, or empty for a new one
    recorded: bool  # this machine has imported the file before


class Imported(TypedDict):
    path: str
    changed: bool
    warnings: NotRequired[list[str]]


@dataclass
class _Record:
    note_key: str  # the note has it in its header, wherever it is filed
    pieces: dict[str, list[str]]  # by machine, as the file was at its last import there


def changes(root: str, machine: str, memories: list[Memory]) -> list[Change]:
    note_set = index.note_set(marker.reach(root))
    return [_change(note_set, machine, memory) for memory in memories]


@operation("import", only_adds=True, refuses_secrets=True, repeatable=True)
def import_memory(
    writer: Writer, host: str, origin: str, project: str, title: str, text: str, as_of: str
) -> Imported:
    memory = Memory(host=host, origin=origin, project=project, title=title, text=text, as_of=as_of)
    machine = writer.actor.machine
    with lock.hold(writer.vault, ".radar/import"):
        note_set = index.note_set(writer.vault)
        record = _record(note_set, memory)
        change = _change(note_set, machine, memory)
        result = Imported(path=change["note"], changed=False)
        if change["text"]:
            if change["note"]:
                # The id keeps the entry single if the record is never written.
                entry_id = f"{record.pieces.get(machine)} {change['text']}"
                written = append(writer, change["note"], _entry(change["text"]), id=entry_id)
                if set(record.pieces.get(machine, ())) - set(_keys(text)):
                    _flag_replaced_lines(writer, note_set, change["note"])
            else:
                values = _header(memory, record.note_key)
                written = add.create(writer, values, body_of(change["text"]))
            result = Imported(path=written["path"], changed=written["changed"])
            if not change["note"]:
                result["warnings"] = _queue_contradictions(writer, result["path"], memory)
        record.pieces[machine] = _keys(text)
        writer.put(_record_path(memory), {"note_key": record.note_key, "pieces": record.pieces})
    return result


def _queue_contradictions(writer: Writer, path: str, memory: Memory) -> list[str]:
    """Two machines' memories can disagree, and nobody has seen them side by side before."""
    compared = add.compare(writer, path, memory["title"], memory["text"])
    queued = [
        f"{path} seems to contradict {conflict['path']}; see `radar-hooks review`"
        for conflict in compared["conflicts"]
    ]
    return queued + compared["warnings"]


def _flag_replaced_lines(writer: Writer, note_set: NoteSet, path: str) -> None:
    """Recall would otherwise show an old value as if it still held."""
    if "corrected" not in note_set.facts[path]:
        correct(writer, path, MEMORY_CHANGED.say(writer.language))


def _entry(text: str) -> str:
    """An entry that begins with a rule would be taken for one with a header."""
    if text.startswith(("---", "+++")):
        return "\\" + text
    return text


def _header(memory: Memory, note_key: str) -> dict[str, object]:
    values: dict[str, object] = {
        "type": "note",
        "title": line_of(memory["title"], "title"),
        "kind": "dated",
        "as_of": checks.checked_date(memory["as_of"]),
        "origin": line_of(memory["origin"], "origin"),
    }
    if memory["project"]:
        values["project"] = line_of(memory["project"], "project")
    values["radar_capture"] = [note_key, _text_key(memory)]
    return values


def _change(note_set: NoteSet, machine: str, memory: Memory) -> Change:
    record = _record(note_set, memory)
    notes = _notes_with(note_set, record.note_key)
    if machine in record.pieces:
        known = record.pieces[machine]
    elif record.pieces:
        known = [key for keys in record.pieces.values() for key in keys]
    elif _notes_with(note_set, _text_key(memory)):
        known = _keys(memory["text"])
    else:  # the record may be lost, and then the notes are the best witness
        bodies = [names.read_note(note_set.vault, path).body for path in notes]
        known = [key for body in bodies for key in _keys(body)]
    return {
        "text": memory_text.change(memory["text"], set(known)),
        "note": _open_note(note_set, notes),
        "recorded": machine in record.pieces,
    }


def _open_note(note_set: NoteSet, notes: list[str]) -> str:
    """News would be buried in a superseded note."""
    for path in notes:
        if "deprecated" not in note_set.facts[path]:
            with contextlib.suppress(Refused):
                return checks.changeable(note_set.vault, path)
    return ""


def _record(note_set: NoteSet, memory: Memory) -> _Record:
    stored = local.read_json(note_set.vault.path(_record_path(memory)))
    if isinstance(stored.get("note_key"), str) and isinstance(stored.get("pieces"), dict):
        return _Record(stored["note_key"], stored["pieces"])
    same_text = _notes_with(note_set, _text_key(memory))
    if same_text:  # the file was renamed or copied
        return _Record(note_set.facts[same_text[0]]["_captured"][0], {})
    return _Record(_origin_key(memory), {})


def _notes_with(note_set: NoteSet, key: str) -> list[str]:
    facts = note_set.facts
    return sorted(path for path in facts if key in facts[path].get("_captured", ()))


def _record_path(memory: Memory) -> str:
    return f".radar/imported/{_origin_key(memory)}.json"


def _origin_key(memory: Memory) -> str:
    return memory_text.key_of(f"origin {memory['host']} {memory['origin']}")


def _text_key(memory: Memory) -> str:
    return memory_text.key_of(f"text {memory['project']} {memory['text']}")


def _keys(text: str) -> list[str]:
    return [piece.key for piece in memory_text.pieces(text)]
