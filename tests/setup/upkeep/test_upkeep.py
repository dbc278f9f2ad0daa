import json
import os
import plistlib
import shlex
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from support.clients import Client
from support.machine import snapshot, write_notes
from support.service import free_port


def test_the_janitor_repairs_only_what_is_lossless_and_reports_the_rest(machine, vault):
    clean = {"a.md": b"# A\n\ntext\n", "b.md": "---\r\nk: v\r\n---\r\n## Ü\r\n".encode("utf-16")}
    tripled = {
        "a.md": b"# A\n\n# A\n\n# A\n\ntext\n",
        "b.md": ("---\r\nk: v\r\n---\r\n" + "## Ü\r\n" * 3).encode("utf-16"),
    }
    left = {
        "code.md": "```\n# x\n# x\n```\n",
        "between.md": "## Log\none\n## Log\n[[nowhere]] [[api]] ![[pic.png]]\n",
        "inbox/bad.md": "---\na: b: c\n---\npassword: Xk9mP2qL77\n",
        "a 2.md": "x",
        "board.md": "## Open\n- [ ] x ^a\n- [ ] x ^a\n",
        ".editor.tmp": "not ours",
    }
    write_notes(vault, {**tripled, **left, "dev/.radar-0123456789abcdef-01234567.tmp": "ours"})
    before = snapshot(vault)
    assert machine.json("janitor", "--dry-run")["repaired"] == ["a.md", "b.md"]
    assert snapshot(vault) == before
    result = machine.json("janitor")
    after = snapshot(vault)
    assert {path: after.get(path) for path in before if after.get(path) != before[path]} == {
        **clean,
        "dev/.radar-0123456789abcdef-01234567.tmp": None,
    }
    assert (result["inbox"], result["repaired"]) == (1, ["a.md", "b.md"])
    assert "code.md" in result["no_header"]
    page = after["reports/janitor.md"].decode()
    found = (
        "between.md: Log",
        "between.md:4 nowhere",
        "bad.md:4 (password)",
        "a 2.md may be",
        "2 times",
        "in line 2",
    )
    assert all(part in page for part in found)
    assert "Xk9mP2qL77" not in page
    assert len(result["broken_links"]) == 1
    assert machine.json("janitor")["repaired"] == []
    assert snapshot(vault) == after


def test_the_janitor_leaves_code_and_comments_that_have_no_fence(machine, vault):
    blocks = [
        ("<pre>", "</pre>"),
        ("<SCRIPT type=x>", "</script>"),
        ("<!--", "-->"),
        ("+++", "+++"),
        ("$$", "$$"),
    ]
    blocks += [
        ("%%", "%%"),
        ("{% highlight sh %}", "{% endhighlight %}"),
        ("{{< highlight sh >}}", "{{< /highlight >}}"),
    ]
    kept = {
        f"{number}.md": f"{start}\n# x\n# x\n{end}\n" for number, (start, end) in enumerate(blocks)
    }
    kept["fenced.md"] = "```\n<pre>\n```\nUse `<pre>`.\n"
    write_notes(vault, {path: text + "# A\n# A\n" for path, text in kept.items()})
    machine.run("janitor")
    assert {path: (vault / path).read_text() for path in kept} == {
        path: text + "# A\n" for path, text in kept.items()
    }


def test_inbox_suggests_and_moves_nothing(machine, vault):
    path = machine.add("Toner", "Der Drucker braucht einen neuen Treiber.")
    machine.run(
        "board",
        "add",
        "Toner",
        "--finding",
        "Der Drucker braucht Toner",
        "--done-when",
        "Treiber neu",
    )
    (note,) = machine.json("inbox")["notes"]
    assert note["folders"] == [{"folder": "infra", "like": ["infra/drucker.md"]}]
    assert (vault / path).exists()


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
@pytest.mark.slow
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


@pytest.mark.slow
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


@pytest.mark.slow
def test_the_alarm_of_a_retired_service_names_its_machine_and_can_be_withdrawn(
    machine, second_machine
):
    machine.run("watchdog", "--url", f"http://127.0.0.1:{free_port()}", code=1)
    assert "as alpha sees it, needs a human" in second_machine.briefing()
    machine.run("watchdog", "--clear")
    assert "needs a human" not in second_machine.briefing() + machine.briefing()


@pytest.mark.skipif(sys.platform != "linux", reason="systemd is the scheduler on Linux only")
@pytest.mark.slow
def test_timers_are_judged_by_their_results(machine, vault):
    stub = (
        write_notes(machine.home, {"bin/systemctl": '#!/bin/sh\necho "$@" >> "$HOME/calls"\n'})
        / "bin/systemctl"
    )
    stub.chmod(0o755)
    machine.env["PATH"] = f"{stub.parent}:{machine.env['PATH']}"
    units = machine.home / ".config/systemd/user"
    assert "OnCalendar=*:0/5" in machine.run("schedule", "install", "--dry-run").stdout
    assert not units.exists()
    machine.run("schedule", "install")
    assert "--user enable --now radar-hooks-janitor.timer" in (machine.home / "calls").read_text()
    assert {job["ok"] for job in machine.json("schedule", "status")["jobs"]} == {None}
    for unit in units.glob("*.service"):
        subprocess.run(
            shlex.split(unit.read_text().partition("ExecStart=")[2]), env=machine.env, check=True
        )
    assert machine.json("schedule", "status")["ok"]
    (machine.state / "jobs/sync.json").write_text(
        json.dumps({"ok": True, "detail": "", "at": time.time() - 7200})
    )
    assert "job sync: ran 120 min ago" in machine.failed_checks()
    vault.rename(vault.with_name("away"))
    machine.run("schedule", "run", "index", code=1)
    assert "FAIL index" in machine.run("schedule", "status", code=1).stdout
    machine.run("uninstall")
    assert not list(units.iterdir())
    assert "disable --now radar-hooks-sync.timer" in (machine.home / "calls").read_text()


def test_the_other_schedulers_plans(machine):
    def plan(name):
        return machine.json(
            "schedule", "install", "--dry-run", "--job", "janitor", "--digest", "--scheduler", name
        )

    janitor, digest = (plistlib.loads(text.encode()) for text in plan("launchd")["files"].values())
    assert (janitor["StartInterval"], digest["ProgramArguments"][-1]) == (300, "digest")
    assert "/SC MINUTE /MO 5" in plan("schtasks")["steps"][0]
    line = plan("cron")["cron"][0]
    if os.name != "nt":
        subprocess.run(line.removeprefix("*/5 * * * * "), shell=True, env=machine.env, check=True)


def test_a_digest_that_does_nothing_is_a_failure(machine):
    claude = Client(machine, "claude")
    machine.run(
        "schedule", "install", "--scheduler", "cron", "--digest", env={"PATH": claude.env["PATH"]}
    )
    done = claude.offline(machine.cli, "schedule", "run", "digest")
    assert done.returncode == 1
    assert "left the work list as it was" in done.stdout


def test_doctor_points_out_other_machines(machine, second_machine, vault):
    second_machine.settings.write_text("{}")
    second_machine.failed_checks()
    write_notes(
        vault,
        {".radar/machines/nas.json": '{"machine": "nas", "version": "99.0.0", "mode": "semantic"}'},
    )
    said = machine.run("doctor").stdout
    assert all(
        part in said
        for part in ("beta is failing", "alpha is behind", "alpha lacks the better search")
    )
