"""A subagent's task is searched as a first prompt."""

import json

from support.machine import NAS_PROMPT, paths_in, write_notes

TASK = {"description": "Look", "prompt": NAS_PROMPT, "run_in_background": False}


def started(machine, **changes):
    done = machine.hook("PreToolUse", tool_name="Agent", tool_input=TASK | changes)
    return json.loads(done.stdout or "{}").get("hookSpecificOutput")


def test_the_task_gains_one_line_and_nothing_is_decided(machine):
    machine.hook("UserPromptSubmit", prompt=NAS_PROMPT)  # what the parent has does not count
    reply = started(machine)
    assert set(reply) == {"hookEventName", "updatedInput"}
    task = reply["updatedInput"]["prompt"]
    assert reply["updatedInput"] == TASK | {"prompt": task}
    assert task.startswith(f"{NAS_PROMPT}\n\nradar-hooks: ")
    (path,) = paths_in(task)
    assert path.endswith("nas-export.md")


def test_a_task_without_a_note_for_it_stays_as_it_is(machine, vault):
    assert started(machine, prompt="Paint the wombats purple") is None
    assert started(machine, prompt="Paint the user's wombats purple and export a sketch") is None
    assert started(machine, prompt=["no text"]) is None
    (path,) = paths_in(started(machine)["updatedInput"]["prompt"])
    machine.run("mute", path)
    assert path not in str(started(machine))
    vault.rename(vault.with_name("away"))
    assert started(machine) is None


def test_a_record_of_past_work_is_passed_over(fresh_machine, vault):
    text = "# Ledger\n\nThe ledger resync needs the signed manifest digest.\n"
    task = "ledger resync: signed manifest digest of the quokka batch"
    write_notes(vault, {"07-SUMMARY.md": f"# {task}\n\n{task}\n", "ledger.md": text})
    fresh_machine.install(vault)
    reply = started(fresh_machine, prompt=task)
    assert paths_in(reply["updatedInput"]["prompt"]) == ["ledger.md"]
