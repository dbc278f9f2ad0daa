import asyncio
import http.client
import json
import subprocess
import sys

import httpx2
import pytest
from mcp import Client
from mcp.client.streamable_http import streamable_http_client
from support.machine import NAS_PROMPT, paths_in, snapshot, wait_for
from support.service import Service, storm
from support.tools import Tools


@pytest.fixture
def service(machine):
    running = Service(machine, "--janitor")
    yield running
    running.kill()


def request(service, path, body=None, **headers):
    connection = http.client.HTTPConnection("127.0.0.1", service.port, timeout=30)
    data = body if body is None or isinstance(body, bytes) else json.dumps(body)
    connection.request(
        "GET" if body is None else "POST",
        path,
        data,
        {k.replace("_", "-"): v for k, v in headers.items()},
    )
    with connection.getresponse() as response:
        return response.status, json.loads(response.read())


@pytest.mark.slow
def test_a_machine_with_a_read_only_mount_writes_through_the_service(
    service, second_machine, vault, drives
):
    drive = drives.mount(vault)
    drive.set("read-only")
    second_machine.install(drive.path)
    assert "token add" in second_machine.run("login", service.url, stdin="wrong", code=3).stderr
    second_machine.run("login", service.url, stdin=service.token("laptop"))
    path = second_machine.add("Wombat", "It digs.")
    second_machine.run("append", drive.path / path, stdin="Deep.")
    assert "machine: laptop" in (vault / path).read_text()
    assert paths_in(second_machine.ask("the wombat digs?")) == [path]
    assert "no note" in second_machine.run("append", "nowhere", stdin="x", code=1).stderr
    assert f"logged in to {service.url} as laptop" in second_machine.run("doctor").stdout
    service.kill()
    assert "not written yet" in second_machine.run("append", path, stdin="Late.", code=3).stderr
    assert second_machine.ask(NAS_PROMPT)
    service.start()
    second_machine.run("append", path, stdin="Late.")
    assert (vault / path).read_text().count("Late.") == 1
    service.machine.run("token", "revoke", "laptop")
    assert "may be revoked" in second_machine.failed_checks()
    second_machine.settle()


@pytest.mark.slow
def test_a_running_service_takes_orders_tidies_and_notices_a_lost_vault(service, machine, vault):
    token = service.token("ci")
    assert "ci has a token already" in machine.run("token", "add", "CI", code=1).stderr
    key = {"Authorization": f"Bearer {token}"}
    assert token.encode() not in b"".join(snapshot(machine.home).values())
    assert request(service, "/health") == (200, {"ok": True})
    orders = {
        "project": "git@example.org:team/shop.git",
        "orders": [{"id": 1, "title": "Build", "status": "failed"}],
    }
    assert [request(service, "/ingest", orders, **key)[1]["added"] for _ in range(2)] == [1, 0]
    assert machine.json("resume", "shop")["points"][0]["blocker"]["text"] == "Build"
    wait_for(lambda: (vault / "reports/janitor.md").exists())
    machine.run("index")
    vault.rename(vault.with_name("away"))
    wait_for(lambda: request(service, "/health") == (503, {"ok": False}))


def test_a_health_check_loads_neither_the_sdk_nor_the_model(machine):
    machine.config.write_text(
        json.dumps({**json.loads(machine.config.read_text()), "model": "some-model"})
    )
    code = (
        "import sys; from radar_hooks.faces.service import health; "
        "from radar_hooks.vault.context import Context; "
        "health.prove(Context.load()); print(*sys.modules)"
    )
    done = subprocess.run(
        [sys.executable, "-c", code], env=machine.env, capture_output=True, check=True
    )
    loaded = done.stdout.decode().split()
    assert "tantivy" in loaded
    assert "mcp" not in loaded
    assert not (machine.state / "helper").exists()


@pytest.mark.slow
def test_the_tools_are_served_over_http(service, vault):
    async def scenario():
        http_client = httpx2.AsyncClient(
            headers={"Authorization": f"Bearer {service.token('laptop')}"}, timeout=60
        )
        async with (
            http_client,
            Client(streamable_http_client(f"{service.url}/mcp", http_client=http_client)) as client,
        ):
            call = Tools(client)
            assert "digest" in {tool.name for tool in (await client.list_tools()).tools}
            path = (await call("add", title="Wombat", text="It digs.", kind="durable"))["path"]
            assert (await call("search", query="wombat"))["hits"][0]["path"] == path
            assert "machine: laptop" in (vault / path).read_text()
            assert "leaves the vault" in await call.error("read", note="../x.md")

    asyncio.run(scenario())


@pytest.mark.slow
def test_every_acknowledged_write_outlives_two_kills(service, vault):
    assert storm(service, vault, clients=6, each=12) == {1: 72}
