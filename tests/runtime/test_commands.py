"""Commands in a kept worker: as from a cold start, and never run twice."""

import json
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from support import servers
from support.machine import wait_for

from radar_hooks.runtime.client import JOBS

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or "NoNewPrivs:\t1" in Path("/proc/self/status").read_text(),
    reason="needs Linux, outside a sandbox",
)
NOTE = "infra/drucker.md"
COLD = 99
# The console script with patience for a busy machine, and an exit in place of the cold path.
CALLER = f"""
import ctypes, os, resource, sys, types
import radar_hooks.faces.cli
from radar_hooks import entry
from radar_hooks.runtime import client, command, spawn
command._PATIENCE = 20
radar_hooks.faces.cli.cli = types.SimpleNamespace(main=lambda: sys.exit({COLD}))
{{change}}
entry.main()
"""
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
NO_NEW_SERVER = "spawn.warm_up = lambda lane: None\n"


@pytest.fixture
def machine(machine):
    del machine.env["RADAR_COLD"]
    return machine


def serving(machine, fault=""):
    return servers.running(
        machine, JOBS, "from radar_hooks.faces.cli.shared import output\n" + fault
    )


def start(machine, *args, change="", env=None):
    argv = [sys.executable, "-c", CALLER.format(change=change), *args]
    env = machine.env | (env or {})
    return subprocess.Popen(argv, env=env, cwd=machine.project, start_new_session=True, **PIPES)


def warm(machine, *args, stdin="", **options):
    caller = start(machine, *args, **options)
    out, err = caller.communicate(stdin.encode(), timeout=60)
    return caller.returncode, out.decode(), err.decode()


def test_the_first_command_starts_the_server_and_the_bytes_are_the_same(machine):
    commands = [
        ["search", "Büro", "Treiber"],
        ["read", NOTE],
        ["read", "missing", "--json"],
        ["add", "no kind"],
        ["append", "--help"],
        ["board", "list"],
        ["inbox", "--json"],
        ["review"],
        ["janitor", "--dry-run"],
        ["no-such-command"],
    ]
    cold = [machine.run(*command, code=None, env={"RADAR_COLD": "1"}) for command in commands]
    assert warm(machine, "read", NOTE)[0] == COLD
    servers.address(machine, JOBS)
    for command, done in zip(commands, cold, strict=True):
        assert warm(machine, *command) == (done.returncode, done.stdout, done.stderr)
    with start(machine, "read", NOTE) as unread:
        unread.stdout.close()
        assert (unread.wait(60), unread.stderr.read()) == (0, b"")


def test_a_write_is_signed_by_its_caller_and_found_at_once(machine, vault):
    with serving(machine):
        agent = {"CLAUDECODE": "1", "RADAR_MACHINE": "gamma"}
        assert warm(machine, "append", NOTE, stdin="Zebrafink", env=agent)[0] == 0
        assert NOTE in warm(machine, "search", "Zebrafink")[1]
        machine.as_person("append", NOTE, stdin="Kolibri")
    text = (vault / NOTE).read_text()
    assert re.search(r"claude.*gamma", text)
    assert "human:owner" in text


# A commit waits for the file `gate`, or for as many seconds as the file `patience` says.
SLOW_COMMIT = """
from pathlib import Path
from radar_hooks.index.build.update import Update
commit = Update._commit
def slow(self):
    give_up = time.time() + float(Path.home().joinpath("patience").read_text())
    while not Path.home().joinpath("gate").exists() and time.time() < give_up:
        time.sleep(0.02)
    commit(self)
    Path.home().joinpath("committed").touch()
Update._commit = slow
"""


def test_an_agent_does_not_wait_for_the_index_and_the_next_search_does(machine):
    machine.run("index", env={"RADAR_COLD": "1"})
    (machine.home / "patience").write_text("30")
    with serving(machine, SLOW_COMMIT):
        assert warm(machine, "append", NOTE, stdin="Zebrafink", env={"CLAUDECODE": "1"})[0] == 0
        assert not (machine.home / "committed").exists()
        search = start(machine, "search", "Zebrafink")
        (machine.home / "gate").touch()
        assert NOTE in search.communicate(timeout=60)[0].decode()


def test_a_write_that_tool_hooks_depend_on_waits_for_the_index(machine):
    machine.run("index", env={"RADAR_COLD": "1"})
    (machine.home / "patience").write_text("1")
    command = ["add", "Plan first", "--kind", "durable", "--when", "terraform apply"]
    with serving(machine, SLOW_COMMIT):
        assert warm(machine, *command, stdin="Run the plan.", env={"CLAUDECODE": "1"})[0] == 0
        assert (machine.home / "committed").exists()


def test_a_terminal_gets_what_a_cold_command_shows_and_is_not_kept_for_the_next(machine, vault):
    terminal = (
        "import fcntl, termios\n"
        "ours, theirs = os.openpty()\n"
        "fcntl.ioctl(theirs, termios.TIOCSCTTY, 0)\n"
        "termios.tcsetwinsize(theirs, (24, 57))\n"
        "os.dup2(theirs, 0)\n"
        "os.write(ours, b'Kolibri\\n\\4')\n"
        "os.isatty = lambda stream: True"  # the test goes on reading a pipe
    )
    person = {"change": terminal, "env": {"USER": "owner", "TERM": "xterm"}}
    cold = {"RADAR_COLD": "1", "COLUMNS": "57"}
    machine.run(
        "board", "add", "Mend it", "--finding", "Broken.", "--done-when", "Whole.", env=cold
    )
    with serving(machine):
        for command in (["board", "list"], ["search", "Treiber"]):
            shown = machine.as_person(*command, env=cold)
            assert "\033[" in shown
            assert warm(machine, *command, **person) == (0, shown, "")
        code, _, asked = warm(machine, "append", NOTE, **person)
        assert (code, "Ctrl-D" in asked) == (0, True)
        assert warm(machine, "append", NOTE, stdin="Zebrafink", env={"USER": "owner"})[0] == 0
    text = (vault / NOTE).read_text()
    assert "Kolibri" in text
    assert text.count("human:owner") == 1


def test_other_rights_and_anything_unusual_run_cold(machine):
    other_rights = [
        "ctypes.CDLL(None).prctl(38, 1, 0, 0, 0)",  # no new privileges, as every sandbox sets
        "resource.setrlimit(resource.RLIMIT_FSIZE, (10**9, 10**9))",
        "os.umask(0o007)",
    ]
    if shutil.which("unshare") and not subprocess.run(["unshare", "-n", "true"]).returncode:
        other_rights.append("ctypes.CDLL(None).unshare(0x40000000)")  # a network of its own
    unusual = [
        "os.environ['PYTHONWARNINGS'] = 'error'",
        "os.dup2(os.openpty()[1], 0); sys.argv[1:] = ['review']",
        "sys.prefix = 'another installation'",
        "sys.argv[1:] = ['doctor']",
        "sys.argv[1:] = ['board', 'done', 'abc']",
    ]
    # The worker declines these even if they come to its address.
    found = "file = client.pool_file('jobs'); client.pool_file = lambda *_: file\n"
    with serving(machine):
        for change in other_rights + unusual + [found + change for change in other_rights]:
            assert warm(machine, "read", NOTE, change=NO_NEW_SERVER + change)[0] == COLD, change
        assert warm(machine, "read", NOTE, change=found)[0] == 0


def test_a_sandboxed_first_caller_starts_no_server_for_others(machine):
    assert warm(machine, "read", NOTE, change="ctypes.CDLL(None).prctl(38, 1, 0, 0, 0)")[0] == COLD
    assert not (machine.state / "runtime").exists()


def test_a_death_before_go_or_a_freeze_leaves_the_write_to_the_cold_path(machine, vault):
    with serving(machine, "os.chdir = die") as process:
        machine.run("append", NOTE, stdin="Zebrafink")
        process.send_signal(signal.SIGSTOP)
        machine.run("append", NOTE, stdin="Kolibri")
    text = (vault / NOTE).read_text()
    assert (text.count("Zebrafink"), text.count("Kolibri")) == (1, 1)


def test_a_death_after_go_is_an_error_and_the_write_is_not_repeated(machine, vault):
    with serving(machine, "output.report_write = die"):
        code, out, err = warm(machine, "append", NOTE, "--json", stdin="Zebrafink")
    assert code == 3
    assert json.loads(out)["error"] in err
    assert (vault / NOTE).read_text().count("Zebrafink") == 1


def test_a_worker_that_freezes_after_go_is_ended_and_reported(machine, vault):
    fault = (
        "from radar_hooks.faces.cli.shared import stdin\n"
        "stdin.read = lambda what: os.kill(os.getpid(), 19) or 'Zebrafink'"
    )
    with serving(machine, fault):
        code, _, err = warm(machine, "append", NOTE, change="command._SILENCE = 0.5")
    assert (code, "before you repeat it" in err) == (3, True)
    assert "Zebrafink" not in (vault / NOTE).read_text()


def test_a_command_that_works_for_long_does_not_count_as_frozen(machine, vault):
    fault = (
        "from radar_hooks.faces.cli import warm\n"
        "from radar_hooks.faces.cli.shared import stdin\n"
        "warm._PULSE_SECONDS = 0.05\n"
        "stdin.read = lambda what: time.sleep(2) or 'Zebrafink'"
    )
    with serving(machine, fault):
        assert warm(machine, "append", NOTE, change="command._SILENCE = 1.5")[0] == 0
    assert "Zebrafink" in (vault / NOTE).read_text()


@pytest.mark.parametrize(("sent", "code"), [(signal.SIGKILL, -9), (signal.SIGINT, 1)])
def test_the_command_ends_with_its_caller(machine, sent, code):
    fault = (
        "from radar_hooks.faces.cli.shared import stdin\n"
        "from radar_hooks.runtime import isolate\n"
        "def wait(what):\n"
        "    print('waiting', flush=True)\n"
        "    isolate.call(time.sleep, 60, drive='/')\n"
        "stdin.read = wait"
    )
    change = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
    with serving(machine, fault) as process, start(machine, "append", NOTE, change=change) as one:
        assert one.stdout.readline() == b"waiting\n"
        stat = Path(f"/proc/{one.pid}/stat")
        wait_for(lambda: stat.read_text().rpartition(")")[2].split()[0] == "S")
        wait_for(lambda: len(servers.children(process.pid)) == 2)  # the command's and the job's
        workers = set(servers.children(process.pid))
        # One that has no job yet would rightly stay. A job starts a second thread.
        threads = [Path(f"/proc/{pid}/task") for pid in workers]
        wait_for(lambda: all(len(list(folder.iterdir())) > 1 for folder in threads))
        one.send_signal(sent)
        assert one.wait(30) == code
        wait_for(lambda: workers.isdisjoint(servers.children(process.pid)))


@pytest.mark.slow
def test_a_stalled_drive_is_reported_and_the_text_waits(fresh_machine, vault, drives):
    machine = fresh_machine
    drive = drives.mount(vault)
    machine.install(drive.path)
    del machine.env["RADAR_COLD"]
    with serving(machine):
        drive.set("stall")
        code, _, err = warm(machine, "review")
        assert (code, "does not answer" in err) == (3, True)
        code, _, err = warm(machine, "append", NOTE, stdin="Zebrafink")
        assert (code, "outbox" in err) == (3, True)
        drive.set("stall", False)
        assert warm(machine, "append", NOTE, stdin="Kolibri")[0] == 0
    text = (vault / NOTE).read_text()
    assert (text.count("Zebrafink"), text.count("Kolibri")) == (1, 1)
    machine.settle()
