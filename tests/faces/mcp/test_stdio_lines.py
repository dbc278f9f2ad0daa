"""The order and framing of messages: with calls that the test finishes, and on real pipes."""

import asyncio
import json
import subprocess
import sys
from concurrent.futures import Future

import pytest
from mcp import Client, StdioServerParameters
from support.tools import Tools

from radar_hooks.faces.mcp import listing, stdio

BOM = b"\xef\xbb\xbf"


def line(id, method, **params):
    message = {"jsonrpc": "2.0", "id": id, "method": method, "params": params}
    if id is None:
        del message["id"]
    return json.dumps(message, ensure_ascii=False).encode()


class Held:
    """It stands in for the tools, and for the host that reads the answers."""

    def __init__(self):
        self.calls, self.works, self.lines = [], [], []
        self.connection = stdio.Connection(self, self.lines.append)

    def begin(self, name, given, call):
        self.calls.append(call)
        self.works.append(Future())
        return self.works[-1]

    def list_tools(self):
        raise OSError(5, "Input/output error")

    def send(self, *lines):
        for one in lines:
            self.connection.receive(one)
        return self.answers()

    def answers(self):
        assert all(one.count(b"\n") == 1 and one.endswith(b"\n") for one in self.lines)
        return [json.loads(one) for one in self.lines]


@pytest.fixture
def held():
    return Held()


def test_calls_are_answered_as_they_finish_each_under_its_own_id(held):
    held.send(*[line(id, "tools/call", name="read") for id in (0, "0")], line(1, "ping"))
    held.works[1].set_result({"text": "b\n\udc80"})
    held.works[0].set_result({"text": "a"})
    found = [(one["id"], one["result"].get("text")) for one in held.answers()]
    assert found == [(1, None), ("0", "b\n?"), (0, "a")]


def test_only_the_cancelled_call_is_abandoned_and_gets_no_answer(held):
    held.send(*[line(id, "tools/call", name="read") for id in (1, 2)])
    held.send(
        *[line(None, "notifications/cancelled", requestId=id) for id in (1, "2", 9, [], None)]
    )
    assert [call.is_abandoned() for call in held.calls] == [True, False]
    for work in held.works:
        work.set_result({})
    assert [one["id"] for one in held.answers()] == [2]


def test_the_end_of_input_abandons_only_the_calls_that_still_run(held):
    held.send(*[line(id, "tools/call", name="read") for id in (1, 2)])
    held.works[0].set_result({})
    held.connection.close()
    assert [call.is_abandoned() for call in held.calls] == [False, True]


def test_notifications_and_replies_get_no_answer(held):
    notifications = [line(None, name) for name in ("notifications/initialized", "tools/call")]
    replies = [b'{"id": 1, "result": {}}', b'{"id": null, "error": {"code": -32700}}']
    assert held.send(*notifications, *replies) == [] and held.calls == []


@pytest.mark.parametrize("method", [b"", b', "method": ""', b', "method": 5'])
def test_a_request_without_a_method_is_not_left_waiting(held, method):
    (answer,) = held.send(b'{"id": 3%b}' % method)
    assert (answer["id"], answer["error"]["code"]) == (3, -32600)


def test_a_batch_is_refused_as_a_whole(held):
    (answer,) = held.send(b"[%b]" % line(1, "tools/call", name="read"))
    assert "batch" in answer["error"]["message"] and held.calls == []


def test_a_failure_of_ours_is_an_answer(held):
    failed, after = held.send(line(1, "tools/list"), line(2, "ping"))
    assert (failed["id"], failed["error"]["code"], after["result"]) == (1, -32603, {})


def test_the_handshake_offers_the_tools_and_other_lists_are_empty(held):
    greeting, prompts = held.send(line(1, "initialize"), line(2, "prompts/list"))
    assert "tools" in greeting["result"]["capabilities"]
    assert greeting["result"]["instructions"] == listing.INSTRUCTIONS
    assert prompts["result"] == {"prompts": []}


def test_a_line_is_written_alone_and_a_host_that_is_gone_is_no_error(held):
    was_alone = []

    def write(_):
        was_alone.append(connection._turn.locked())
        raise BrokenPipeError

    connection = stdio.Connection(held, write)
    connection.receive(line(1, "ping"))
    assert was_alone == [True]


def test_nothing_but_answers_reaches_the_host():
    code = """
import os
from radar_hooks.faces.mcp import stdio

class Noisy:
    def list_tools(self):
        os.write(1, b"noise")
        return []

stdio.serve(Noisy())
"""
    said = subprocess.check_output([sys.executable, "-c", code], input=line(1, "tools/list"))
    assert json.loads(said)["result"] == {"tools": []}


@pytest.mark.processes
def test_odd_lines_on_a_real_pipe(machine, vault):
    def append(id, text):
        return line(id, "tools/call", name="append", arguments={"note": "api", "text": text})

    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([machine.cli, "mcp"], env=machine.env, **pipes) as server:

        def ask(data):
            server.stdin.write(data + b"\r\n")
            server.stdin.flush()
            return json.loads(server.stdout.readline())

        assert "serverInfo" in ask(BOM + line(1, "initialize"))["result"]
        assert ask(b"\r\n \t\n" + line(2, "ping"))["id"] == 2
        assert ask(b'{"id": 3, "meth')["error"]["code"] == -32700
        assert "1 MB" in str(ask(append(4, "word " * 2_000_000))["result"])
        assert ask(append(5, "Größe").decode().encode("cp1252"))["result"]["isError"]
        assert not ask(append(6, "Maße\u2028zählen"))["result"]["isError"]
        server.stdin.close()
        assert (server.stdout.read(), server.wait()) == (b"", 0)
    written = (vault / "dev/api.md").read_text(encoding="utf-8")
    assert "Maße" in written and "\ufffd" not in written and "word" not in written


@pytest.mark.processes
@pytest.mark.parametrize("mode", ["legacy", "auto"])
def test_the_sdks_client_gets_long_answers_side_by_side(machine, vault, mode):
    for number in range(6):
        (vault / f"long{number}.md").write_text(f"{number}ä\n" * 3000, encoding="utf-8")

    async def main():
        launch = StdioServerParameters(command=str(machine.cli), args=["mcp"], env=machine.env)
        async with Client(launch, mode=mode) as client:
            assert "read" in [tool.name for tool in (await client.list_tools()).tools]
            assert (await client.list_resources()).resources == []
            return await asyncio.gather(*[Tools(client)("read", note=f"long{n}") for n in range(6)])

    assert [read["text"][:2] for read in asyncio.run(main())] == [f"{n}ä" for n in range(6)]
