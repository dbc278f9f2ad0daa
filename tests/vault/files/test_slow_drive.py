import itertools
import os
import sys
import threading
import time
from pathlib import Path

import pytest
from support.machine import write_notes

from radar_hooks.vault import marker
from radar_hooks.vault.files import contents, listing, pool, walk

NOTES = {
    f"{'deep/' * (number % 3)}f{number % 5}/n{number:03}.md": f"Note {number}.\r\n\x1a".encode()
    for number in range(150)
}


@pytest.fixture
def filled(tmp_path):
    root = tmp_path / "filled"
    write_notes(root, {**NOTES, marker.MARKER: "format = 1\n"})
    return marker.reach(str(root))


@pytest.fixture(params=["handles", "paths"])
def threads_at_once(request, monkeypatch):
    """Every call counts as slow. `paths` is the way that Windows takes."""
    monkeypatch.setattr(pool, "_LONG_WAIT", -1.0)
    if request.param == "paths":
        monkeypatch.setattr(walk, "_HAS_HANDLES", False)
        monkeypatch.setattr(contents, "_HAS_HANDLES", False)


def slowly(item):
    time.sleep(0.002)
    return threading.current_thread()


def test_only_waiting_starts_threads_and_none_outlives_the_loop():
    before = threading.enumerate()
    with pool.Pool(clock=lambda: 0.0) as quick:
        assert set(quick.map(slowly, range(8))) == {threading.current_thread()}
    results = list(pool.each(slowly, range(60)))
    assert [item for item, _ in results] == list(range(60))
    assert len({thread for _, thread in results}) > 2
    for item, _ in pool.each(slowly, range(60)):
        if item == 30:
            break
    assert set(threading.enumerate()) <= set(before)


def test_the_pool_runs_only_a_little_ahead():
    items = iter(range(1000))
    for item, _ in pool.each(slowly, items):
        if item == 50:
            break
    assert next(items) <= 51 + pool.THREADS


def test_the_work_is_done_where_no_thread_can_start(monkeypatch):
    def refuse(thread):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr(threading.Thread, "start", refuse)
    assert [item for item, _ in pool.each(slowly, range(10))] == list(range(10))


def test_threads_list_the_same_in_the_same_order(filled):
    alone = listing.scan(filled)
    assert set(alone.notes) == set(NOTES)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pool, "_LONG_WAIT", -1.0)
        for has_handles in {walk._HAS_HANDLES, False}:
            patch.setattr(walk, "_HAS_HANDLES", has_handles)
            assert list(listing.scan(filled).notes.items()) == list(alone.notes.items())


def test_notes_that_changed_since_the_listing_are_read_whole(filled, threads_at_once):
    sizes = {path: signature.size for path, signature in listing.scan(filled).notes.items()}
    *_, grown, shrunk, gone = sizes
    changes = {grown: b"long " * 50_000, shrunk: b""}
    write_notes(Path(filled.root), changes)
    os.remove(filled.path(gone))
    read = dict(contents.read(filled, sizes))
    assert list(read) == list(sizes)
    assert isinstance(read[gone], FileNotFoundError)
    assert read == {**NOTES, **changes, gone: read[gone]}


@pytest.mark.skipif(not os.path.isdir("/proc/self/fd"), reason="counts handles in /proc")
def test_no_handle_stays_open(filled, threads_at_once):
    before = len(os.listdir("/proc/self/fd"))
    sizes = {path: signature.size for path, signature in listing.scan(filled).notes.items()}
    assert len(list(contents.read(filled, sizes))) == len(NOTES)
    assert len(os.listdir("/proc/self/fd")) <= before


def test_a_folder_that_the_drive_cannot_describe_keeps_its_notes(fresh_machine, tmp_path, drives):
    write_notes(tmp_path / "share", {"broken/wombat.md": "The wombat digs.", "other.md": "Text."})
    mount = drives.mount(tmp_path / "share")
    fresh_machine.install(mount.path)
    mount.set("broken")
    report = fresh_machine.json("index")
    assert (report["notes"], report["removed"]) == (2, 0)
    assert [one["path"].rstrip("/") for one in report["skipped"]] == ["broken"]


def test_a_long_index_shows_its_progress_at_a_terminal(fresh_machine, tmp_path, drives):
    share = tmp_path / "share"
    write_notes(share, {"first.md": "Text."})
    mount = drives.mount(share, delay=0.003)
    fresh_machine.install(mount.path)
    write_notes(share, {f"n{number}.md": "Text." for number in range(220)})
    shown = fresh_machine.as_person("index")
    assert "found so far" in shown
    assert "100/22" in shown  # of 220, or 221 with a reread
    assert "Indexed 221 notes" in shown


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells why a thread stood still")
def test_a_busy_machine_starts_no_threads():
    """The clock jumps a second in each call, as if other programs had the processor."""
    with pool.Pool(clock=itertools.count().__next__) as busy:
        assert list(busy.map(abs, range(20))) == list(range(20))
        assert not busy.has_threads
