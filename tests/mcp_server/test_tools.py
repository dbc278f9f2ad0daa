"""Every tool, called in process and compared with its operation's record."""

import asyncio
import inspect

import pytest
from mcp import Client
from support.tools import Tools, in_process, logged_bugs

from radar_hooks.mcp_server import server
from radar_hooks.mcp_server.toolset import TOOLS
from radar_hooks.operations import registry
from radar_hooks.projects import registry as projects

# The parameters that a tool works out by itself.
DERIVED = {"capture": {"date"}, "checkpoint": {"known"}, "sync": {"observed", "pages"}}
WITHOUT_A_TOOL = {"import", "restore", "ingest", "janitor", "machine_status", "report"}


@pytest.fixture
def run(vault, tmp_path, monkeypatch):
    in_process(vault, tmp_path, monkeypatch)

    async def connected(scenario):
        async with Client(server.server(server.ThisMachine())) as client:
            return await scenario(Tools(client))

    return lambda scenario: asyncio.run(connected(scenario))


@pytest.fixture
def listed(run):
    return {tool.name: tool for tool in run(lambda call: call.client.list_tools()).tools}


def test_a_tool_has_every_parameter_of_its_operation(listed):
    for name, operation in TOOLS.items():
        if operation is None:
            continue
        offered = set(listed[name].input_schema["properties"])
        needed = set(list(inspect.signature(operation.function).parameters)[1:])
        needed -= DERIVED.get(name, set())
        if operation.sources:
            needed = needed - set(operation.sources) | {"cite"}
        assert needed <= offered, name
        assert ("allow_secret" in offered) == operation.takes_text, name


def test_agents_have_a_tool_for_what_they_may_do_and_for_nothing_else():
    for_agents = {name for name, one in registry.every_operation().items() if not one.for_people}
    with_a_tool = {operation.name for operation in TOOLS.values() if operation}
    assert with_a_tool == for_agents - WITHOUT_A_TOOL - {"move_notes"}  # `move` performs it too


def test_only_three_tools_make_a_host_ask(listed):
    destructive = {name for name, tool in listed.items() if tool.annotations.destructive_hint}
    assert destructive == {"set", "revise", "move"}
    assert not any(tool.annotations.open_world_hint for tool in listed.values())
    reading = {name for name, tool in listed.items() if tool.annotations.read_only_hint}
    assert reading == {
        *("search", "read", "review", "stale", "uses", "digest", "topics", "inbox"),
        *("board_list", "resume"),
    }


async def use_notes(call, vault):
    plan = {"title": "Wombat", "text": "It digs.", "kind": "dated", "type": "draft"}
    path = (await call("add", **plan, topics=["zoo"], cite=["infra/drucker.md"]))["path"]
    assert path in str(await call("inbox"))
    assert (await call("search", query="wombat", topic="zoo"))["hits"][0]["path"] == path
    assert (await call("search", query="wombat", topic="farm"))["hits"] == []
    assert "zoo" in str(await call("topics"))
    assert path in str(await call("uses", note="drucker"))
    (vault / "infra/drucker.md").write_text("# Drucker\n\nEs gibt keinen mehr.\n")
    assert path in str(await call("stale"))
    await call("recheck", note=path)
    assert (await call("mute", note=path))["muted"]
    assert (await call("unmute", note=path))["changed"]
    assert path not in str(await call("stale"))
    sha = (await call("read", note=path))["sha256"]
    await call("revise", note=path, text="It burrows.", expect_sha=sha)
    await call("append", note=path, text="At night.")
    await call("correct", note=path, reason="It sleeps.")
    await call("set", note=path, key="owner", value="keeper")
    moved = (await call("move", note=path, destination="zoo/"))["path"]
    assert moved.startswith("zoo/")
    for written in ("It burrows.", "At night.", "It sleeps.", "owner: keeper"):
        assert written in (vault / moved).read_text()


async def use_review(call):
    await call("supersede", old="drucker", by="api", reason="Newer")
    await call("conflict", a="sicherung", b="upgrade", reason="Which?")
    pending = str(await call("review"))
    assert "Newer" in pending
    assert "Which?" in pending
    captured = await call("capture", text="Words on quokkas.", title="Quokka")
    assert captured["path"] in str((await call("digest"))["captures"])


async def use_board(call, vault):
    card = (await call("board_add", title="Feed it", finding="Hungry", done_when="Fed"))["id"]
    assert (await call("board_claim", id=card))["changed"]
    assert (await call("board_note", id=card, text="Bought food"))["notes"]
    assert (await call("board_release", id=card))["changed"]
    assert (await call("board_move", id=card, lane="done"))["changed"]
    assert (await call("board_move", id=card, lane="open"))["changed"]
    assert "Feed it" in str(await call("board_list"))
    done = await call("board_done", id=card, result="It ate")
    assert "It ate" in (vault / done["path"]).read_text()


async def use_projects(call):
    await call("checkpoint", text="Half done", next="The other half", project="shop")
    assert (await call("sync"))["projects"] == 1
    (point,) = (await call("resume", project="shop"))["points"]
    assert point["checkpoint"]["text"] == "Half done"
    assert point["next_step"]["text"] == "The other half"


def test_every_tool_does_its_job(run, listed, vault, tmp_path):
    (tmp_path / "shop").mkdir()
    projects.add(str(tmp_path / "shop"))
    called = set()

    async def scenario(tools):
        async def call(tool, **arguments):
            called.add(tool)
            return await tools(tool, **arguments)

        await use_notes(call, vault)
        await use_review(call)
        await use_board(call, vault)
        await use_projects(call)

    run(scenario)
    assert called == set(listed)


def test_a_bug_in_a_tool_leaves_a_traceback(run, monkeypatch):
    monkeypatch.setattr(server.config, "load", lambda: 1 / 0)
    assert "ZeroDivisionError" in run(lambda call: call.error("review"))
    assert "in review" in logged_bugs()


def test_move_can_update_links(run, vault):
    (vault / "links.md").write_text("[[infra/drucker]]\n")
    result = run(lambda call: call("move", note="drucker", destination="büro", update_links=True))
    assert result["path"] == "büro/drucker.md"
    assert (vault / "links.md").read_text(encoding="utf-8") == "[[büro/drucker]]\n"
