"""`stats` counts warnings, and what the agent did after them."""

import time

import pytest
from support.machine import write_notes
from support.trap import ERROR, NOTE

from radar_hooks.core.store import usage
from radar_hooks.hooks import stats

ORDERS = '---\nwhen: ["make reset", "make wipe"]\n---\n# Orders\n\nThey delete the orders.\n'


def shell(machine, event, session, command, **fields):
    call = {"session_id": session, "tool_name": "Bash", "tool_input": {"command": command}}
    return machine.hook(event, **call, **fields).stdout


def fail(machine, session):
    error = f"Exit code 1\n{ERROR}"
    return shell(machine, "PostToolUseFailure", session, "./publish.sh", error=error)


def test_a_hold_counts_as_repeated_only_if_its_own_command_runs(machine, vault):
    write_notes(vault, {"orders.md": ORDERS})
    machine.run("index")
    assert shell(machine, "PreToolUse", "stops", "make reset")
    assert shell(machine, "PreToolUse", "insists", "make wipe")
    assert shell(machine, "PreToolUse", "insists", "make reset")
    for command in ("ls", "make reset", "sudo make reset"):
        assert not shell(machine, "PreToolUse", "insists", command)
    assert machine.json("stats")["holds"] == {"given": 3, "repeated": 1, "avoided": 2}
    told = machine.run("stats").stdout
    assert "held 3 times. The agent then did something else 2 times, and ran it anyway 1" in told


def test_a_failure_counts_as_repeated_if_its_error_comes_again(machine, vault):
    write_notes(vault, {"publish.md": f"# Rejected\n\n{NOTE}"})
    machine.run("index")
    assert fail(machine, "learns")
    assert fail(machine, "retries")
    assert not fail(machine, "retries")
    assert not fail(machine, "retries")
    found = machine.json("stats")
    assert found["failures"] == {"given": 2, "repeated": 1, "avoided": 1}
    assert found["holds"]["given"] == 0


def test_nobody_is_advised_to_mute_a_warning_or_a_rule(machine, vault):
    notes = {
        "orders.md": ORDERS,
        "guessed.md": "# Deploy\n\nNever run `./deploy.sh`, it deletes the uploads.\n",
        "rule.md": "---\nwhen: always\n---\nCommit messages are in German.\n",
        "publish.md": f"# Rejected\n\n{NOTE}",
        "journal.md": "# Journal\n\nWe had cake.\n",
    }
    write_notes(vault, notes)
    machine.run("index")
    assert fail(machine, "one")
    prompt = {"at": time.time(), "conversation": "one", "shown": list(notes)}
    with pytest.MonkeyPatch.context() as patch:
        for name, value in machine.env.items():
            patch.setenv(name, value)
        for _ in range(stats.OFTEN):
            usage.record(str(vault), prompt)
    assert [note["path"] for note in machine.json("stats")["never_opened"]] == ["journal.md"]
