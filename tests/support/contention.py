"""Many processes append to one note through several mounts, and some die holding the lock.

Run as a script, this is one of them: contention.py MOUNT NAME COUNT DIE_AT
"""

import os
import random
import re
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from radar_hooks.vault.context import Context
from radar_hooks.vault.files import reading
from radar_hooks.vault.marker import Vault

START = "# Log\n\nFirst line.\n"


def contend(folder, mounts, processes, each, kills, seed=0):
    """Returns what went wrong, and how many entries were acknowledged."""
    (folder / ".radar").mkdir(exist_ok=True)
    (folder / ".radar/vault.toml").write_text("format = 2\n")
    (folder / "log.md").write_text(START)
    chance = random.Random(seed)
    doomed = {number: chance.randrange(each) for number in chance.sample(range(processes), kills)}

    def work(number):
        acknowledged = []
        for die_at in (
            [doomed[number], -1] if number in doomed else [-1]
        ):  # the second run retries everything
            argv = [
                sys.executable,
                __file__,
                mounts[number % len(mounts)],
                f"p{number}",
                str(each),
                str(die_at),
            ]
            done = subprocess.run(argv, capture_output=True, text=True)
            assert done.returncode == (-9 if die_at >= 0 else 0), done.stderr
            acknowledged += done.stdout.split()
        return acknowledged

    problems, seen = [], START
    with ThreadPoolExecutor(processes) as pool:
        jobs = [pool.submit(work, number) for number in range(processes)]
        while not all(job.done() for job in jobs):
            now = reading.read(Vault(str(folder), {}), "log.md").decode()
            if not now.startswith(seen) or not now.endswith(".\n"):
                problems.append("the note was torn or lost text")
            seen = now
            time.sleep(0.01)
    acknowledged = {entry for job in jobs for entry in job.result()}
    found = Counter(
        re.findall(r"^entry (\S+) ends\.$", (folder / "log.md").read_text(), re.MULTILINE)
    )
    problems += [
        f"{entry} stands {found[entry]} times" for entry in acknowledged if found[entry] != 1
    ]
    problems += [f"{lock.name} is left" for lock in folder.glob(".radar/locks/*.lock*")]
    return problems, len(acknowledged)


def _append(root, name, count, die_at):
    from radar_hooks.core.actor import Actor
    from radar_hooks.core.errors import NotWritten
    from radar_hooks.knowledge.notes.append import append
    from radar_hooks.vault.writing.writer import Writer

    rename = os.rename  # the mounts cannot exchange two files, so each write sets the note aside

    def die(source, target):
        if not source.endswith("log.md"):
            return rename(source, target)
        if die_at % 2:
            rename(source, target)
        os.kill(os.getpid(), 9)

    context = Context.of(root, Actor("agent", name))
    for number in range(count):
        os.rename = die if number == die_at else rename
        entry = f"{name}-{number}"
        for _ in range(5):  # as the outbox would
            try:
                append(
                    Writer(context, time.time(), "x"),
                    "log.md",
                    f"entry {entry} ends.",
                    id=entry,
                )
            except NotWritten as error:
                print(error.message, file=sys.stderr)
            else:
                print(entry, flush=True)
                break


if __name__ == "__main__":
    _append(sys.argv[1], sys.argv[2], int(sys.argv[3]), int(sys.argv[4]))
