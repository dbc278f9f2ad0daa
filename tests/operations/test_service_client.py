import contextlib
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from support.service import free_port

from radar_hooks.core.errors import Refused, Unreachable
from radar_hooks.operations.delivery import service_client


@pytest.fixture
def asked():
    return []


@pytest.fixture
def url(asked):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_response({"/moved": 307, "/large": 413}.get(self.path, 200))
            self.send_header("Location", "/elsewhere")
            self.end_headers()
            with contextlib.suppress(OSError):
                for _ in range(100 if self.path == "/trickle" else 0):
                    self.wfile.write(b" ")
                    time.sleep(0.02)
                self.wfile.write(b'{"ok": true}')

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_the_token_follows_no_redirect_and_no_proxy(url, asked, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", url)  # a proxy would be asked for the whole URL
    assert service_client.fetch(f"{url}/moved", None, "token", 30) == (307, {"ok": True})
    assert asked == ["/moved"]


def test_the_deadline_ends_a_trickle(url):
    with pytest.raises(Unreachable, match="no answer in"):
        service_client.fetch(f"{url}/trickle", None, "", 0.5)


def test_a_closed_port_is_named_in_the_systems_words():
    with pytest.raises(Unreachable, match=r"/health: [^\[]*refused"):
        service_client.fetch(f"http://127.0.0.1:{free_port()}/health", None, "", 30)


def test_a_request_that_is_too_large_is_refused_and_not_kept_for_later(url):
    with pytest.raises(Refused, match="too large"):
        service_client.call(url, "/large", None, "", 30)
