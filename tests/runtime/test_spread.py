"""Work that is shared with children. Each item is an expression, since they can import `eval`."""

import itertools
import os
import time

import pytest

from radar_hooks.runtime import child, spread

PID = "__import__('os').getpid()"


def counting(expression):
    give_up = time.monotonic() + 60
    for number in itertools.count():
        assert time.monotonic() < give_up
        yield f"{number}, {expression}"


def test_children_take_part_keep_the_order_and_end_with_the_loop():
    results = spread.each(eval, counting(PID), 2)
    pids = set()
    for expected, (number, pid) in enumerate(results):
        assert number == expected
        pids.add(pid)
        if len(pids) == 3:
            break
    results.close()
    for pid in pids - {os.getpid()}:
        with pytest.raises(OSError):
            os.waitpid(pid, 0)


def test_what_a_dead_child_held_is_done_here(tmp_path):
    mark = tmp_path / "died"
    dying = f"{PID} == {os.getpid()} or (open({str(mark)!r}, 'w'), __import__('os')._exit(1))"
    given = []

    def items():
        for item in itertools.takewhile(lambda _: not mark.exists(), counting(dying)):
            given.append(item)
            yield item

    assert list(spread.each(eval, items(), 1)) == [(number, True) for number in range(len(given))]


def test_without_more_processes_all_is_done_here(monkeypatch):
    def refuse(*_):
        raise BlockingIOError

    monkeypatch.setattr(child, "start", refuse)
    assert list(spread.each(abs, [-1, -2, -3], 2)) == [1, 2, 3]
