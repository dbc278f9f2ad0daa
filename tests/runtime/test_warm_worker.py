"""Hooks beside a real MCP server: the same bytes as from a cold start, whatever befalls it."""

import contextlib
import json
import os
import shutil
import signal
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from support.machine import (
    NAS_PROMPT,
    REPOSITORY,
    Machine,
    context_of,
    paths_in,
    wait_for,
    write_notes,
)

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="processes are found in /proc")
NAS = ["infra/nas-export.md"]
# The resident process as the server starts it, with a fault planted in its workers.
FAULTY_RESIDENT = """
import os, signal, time
from radar_hooks.hooks import run, warm
from radar_hooks.hooks.prompt import prompt
from radar_hooks.hooks.resident.__main__ import main
def die(*args):
    os.kill(os.getpid(), signal.SIGKILL)
def freeze(*args):
    os.kill(os.getpid(), signal.SIGSTOP)
def die_within_the_reply(channel, kind, *content, send=warm.Channel.send):
    if kind == warm.REPLY:
        channel.connection.sendall((1000).to_bytes(4) + content[0][:50])
        die()
    send(channel, kind, *content)
{fault}
main()
"""


def sockets(machine):
    return set(machine.state.glob("warm/*"))


@contextlib.contextmanager
def serving(machine, argv=None):
    before = sockets(machine)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(argv or [machine.cli, "mcp"], env=machine.env, **pipes) as server:
        try:
            wait_for(lambda: sockets(machine) - before)
            yield server
        finally:
            server.kill()


def with_fault(machine, fault):
    return serving(machine, [sys.executable, "-I", "-c", FAULTY_RESIDENT.format(fault=fault)])


def children(pid):
    return [int(one) for one in Path(f"/proc/{pid}/task/{pid}/children").read_text().split()]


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
        wait_for(lambda: sockets(machine))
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
    with serving(machine):
        assert [warm_answer(machine, event).stdout for event in events] == cold
        assert (
            warm_answer(machine, lambda: machine.hook("UserPromptSubmit", raw=b"{")).stdout == b""
        )
        (socket,) = sockets(machine)
        assert stat.S_IMODE(socket.stat().st_mode) == 0o600
        assert stat.S_IMODE(socket.parent.stat().st_mode) == 0o700
    assert machine.json("log")["workers"]["warm"] == 3
    machine.settle()
    assert sockets(machine) == set()  # although the server was killed


def test_the_front_of_a_warm_hook_imports_next_to_nothing(machine):
    def imports(*argv):
        command = [argv[0], "-X", "importtime", *argv[1:]]
        payload = json.dumps({"prompt": NAS_PROMPT})
        done = subprocess.run(
            command, input=payload, env=machine.env, capture_output=True, text=True
        )
        return {line.split("|")[-1].strip() for line in done.stderr.splitlines()}

    with with_fault(machine, ""):
        found = warm_answer(machine, lambda: imports(*machine.argv("UserPromptSubmit")))
    ours = ("", ".core", ".core.store", ".core.store.folders", ".events", ".events.front")
    ours += (".hooks", ".hooks.warm")
    allowed = {"gc", "select", "_socket", *[f"radar_hooks{name}" for name in ours]}
    assert found - imports(sys.executable, "-I", "-c", "pass") <= allowed


def test_conversations_stay_apart_on_both_paths(machine):
    assert recalled(machine, session_id="cold") == ("cold", NAS)
    with with_fault(machine, ""):
        assert recalled(machine, session_id="cold")[1] == []
        names = [f"talk {number}" for number in range(4)]
        with ThreadPoolExecutor() as pool:
            answers = list(pool.map(lambda name: machine.ask(NAS_PROMPT, session_id=name), names))
        assert list(map(paths_in, answers)) == [NAS] * 4
        assert warm_paths(machine) == NAS
    machine.settle()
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
        "warm.Channel.send = die_within_the_reply",
        "warm.Channel.receive = freeze",
        "warm.identity = lambda: 'another installation'",
        "warm.Channel.send = lambda channel, *_: channel.connection.sendall(bytes(4) + b'other')",
        "os.umask(0o177)",
    ):
        with with_fault(machine, fault):
            assert recalled(machine) == ("cold", NAS), fault
    assert len(logged(machine)) == 6


def test_a_worker_goes_on_only_while_an_event_leaves_nothing_behind(machine):
    fault = (
        "def handle(config, event, job):\n"
        "    exec(event['prompt'])\n"
        "    return {'outcome': 'hits', 'context': str(os.getpid())}\n"
        "prompt.handle = handle"
    )

    def worker_after(code):
        return warm_answer(machine, lambda: machine.ask(code))

    with with_fault(machine, fault):
        wait_for(lambda: worker_after("pass") == worker_after("pass"))
        for trace in (
            "os.open(os.devnull, os.O_RDONLY)",
            "import _thread; _thread.start_new_thread(time.sleep, (60,)); time.sleep(0.05)",
            "import colorsys",
        ):
            assert worker_after(trace) != worker_after("pass"), trace


def test_a_worker_that_freezes_at_work_is_killed_at_the_deadline(machine):
    machine.use_default_deadlines()
    with with_fault(machine, "prompt.handle = freeze"):
        assert warm_answer(machine, lambda: machine.ask(NAS_PROMPT)) == ""
        assert logged(machine)[-1] == ("warm", "timeout")
    machine.settle()


def test_a_frozen_server_is_passed_over_and_comes_back(machine):
    with serving(machine) as server:
        (resident,) = children(server.pid)
        frozen = [server.pid, resident, *wait_for(lambda: children(resident))]
        try:
            for pid in frozen:
                os.kill(pid, signal.SIGSTOP)
            assert recalled(machine) == ("cold", NAS)
            assert sockets(machine) == set()  # the next hook does not wait for it
        finally:
            for pid in frozen:
                os.kill(pid, signal.SIGCONT)
        wait_for(lambda: sockets(machine))
        assert warm_paths(machine) == NAS


def test_several_servers_in_a_home_that_is_too_long_for_a_socket(tmp_path, vault):
    machine = Machine(tmp_path / ("long " * 30 + "home"), "alpha")
    machine.install(vault)
    with serving(machine) as first:
        (entry,) = sockets(machine)
        folder = entry.resolve().parent
        assert stat.S_IMODE(folder.stat().st_mode) == 0o700
        with serving(machine):
            assert warm_paths(machine) == NAS
            first.stdin.close()
            assert first.wait(60) == 0
            assert not folder.exists()
            assert warm_paths(machine) == NAS
    machine.settle()
    assert recalled(machine) == ("cold", NAS)


def test_the_socket_of_a_killed_resident_is_cleared_away(machine):
    with with_fault(machine, ""):
        pass
    machine.settle()
    assert sockets(machine)
    assert recalled(machine) == ("cold", NAS)
    assert sockets(machine) == set()


@pytest.mark.slow
def test_hooks_are_warm_again_after_a_killed_resident_or_a_cleared_state_folder(machine):
    with serving(machine) as server:
        (resident,) = children(server.pid)
        before = sockets(machine)
        os.kill(resident, signal.SIGKILL)
        wait_for(lambda: sockets(machine) - before)
        assert not Path(f"/proc/{resident}").exists()  # no zombie
        assert warm_paths(machine) == NAS

        shutil.rmtree(machine.state / "warm")
        assert recalled(machine)[1] == NAS
        assert warm_paths(machine) == NAS


@pytest.mark.slow
def test_code_that_is_upgraded_beneath_the_server_never_answers(machine, tmp_path):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "env"], check=True)
    python = tmp_path / "env/bin/python"
    (packages,) = tmp_path.glob("env/lib/*/site-packages")
    shutil.copytree(REPOSITORY / "radar_hooks", packages / "radar_hooks")
    libraries = [path for path in sys.path if path.endswith("site-packages")]
    (packages / "libraries.pth").write_text("\n".join(libraries))
    machine.settings.write_text(machine.settings.read_text().replace(sys.executable, str(python)))
    with serving(machine, [python, "-I", "-m", "radar_hooks", "mcp"]):
        assert warm_paths(machine) == NAS
        with (packages / "radar_hooks/hooks/prompt/prompt.py").open("a") as file:
            file.write("\nhandle = lambda *_: {'outcome': 'hits', 'context': 'new code'}\n")
        assert machine.ask(NAS_PROMPT) == "new code"
        assert logged(machine)[-1][0] == "cold"
        assert warm_answer(machine, lambda: machine.ask(NAS_PROMPT)) == "new code"


@pytest.mark.slow
def test_doctor_names_the_path(machine):
    assert "from a cold start" in machine.run("doctor", code=None).stdout
    with serving(machine):
        wait_for(lambda: "with the warm worker" in machine.run("doctor", code=None).stdout, 90)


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
    with serving(machine) as server:
        client = {"name": "test", "version": "1"}
        request(
            server, "initialize", protocolVersion="2025-11-25", capabilities={}, clientInfo=client
        )
        server.stdin.write(b'{"jsonrpc": "2.0", "method": "notifications/initialized"}\n')
        assert warm_paths(machine) == NAS
        wait_for(lambda: len(machine.processes()) == 3)  # the server, the resident, a ready worker
        machine.use_default_deadlines()
        drive.set("stall")
        assert [machine.ask(NAS_PROMPT) for _ in range(4)] == [""] * 4
        assert [outcome for _, outcome in logged(machine)[-4:]] == ["timeout"] + ["stalled"] * 3
        assert len(children(children(server.pid)[0])) <= 3  # stuck, ready, and one that is ending
        found = request(server, "tools/call", name="search", arguments={"query": "nas"})
        assert "does not answer" in found["content"][0]["text"]
        drive.set("stall", False)
        machine.allow_time()
        assert warm_paths(machine) == NAS
