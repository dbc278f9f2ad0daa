"""Everyday commands beside a real MCP server: as from a cold start, and never run twice."""

import contextlib
import json
import os
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from support.machine import wait_for

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or "NoNewPrivs:\t1" in Path("/proc/self/status").read_text(),
    reason="commands always run cold here",
)
NOTE = "infra/drucker.md"
COLD = 99
# The console script with patience for a busy machine, and an exit in place of the cold path.
CALLER = f"""
import ctypes, os, resource, sys, types
import radar_hooks.faces.cli
from radar_hooks import entry
from radar_hooks.hooks.resident.everyday import handover
handover._PATIENCE = 20
radar_hooks.faces.cli.cli = types.SimpleNamespace(main=lambda: sys.exit({COLD}))
{{change}}
entry.main()
"""
FAULTY_PROCESS = """
import os, signal
from radar_hooks.faces.cli import warm_commands
from radar_hooks.faces.cli.shared import output
from radar_hooks.hooks.resident.everyday import execution, forking, handover
def die(*args):
    os.kill(os.getpid(), signal.SIGKILL)
{fault}
warm_commands.main()
"""
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}


def sockets(machine):
    return list(machine.state.glob("commands/*/*"))


@contextlib.contextmanager
def running(machine, argv):
    with subprocess.Popen(argv, env=machine.env, start_new_session=True, **PIPES) as process:
        try:
            yield process
        finally:
            process.send_signal(signal.SIGCONT)


@contextlib.contextmanager
def serving(machine, fault=""):
    argv = [sys.executable, "-I", "-c", FAULTY_PROCESS.format(fault=fault)]
    with running(machine, argv) as process:
        wait_for(lambda: sockets(machine))
        yield process


def start(machine, *args, change="", env=None):
    argv = [sys.executable, "-c", CALLER.format(change=change), *args]
    env = machine.env | (env or {})
    return subprocess.Popen(argv, env=env, cwd=machine.project, start_new_session=True, **PIPES)


def warm(machine, *args, stdin="", **options):
    caller = start(machine, *args, **options)
    out, err = caller.communicate(stdin.encode(), timeout=60)
    return caller.returncode, out.decode(), err.decode()


def workers(process):
    return Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()


def test_the_first_command_has_the_server_load_them_and_the_bytes_are_the_same(machine):
    commands = [
        ["search", "Büro", "Treiber"],
        ["read", NOTE],
        ["read", "missing", "--json"],
        ["add", "no kind"],
        ["append", "--help"],
    ]
    cold = [machine.run(*command, code=None) for command in commands]
    with running(machine, [machine.cli, "mcp"]) as server:
        wait_for(lambda: list(machine.state.glob("commands/*.bell")))
        assert sockets(machine) == []
        assert warm(machine, "read", NOTE)[0] == COLD
        wait_for(lambda: sockets(machine))
        for command, done in zip(commands, cold, strict=True):
            assert warm(machine, *command) == (done.returncode, done.stdout, done.stderr)
        server.kill()
    machine.settle()
    assert sockets(machine) == []


def test_a_write_is_signed_by_its_caller_and_found_at_once(machine, vault):
    with serving(machine):
        agent = {"CLAUDECODE": "1", "RADAR_MACHINE": "gamma"}
        assert warm(machine, "append", NOTE, stdin="Zebrafink", env=agent)[0] == 0
        assert NOTE in warm(machine, "search", "Zebrafink")[1]
        machine.as_person("append", NOTE, stdin="Kolibri")
    text = (vault / NOTE).read_text()
    assert re.search(r"claude.*gamma", text)
    assert "human:owner" in text


def test_other_rights_and_anything_unusual_run_cold(machine):
    changes = [
        "ctypes.CDLL(None).prctl(38, 1, 0, 0, 0)",  # no new privileges, as every sandbox sets
        "resource.setrlimit(resource.RLIMIT_FSIZE, (10**9, 10**9))",
        "os.umask(0o007)",
        "os.environ['PYTHONWARNINGS'] = 'error'",
        "os.dup2(os.openpty()[1], 1)",
        "handover.identity = lambda: 'another release'",
        "entry.is_everyday = bool; sys.argv[1:] = ['stats']",
    ]
    with serving(machine):
        for change in changes:
            assert warm(machine, "read", NOTE, change=change)[0] == COLD, change
        assert warm(machine, "read", NOTE)[0] == 0


def test_a_process_that_is_confined_itself_serves_nobody(machine):
    confine = "import ctypes; ctypes.CDLL(None).prctl(38, 1, 0, 0, 0)"
    with serving(machine, confine):
        assert warm(machine, "read", NOTE, change=confine)[0] == COLD


def test_a_caller_in_another_network_namespace_runs_cold(machine):
    if not shutil.which("unshare") or subprocess.run(["unshare", "-n", "true"]).returncode:
        pytest.skip("cannot make a namespace")
    with serving(machine):
        change = "ctypes.CDLL(None).unshare(0x40000000)"
        assert warm(machine, "read", NOTE, change=change)[0] == COLD


def test_a_death_before_go_or_a_freeze_leaves_the_write_to_the_cold_path(machine, vault):
    with serving(machine, "os.chdir = die") as process:
        machine.run("append", NOTE, stdin="Zebrafink")
        process.send_signal(signal.SIGSTOP)
        machine.run("append", NOTE, stdin="Kolibri")
        assert sockets(machine) == []
    text = (vault / NOTE).read_text()
    assert (text.count("Zebrafink"), text.count("Kolibri")) == (1, 1)


def test_a_death_after_go_is_an_error_and_the_write_is_not_repeated(machine, vault):
    with serving(machine, "output.report_write = die"):
        code, out, err = warm(machine, "append", NOTE, "--json", stdin="Zebrafink")
    assert code == 3
    assert json.loads(out)["error"] in err
    assert (vault / NOTE).read_text().count("Zebrafink") == 1


@pytest.mark.parametrize(("sent", "code"), [(signal.SIGKILL, -9), (signal.SIGINT, 1)])
def test_the_command_ends_with_its_caller(machine, sent, code):
    fault = (
        "from radar_hooks.faces.cli.shared import stdin\n"
        "stdin.read = lambda what: (print('waiting', flush=True), os.read(0, 1))"
    )
    change = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
    with serving(machine, fault) as process, start(machine, "append", NOTE, change=change) as one:
        assert one.stdout.readline() == b"waiting\n"
        stat = Path(f"/proc/{one.pid}/stat")
        wait_for(lambda: stat.read_text().rpartition(")")[2].split()[0] == "S")
        assert workers(process)
        one.send_signal(sent)
        assert one.wait(30) == code
        wait_for(lambda: not workers(process))


def test_the_process_ends_when_its_code_changes(machine, tmp_path):
    module = tmp_path / "library.py"
    module.write_text("")
    fault = f"import sys; sys.path.append({str(tmp_path)!r}); import library"
    with serving(machine, fault) as process:
        assert warm(machine, "read", NOTE)[0] == 0
        module.write_text("# upgraded")
        assert warm(machine, "read", NOTE)[0] == COLD
        assert process.wait(30) == 0


def test_the_process_ends_when_idle(machine):
    argv = [sys.executable, "-c", FAULTY_PROCESS.format(fault="forking.IDLE_SECONDS = 0.05")]
    with running(machine, argv) as process:
        assert process.wait(30) == 0
    assert [os.listdir(folder) for folder in machine.state.glob("commands/*")] == [[]]
