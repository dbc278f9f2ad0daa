"""A scripted model API on loopback that records what a host sends."""

import json
import threading
from collections.abc import Sequence
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

from radar_hooks.core.fastjson import Json
from radar_hooks.hosts.client_setup import ClientSetup, Reply

_POLL_SECONDS = 0.05


class Response(NamedTuple):
    status: HTTPStatus
    content_type: str
    body: str


class MockModel(ThreadingHTTPServer):
    def __init__(self, client: ClientSetup, script: Sequence[Reply] = ()) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.client = client
        self.script = list(script)
        self.requests: list[Json] = []
        self.url = f"http://127.0.0.1:{self.server_port}"

    def __enter__(self) -> "MockModel":
        threading.Thread(target=self.serve_forever, args=(_POLL_SECONDS,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()

    def handle_error(self, request: object, client_address: object) -> None:
        """A client may hang up whenever it likes."""

    def received(self, text: str) -> bool:
        return json.dumps(text)[1:-1] in json.dumps(self.requests)

    def answer(self, path: str, body: Json) -> Response:
        if self.client.token_count:
            count_path, count = self.client.token_count
            if count_path in path:
                return Response(HTTPStatus.OK, "application/json", json.dumps(count))
        if self.client.model_path not in path:
            return Response(HTTPStatus.NOT_FOUND, "application/json", "{}")
        self.requests.append(body)
        reply: Reply = "done"
        if self.script and body.get("tools"):  # hosts also make side requests, without tools
            reply = self.script.pop(0)
        events = self.client.stream(reply, f"call_{len(self.requests)}")
        return Response(HTTPStatus.OK, "text/event-stream", events)


class _Handler(BaseHTTPRequestHandler):
    server: MockModel

    def do_POST(self) -> None:
        length = int(self.headers.get("content-length", 0))
        response = self.server.answer(self.path, json.loads(self.rfile.read(length) or "{}"))
        data = response.body.encode()
        self.send_response(response.status)
        self.send_header("content-type", response.content_type)
        self.send_header("content-length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, format: str, *args: object) -> None:
        """Requests are not logged."""
