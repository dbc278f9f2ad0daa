"""An MCP server of the last release keeps working when the package is replaced under it."""

import asyncio
import inspect
import pkgutil
import shutil
import subprocess

import pytest
from contract import release
from mcp import Client, StdioServerParameters
from support.machine import REPOSITORY, Machine
from support.service import Service
from support.tools import Tools

from radar_hooks.runtime import child

# How many arguments the release passes, where it is more than one.
ARGUMENTS = {
    "continuity.observing.observe": 3,
    "continuity.resuming.resume": 4,
    "knowledge.editing.read": 2,
    "knowledge.finding.search": 3,
    "knowledge.survey.stale": 2,
    "knowledge.survey.uses": 2,
    "service.dispatch._resolve": 2,
    "service.operations.catch_up": 2,
}


@pytest.mark.parametrize("old", child.MOVED)
def test_each_old_name_leads_to_a_function_that_takes_the_old_arguments(old):
    function = pkgutil.resolve_name(f"radar_hooks.{child.MOVED[old]}")
    assert inspect.isfunction(function)
    inspect.signature(function).bind(*range(ARGUMENTS.get(old, 1)))


@pytest.fixture
def released(tmp_path, vault):
    """A machine that the release has set up, with one project."""
    (tmp_path / "release").mkdir()
    machine = Machine(tmp_path / "old home", "old", cli=release.build(tmp_path / "release"))
    machine.install(vault)
    subprocess.run(["git", "init", "-q"], cwd=machine.project, env=machine.env, check=True)
    machine.run("project", "add", ".")
    yield machine
    machine.settle()


def across_the_upgrade(machine, scenario):
    package = machine.cli.parents[2] / "source" / "radar_hooks"
    server = StdioServerParameters(
        command=str(machine.cli), args=["mcp"], env=machine.env, cwd=machine.project
    )

    async def main():
        async with Client(server) as client:
            await client.list_tools()
            shutil.rmtree(package)
            shutil.copytree(REPOSITORY / "radar_hooks", package)
            await scenario(Tools(client))

    asyncio.run(main())


@pytest.mark.slow
def test_the_tools_of_a_running_server_survive_the_upgrade(released, vault):
    async def scenario(tool):
        found = await tool("search", query="brlaser", path="infra")
        assert found["hits"][0]["path"] == "infra/drucker.md"
        assert "brlaser" in (await tool("read", note="drucker"))["text"]
        added = await tool(
            "add", title="Wombat", text="It digs.", kind="dated", cite=["infra/drucker.md"]
        )
        await tool("append", note=added["path"], text="It also sleeps.")
        assert "It also sleeps." in (vault / added["path"]).read_text()
        card = await tool("board_add", title="Feed it", finding="hungry", done_when="fed")
        assert (await tool("board_list"))["cards"][0]["id"] == card["id"]
        await tool("checkpoint", text="The burrow is dug", next="Line it")
        assert "The burrow is dug" in str(await tool("resume"))
        assert (await tool("sync"))["projects"] == 1
        assert (await tool("uses", note="drucker"))["items"][0]["path"] == added["path"]
        for name in ("review", "stale", "digest", "topics", "inbox"):
            await tool(name)

    across_the_upgrade(released, scenario)


@pytest.mark.slow
def test_its_first_write_through_a_service_may_come_after_the_upgrade(released, machine, vault):
    async def scenario(tool):
        await tool("append", note="drucker", text="Toner is low.")
        assert "Toner is low." in (vault / "infra/drucker.md").read_text()

    service = Service(machine)
    try:
        released.run("login", service.url, stdin=service.token("old"))
        across_the_upgrade(released, scenario)
    finally:
        service.kill()
