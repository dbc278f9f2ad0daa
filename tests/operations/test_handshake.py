"""A service of another release is sent nothing, and text waits until both are alike."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest
from support.machine import write_notes

from radar_hooks import __version__


@pytest.fixture
def service(machine, vault):
    """A stand-in to which `machine` is logged in. It notes the texts that it is sent."""
    service = SimpleNamespace(version=__version__, texts=[])
    write_notes(vault, {".radar/id": "one\n"})

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.answer(version=service.version, machine="alpha", id="one", files={})

        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            service.texts.append(request["arguments"].get("text"))
            self.answer(result={"path": "dev/api.md", "changed": True}, touched=[])

        def answer(self, **fields):
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps({"service": "radar-hooks", **fields}).encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        service.url = f"http://127.0.0.1:{server.server_port}"
        machine.run("login", service.url, stdin="token")
        yield service
        server.shutdown()


@pytest.mark.parametrize(("version", "where"), [("0.1.0", "serving"), ("10.0.0", "this")])
def test_text_waits_until_the_older_side_is_upgraded(machine, service, version, where):
    service.version = version
    assert (
        f"{where} machine, and restart"
        in machine.run("append", "api", stdin="Waits.", code=3).stderr
    )
    assert version in machine.run("login", service.url, stdin="token", code=3).stderr
    assert service.texts == []

    service.version = __version__.rpartition(".")[0] + ".99"
    assert machine.json("outbox")["waiting"] == []
    assert service.texts == ["Waits."]
