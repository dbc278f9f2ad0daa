"""The real clients give a subagent the note for its task."""

import json

import pytest
from support.clients import Client
from support.machine import NAS_PROMPT

pytestmark = pytest.mark.clients
TASK = {"description": "Look", "prompt": NAS_PROMPT}
CALLS = {
    "claude": ("Agent", TASK | {"subagent_type": "general-purpose"}),
    "copilot": ("task", TASK | {"agent_type": "explore", "name": "look"}),
    "opencode": ("task", TASK | {"subagent_type": "general"}),
}
OPENING = "count the wombats"


def sent_to_subagent(client, **options):
    requests = client.requests(OPENING, [CALLS[client.name]], **options)
    return [request for request in requests if NAS_PROMPT in request and OPENING not in request]


@pytest.mark.parametrize("host", CALLS)
def test_a_subagent_gets_the_note_for_its_task(fresh_machine, vault, host):
    client = Client(fresh_machine, host)
    client.install(vault)
    assert any("nas-export.md:" in request for request in sent_to_subagent(client))


def test_the_longer_task_does_not_get_past_a_question_to_the_person(fresh_machine, vault):
    client = Client(fresh_machine, "claude")
    client.install(vault)
    settings = json.loads(fresh_machine.settings.read_text())
    settings.setdefault("permissions", {})["ask"] = ["Agent"]
    fresh_machine.settings.write_text(json.dumps(settings))
    assert sent_to_subagent(client, arguments=client.driver.default) == []
