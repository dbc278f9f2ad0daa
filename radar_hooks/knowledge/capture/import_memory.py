"""Write a host's memory file into the vault once, and after that only what changes in it.

The record of what was imported is in the vault, so it outlasts this machine's state and the note.
"""

import contextlib
import functools
import os
import posixpath
from dataclasses import dataclass, field
from typing import NotRequired, TypedDict

from radar_hooks.core.errors import Refused
from radar_hooks.core.store import kinds, local
from radar_hooks.core.texts import vault as texts
from radar_hooks.knowledge.capture import earlier, memory_links, memory_text, redacted
from radar_hooks.knowledge.capture.memories import Memory
from radar_hooks.knowledge.notes import add, checks
from radar_hooks.knowledge.notes.append import append
from radar_hooks.knowledge.notes.correct import correct
from radar_hooks.knowledge.notes.past.eraser import Eraser
from radar_hooks.vault.context import Context
from radar_hooks.vault.drive import lock
from radar_hooks.vault.files import listing
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.names import names
from radar_hooks.vault.note_set import NoteSet
from radar_hooks.vault.writing.operation import operation
from radar_hooks.vault.writing.writer import Writer, body_of, line_of


class Change(TypedDict):
    text: str  # what the vault lacks, which may be nothing
    taken_back: list[str]  # the lines by which the note is told what the file has dropped
    retracts: bool  # something that the note says was dropped, replaced or moved
    note: str  # the note to which it would be appended, or empty for a new one
    recorded: bool  # the record has the file as it is now


class Plan(TypedDict):
    memory: Memory
    change: Change
    links: dict[str, str]  # the note for each target that is another memory
    redacted: list[str]  # what a person has redacted from its note
    withheld: bool  # its note is ignored now, so nothing may be written


class Imported(TypedDict):
    path: str
    changed: bool
    warnings: NotRequired[list[str]]


@dataclass
class _Record:
    note_key: str  # the note has it in its header, wherever it is filed
    pieces: dict[str, list[str]]  # by machine, as the file was at its last import there
    # By machine, that of its last import, which tells a change from the same change made earlier.
    ids: dict[str, str] = field(default_factory=dict)


def imported(context: Context, machine: str, hosts: list[str]) -> list[Memory]:
    """Return the files from which this machine has brought text, each as if it were empty now."""
    note_set = earlier.notes(context.vault)
    ours = {}
    for name in local.names(note_set.vault.path(kinds.IMPORTED.folder())):
        origin_key = name.removesuffix(".json")
        record = _stored(note_set, origin_key)
        if record and record.pieces.get(machine):
            ours[origin_key] = record.note_key
    keys = set(ours.values())
    paths = [path for path, facts in note_set.facts.items() if keys & {*facts.get("_captured", ())}]
    found = {}
    for _, note in names.read_notes(note_set.vault, sorted(paths)):
        if isinstance(note, Exception):
            continue
        origin = note.header.text("origin")
        for host in hosts:
            memory = Memory(
                host=host, origin=origin, project="", title=note.title, text="", as_of=""
            )
            if _origin_key(memory) in ours:
                found[origin] = memory
    return list(found.values())


def plans(context: Context, machine: str, present: list[Memory], gone: list[Memory]) -> list[Plan]:
    note_set = earlier.notes(context.vault)
    fed = {_record(note_set, memory).note_key for memory in present}
    not_renamed = [memory for memory in gone if _record(note_set, memory).note_key not in fed]
    found = []
    places = memory_links.Places()
    ignored_keys = functools.cache(lambda: _ignored_keys(note_set.vault))
    for memory in present + not_renamed:
        change = _change(note_set, machine, memory)
        withheld = False
        if change["text"] and not change["note"]:
            keys = {_record(note_set, memory).note_key, _text_key(memory)}
            withheld = not keys.isdisjoint(ignored_keys())
        found.append(Plan(memory=memory, change=change, links={}, redacted=[], withheld=withheld))
        if withheld:
            continue
        if change["note"]:
            places.add(memory, change["note"])
        elif change["text"]:
            name = add.file_name(line_of(memory["title"], "title"), _seed(machine, memory))
            places.add(memory, posixpath.join(note_set.vault.settings["inbox"], name))
    if any(plan["change"]["text"] for plan in found):
        for plan in found:
            plan["links"] = places.linked_from(plan["memory"])
            plan["redacted"] = _redacted(note_set, plan["memory"])
    return found


def _ignored_keys(vault: Vault) -> set[str]:
    """The index cannot tell a note that was filed among the ignored ones from a deleted one."""
    if not vault.settings["ignore"]:
        return set()
    files = []
    for path in listing.scan(vault).ignored:
        files.append(vault.path(path))
        for folder, _, file_names in os.walk(vault.path(path)):
            files += [os.path.join(folder, name) for name in file_names]
    keys: set[str] = set()
    for file in files:
        if listing.is_note(file) and os.path.isfile(file):
            with contextlib.suppress(OSError, Refused):
                note = names.parse_note(file, local.read_bytes(file))
                keys.update(note.header.texts("radar_capture"))
    return keys


@operation("import", only_adds=True, refuses_secrets=True, repeatable=True)
def import_memory(
    writer: Writer,
    host: str,
    origin: str,
    project: str,
    title: str,
    text: str,
    as_of: str,
    links: dict[str, str] | None = None,
    redacted: list[str] | None = None,
) -> Imported:
    """`text` is the whole file, and empty if the file is gone."""
    memory = Memory(host=host, origin=origin, project=project, title=title, text=text, as_of=as_of)
    machine = writer.actor.machine
    eraser = Eraser(redacted or [])
    with lock.hold(writer.vault, ".radar/import"):
        note_set = _earlier_notes(writer.vault, machine, memory, eraser)
        record = _record(note_set, memory)
        change = _change(note_set, machine, memory)
        path = change["note"]
        folder = writer.vault.settings["inbox"]
        if path:
            folder = posixpath.dirname(path)
        news = memory_links.relinked(eraser.text(change["text"]), links or {}, folder)
        result = Imported(path=path, changed=False)
        if path and (news or change["taken_back"]):
            # The id keeps the entry single if the record is never written.
            last_id = record.ids.get(machine, "")
            entry_id = f"{last_id} {record.pieces.get(machine)} {change['text']}"
            written = append(writer, path, _entry(change["taken_back"], news), id=entry_id)
            result["changed"] = written["changed"]
            if change["retracts"]:
                _flag(writer, note_set, path)
        elif news:
            values = _header(memory, record.note_key)
            values["title"] = eraser.text(str(values["title"]))
            written = add.create(writer, values, body_of(news), _seed(machine, memory))
            result = Imported(path=written["path"], changed=written["changed"])
            result["warnings"] = _queue_contradictions(writer, written["path"], eraser, memory)
        # Each machine writes a file of its own, so that copies of a vault can be merged.
        part = _Record(record.note_key, {machine: _keys(text)}, {machine: writer.id})
        writer.put(kinds.IMPORTED.path(_origin_key(memory), local.key(machine)), vars(part))
        earlier.announce(writer)
    return result


def _earlier_notes(vault: Vault, machine: str, memory: Memory, eraser: Eraser) -> NoteSet:
    """Planning the import has listed the vault."""
    keys = [_origin_key(memory), _text_key(memory)]
    found = earlier.with_keys(vault, keys)
    record = _record(found, memory)
    if record.note_key not in keys:
        found = earlier.with_keys(vault, [*keys, record.note_key])
    if _notes_with(found, record.note_key):
        return found
    # A note is not announced if its write was cut off, and may have come from elsewhere without.
    if record.pieces or (memory["text"] and _is_name_taken(vault, machine, memory, eraser)):
        return earlier.notes(vault)
    return found


def _is_name_taken(vault: Vault, machine: str, memory: Memory, eraser: Eraser) -> bool:
    title = eraser.text(line_of(memory["title"], "title"))
    name = add.file_name(title, _seed(machine, memory))
    return os.path.exists(vault.path(posixpath.join(vault.settings["inbox"], name)))


def _queue_contradictions(writer: Writer, path: str, eraser: Eraser, memory: Memory) -> list[str]:
    """Two machines' memories can disagree, and nobody has seen them side by side before."""
    compared = add.compare(writer, path, eraser.text(memory["title"]), eraser.text(memory["text"]))
    queued = [
        f"{path} seems to contradict {conflict['path']}; see `radar-hooks review`"
        for conflict in compared["conflicts"]
    ]
    return queued + compared["warnings"]


def _flag(writer: Writer, note_set: NoteSet, path: str) -> None:
    """Recall would otherwise show an old value as if it still held."""
    if "corrected" not in note_set.facts[path]:
        correct(writer, path, texts.MEMORY_CHANGED.say(writer.language))


def _entry(taken_back: list[str], news: str) -> str:
    """What holds now comes last."""
    entry = "\n\n".join([*taken_back, news])
    if entry.startswith(("---", "+++")):  # it would be taken for a header
        return "\\" + entry
    return entry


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
    text = memory["text"]
    keys = _keys(text)
    lost: set[str] = set()
    if machine in record.pieces:
        known = memory_text.known_of(text, record.pieces[machine])
        lost = known - set(keys)
    elif record.pieces:
        known = memory_text.known_of(text, _of_all_machines(record))
    elif _notes_with(note_set, _text_key(memory)):
        known = set(keys)
    else:  # the record may be lost, and then the notes are the best witness
        said = {piece.said for piece in memory_text.pieces(_bodies(note_set, notes))}
        known = {key for key in keys if memory_text.said_of(key) in said}
    change = Change(
        text=memory_text.change(text, known),
        taken_back=[],
        retracts=bool(lost),
        note=_open_note(note_set, notes),
        recorded=record.pieces.get(machine) == keys,
    )
    if lost and change["note"]:
        change["taken_back"] = _taken_back(note_set, memory, change, lost)
    return change


def _taken_back(note_set: NoteSet, memory: Memory, change: Change, lost: set[str]) -> list[str]:
    """Each line says that it no longer holds, since a hit shows it alone."""
    language = note_set.vault.settings["language"]
    if not memory["text"]:
        return [texts.ALL_TAKEN_BACK.say(language)]
    lines = memory_text.taken_back(_bodies(note_set, [change["note"]]), lost, memory["text"])
    if not lines and not change["text"]:  # it was edited in the note, or stood in the file twice
        return [texts.SOME_TAKEN_BACK.say(language)]
    return [texts.TAKEN_BACK.say(language, line=line) for line in lines]


def _redacted(note_set: NoteSet, memory: Memory) -> list[str]:
    record = _record(note_set, memory)
    said = set(map(memory_text.said_of, _of_all_machines(record)))
    bodies = _bodies(note_set, _notes_with(note_set, record.note_key))
    return sorted(redacted.masked_in(bodies, memory["text"], said))


def _bodies(note_set: NoteSet, paths: list[str]) -> str:
    return "\n\n".join(names.read_note(note_set.vault, path).body for path in paths)


def _of_all_machines(record: _Record) -> list[str]:
    return [key for keys in record.pieces.values() for key in keys]


def _seed(machine: str, memory: Memory) -> str:
    """A note's name is known before it is written, since memories link to each other."""
    return f"{machine} {_origin_key(memory)}"


def _open_note(note_set: NoteSet, notes: list[str]) -> str:
    """News would be buried in a superseded note."""
    for path in notes:
        if "deprecated" not in note_set.facts[path]:
            with contextlib.suppress(Refused):
                return checks.changeable(note_set.vault, path)
    return ""


def _stored(note_set: NoteSet, origin_key: str) -> _Record | None:
    folder = note_set.vault.path(kinds.IMPORTED.folder(origin_key))
    found = local.names(folder) if os.path.isdir(folder) else []
    parts = [f"{folder}/{name}" for name in found if name.endswith(".json")]
    record = None
    for path in parts:
        part = local.read_json(path)
        if isinstance(part.get("note_key"), str) and isinstance(part.get("pieces"), dict):
            record = record or _Record(part["note_key"], {})
            record.pieces.update(part["pieces"])
            record.ids.update(part.get("ids", {}))
    return record


def _record(note_set: NoteSet, memory: Memory) -> _Record:
    stored = _stored(note_set, _origin_key(memory))
    if stored:
        return stored
    same_text = _notes_with(note_set, _text_key(memory))
    if same_text:  # the file was renamed or copied
        return _Record(note_set.facts[same_text[0]]["_captured"][0], {})
    return _Record(_origin_key(memory), {})


def _notes_with(note_set: NoteSet, key: str) -> list[str]:
    facts = note_set.facts
    return sorted(path for path in facts if key in facts[path].get("_captured", ()))


def _origin_key(memory: Memory) -> str:
    return memory_text.key_of(f"origin {memory['host']} {memory['origin']}")


def _text_key(memory: Memory) -> str:
    return memory_text.key_of(f"text {memory['project']} {memory['text']}")


def _keys(text: str) -> list[str]:
    return [piece.key for piece in memory_text.pieces(text)]
