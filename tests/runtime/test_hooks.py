"""Hooks with a server: the same bytes as from a cold start, whatever befalls it."""

import contextlib
import json
import os
import shutil
import signal
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import servers
from support.machine import NAS_PROMPT, REPOSITORY, context_of, paths_in, wait_for, write_notes

from radar_hooks.runtime.client import HOOKS

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="processes are found in /proc")
NAS = ["infra/nas-export.md"]
FAULTS = """
from radar_hooks.hooks import attempt, worker
from radar_hooks.hooks.prompt import prompt
def die_within_the_reply(channel, kind, *content, send=Channel.send):
    if kind == attempt.REPLY:
        channel.put((1000).to_bytes(4) + content[0][:50])
        die()
    send(channel, kind, *content)
"""


def with_fault(machine, fault):
    machine.env.pop("RADAR_COLD", None)
    return servers.running(machine, HOOKS, FAULTS + fault)


def logged(machine):
    lines = (machine.state / "outcomes.jsonl").read_text().splitlines()
    return [(entry["worker"], entry["outcome"]) for entry in map(json.loads, lines)]


def recalled(machine, **fields):
    paths = paths_in(machine.ask(NAS_PROMPT, **fields))
    return logged(machine)[-1][0], paths


def warm_answer(machine, ask):
    """A busy machine may keep a worker from greeting in time, and the hook then goes cold."""
    for _ in range(20):
        answer = ask()
        if logged(machine)[-1][0] == "warm":
            return answer
        wait_for(lambda: servers.files(machine, HOOKS))
    pytest.fail("no warm worker answered")


def warm_paths(machine):
    return paths_in(warm_answer(machine, lambda: machine.ask(NAS_PROMPT)))


def test_each_event_gives_the_same_bytes_and_the_log_names_the_path(machine, vault):
    write = {"tool_name": "Bash", "tool_input": {"command": f"echo x > '{vault}/dev/api.md'"}}
    call = {"tool_name": "Bash", "tool_input": {"command": "npm test"}}
    error = "Exit code 1\ngetUserId throws E_ACCES when the session cookie has expired"
    events = [
        lambda: machine.hook("UserPromptSubmit", prompt=NAS_PROMPT),
        lambda: machine.hook("UserPromptSubmit", prompt="Welchen Treiber braucht der Drucker?"),
        lambda: machine.hook("PreToolUse", **write),
        lambda: machine.hook("PostToolUseFailure", **call, error=error),
        lambda: machine.hook("SessionStart", source="startup"),
        lambda: machine.hook("SubagentStart", agent_id="one", agent_type="general-purpose"),
    ]
    cold = [event().stdout for event in events]
    assert all(cold)
    assert not (machine.state / "runtime").exists()
    del machine.env["RADAR_COLD"]
    assert [warm_answer(machine, event).stdout for event in events] == cold
    assert warm_answer(machine, lambda: machine.hook("UserPromptSubmit", raw=b"{")).stdout == b""
    assert machine.json("log")["workers"]["warm"] == 3
    machine.run("uninstall")
    wait_for(lambda: not machine.processes())


def test_a_child_that_is_no_fork_gives_the_same_bytes(machine):
    """Only Windows starts its hooks' child this way, but it works on any system."""
    script = (
        "from radar_hooks.runtime import child; start = child.start; "
        "child.start = lambda job, _, give_up: start(job, False, give_up); "
    )
    argv = machine.argv("UserPromptSubmit")
    argv[3] = script + argv[3]
    done = machine.run_hook(argv, json.dumps({"prompt": NAS_PROMPT}).encode())
    assert context_of(done) == machine.ask(NAS_PROMPT) != ""


def test_the_front_of_a_warm_hook_imports_next_to_nothing(machine):
    script = (
        "import os, sys; before = set(sys.modules); leave = os._exit\n"
        "os._exit = lambda code: (print(*sys.modules.keys() - before, file=sys.stderr), leave(0))\n"
    )
    argv = machine.argv("UserPromptSubmit")
    argv[3] = script + argv[3]
    payload = json.dumps({"prompt": NAS_PROMPT})

    def imports():
        done = subprocess.run(argv, input=payload, env=machine.env, capture_output=True, text=True)
        return set(done.stderr.split())

    with with_fault(machine, ""):
        found = warm_answer(machine, imports)
    ours = ("", ".bundle", ".folders", ".events", ".events.front")
    ours += (".hooks", ".hooks.attempt", ".runtime")
    ours += (".runtime.channel", ".runtime.client", ".runtime.rights")
    allowed = {"gc", "select", "_socket", *[f"radar_hooks{name}" for name in ours]}
    assert "radar_hooks.hooks.attempt" in found
    assert found <= allowed


def test_conversations_stay_apart_on_both_paths(machine):
    assert recalled(machine, session_id="cold") == ("cold", NAS)
    with with_fault(machine, ""):
        assert recalled(machine, session_id="cold")[1] == []
        names = [f"talk {number}" for number in range(4)]
        with ThreadPoolExecutor() as pool:
            answers = list(pool.map(lambda name: machine.ask(NAS_PROMPT, session_id=name), names))
        assert list(map(paths_in, answers)) == [NAS] * 4
        assert warm_paths(machine) == NAS
    machine.env["RADAR_COLD"] = "1"
    assert [recalled(machine, session_id=name) for name in names] == [("cold", [])] * 4


def test_the_hooks_own_settings_and_environment_count(machine, vault, tmp_path):
    other = write_notes(tmp_path / "other", {"nas.md": "# NAS\n\n/srv/media is mounted by SMB.\n"})
    elsewhere = {"XDG_CONFIG_HOME": str(tmp_path / "config")}
    with with_fault(machine, ""):
        assert warm_paths(machine) == NAS
        first = machine.config.read_text()
        machine.install(other)
        assert warm_paths(machine) == ["nas.md"]

        changed = json.dumps({**json.loads(first), "show_paths": True})
        write_notes(tmp_path / "config", {"radar-hooks/config.json": changed})
        machine.env |= elsewhere
        done = warm_answer(machine, lambda: machine.hook("UserPromptSubmit", prompt=NAS_PROMPT))
        assert paths_in(context_of(done)) == NAS
        assert json.loads(done.stdout)["systemMessage"] == "radar: infra/nas-export.md"
        del machine.env["XDG_CONFIG_HOME"]

        machine.config.write_text("{")
        assert machine.ask(NAS_PROMPT) == ""
        assert logged(machine)[-1] == ("cold", "bad-config")


def test_a_worker_that_dies_or_differs_leaves_the_hook_to_the_cold_path(machine):
    for fault in (
        "prompt.handle = die",
        "Channel.send = die_within_the_reply",
        "worker.serve = lambda *_: time.sleep(60)",
        "listener.has_our_rights = lambda *_: False",
    ):
        with with_fault(machine, fault):
            assert recalled(machine) == ("cold", NAS), fault
        machine.settle()
    assert len(logged(machine)) == 4


def test_a_sandboxed_hook_neither_starts_nor_uses_a_server(machine):
    del machine.env["RADAR_COLD"]
    argv = machine.argv("UserPromptSubmit")
    argv[3] = "import ctypes; ctypes.CDLL(None).prctl(38, 1, 0, 0, 0); " + argv[3]

    def sandboxed():
        done = machine.run_hook(argv, json.dumps({"prompt": NAS_PROMPT}).encode())
        return logged(machine)[-1][0], paths_in(context_of(done))

    assert sandboxed() == ("cold", NAS)
    assert not (machine.state / "runtime").exists()
    assert warm_paths(machine) == NAS
    assert sandboxed() == ("cold", NAS)


def test_a_worker_that_freezes_at_work_is_killed_at_the_deadline(machine):
    machine.use_default_deadlines()
    with with_fault(machine, "prompt.handle = freeze"):
        assert warm_answer(machine, lambda: machine.ask(NAS_PROMPT)) == ""
        assert logged(machine)[-1] == ("warm", "timeout")
    machine.settle()


def test_a_frozen_or_killed_server_is_passed_over_and_replaced(machine):
    with with_fault(machine, "") as server:
        server.send_signal(signal.SIGSTOP)
        assert recalled(machine) == ("cold", NAS)
    wait_for(lambda: servers.address(machine, HOOKS)["pid"] != server.pid)
    assert warm_paths(machine) == NAS


def test_a_home_that_is_too_long_for_a_socket(new_machine, vault):
    machine = new_machine("long " * 30 + "home", "alpha")
    machine.install(vault)
    del machine.env["RADAR_COLD"]
    assert warm_paths(machine) == NAS
    folder = os.path.dirname(servers.address(machine, HOOKS)["place"])
    assert stat.S_IMODE(os.stat(folder).st_mode) == 0o700
    machine.settle()
    assert not os.path.exists(folder)


@pytest.mark.slow
def test_code_that_is_upgraded_beneath_the_server_never_answers(machine, tmp_path):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "env"], check=True)
    python = tmp_path / "env/bin/python"
    (packages,) = tmp_path.glob("env/lib/*/site-packages")
    shutil.copytree(REPOSITORY / "radar_hooks", packages / "radar_hooks")
    libraries = [path for path in sys.path if path.endswith("site-packages")]
    (packages / "libraries.pth").write_text("\n".join(libraries))
    machine.settings.write_text(machine.settings.read_text().replace(sys.executable, str(python)))
    del machine.env["RADAR_COLD"]
    with mcp_server(machine, python) as server:
        assert warm_paths(machine) == NAS
        with (packages / "radar_hooks/hooks/prompt/prompt.py").open("a") as file:
            file.write("\nhandle = lambda *_: {'outcome': 'hits', 'context': 'new code'}\n")
        assert machine.ask(NAS_PROMPT) == "new code"
        assert logged(machine)[-1][0] == "cold"
        wait_for(lambda: machine.ask(NAS_PROMPT) == "new code" and logged(machine)[-1][0] == "warm")
        assert "nas-export" in search(server)
        (packages / "radar_hooks/__init__.py").touch()
        assert "radar-hooks was upgraded; restart" in search(server)


@pytest.mark.slow
def test_doctor_names_the_path(machine):
    assert "from a cold start" in machine.run("doctor", code=None).stdout
    with with_fault(machine, ""):
        wait_for(lambda: "with a warm worker" in machine.run("doctor", code=None).stdout, 90)


@contextlib.contextmanager
def mcp_server(machine, python=sys.executable):
    argv = [python, "-I", "-m", "radar_hooks", "mcp"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(argv, env=machine.env, cwd=machine.project, **pipes) as server:
        client = {"name": "test", "version": "1"}
        request(
            server, "initialize", protocolVersion="2025-11-25", capabilities={}, clientInfo=client
        )
        server.stdin.write(b'{"jsonrpc": "2.0", "method": "notifications/initialized"}\n')
        yield server


def search(server):
    found = request(server, "tools/call", name="search", arguments={"query": "nas"})
    return found["content"][0]["text"]


def request(server, method, **params):
    message = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
    server.stdin.write(json.dumps(message).encode() + b"\n")
    server.stdin.flush()
    return json.loads(server.stdout.readline())["result"]


@pytest.mark.slow
def test_a_stalled_drive_piles_up_no_workers_and_hangs_no_tool(fresh_machine, vault, drives):
    machine = fresh_machine
    drive = drives.mount(vault)
    machine.install(drive.path)
    del machine.env["RADAR_COLD"]
    with mcp_server(machine) as server:
        assert warm_paths(machine) == NAS
        assert "nas-export" in search(server)
        servers.address(machine, "jobs")
        machine.use_default_deadlines()
        drive.set("stall")
        assert [machine.ask(NAS_PROMPT) for _ in range(4)] == [""] * 4
        assert [outcome for _, outcome in logged(machine)[-4:]] == ["timeout"] + ["stalled"] * 3
        workers = servers.children(servers.address(machine, HOOKS)["pid"])
        assert len(workers) <= 3  # stuck, ready, and one that is ending
        assert "does not answer" in search(server)
        drive.set("stall", False)
        machine.allow_time()
        assert warm_paths(machine) == NAS


def test_a_hook_knocks_before_its_input_has_come(machine):
    knocked = machine.home / "knocked"
    fault = (
        "def admit(*args, admit=listener.admit):\n"
        f"    open({str(knocked)!r}, 'w').close()\n"
        "    return admit(*args)\n"
        "listener.admit = admit"
    )
    machine.run("config", "deadline_ms", "9000")
    with with_fault(machine, fault):
        knocked.unlink(missing_ok=True)
        argv = machine.argv("UserPromptSubmit")
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen(argv, env=machine.env, **pipes) as front:
            wait_for(knocked.exists)
            printed, _ = front.communicate(json.dumps({"prompt": NAS_PROMPT}).encode())
        assert NAS[0] in printed.decode()
        assert warm_paths(machine) == NAS
