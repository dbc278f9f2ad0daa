"""MCP on stdin and stdout: one JSON-RPC message to a line.

Every open conversation has this process. The SDK would more than double its memory and its start,
for parts of the protocol that a server with only tools never uses.
"""

import contextlib
import json
import os
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

from radar_hooks import __version__
from radar_hooks.core import crashes
from radar_hooks.faces.mcp import listing
from radar_hooks.faces.mcp.calls import Server
from radar_hooks.faces.mcp.toolset import Call, Json
from radar_hooks.runtime import channel, spawn

# The older revisions begin with `initialize`. In the newer, each request introduces its sender.
WITH_HANDSHAKE = ("2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25")
WITHOUT_HANDSHAKE = ("2026-07-28",)
_META = "io.modelcontextprotocol/"
_WE = {"name": listing.NAME, "version": __version__}
_OFFER = {"capabilities": {"tools": {"listChanged": False}}, "instructions": listing.INSTRUCTIONS}
_UNCACHED = {"cacheScope": "private", "ttlMs": 0}
# We offer none of these, but some hosts ask anyway, and show an error as a fault.
_EMPTY_LISTS = {
    "prompts/list": "prompts",
    "resources/list": "resources",
    "resources/templates/list": "resourceTemplates",
}
_NOT_JSON = -32700
_INVALID_REQUEST = -32600
_UNKNOWN_METHOD = -32601
_INVALID_PARAMETERS = -32602
_INTERNAL_ERROR = -32603
_UNSUPPORTED_VERSION = -32022


class Connection:
    def __init__(self, server: Server, write: Callable[[bytes], object]) -> None:
        self._server = server
        self._write = write
        self._turn = threading.Lock()
        self._client: Json = {}
        self._cancelled: dict[str | int, threading.Event] = {}  # of each running call, by its id

    def receive(self, line: bytes) -> None:
        try:
            # Bytes that are no UTF-8 stay recognisable, so that a tool refuses the text.
            message = json.loads(line.decode("utf-8-sig", errors="surrogateescape"))
        except (ValueError, RecursionError):
            self._fail(None, _NOT_JSON, "Parse error")
            return
        if not isinstance(message, dict):
            self._fail(None, _INVALID_REQUEST, "Send one object to a line, and no batch")
        elif "result" not in message and "error" not in message:  # a reply needs none
            self._take(message)

    def _take(self, message: Json) -> None:
        id = message.get("id")
        method = message.get("method")
        params = _object(message.get("params"))
        if "id" not in message:
            if method == "notifications/cancelled":
                self._cancel(params.get("requestId"))
        elif not isinstance(id, str | int):
            self._fail(None, _INVALID_REQUEST, "An id must be a text or a whole number")
        elif not method or not isinstance(method, str):
            self._fail(id, _INVALID_REQUEST, "A request needs a method")
        else:
            try:
                self._answer(id, method, params)
            except Exception as error:
                self._fail(id, _INTERNAL_ERROR, str(crashes.explain(error)))

    def close(self) -> None:
        for id in list(self._cancelled):
            self._cancel(id)

    def _cancel(self, id: object) -> None:
        if isinstance(id, str | int) and (cancelled := self._cancelled.get(id)):
            cancelled.set()

    def _answer(self, id: str | int, method: str, params: Json) -> None:
        meta = _object(params.get("_meta"))
        revision = meta.get(f"{_META}protocolVersion")

        def answer(result: Json, caching: Json) -> None:
            if revision:
                ours = {f"{_META}serverInfo": _WE}
                result = {**result, **caching, "resultType": "complete", "_meta": ours}
            self._send({"id": id, "result": result})

        if method == "initialize":
            self._send({"id": id, "result": self._shake_hands(params)})
        elif revision and revision not in WITHOUT_HANDSHAKE:
            data = {"supported": WITHOUT_HANDSHAKE, "requested": revision}
            self._fail(id, _UNSUPPORTED_VERSION, "Unsupported protocol version", data)
        elif method == "server/discover":
            answer({**_OFFER, "supportedVersions": WITHOUT_HANDSHAKE}, _UNCACHED)
        elif method == "ping":
            answer({}, {})
        elif method == "tools/list":
            answer({"tools": self._server.list_tools()}, _UNCACHED)
        elif method == "tools/call":
            client = _object(meta.get(f"{_META}clientInfo")) or self._client
            self._call(id, params, client, lambda result: answer(result, {}))
        elif method in _EMPTY_LISTS:
            answer({_EMPTY_LISTS[method]: []}, _UNCACHED)
        else:
            self._fail(id, _UNKNOWN_METHOD, "Method not found", method)

    def _shake_hands(self, params: Json) -> Json:
        self._client = _object(params.get("clientInfo"))
        revision = params.get("protocolVersion")
        if revision not in WITH_HANDSHAKE:
            revision = WITH_HANDSHAKE[-1]
        return {**_OFFER, "protocolVersion": revision, "serverInfo": _WE}

    def _call(
        self, id: str | int, params: Json, client: Json, answer: Callable[[Json], None]
    ) -> None:
        name = params.get("name")
        given = params.get("arguments") or {}
        if not isinstance(name, str) or not isinstance(given, dict):
            self._fail(id, _INVALID_PARAMETERS, "A call needs a name and an object of arguments")
            return
        cancelled = threading.Event()
        self._cancelled[id] = cancelled

        def finish(work: Future[Json]) -> None:
            self._cancelled.pop(id, None)
            if not cancelled.is_set():
                answer(work.result())

        call = Call(str(client.get("name", "")), cancelled.is_set)
        self._server.begin(name, given, call).add_done_callback(finish)

    def _fail(self, id: str | int | None, code: int, message: str, data: object = None) -> None:
        self._send({"id": id, "error": {"code": code, "message": message, "data": data}})

    def _send(self, message: Json) -> None:
        line = json.dumps({"jsonrpc": "2.0", **message}, ensure_ascii=False, separators=(",", ":"))
        # If the host is gone, the end of its input will tell us.
        with self._turn, contextlib.suppress(OSError):
            self._write(line.encode(errors="replace") + b"\n")


def _object(value: Any) -> Json:
    return value if isinstance(value, dict) else {}


def serve(server: Server) -> None:
    # Neither a child nor a `print` may get at the messages.
    incoming, outgoing = os.dup(0), os.dup(1)
    spawn.silence()
    connection = Connection(server, lambda line: channel.write_all(outgoing, line))
    with contextlib.closing(connection), open(incoming, "rb") as lines:
        for line in lines:
            if line.strip():
                connection.receive(line)
