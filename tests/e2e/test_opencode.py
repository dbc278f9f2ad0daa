"""What the shared suite leaves out for OpenCode and Kilo."""

import json

import pytest
from support.clients import Client
from support.machine import NAS_PROMPT

pytestmark = pytest.mark.clients
BRIEFING = "the measurement wins"


def test_a_subagent_gets_a_pointer_and_leaves_no_checkpoint(fresh_machine, vault):
    client = Client(fresh_machine, "opencode")
    client.install(vault)
    fresh_machine.run("project", "add", ".")
    task = {"description": "Look", "prompt": "count the wombats", "subagent_type": "general"}
    script = [("task", task), client.driver.write(vault / "direct.md", "x"), "seven"]
    parent, child, denied, _ = client.turns(NAS_PROMPT, script)
    fresh_machine.settle()

    assert BRIEFING in parent
    asked = json.dumps(json.loads(child)["messages"][-1], ensure_ascii=False)
    assert "count the wombats" in asked
    assert str(vault) in asked
    assert BRIEFING not in child
    assert "is in the shared vault" in denied
    chat = fresh_machine.json("resume")["points"][0]["chat"]
    assert chat["text"] == f"Asked: {NAS_PROMPT} Answered: done"


def test_kilos_background_process_is_guarded(fresh_machine, vault):
    client = Client(fresh_machine, "kilo")
    client.install(vault)
    run = {"action": "monitor", "command": "echo x > new.md"}
    script = [("background_process", run | {"workdir": str(vault)}), ("background_process", run)]
    _, denied, _ = client.turns("go", script)
    assert "is in the shared vault" in denied
    assert not (vault / "new.md").exists()
    assert (fresh_machine.project / "new.md").exists()
