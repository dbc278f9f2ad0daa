import os
import re
import subprocess

import pytest
from support.machine import NOTES, context_of, write_notes

pytestmark = pytest.mark.skipif(os.name == "nt", reason="POSIX shell commands")


def call(machine, command, event="PostToolUse", meanwhile=lambda: None):
    fields = {
        "session_id": "s",
        "tool_use_id": "t",
        "tool_name": "Bash",
        "tool_input": {"command": command},
    }
    assert machine.hook("PreToolUse", **fields).stdout == b""
    subprocess.run(["sh", "-c", command], env=machine.env, cwd=machine.project, capture_output=True)
    meanwhile()
    return context_of(machine.hook(event, **fields))


@pytest.mark.parametrize("event", ["PostToolUse", "PostToolUseFailure"])
def test_text_lost_to_a_script_is_saved_and_can_be_restored(machine, vault, event):
    note = vault / "dev/api.md"
    assert not call(machine, f"""python -c "open('{note}', 'a').write('more')" """, event)
    before = note.read_bytes()
    told = call(machine, f"""python -c "open('{note}', 'w').write('# User API')" """, event)
    assert "dev/api.md lost 2 lines" in told
    subprocess.run(re.search("back: (.*)", told)[1], shell=True, env=machine.env, check=True)
    assert note.read_bytes() == before


def test_our_writes_are_read_back_against_their_receipt(machine, vault):
    command = "echo x | radar-hooks append api >/dev/null"
    assert not call(machine, command)
    assert "no longer matches" in call(
        machine, command, meanwhile=lambda: (vault / "dev/api.md").write_text("undone")
    )


@pytest.mark.slow
@pytest.mark.parametrize("order", ["{ours}; {script}", "{script}; {ours}"])
def test_text_lost_next_to_our_own_write_is_saved(machine, vault, order):
    note = vault / "dev/api.md"
    script = f"""python -c "open('{note}', 'w')" """
    told = call(machine, order.format(ours="echo x | radar-hooks append api", script=script))
    subprocess.run(re.search("back: (.*)", told)[1], shell=True, env=machine.env, check=True)
    assert note.read_text() == NOTES["dev/api.md"]


@pytest.mark.slow
@pytest.mark.parametrize(
    "ours",
    [
        "echo x | radar-hooks append api; radar-hooks move api infra/",
        "radar-hooks move api infra/; radar-hooks move api old/; echo x | radar-hooks append api",
        "echo x | radar-hooks append api; radar-hooks set api status new",
    ],
)
def test_our_own_changes_raise_no_alarm(machine, vault, ours):
    machine.run("set", "api", "status", "old")
    assert call(machine, f"cat '{vault}/dev/api.md'; {ours}") == ""


def test_later_entries_from_another_machine_raise_no_alarm(machine, vault, new_machine):
    write_notes(vault, {"a.md": "## One\nx\n## Two\ny\n"})
    other = new_machine("other", "beta")
    other.install(vault)

    def append_twice():
        other.run("append", "a", stdin="theirs")
        other.run("append", "a", "--heading", "One", stdin="theirs too")

    assert call(machine, "echo mine | radar-hooks append a", meanwhile=append_twice) == ""
