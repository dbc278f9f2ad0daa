"""Run every writing operation while each of its file operations in turn goes wrong.

At the chosen step the writer meets an error, is killed, or is frozen while another machine writes
or an editor saves. A write that failed is then run again, and an oracle looks for every text that
was acknowledged. Any loss fails the run.

The operations, locks, processes and files are real. Only the clock is not: waiting takes no time.
It needs Linux. PYTHONPATH selects another release.
"""

import argparse
import collections
import ctypes
import errno
import itertools
import json
import mmap
import os
import random
import resource
import shutil
import signal
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from writing import cases, editors, machines, oracle, steps
from writing.cases import CASES, Case
from writing.machines import Failed, Machine
from writing.steps import Step

# The calls that each kind of drive lacks: local disks, NFS and SMB, and FAT.
DRIVES = {
    "exchange": {},
    "links": {steps.EXCHANGE: errno.EINVAL, steps.TO_FREE_NAME: errno.EINVAL},
    "plain": {steps.EXCHANGE: errno.EINVAL, "link": errno.EPERM},
}
SAVES = {f"save {save.__name__.replace('_', ' ')}": save for save in editors.SAVES}
OLDER = "save an older buffer"
ERRORS = ("fail", "fail after", "fail halfway", "lose target")
KILLS = ("kill", "kill after", "kill halfway")
FAULTS = (*ERRORS, *KILLS, "stall", *SAVES, OLDER)
MIGRATION = "migration"  # the first append to a vault of the first format
OPERATIONS = (*CASES, MIGRATION)
TYPED = "Typed by a person."
# With these keys, a move or the janitor reports work that it could not do.
_UNFINISHED = ("broken_links", "not_repaired")
_SHORTEST_SLEEP = 0.25
_CAPABILITY_VERSION = 0x20080522


@dataclass
class Tally:
    faults: collections.Counter[str] = field(default_factory=collections.Counter)
    operations: collections.Counter[str] = field(default_factory=collections.Counter)
    saves: int = 0
    rescued: int = 0  # texts that stand only in a version, with an alarm
    problems: dict[str, list[str]] = field(default_factory=dict)  # with the steps that led to them


def skip_waits() -> None:
    """All forks share one clock, so that time also passes for a frozen one."""
    skipped = memoryview(mmap.mmap(-1, 8)).cast("d")
    monotonic = time.monotonic

    def sleep(seconds: float) -> None:
        skipped[0] += max(seconds, _SHORTEST_SLEEP)

    time.sleep = sleep
    time.monotonic = lambda: monotonic() + skipped[0]


def give_up_privileges() -> None:
    """Root could write to a note that was left read-only."""
    header = (ctypes.c_uint32 * 2)(_CAPABILITY_VERSION, 0)
    none = (ctypes.c_uint32 * 6)()
    assert ctypes.CDLL(None).capset(header, none) == 0


def limit_files(size: int) -> None:
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))


def tear(file: Path, chance: random.Random, kills: bool) -> None:
    """Let the coming write stop before the file's present end, or just after it."""
    size = file.stat().st_size
    if kills:
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    limit_files(chance.choice((size * 3 // 4, size + 10)))


def can_strike(fault: str, step: Step, case: Case, root: str) -> bool:
    """Leave out the steps at which a fault would come to the same as at the next one."""
    if fault == "fail":
        return step.call != "access"  # it cannot raise
    if fault == "fail after":
        return step.call in (*steps.NAMING, steps.EXCHANGE, steps.TO_FREE_NAME)
    if fault == "lose target":
        return step.call in ("rename", "replace") and os.path.isfile(f"{root}/{step.paths[-1]}")
    if fault == "kill":
        return step.changes
    if fault in ("kill after", "kill halfway", "fail halfway"):
        return step.call == "create"
    if fault == "stall":
        return step.changes or case.note in step.paths
    return case.note in step.paths


@dataclass
class Simulated(Machine):
    drive: str = "exchange"
    # It makes the steps that the drive can make.
    handler: steps.Handler = lambda step, call: call()

    def enter(self) -> None:
        super().enter()
        machines.stay_in_process()
        steps.intercept(self.root, self._step)

    def _step(self, step: Step, call: Callable[[], Any]) -> Any:
        if step.call in DRIVES[self.drive]:
            raise OSError(DRIVES[self.drive][step.call], "this drive cannot")
        return self.handler(step, call)


class Stage:
    """One operation's vault on one kind of drive, which is made anew for each fault."""

    def __init__(self, folder: Path, operation: str, drive: str, chance: random.Random) -> None:
        self.operation = operation
        self.drive = drive
        self.chance = chance
        self.size: int | None = None  # of the note after an undisturbed write
        self.live = folder / "live"
        self.template = folder / "template"
        self.root = self.live / "vault"
        for old in (self.live, self.template):
            shutil.rmtree(old, ignore_errors=True)
        self.a = self._machine("a")
        self.b = self._machine("b")
        if operation == MIGRATION:
            self.operation = "append"
            cases.start_vault(self.a, format=1)
        else:
            cases.start_vault(self.a)
        self.case: Case = self.a.do(CASES[self.operation], self.a)
        if isinstance(self.case, Failed):
            sys.exit(f"cannot prepare {operation} on {drive}: {self.case.why}")
        self.live.rename(self.template)

    def _machine(self, name: str, handler: steps.Handler = Simulated.handler) -> Simulated:
        machine = Simulated(name, str(self.root), str(self.live / name), self.drive, handler)
        machine.configure()
        return machine

    def _reset(self) -> None:
        shutil.rmtree(self.live, ignore_errors=True)
        shutil.copytree(self.template, self.live)

    def _write(self, machine: Machine) -> Any:
        return machine.perform(self.operation, self.case.arguments)

    def places(self) -> dict[str, list[Step]]:
        """Run it undisturbed, and return the steps at which each fault can strike."""
        found: dict[str, list[Step]] = {fault: [] for fault in FAULTS}

        def note(step: Step, call: Callable[[], Any]) -> Any:
            for fault in FAULTS:
                if can_strike(fault, step, self.case, self.a.root):
                    found[fault].append(step)
            return call()

        def write() -> dict[str, list[Step]]:
            self._write(machine)
            return found

        self._reset()
        machine = self._machine("a", note)
        answer = machine.do(write)
        if isinstance(answer, Failed):
            sys.exit(f"{self.operation} fails on {self.drive} without any fault: {answer.why}")
        self.size = self._size()
        return answer

    def _size(self) -> int | None:
        """Ids and times have one length, so a note of another size is torn."""
        note = self.root / self.case.note
        if note.is_file():
            return note.stat().st_size
        return None

    def _striking(self, fault: str, position: int) -> steps.Handler:
        numbers = itertools.count()
        code = self.chance.choice((errno.EIO, errno.ENOSPC, errno.EACCES))

        def strike(step: Step, call: Callable[[], Any]) -> Any:
            if step.call not in ("stat", "chmod"):  # these come between opening and writing
                limit_files(resource.RLIM_INFINITY)
            if not can_strike(fault, step, self.case, self.a.root) or next(numbers) != position:
                return call()
            if fault in ("kill halfway", "fail halfway"):
                opened = call()
                tear(self.root / step.paths[0], self.chance, kills=fault in KILLS)
                return opened
            if fault in ("fail after", "kill after"):
                call()
            if fault == "lose target":  # as SMB clients do with a file that is open
                os.unlink(self.root / step.paths[-1])
            if fault in KILLS:
                os.kill(os.getpid(), signal.SIGKILL)
            if fault in ERRORS:
                raise OSError(code, "injected")
            machines.freeze()
            return call()

        return strike

    def story(self, fault: str, position: int, tally: Tally) -> list[str]:
        """Return what went wrong when the fault struck at this one of its places."""
        self._reset()
        rival = cases.rival_of(self.case)
        judge = oracle.Oracle(self.root, [self.case, *(rival or ())[1:]])
        editor = None
        if fault in (*SAVES, OLDER):
            save = SAVES.get(fault) or self.chance.choice((editors.in_place, editors.by_rename))
            editor = editors.Editor(self.root / self.case.note, TYPED, save, fault != OLDER)
        problems = []
        done = []

        struck = self._machine("a", self._striking(fault, position))
        writer = struck.start(self._write, struck)
        if writer.freezes():
            if editor:
                editor.begin()
            elif rival:
                answer = self.b.do(self.b.perform, rival[0], rival[1].arguments)
                if not isinstance(answer, Failed):
                    done.append(rival[1])
                elif not answer.is_refusal:  # its note may have moved
                    problems.append("the other machine could not write")
        answers = [writer.result()]
        if editor:
            editor.finish()
        if fault in KILLS and self.chance.random() < 0.5:
            problems += self._read_elsewhere()
        if isinstance(answers[0], Failed) or any(map(answers[0].get, _UNFINISHED)):
            answers.append(self.a.do(self._write, self.a))
        problems += [f"a crash: {one.why}" for one in answers if getattr(one, "is_bug", False)]

        # A retry may be refused because the first try did the work, or the note has been edited.
        was_disturbed = bool(editor or done)
        if not (isinstance(answers[-1], Failed) and was_disturbed):
            done.append(self.case)
        told = self.b.do(oracle.alarms_after_doctor, self.b.root)
        if isinstance(told, Failed):
            return [f"doctor failed: {told.why}"]
        if not was_disturbed and self._size() != self.size:
            problems.append("the note is not as an undisturbed write leaves it")
        if any(not os.access(note, os.W_OK) for note in self.root.glob(cases.NOTES)):
            problems.append("a note was left read-only")
        typed = TYPED if editor and editor.has_saved else ""
        # To a mover that has lost its lock, a write under the old name is like an editor's save.
        was_overtaken = self.operation == "move" and fault == "stall" and judge.needs_rescue(done)
        problems += judge.problems(oracle.Outcome(done, typed, bool(editor) or was_overtaken, told))
        tally.saves += bool(typed)
        tally.rescued += judge.rescued
        return problems

    def _read_elsewhere(self) -> list[str]:
        """The first to look after a kill must not take the note for deleted."""
        if not self.case.note or self.operation == "move":
            return []
        code, _ = self.b.radar("read", self.case.note)
        if code:
            return ["the note cannot be read after the kill"]
        return []


def run(folder: Path, args: argparse.Namespace) -> Tally:
    chance = random.Random(args.seed)
    tally = Tally()
    for operation, drive in itertools.product(args.operation or OPERATIONS, args.drive or DRIVES):
        stage = Stage(folder, operation, drive, chance)
        places = stage.places()
        for fault in args.fault or FAULTS:
            chosen = list(enumerate(places[fault]))
            if args.step is not None:
                chosen = chosen[args.step : args.step + 1]
            elif args.sample is not None and len(chosen) > args.sample:
                chosen = chance.sample(chosen, args.sample)
            for position, step in chosen:
                tally.faults[fault] += 1
                tally.operations[operation] += 1
                for problem in stage.story(fault, position, tally):
                    label = f"{operation}, {drive}, {fault}: {problem}"
                    tally.problems.setdefault(label, []).append(f"{position}: {step}")
                    print(f"{label} (step {position}: {step})", file=sys.stderr)
    return tally


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--operation", action="append", choices=OPERATIONS)
    parser.add_argument("--drive", action="append", choices=DRIVES)
    parser.add_argument("--fault", action="append", choices=FAULTS)
    parser.add_argument("--sample", type=int, help="strike at only this many steps for each fault")
    parser.add_argument("--step", type=int, help="strike at only this step, as a problem names it")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument(
        "--keep", type=Path, help="copy the last vault and its homes to this folder"
    )
    args = parser.parse_args()
    if cases.uncovered():
        sys.exit(f"writing/cases.py has no case for: {', '.join(sorted(cases.uncovered()))}")
    machines.load_everything("read")
    skip_waits()
    give_up_privileges()
    with tempfile.TemporaryDirectory(dir="/dev/shm") as folder:
        tally = run(Path(folder), args)
        if args.keep:
            shutil.copytree(Path(folder, "live"), args.keep)
    print(json.dumps(vars(tally), indent=1))
    sys.exit(bool(tally.problems))


if __name__ == "__main__":
    main()
