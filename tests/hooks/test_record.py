"""Hooks of one conversation run at the same time, and none loses its change to the record."""

import itertools
import subprocess
import sys

import pytest

from radar_hooks.core.store import local, updates
from radar_hooks.hooks.conversation import MOST, Record

STRUGGLE = {"failures": 1, "errors": [], "doubted": [], "has_note": False}
COUNTING = """
import sys
from radar_hooks.core.store import updates
from radar_hooks.hooks.conversation import Record
updates._PATIENCE = 60
for number in range(100):
    record = Record("vault", "one")
    record.stored["told"].append(f"{sys.argv[1]} {number}")
    record.stored["reminders"] += 1
    record.save()
"""


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))


def record():
    return Record("vault", "one")


def prompt(stored):
    stored["shown"].append(["new.md", "1", "1"])
    stored["read_to"] = 9


def compaction(stored):
    stored["shown"] = []
    stored["opened"] = {}


def failure(stored):
    stored["struggles"].setdefault("make", {**STRUGGLE, "failures": 0})["failures"] += 1


def success(stored):
    del stored["struggles"]["npm"]
    stored["reminders"] += 1


@pytest.mark.parametrize("order", [*itertools.permutations([prompt, compaction, failure, success])])
def test_changes_to_the_same_reading_all_arrive(order):
    first = record()
    first.stored["shown"] = [["old.md", "1", "1"]]
    first.stored["opened"] = {"old.md": {"by": 1, "version": ""}}
    first.stored["struggles"] = {"npm": STRUGGLE}
    first.save()
    for change, reading in [(change, record()) for change in (failure, *order)]:
        change(reading.stored)
        reading.save()
    stored = record().stored
    assert (stored["shown"], stored["opened"]) == ([["new.md", "1", "1"]], {})
    assert stored["struggles"] == {"make": {**STRUGGLE, "failures": 2}}
    assert (stored["read_to"], stored["reminders"]) == (9, 1)


@pytest.mark.processes
def test_processes_lose_no_change():
    children = [subprocess.Popen([sys.executable, "-c", COUNTING, name]) for name in "abc"]
    assert [child.wait() for child in children] == [0, 0, 0]
    stored = record().stored
    assert (len(set(stored["told"])), stored["reminders"]) == (300, 300)


def test_a_frozen_holder_of_the_lock_does_not_stop_a_hook():
    waiting = record()
    waiting.stored["start"] = 5
    with updates.Lock(waiting.file):
        waiting.save()
    assert record().stored["start"] == 5


@pytest.mark.parametrize("damage", [b"", b"[1]", b"\xff", b'{"traps": 3, "reminders": "x"}'])
def test_a_damaged_record_knows_nothing_and_keeps_only_the_latest(damage):
    local.write_bytes(record().file, damage)
    mended = record()
    mended.stored["traps"] += map(str, range(MOST["traps"] + 1))
    mended.stored["reminders"] += 1
    mended.save()
    assert (record().stored["traps"][0], record().stored["reminders"]) == ("1", 1)
