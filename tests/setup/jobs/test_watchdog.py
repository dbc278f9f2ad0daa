import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from support.machine import write_notes
from support.service import free_port

pytestmark = pytest.mark.usefixtures("no_waiting")


@pytest.fixture
def fake_service(tmp_path):
    """A service that answers with whatever stands in a file."""
    answer = tmp_path / "answer"

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            status, _, body = answer.read_text().partition(" ")
            self.send_response(int(status))
            self.end_headers()
            self.wfile.write(body.encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", answer
        server.shutdown()


@pytest.mark.parametrize("sickness", ["500 {}", "200 <html>", '200 {"ok": "no"}'])
def test_a_sick_service_is_restarted_and_called_again(machine, fake_service, sickness):
    url, answer = fake_service
    answer.write_text(sickness)
    write_notes(
        machine.project, {"cure.py": f"open({str(answer)!r}, 'w').write('200 {{\"ok\": true}}')"}
    )
    cure = f'"{sys.executable}" cure.py'
    assert [
        machine.json("watchdog", "--url", url, "--restart", cure)["state"] for _ in range(2)
    ] == ["restarted", "up"]


def test_a_service_that_stays_broken_needs_a_human_until_it_answers(
    machine, second_machine, fake_service
):
    url, answer = fake_service
    answer.write_text("500 {}")
    machine.run("config", "watchdog_url", url)
    machine.run("config", "restart_command", "echo x>> restarts")
    states = [machine.json("watchdog", "--wait", 0, code=1)["state"] for _ in range(5)]
    assert states == ["down", "down", *["needs a human"] * 3]
    assert (machine.project / "restarts").read_text() == "x\n" * 3
    second_machine.run("report", "-o", "page.html")
    page = (second_machine.project / "page.html").read_text()
    assert all(
        "needs a human" in said
        for said in (
            machine.run("log").stdout,
            second_machine.briefing(),
            second_machine.failed_checks(),
            page,
        )
    )
    answer.write_text('200 {"ok": true}')
    machine.run("watchdog")
    assert "needs a human" not in second_machine.briefing()


def test_the_alarm_of_a_retired_service_names_its_machine_and_can_be_withdrawn(
    machine, second_machine
):
    machine.run("watchdog", "--url", f"http://127.0.0.1:{free_port()}", code=1)
    assert "as alpha sees it, needs a human" in second_machine.briefing()
    machine.run("watchdog", "--clear")
    assert "needs a human" not in second_machine.briefing() + machine.briefing()
