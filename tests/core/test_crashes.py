import os
import sys
from pathlib import Path

import pytest

from radar_hooks import __version__
from radar_hooks.core import crashes
from radar_hooks.core.errors import Bug, Refused, Unreachable
from radar_hooks.runtime import isolate


@pytest.fixture(autouse=True)
def own_state(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))


def stumble(message):
    raise ValueError(message)


def caught(message):
    try:
        try:
            stumble(message)
        except ValueError as error:
            raise RuntimeError(message) from error
    except RuntimeError as error:
        return error


def test_the_log_has_the_traceback_and_the_versions():
    log = Path(crashes.record(caught("out of wombats"))).read_text()
    assert "in stumble" in log
    assert "ValueError: out of wombats" in log
    assert f"radar-hooks {__version__}, Python {sys.version.split()[0]}" in log
    assert "tantivy 0." in log


def test_no_message_of_the_chain_is_logged_when_it_could_quote_a_prompt():
    log = Path(crashes.record(caught("my private prompt"), with_message=False)).read_text()
    assert "in stumble" in log
    assert "private prompt" not in log


def test_a_secret_is_masked_in_the_log_and_in_the_message():
    bug = crashes.explain(caught("password: hunter2x9"))
    assert "hunter2x9" not in bug.message
    assert "hunter2x9" not in Path(crashes.path()).read_text()


def test_the_log_stays_small_and_keeps_the_latest(monkeypatch):
    monkeypatch.setattr(crashes, "MAX_LOG_BYTES", 10_000)
    for number in range(8):
        log = Path(crashes.record(caught(f"number {number} " + "x" * 20_000)))
        assert log.stat().st_size <= 10_000
        assert f"number {number}" in log.read_text()


def test_a_log_that_cannot_be_written_hides_no_bug(tmp_path):
    (tmp_path / "radar-hooks").write_text("a file in the folder's place")
    assert crashes.explain(caught("lost")).message == "unexpected RuntimeError: lost"


def test_expected_errors_are_no_bugs():
    assert isinstance(crashes.explain(Refused("no")), Refused)
    assert isinstance(crashes.explain(PermissionError(13, "denied")), Unreachable)
    assert not os.path.exists(crashes.path())


@pytest.mark.parametrize("in_process", ["0", "1"])
@pytest.mark.processes
def test_a_bug_in_an_isolated_call_names_the_log(tmp_path, monkeypatch, in_process):
    monkeypatch.setenv("RADAR_IN_PROCESS", in_process)
    with pytest.raises(Bug) as raised:
        isolate.Child(str(tmp_path)).call(os.path.join, 7)
    assert crashes.path() in raised.value.message
    assert "in join" in Path(crashes.path()).read_text()


@pytest.mark.processes
def test_the_switch_runs_isolated_calls_in_this_process(tmp_path, monkeypatch):
    monkeypatch.delenv("RADAR_IN_PROCESS", raising=False)
    assert isolate.call(os.getpid, drive=str(tmp_path)) != os.getpid()
    monkeypatch.setenv("RADAR_IN_PROCESS", "1")
    assert isolate.call(os.getpid, drive=str(tmp_path)) == os.getpid()
