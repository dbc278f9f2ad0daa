"""A slice of benchmarks/faults.py, which strikes at every step of every operation."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from radar_hooks.operations import registry

SCRIPT = Path(__file__).parents[2] / "benchmarks/faults.py"

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")]


def tally_of(*options):
    done = subprocess.run([sys.executable, SCRIPT, *options], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.mark.parametrize("drive", ["exchange", "links", "plain"])
def test_an_append_loses_nothing_whatever_goes_wrong_at_any_step(drive):
    tally = tally_of("--operation", "append", "--drive", drive)
    assert tally["problems"] == {}
    assert {"fail", "kill", "stall", "save by rename"} <= set(tally["faults"])
    assert tally["rescued"]


def test_every_operation_meets_each_fault_once():
    tally = tally_of("--drive", "links", "--sample", "1")
    assert tally["problems"] == {}
    assert set(tally["operations"]) >= set(registry.every_operation())
