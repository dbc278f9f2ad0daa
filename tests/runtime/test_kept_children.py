import json
import os
import signal
import sys
import time

import pytest
from support.machine import wait_for

from radar_hooks.core.errors import Bug, Crashed, Unreachable
from radar_hooks.runtime import isolate
from radar_hooks.runtime.kept_children import KeptChildren
from radar_hooks.vault import marker


@pytest.fixture
def call(tmp_path):
    with isolate.running_with(KeptChildren(1).run):
        yield isolate.Child(str(tmp_path)).call


def test_one_child_serves_job_after_job_and_outlives_an_expected_error(call, tmp_path):
    first = call(os.getpid)
    assert first != os.getpid()
    with pytest.raises(Unreachable, match="no such folder"):
        call(marker.reach, str(tmp_path / "gone"))
    assert call(json.loads, '"ä\\n"') == "ä\n"
    assert call(os.getpid) == first


def test_a_child_is_replaced_after_a_bug_a_death_and_a_limit(call, tmp_path):
    seen = [call(os.getpid)]
    with pytest.raises(Bug):
        call(json.loads, "{")
    seen.append(call(os.getpid))
    with pytest.raises(Crashed):
        call(os._exit, 1)
    seen.append(call(os.getpid))
    with pytest.raises(Unreachable, match="does not answer"):
        isolate.Child(str(tmp_path), limit=0.1).call(time.sleep, 30)
    seen.append(call(os.getpid))
    assert len(set(seen)) == 4


@pytest.mark.skipif(sys.platform != "linux", reason="waits without reaping")
def test_a_child_that_died_while_idle_costs_no_job(call):
    first = call(os.getpid)
    os.kill(first, signal.SIGKILL)
    wait_for(lambda: os.waitid(os.P_PID, first, os.WEXITED | os.WNOHANG | os.WNOWAIT))
    assert call(os.getpid) != first
