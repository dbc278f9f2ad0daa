"""The protocol on the wire, for what the SDK's client never sends."""

import asyncio
import json
import queue
import subprocess
import sys

import pytest
from mcp import Client, Implementation
from mcp_types import version
from support.tools import Tools, in_process, transport

from radar_hooks.faces.mcp import server, stdio


@pytest.fixture(autouse=True)
def this_machine(vault, tmp_path, monkeypatch):
    in_process(vault, tmp_path, monkeypatch)


@pytest.fixture
def send():
    answers = queue.Queue()
    connection = stdio.Connection(server.server(server.ThisMachine()), answers.put)

    def send(line):
        connection.receive(line)
        return json.loads(answers.get(timeout=60))

    return send


def request(method, **params):
    return json.dumps({"jsonrpc": "2.0", "id": 7, "method": method, "params": params}).encode()


def test_we_speak_only_revisions_that_the_sdk_knows():
    assert set(stdio.WITH_HANDSHAKE) <= set(version.HANDSHAKE_PROTOCOL_VERSIONS)
    assert set(stdio.WITHOUT_HANDSHAKE) <= set(version.MODERN_PROTOCOL_VERSIONS)


@pytest.mark.parametrize("mode", ["legacy", "auto"])
def test_a_write_is_signed_by_the_client_with_and_without_a_handshake(vault, mode):
    async def main():
        introduction = Implementation(name="wombat-code", version="1")
        async with Client(transport(), mode=mode, client_info=introduction) as client:
            await Tools(client)("append", note="api", text="Größe 🦘")
            return client.protocol_version

    assert (asyncio.run(main()) in stdio.WITH_HANDSHAKE) == (mode == "legacy")
    written = (vault / "dev/api.md").read_text(encoding="utf-8")
    assert "Größe 🦘" in written
    assert "wombat-code" in written


@pytest.mark.parametrize(("asked", "agreed"), [("2024-11-05",) * 2, ("2099", "2025-11-25")])
def test_the_handshake_agrees_on_a_revision(send, asked, agreed):
    assert send(request("initialize", protocolVersion=asked))["result"]["protocolVersion"] == agreed


@pytest.mark.parametrize(
    ("line", "code"),
    [
        (b'{"id": 1, \xff', -32700),
        (b"[" * 100_000, -32700),
        (b"[]", -32600),
        (b'{"id": [], "method": "ping"}', -32600),
        (request("tools/dance"), -32601),
        (request("tools/call", name="read", arguments=["api"]), -32602),
        (request("tools/list", _meta={"io.modelcontextprotocol/protocolVersion": "2099"}), -32022),
    ],
    ids=range(7),
)
def test_a_bad_message_gets_an_error_and_the_next_an_answer(send, line, code):
    assert send(line)["error"]["code"] == code
    assert send(request("ping")) == {"jsonrpc": "2.0", "id": 7, "result": {}}


@pytest.mark.parametrize(
    ("given", "fits"),
    [
        ({"topics": '["zoo"]', "allow_secret": "False", "when": "null"}, True),
        ({"title": "[1]", "allow_secret": 0}, True),
        ({"topics": "zoo"}, False),
        ({"topics": [1]}, False),
        ({"kind": "eternal"}, False),
        ({"title": 5}, False),
        ({"text": "It digs. \ud83e"}, False),
        ({"allow_secret": "perhaps"}, False),
    ],
)
def test_an_argument_is_taken_as_meant_or_refused_by_name(send, vault, given, fits):
    arguments = {"title": "Wombat", "text": "It digs.", "kind": "dated", **given}
    result = send(request("tools/call", name="add", arguments=arguments))["result"]
    assert result["isError"] != fits
    assert any("It digs." in path.read_text() for path in vault.rglob("*.md")) == fits
    if not fits:
        assert f"needs {next(iter(given))} as" in result["content"][0]["text"]


@pytest.mark.parametrize("page", ["1", 1.0])
def test_a_number_may_be_spelt_otherwise(send, page):
    answer = send(request("tools/call", name="read", arguments={"note": "api", "page": page}))
    assert answer["result"]["structuredContent"]["page"] == 1


def test_the_server_of_a_conversation_loads_no_large_library():
    code = "import sys, radar_hooks.faces.mcp.server, radar_hooks.faces.mcp.stdio"
    loaded = subprocess.check_output([sys.executable, "-c", f"{code}; print(*sys.modules)"])
    assert not {"mcp", "pydantic", "httpx2", "rich"} & set(loaded.decode().split())
