"""Writers and editors share a vault while each file operation of a write in turn goes wrong.

It runs in one process on a virtual clock. At the chosen operation the writer fails, dies or stalls
while the others go on, or an editor saves. Afterwards an oracle looks for every acknowledged entry
and every line that an editor saved.

The write routine, the takeover of locks and the files are real. filelock's marker and the heartbeat
have stand-ins, since they tell holders apart by process. PYTHONPATH selects another release.
"""

import argparse
import builtins
import collections
import contextlib
import errno
import itertools
import json
import os
import random
import shutil
import sys
import tempfile
import time
import types
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from unittest import mock

import filelock

from radar_hooks.base.errors import RadarError, Refused
from radar_hooks.vault import alarms, lock, write
from radar_hooks.vault.marker import Vault

NOTE = "log.md"
FAULTS = (
    "fail",
    "fail after",
    "lose target",
    "kill",
    "stall",
    "save in place",
    "save by rename",
    "save slowly",
)
# What the drive can do: swap two files, make hard links, or neither.
DRIVES = ("exchange", "links", "plain")
CALLS = (
    "open",
    "stat",
    "lstat",
    "listdir",
    "mkdir",
    "rmdir",
    "fsync",
    "link",
    "rename",
    "replace",
    "unlink",
)
RENAMES = ("rename", "replace", "exchange")
WRITES_PER_VAULT = 8


class Killed(BaseException):
    pass


class Marker:
    """Does for one holder what filelock's soft lock does for one process."""

    numbers = itertools.count()

    def __init__(self, path: str) -> None:
        self.path = path
        self.token = b"%d" % next(self.numbers)

    def acquire(self, blocking: bool) -> None:
        try:
            with open(self.path, "xb") as file:
                file.write(self.token)
        except FileExistsError:
            raise filelock.Timeout(self.path) from None

    @property
    def is_lock_held_by_us(self) -> bool:
        with contextlib.suppress(OSError), open(self.path, "rb") as file:
            return file.read() == self.token
        return False

    def release(self) -> None:
        if self.is_lock_held_by_us:
            os.unlink(self.path)


class Idle:
    """Stands in for a thread, an event or a mutex where only one writer runs at a time."""

    def __init__(self, *args: object, **more: object) -> None:
        pass

    start = join = set = __enter__ = __exit__ = __init__


@dataclass
class Tally:
    writes: int = 0
    acknowledged: int = 0
    saves: int = 0
    only_in_versions: int = 0
    faults: collections.Counter[str] = field(default_factory=collections.Counter)
    problems: collections.Counter[str] = field(default_factory=collections.Counter)
    beyond_the_guarantee: collections.Counter[str] = field(default_factory=collections.Counter)


class World:
    """One small vault, its writers and editors, and the one fault that is due."""

    def __init__(self, root: Path, drive: str, chance: random.Random, tally: Tally) -> None:
        root.mkdir()
        self.vault = Vault(str(root), {})
        self.note = self.vault.path(NOTE)
        self.drive, self.chance, self.tally = drive, chance, tally
        self.numbers = itertools.count()
        self.acknowledged: list[bytes] = []
        self.saved = [b"the first line\n"]
        self.unprotected: list[bytes] = []
        self.later: list[Callable[[], None]] = []
        self.fault = ""
        self.operation = ""
        self.countdown = -1
        self.struck = False
        self.opened: list[str] = []  # by the writer that the fault is for
        self.dead = False
        Path(self.note).write_bytes(self.saved[0])

    def append(self, entry: bytes) -> bool:
        def change(old: bytes | None) -> bytes:
            if old is None:
                raise Refused("there is no such note")
            return old if entry in old else old + entry

        self.tally.writes += 1
        try:
            write.rewrite(self.vault, NOTE, change)
        except (RadarError, Killed):
            return False
        finally:
            self.dead = False
        self.acknowledged.append(entry)
        self.tally.acknowledged += 1
        return True

    def line(self, kind: bytes) -> bytes:
        return b"%s %d.\n" % (kind, next(self.numbers))

    def write(self, fault: str = "", position: int = -1) -> None:
        entry = self.line(b"entry")
        self.fault, self.countdown = fault, position
        self.opened = []
        done = self.append(entry)
        self.countdown = -1
        while self.later:
            self.later.pop()()
        if not done:
            self.append(entry)  # as the outbox would

    def operate(
        self, name: str, call: Callable[..., Any], args: tuple[Any, ...], more: dict[str, Any]
    ) -> Any:
        if self.dead:
            raise Killed
        if name == "link" and self.drive == "plain":
            raise OSError(errno.EPERM, "no hard links")
        onto_note = name in RENAMES and args[1] == self.note
        if self.fault == "lose target" and not onto_note:
            return call(*args, **more)
        if name == "open":
            self.opened.append(str(args[0]))
        self.countdown -= 1
        if self.countdown != -1:
            return call(*args, **more)
        self.struck, self.operation = True, name
        self.tally.faults[self.fault] += 1
        if self.fault == "kill":
            self.dead = True
            raise Killed
        if self.fault == "lose target":
            self.lose_target()
        if self.fault == "fail after" and name in (*RENAMES, "link", "unlink", "mkdir"):
            call(*args, **more)
        if self.fault in ("fail", "fail after"):
            raise OSError(self.chance.choice((errno.EIO, errno.ENOSPC, errno.EACCES)), "injected")
        self.interfere()
        return call(*args, **more)

    def lose_target(self) -> None:
        """Some SMB clients remove the target and then fail. The writer may die soon after."""
        os.unlink(self.note)
        if self.chance.random() < 0.5:
            self.fault, self.countdown = "kill", self.chance.randrange(3)
        raise FileNotFoundError(errno.ENOENT, "injected")

    def interfere(self) -> None:
        if self.fault == "stall":
            for _ in range(self.chance.randint(1, 2)):
                self.append(self.line(b"entry"))
        elif os.path.exists(self.note):
            self.save(self.fault)

    def save(self, style: str, buffer: bytes | None = None) -> None:
        line = self.line(b"typed")
        text = (Path(self.note).read_bytes() if buffer is None else buffer) + line
        self.saved.append(line)
        self.tally.saves += 1
        if self.struck and self.is_unprotected(style):
            self.unprotected.append(line)
        if style == "save by rename":
            Path(self.note + "~").write_bytes(text)
            os.replace(self.note + "~", self.note)
        elif style == "save in place":
            Path(self.note).write_bytes(text)
        else:
            self.save_slowly(text)

    def save_slowly(self, text: bytes) -> None:
        """The editor empties the note, perhaps writes a part, and goes on after our write."""
        handle = os.open(self.note, os.O_WRONLY | os.O_TRUNC)
        part = text[: self.chance.choice((0, 0, 5))]
        os.write(handle, part)

        def finish() -> None:
            os.write(handle, text[len(part) :])
            os.close(handle)

        self.later.append(finish)

    def is_unprotected(self, style: str) -> bool:
        """This is the documented limit: a save after our last check that the drive cannot keep."""
        if self.drive == "exchange" or (self.drive == "links" and style != "save by rename"):
            return False
        has_temp_file = any(path.endswith(".tmp") for path in self.opened)
        return has_temp_file and self.opened[-1] == self.note and self.operation != "open"

    def judge(self, label: str) -> None:
        if hasattr(write, "settle_all"):
            write.settle_all(self.vault)  # as doctor would
        if not os.path.exists(self.note):
            self.tally.problems[f"{label}: the note is gone"] += 1
            return
        note = Path(self.note).read_bytes()
        # The folder is read directly, since releases name the function for it differently.
        versions = Path(self.vault.root).glob(".radar/versions/*/*.bak")
        key = lock.file_key(NOTE)
        kept = b"".join(file.read_bytes() for file in versions if file.parent.name == key)
        told = bool(alarms.raised(self.vault))
        for line in dict.fromkeys(self.saved + self.acknowledged):
            what = "an entry" if line.startswith(b"entry") else "an editor's text"
            if note.count(line) > 1:
                self.tally.problems[f"{label}: {what} stands twice"] += 1
            elif line in note:
                continue
            elif line in kept and told:
                self.tally.only_in_versions += 1
            elif line in self.unprotected:
                self.tally.beyond_the_guarantee[label] += 1
            elif line in kept:
                self.tally.problems[f"{label}: nobody was told of {what} in versions"] += 1
            else:
                self.tally.problems[f"{label}: {what} is lost"] += 1
        if told and len(self.saved) == 1:
            self.tally.problems[f"{label}: a false alarm"] += 1


class Bench:
    def __init__(self, folder: Path, seed: int, stale: bool) -> None:
        self.stale = stale
        self.folder = folder
        self.chance = random.Random(seed)
        self.tally = Tally()
        self.clock = 0.0
        self.world: World | None = None

    def sleep(self, seconds: float) -> None:
        self.clock += max(seconds, 0.25)

    def wait_for_lock(self, seconds: float) -> None:
        self.clock += lock.STALE

    def watched(self, name: str, call: Callable[..., Any]) -> Callable[..., Any]:
        def watching(*args: Any, **more: Any) -> Any:
            world = self.world
            if not world or (world.countdown < 0 and not world.dead and name != "link"):
                return call(*args, **more)
            return world.operate(name, call, args, more)

        return watching

    @contextlib.contextmanager
    def stand_ins(self) -> Iterator[None]:
        clock = types.SimpleNamespace(monotonic=lambda: self.clock, sleep=self.wait_for_lock)
        patches: list[tuple[object, str, object]] = [
            (time, "sleep", self.sleep),
            (time, "monotonic", lambda: self.clock),
            (lock, "time", clock),
            (lock, "threading", types.SimpleNamespace(Thread=Idle, Event=Idle)),
            (lock, "_turns", collections.defaultdict(Idle)),
            (filelock, "SoftFileLock", Marker),
            (builtins, "open", self.watched("open", open)),
            *((os, name, self.watched(name, getattr(os, name))) for name in CALLS),
        ]
        renaming = sys.modules.get("radar_hooks.vault.renaming")
        if renaming:
            patches.append(
                (renaming, "_rename", self.if_supported(self.watched("exchange", renaming._rename)))
            )
        with contextlib.ExitStack() as stack:
            for holder, name, value in patches:
                stack.enter_context(mock.patch.object(holder, name, value))
            yield

    def if_supported(self, call: Callable[..., Any]) -> Callable[..., Any]:
        return lambda *args: bool(self.world and self.world.drive == "exchange" and call(*args))

    def story(self, drive: str, fault: str, position: int) -> bool:
        """Do some work, the fault and more work. Return whether the write had that operation."""
        world = self.world = World(self.folder / "vault", drive, self.chance, self.tally)
        before = self.chance.randrange(WRITES_PER_VAULT - 1)
        for _ in range(before):
            world.write()
        buffer = Path(world.note).read_bytes()
        world.write(fault, position)
        struck, world.struck = world.struck, False
        if self.chance.random() < 0.2 and os.path.exists(world.note) and len(world.saved) == 1:
            world.save(
                self.chance.choice(("save in place", "save by rename")),
                buffer if self.stale else None,
            )
        for _ in range(self.chance.randrange(WRITES_PER_VAULT - before)):
            world.write()
        world.judge(f"{drive}, {fault}")
        self.world = None
        shutil.rmtree(world.vault.root)
        return struck

    def run(self, writes: int, drives: list[str], faults: list[str]) -> Tally:
        """Whole rounds, in each of which every fault strikes at every operation."""
        with self.stand_ins():
            while self.tally.writes < writes:
                for drive, fault in itertools.product(drives, faults):
                    position = misses = 0
                    while misses < 4:  # writes differ in length
                        struck = self.story(drive, fault, position)
                        if struck:
                            misses = 0
                            position += 1
                        else:
                            misses += 1
        return self.tally


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--writes", type=int, default=100_000, help="at least this many, in whole rounds"
    )
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--drive", action="append", choices=DRIVES)
    parser.add_argument("--fault", action="append", choices=FAULTS)
    parser.add_argument(
        "--fresh-buffers", action="store_true", help="no editor saves from an older buffer"
    )
    parser.add_argument(
        "--folder", help="where the vaults are made; one in memory, such as /dev/shm, is quickest"
    )
    args = parser.parse_args()
    with tempfile.TemporaryDirectory(dir=args.folder) as folder:
        os.environ["XDG_STATE_HOME"] = folder
        bench = Bench(Path(folder), args.seed, stale=not args.fresh_buffers)
        tally = bench.run(args.writes, args.drive or list(DRIVES), args.fault or list(FAULTS))
    print(json.dumps({**vars(tally), "cpu_seconds": round(time.process_time())}, indent=1))
    sys.exit(bool(tally.problems))


if __name__ == "__main__":
    main()
