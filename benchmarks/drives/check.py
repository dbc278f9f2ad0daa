"""The short run: what must hold on each kernel mount. Arguments pick mounts and checks by name."""

import contextlib
import itertools
import os
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from rig import USER, Client, drive, get, hold_lock, holding, main, vault
from writing import cases, editors, oracle, steps
from writing.cases import CASES, Case, Mark
from writing.editors import Editor
from writing.machines import Failed, Process, freeze, stay_in_process
from writing.steps import Step

from radar_hooks.core.store import local
from radar_hooks.vault import marker
from radar_hooks.vault.files import reading

ENTRY = "Written by an agent."
TYPED = "Typed by a person."
Chooser = Callable[[Step], bool]


def start_interrupted(machine: Client, name: str, case: Case, chosen: Chooser) -> Process:
    """Start an operation that freezes before the first chosen step."""

    def work() -> Any:
        has_frozen = False

        def handle(step: Step, call: Callable[[], Any]) -> Any:
            nonlocal has_frozen
            if not has_frozen and chosen(step):
                has_frozen = True
                freeze()
            return call()

        stay_in_process()
        steps.intercept(machine.root, handle)
        return machine.perform(name, case.arguments)

    return machine.start(work)


def naming(kind: str, note: str, position: int) -> Chooser:
    """Choose one of the steps that give the name to a file, or take it away."""
    numbers = itertools.count()
    calls = list(steps.NAMING)
    if kind == "smb":  # NFS turns it down
        calls.append(steps.TO_FREE_NAME)

    def chosen(step: Step) -> bool:
        return note in step.paths and step.call in calls and next(numbers) == position

    return chosen


def edit(machine: Client, note: str, line: str, save: editors.Save) -> bool:
    """Within `start`: open the note, save after a first freeze, and finish after a second."""
    editor = Editor(machine.path(note), line, save)
    freeze()
    editor.begin()
    freeze()
    editor.finish()
    return editor.has_saved


def hold_open(machine: Client, note: str) -> None:
    local.read_bytes(str(machine.path(note)))  # this waits for a client that holds an older file
    with open(machine.path(note)) as file:
        file.read()
        freeze()


@contextlib.contextmanager
def held_open(note: str, *clients: Client) -> Iterator[None]:
    readers = [one.start(hold_open, one, note) for one in clients if note]
    for reader in readers:
        assert reader.freezes(), reader.result()
    yield
    for reader in readers:
        reader.result()


def write_beside_editor(
    writer: Client, other: Client, name: str, case: Case, save: editors.Save, chosen: Chooser
) -> tuple[Any, str]:
    """Return the operation's answer, and the line that the editor saved, if it did."""
    line = f"{TYPED[:-1]} {os.urandom(3).hex()}."
    editor = other.start(edit, other, case.note, line, save)
    assert editor.freezes(), editor.result()
    process = start_interrupted(writer, name, case, chosen)
    process.freezes()
    editor.goes_on()
    answer = process.result()
    if editor.result() is not True:
        line = ""
    if isinstance(answer, Failed) and not answer.is_refusal:  # the save may have undone it
        answer = writer.do(writer.perform_here, name, case.arguments)
    return answer, line


def every_write(kind: str) -> Iterator[str]:
    """Both install and recall, and take turns at each operation.

    Its note is open on both, and an editor on the other machine saves in the last instant.
    The first write migrates the vault.
    """
    a, b, server = vault(kind, format=1)
    for one in (a, b):
        code, printed = one.radar("install", "--vault", one.root, "--host", "claude")
        if code:
            yield f"install on {one.name}: {printed}"
    for writer, reader, word in ((a, b, "brlaser"), (b, a, "gutenprint")):
        note = {"title": f"Driver {word}", "text": f"The printer needs {word}.", "kind": "durable"}
        writer.do(writer.perform, "add", note)
        if word not in reader.hook(prompt=f"does the printer need the driver {word}?")[0]:
            yield f"{reader.name} does not recall the note that {writer.name} added"

    if cases.uncovered():
        yield f"there is no case for {cases.uncovered()}"
    turns = itertools.cycle([(a, b), (b, a)])
    saves = itertools.cycle([editors.in_place, editors.by_rename, editors.with_a_backup])
    for name, (writer, other) in zip(CASES, turns, strict=False):
        case = writer.do(_prepared, writer, name)
        if isinstance(case, Failed):
            yield f"before {name}: {case.why}"
            continue
        for problem in _one_write(writer, other, server, name, case, next(saves)):
            yield f"{name} on {writer.name}: {problem}"


def _prepared(machine: Client, name: str) -> Case:
    stay_in_process()
    return CASES[name](machine)


def _one_write(
    writer: Client, other: Client, server: Path, name: str, case: Case, save: editors.Save
) -> Iterator[str]:
    last = naming(server.parent.name, case.note, 0)
    judge = oracle.Oracle(server, [case])
    line = ""
    readers = [writer, other]
    if save is editors.by_rename:
        # The editor itself would delete the note: Linux's SMB client cannot replace an open file.
        readers = [writer]
    with held_open(case.note, *readers):
        if case.note:
            answer, line = write_beside_editor(writer, other, name, case, save, last)
        else:
            answer = writer.do(writer.perform_here, name, case.arguments)
    done = [case]
    if isinstance(answer, Failed):
        done = []
        if not (answer.is_refusal and line):  # `revise` must refuse a note that has changed
            yield answer.why
    yield from _judged(judge, writer, done, line)


def _judged(judge: oracle.Oracle, machine: Client, done: list[Case], line: str) -> list[str]:
    problems = judge.problems(oracle.Outcome(done, line, True, []))
    if not problems:
        return []
    # Asking takes time, so it is left until some text is not in its note.
    told = machine.do(oracle.alarms_after_doctor, machine.root)
    if isinstance(told, Failed):
        return [told.why]
    return judge.problems(oracle.Outcome(done, line, True, told))


def open_note(kind: str) -> Iterator[str]:
    """The command works while a program on either machine has the note open."""
    a, b, server = vault(kind)
    for reader in (a, b):
        entry = f"It was open on {reader.name}."
        with held_open("log.md", reader):
            code, printed = a.radar("append", "log.md", text=entry)
        time.sleep(2)  # an SMB client closes a file late
        note = get(server / "log.md")
        if code or note.count(entry) != 1 or cases.OWN_TEXT not in note:
            yield f"open on {reader.name}: {printed!r}; the note holds {note!r}"
            return


def just_replaced(kind: str) -> Iterator[str]:
    """b can read a note that it has just saved, and that an editor on a has replaced since."""

    def read(machine: Client) -> bytes:
        return reading.read(marker.reach(machine.root), "log.md")

    def replace() -> None:
        a.path("log.md").rename(a.path("log.md~"))
        a.path("log.md").write_text(TYPED)

    # An SMB client drops the server's file numbers by itself, once it meets a renamed folder.
    for options in ["noserverino", ""] if kind == "smb" else [""]:
        drive("mount", kind, "b", options)
        a, b, _ = vault(kind)
        b.do(b.path("log.md").write_text, ENTRY)
        a.do(replace)
        found = b.do(read, b)
        if isinstance(found, Failed):
            yield f"with the options {options!r}: {found.why}"
        if options:
            yield from in_turn(kind)


def in_turn(kind: str) -> Iterator[str]:
    """Both write by turns, at once and after pauses. Then again, with the note open on each."""
    for note in ("", "log.md"):
        a, b, server = vault(kind)
        with held_open(note, a, b):
            yield from _write_in_turn(a, b, server)
        told = b.do(oracle.alarms_after_doctor, b.root)
        if told:
            yield f"a false alarm: {told}"


def _write_in_turn(a: Client, b: Client, server: Path) -> Iterator[str]:
    entries = []
    for writer, pause in zip(itertools.cycle([a, b]), [0, 2, 2, 0, 0, 0, 0, 2]):
        time.sleep(pause)
        entries.append(f"Entry {len(entries)}.")
        writer.do(oracle.alarms_after_doctor, writer.root)  # it reads the displaced files
        answer = writer.do(writer.append, entries[-1])
        note = get(server / "log.md")
        if isinstance(answer, Failed) or any(note.count(one) != 1 for one in entries):
            yield f"on {writer.name}: {answer}; the note holds {note!r}"
            return


def last_instant(kind: str) -> Iterator[str]:
    """An editor on b saves in each way, before each step of a's that renames or links the note."""
    a, b, server = vault(kind)
    for save in editors.SAVES:
        for position in range(2):
            name = f"{save.__name__}-{position}"
            note = b.do(cases.new_note, b, name)
            case = Case(
                {"note": note, "text": f"Entry {name}."}, [Mark(note, f"Entry {name}")], note
            )
            judge = oracle.Oracle(server, [case])
            answer, line = write_beside_editor(
                a, b, "append", case, save, naming(kind, note, position)
            )
            if isinstance(answer, Failed):
                yield f"{name}: {answer.why}"
                continue
            for problem in _judged(judge, a, [case], line):
                yield f"{name}: {problem}"


def save_after_our_write(kind: str) -> Iterator[str]:
    """b has read the note. After a's write it must see the entry, and its save reach the note."""
    a, b, server = vault(kind)

    def add_a_line() -> None:
        with open(b.path("log.md"), "a") as file:
            file.write(f"\n{TYPED}\n")

    b.do(get, b.path("log.md"))
    a.do(a.append, ENTRY)
    time.sleep(2)
    if ENTRY not in b.do(get, b.path("log.md")):
        yield "b still reads the old note"
    b.do(add_a_line)
    if "log.md" not in holding(server, TYPED):
        yield f"b's save went to {holding(server, TYPED)}"


def write_after_a_save(kind: str) -> Iterator[str]:
    """Just after b has saved a longer note in place, a's cache can pad it with zero bytes."""
    a, b, server = vault(kind)

    def save_and_append() -> Any:
        get(a.path("log.md"))
        b.path("log.md").write_text(get(b.path("log.md")) + f"\n{TYPED}\n")
        return a.append(ENTRY)

    answer = a.do(save_and_append)
    note = get(server / "log.md")
    if TYPED not in note or ENTRY not in note or "\0" in note:
        yield f"{answer}; the note holds {note!r}"


def private_note(kind: str) -> Iterator[str]:
    """A note that only its owner may read on the server stays so, and so does each copy."""
    _, b, server = vault(kind)

    def readable_by_a_colleague() -> list[str]:
        paths = holding(server, cases.OWN_TEXT)
        os.setgroups([])
        os.setgid(USER)
        os.setuid(USER + 1)
        return [path for path in paths if os.access(server / path, os.R_OK)]

    assert Process(readable_by_a_colleague).result() == ["log.md"]
    (server / "log.md").chmod(0o600)
    for name, arguments in (("append", {"text": ENTRY}), ("set", {"key": "k", "value": "v"})):
        answer = b.do(b.perform_here, name, {"note": "log.md", **arguments})
        if isinstance(answer, Failed):
            yield f"{name}: {answer.why}"
        exposed = Process(readable_by_a_colleague).result()
        if exposed:
            yield f"after {name}, another user can read {exposed}"


def move_onto_a_new_note(kind: str) -> Iterator[str]:
    """b makes a note at the destination just before a's `move` gets there."""
    a, b, server = vault(kind)
    case = Case({"note": "log.md", "destination": "plan.md"}, [])

    mover = start_interrupted(a, "move", case, naming(kind, "plan.md", 0))
    if not mover.freezes():
        yield "it never got to the destination"
    b.do(b.path("plan.md").write_text, TYPED)
    answer = mover.result()
    if "plan.md" not in holding(server, TYPED) or "log.md" not in holding(server, cases.OWN_TEXT):
        yield f"a note was overwritten: {answer}"


def released_lock(kind: str) -> Iterator[str]:
    """a holds a lock for two seconds while two writers on b wait. Both get it soon afterwards."""
    a, b, _ = vault(kind)
    holders = [a.start(hold_lock, a, lambda: time.sleep(2))]
    time.sleep(0.5)
    holders += [b.start(hold_lock, b, lambda: None) for _ in range(2)]
    answers = [one.result() for one in holders]
    if any(isinstance(one, Failed) or one[0] > 4 for one in answers):
        yield f"seconds waited, and whether it was kept: {answers}"
    mounts = get(Path("/proc/mounts")).splitlines()
    if any(" cifs " in mount and ",serverino," not in mount for mount in mounts):
        yield "a client no longer trusts the server's file numbers"


def frozen_holder(kind: str) -> Iterator[str]:
    """A frozen holder loses its lock. When it wakes it knows that, and leaves the new one alone."""
    a, b, _ = vault(kind)
    frozen = a.start(hold_lock, a, freeze)
    frozen.freezes()
    heir = b.start(hold_lock, b, freeze)
    heir.freezes()
    woken = frozen.result()
    taken = heir.result()
    if isinstance(taken, Failed):
        yield f"the lock could not be taken: {taken.why}"
    elif not taken[1]:
        yield "the woken holder cost the new one its lock"
    elif isinstance(woken, Failed) or woken[1]:
        yield f"the woken holder did not see that its lock was gone: {woken}"


CHECKS = [
    open_note,
    in_turn,
    last_instant,
    save_after_our_write,
    write_after_a_save,
    private_note,
    move_onto_a_new_note,
    released_lock,
    frozen_holder,
    just_replaced,
    every_write,
]

if __name__ == "__main__":
    main(CHECKS)
