"""Which tools an agent is offered, and that we name no others to it."""

import asyncio
import importlib
import json
import pkgutil
import re
from pathlib import Path

import pytest
from mcp import Client
from support.machine import REPOSITORY
from support.tools import Tools, in_process, transport

from radar_hooks.core import texts
from radar_hooks.core.settings import config
from radar_hooks.core.store.kind import STATE
from radar_hooks.faces.mcp.toolset import TOOLS

# The limit is 8,000. The rest is room for further parameters.
MOST_BYTES = 7600


@pytest.fixture(autouse=True)
def this_machine(vault, tmp_path, monkeypatch):
    in_process(vault, tmp_path, monkeypatch)


def connected(scenario):
    async def main():
        async with Client(transport()) as client:
            return await scenario(client)

    return asyncio.run(main())


def listed():
    tools = connected(lambda client: client.list_tools()).tools
    return {tool.name: tool.model_dump(by_alias=True, exclude_none=True) for tool in tools}


def test_the_default_list_is_short():
    tools = listed()
    assert len(tools) <= 14
    as_sent = json.dumps({"tools": list(tools.values())}, separators=(",", ":"))
    assert len(as_sent) <= MOST_BYTES
    assert tools["add"]["inputSchema"]["properties"]["cite"]["type"] == "array"


def test_the_setting_lists_every_tool_with_each_parameter_described():
    config.save({**config.stored(), "tools": "all"})
    tools = listed()
    assert set(tools) == set(TOOLS)
    for tool in tools.values():
        assert "Args:" not in tool["description"]
        assert all(one["description"] for one in tool["inputSchema"]["properties"].values())


def test_the_scheduled_digest_gets_every_tool(monkeypatch):
    Path(STATE.folder()).mkdir(parents=True, exist_ok=True)
    monkeypatch.chdir(STATE.folder())
    assert set(listed()) == set(TOOLS)


def test_a_broken_config_still_gives_the_everyday_tools():
    Path(config.path()).write_text("{")
    assert "search" in listed()


def test_an_unlisted_tool_can_be_called_and_checks_its_arguments(vault):
    assert "set" not in listed()
    given = {"note": "api", "key": "owner", "value": "wombat"}
    assert "no argument x" in connected(lambda client: Tools(client).error("set", **given, x=1))
    connected(lambda client: Tools(client)("set", **given))
    assert "owner: wombat" in (vault / "dev/api.md").read_text()


def test_no_skill_hook_text_or_listed_tool_names_an_unlisted_tool():
    tools = listed()
    said = {"the list": json.dumps(tools)}
    for skill in REPOSITORY.glob("skills/*/SKILL.md"):
        said[skill.parent.name] = skill.read_text(encoding="utf-8")
    for module in pkgutil.iter_modules(texts.__path__, f"{texts.__name__}."):
        source = importlib.import_module(module.name).__file__
        said[module.name] = Path(source).read_text(encoding="utf-8")
    named = {(where, name) for where in said for name in re.findall(r"`(\w+)`", said[where])}
    assert ("hand-over", "board_claim") in named
    assert {(where, name) for where, name in named if name in set(TOOLS) - set(tools)} == set()
