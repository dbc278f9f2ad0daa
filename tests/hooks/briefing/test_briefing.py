"""The briefing always gives its basics, and says what it could not look at."""

import os
import shutil
import subprocess
import sys

import pytest
from support.machine import NAS_PROMPT, context_of, write_notes

from radar_hooks.core.settings import config
from radar_hooks.core.store import kinds
from radar_hooks.hooks import run as hook_run
from radar_hooks.hooks.briefing.briefing import MAX_BYTES, within_budget

BASICS = "the measurement wins"
posix_only = pytest.mark.skipif(os.name == "nt", reason="needs fork and flock")


@pytest.fixture
def card(machine):
    machine.run("board", "add", "Oil the door", "--finding", "x", "--done-when", "y")
    return "Oil the door"


def briefing_after(machine, sabotage):
    """Run the hook in a process that first runs `sabotage`, which the forked worker inherits."""
    code = f"import os, time\n{sabotage}\nfrom radar_hooks.events.front import main\nmain()"
    argv = [sys.executable, "-c", code, "claude", "SessionStart"]
    return context_of(
        subprocess.run(argv, input=b"{}", env=machine.env, capture_output=True, timeout=60)
    )


def test_its_deadline_is_its_own_and_stays_under_the_hosts_timeout():
    defaults = config.complete({})
    assert hook_run.deadline_ms("prompt", defaults) == 500
    assert hook_run.deadline_ms("prompt", {**defaults, "deadline_ms": 60_000}) == 9000
    assert hook_run.deadline_ms("start", {**defaults, "briefing_deadline_ms": 2000}) == 2000
    assert hook_run.deadline_ms("start", {**defaults, "deadline_ms": 6000}) == 6000
    assert hook_run.deadline_ms("start", {**defaults, "briefing_deadline_ms": 60_000}) == 7000


@pytest.mark.slow
@pytest.mark.processes
def test_a_prompt_deadline_that_nothing_could_meet_leaves_it_whole(machine, card):
    machine.run("config", "deadline_ms", 1)
    assert machine.ask(NAS_PROMPT) == ""
    assert card in machine.briefing()


@pytest.mark.slow
@posix_only
@pytest.mark.processes
def test_a_late_section_is_named_and_costs_the_others_nothing(machine, card):
    machine.use_default_deadlines()
    hang = "from radar_hooks.hooks.briefing import project as p\n"
    hang += "p.ProjectSection.read = lambda *_, **__: time.sleep(60)"
    briefing = briefing_after(machine, hang)
    assert BASICS in briefing
    assert card in briefing
    assert "Not read in time: where this project stands" in briefing
    assert "Not read in time: the board" not in briefing


@posix_only
def test_a_worker_that_dies_leaves_what_it_had_read(machine):
    die = "from radar_hooks.index import store; store.Index = lambda root, **options: os._exit(1)"
    briefing = briefing_after(machine, die)
    assert BASICS in briefing
    assert "Not read in time: the index" in briefing


def test_without_an_index_it_has_the_cards_and_promises_no_recall(machine, card):
    machine.settle()
    for folder in machine.cache.glob("index-*"):
        shutil.rmtree(folder)
        folder.write_text("in the way of a rebuild")
    briefing = machine.briefing()
    assert card in briefing
    assert "Could not open the index" in briefing


@pytest.mark.slow
def test_a_board_that_cannot_be_read_is_not_an_empty_one(machine, vault):
    (vault / "board.md").mkdir()
    assert "Could not be read: the board" in machine.briefing()
    assert "the briefing is incomplete" in machine.failed_checks()


def test_a_vault_that_is_gone_is_named_in_its_own_language(machine, vault):
    write_notes(vault, {".radar/vault.toml": 'format = 1\nlanguage = "de"\n'})
    machine.briefing()
    machine.settle()
    vault.rename(vault.with_name("away"))
    briefing = machine.briefing()
    assert "gilt die Messung" in briefing
    assert "Der Vault war nicht lesbar" in briefing


@posix_only
@pytest.mark.processes
def test_a_stuck_prompt_and_a_stuck_briefing_do_not_silence_each_other(machine, vault, card):
    import fcntl

    def lock(kind, root=vault):
        (machine.state / os.path.basename(kinds.TIMED_OUT.path(kind, str(root)))).touch()
        return machine.state / os.path.basename(kinds.WORKING.path(kind, str(root)))

    with open(lock("prompt", root="/another/vault"), "w") as stuck:
        fcntl.flock(stuck, fcntl.LOCK_EX)
        assert "nas-export.md" in machine.ask(NAS_PROMPT)
    with open(lock("prompt"), "w") as stuck:
        fcntl.flock(stuck, fcntl.LOCK_EX)
        assert machine.ask(NAS_PROMPT) == ""
        assert card in machine.briefing()
    with open(lock("start"), "w") as stuck:
        fcntl.flock(stuck, fcntl.LOCK_EX)
        assert "Could not look at the vault (stalled)" in machine.briefing()
        assert "nas-export.md" in machine.ask(NAS_PROMPT)


def test_a_long_section_does_not_crowd_out_a_later_one():
    long_section = [f"line {number} " + "x" * 300 for number in range(50)]
    briefing = within_budget(["basics"], [long_section, ["card one", "card two"]])
    assert len(briefing.encode()) <= MAX_BYTES
    assert briefing.startswith("basics\n- line 0 ")
    assert briefing.endswith("\n- card one\n- card two")
