"""Every tool, called in process and compared with its operation's record."""

import asyncio
import inspect
import threading

import pytest
from mcp import Client
from support.machine import snapshot, write_notes
from support.tools import Tools, in_process, logged_bugs, transport

from radar_hooks.core.settings import config
from radar_hooks.faces.mcp import note_tools, paging, server
from radar_hooks.faces.mcp.toolset import TOOLS
from radar_hooks.handover.projects import registry as projects
from radar_hooks.operations import registry
from radar_hooks.operations.delivery import sending

# The parameters that a tool works out by itself.
DERIVED = {
    "propose_filing": {"notes"},
    "add": {"written_in"},
    "capture": {"date", "project", "is_next"},
    "checkpoint": {"known"},
    "sync": {"observed", "pages"},
}
WITHOUT_A_TOOL = {"import", "restore", "ingest", "janitor", "machine_status", "report"}


@pytest.fixture
def run(vault, tmp_path, monkeypatch):
    in_process(vault, tmp_path, monkeypatch)

    async def connected(scenario):
        async with Client(transport()) as client:
            return await scenario(Tools(client))

    return lambda scenario: asyncio.run(connected(scenario))


@pytest.fixture
def listed(run):
    config.save({**config.stored(), "tools": "all"})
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


def test_the_tools_that_replace_or_move_text_make_a_host_ask(listed):
    destructive = {name for name, tool in listed.items() if tool.annotations.destructive_hint}
    assert destructive == {
        *("set", "revise", "move", "recheck", "recite", "unmute"),
        *("board_claim", "board_release", "board_move", "board_done"),
    }
    assert not any(tool.annotations.open_world_hint for tool in listed.values())
    reading = {name for name, tool in listed.items() if tool.annotations.read_only_hint}
    assert reading == {
        *("search", "read", "review", "stale", "uses", "digest", "topics", "inbox"),
        *("board_list", "resume"),
    }


async def use_notes(call, vault):
    plan = {"title": "Wombat", "text": "It digs.", "kind": "dated", "type": "draft"}
    path = (await call("add", **plan, topics=["zoo"], cite=["infra/drucker.md"]))["path"]
    assert (await call("propose_filing", folders={path: "zoo"}))["proposed"] == 1
    (waiting,) = (await call("inbox"))["notes"]
    assert (waiting["path"], waiting["proposed"]) == (path, "zoo")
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
    assert (await call("recite", note=path, source="drucker", cite="nas-export"))["differs"]
    await call("recite", note=path, source="drucker", drop=True)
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
    monkeypatch.setattr(server.Context, "look", lambda *_: 1 / 0)
    assert "ZeroDivisionError" in run(lambda call: call.error("review"))
    assert "in review" in logged_bugs()


def test_move_can_update_links(run, vault):
    (vault / "links.md").write_text("[[infra/drucker]]\n")
    result = run(lambda call: call("move", note="drucker", destination="büro", update_links=True))
    assert result["path"] == "büro/drucker.md"
    assert (vault / "links.md").read_text(encoding="utf-8") == "[[büro/drucker]]\n"


def test_every_tool_refuses_an_unknown_argument(run, listed, vault):
    before = snapshot(vault)

    async def scenario(call):
        for name, tool in listed.items():
            assert tool.input_schema["additionalProperties"] is False
            assert "has no argument dry_run" in await call.error(name, dry_run=None)
        return await call.error("move", note="drucker", destination="old", dry_run=True)

    assert "It takes note, destination, update_links" in run(scenario)
    assert snapshot(vault) == before


def test_null_leaves_out_an_optional_argument_and_a_host_may_add_its_own(run, vault):
    given = {"note": "api", "heading": None, "allow_secret": None, "wait_for_previous": True}
    run(lambda call: call("append", **given, text="Wombat"))
    assert "Wombat" in (vault / "dev/api.md").read_text()
    assert "text" in run(lambda call: call.error("append", **given, text=None))


@pytest.mark.parametrize("project", ["shop", "mill"])
def test_search_prefers_the_project_of_the_working_folder(
    run, vault, tmp_path, monkeypatch, project
):
    text = "# Setup\n\nThe wombat feeder runs hourly in the {}.\n"
    write_notes(vault, {f"{name}/setup.md": text.format(name) for name in ("shop", "mill")})
    (tmp_path / project / ".git").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / project)
    hits = run(lambda call: call("search", query="wombat feeder"))["hits"]
    assert hits[0]["path"] == f"{project}/setup.md"


class Gate:
    """Holds up the first call of a function, as a slow drive would."""

    def __init__(self, monkeypatch, module, name):
        self.reached = threading.Event()
        self.opened = threading.Event()
        function = getattr(module, name)

        def slow(*args, **kwargs):
            if not self.reached.is_set():
                self.reached.set()
                assert self.opened.wait(60)
            return function(*args, **kwargs)

        monkeypatch.setattr(module, name, slow)

    async def cancel(self, call):
        task = asyncio.create_task(call)
        await asyncio.to_thread(self.reached.wait, 60)
        task.cancel()
        await asyncio.wait([task])


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("append", {"note": "api", "text": "Wombat"}),
        ("board_add", {"title": "Feed", "finding": "Wombat", "done_when": "Fed"}),
    ],
)
def test_the_retry_of_a_cancelled_call_writes_once(run, vault, monkeypatch, tool, arguments):
    gate = Gate(monkeypatch, sending, "send")

    def count():
        notes = [path for path in vault.rglob("*.md") if ".radar" not in path.parts]
        return sum(path.read_text().count("Wombat") for path in notes)

    async def scenario(call):
        await gate.cancel(call(tool, **arguments))
        retry = asyncio.create_task(call(tool, **arguments))
        await call("topics")  # the retry has arrived while the first try still runs
        gate.opened.set()
        await retry
        assert count() == 1
        if tool == "append":
            await call(tool, **arguments)
            assert count() == 2  # the retry was answered, so this is meant anew

    run(scenario)


def test_a_page_whose_call_was_cancelled_is_not_read(run, vault, monkeypatch):
    write_notes(vault, {"plan.md": "---\ntype: draft\n---\n" + "x" * paging.PAGE_BYTES})

    async def scenario(call):
        sha = (await call("read", note="plan"))["sha256"]
        gate = Gate(monkeypatch, note_tools, "_pages")
        await gate.cancel(call("read", note="plan", page=2))
        gate.opened.set()
        await call("topics")
        return await call.error("revise", note="plan", text="Short.", expect_sha=sha)

    assert "you have not read 2" in run(scenario)


def test_an_agent_gives_a_note_its_triggers_and_reads_them(run):
    async def scenario(call):
        added = await call("add", title="Volumes", text="No.", kind="durable", when=["make wipe"])
        return await call("read", note=added["path"])

    assert run(scenario)["when"] == ["make wipe"]
