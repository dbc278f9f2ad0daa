"""Isolated calls from a process with threads, as the MCP server and the desk make them."""

import json
import os
import shutil
import signal
import socket
import stat
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import servers
from support.machine import wait_for

from radar_hooks.core.errors import Bug, Crashed, RadarError, Unreachable
from radar_hooks.runtime import client, isolate, spawn, stopping, version
from radar_hooks.runtime.channel import Channel
from radar_hooks.vault import marker

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="processes are found in /proc")
JOBS = client.JOBS
# These tests' jobs need none of the code that takes a server its time to load.
BARE = "lanes.POOLS['jobs'] = lanes.Lane(60, ())\n"
AS_ON_MACOS = "pool.FORKS = False"
AS_ON_WINDOWS = "listener.HAS_UNIX_SOCKETS = False"


@pytest.fixture
def home(fresh_machine, monkeypatch):
    """This process becomes one of the machine's, and cannot fork."""
    monkeypatch.setenv("HOME", str(fresh_machine.home))
    monkeypatch.delenv("RADAR_COLD")
    monkeypatch.setattr(isolate, "_GREETING_SECONDS", 20)
    monkeypatch.setattr(threading, "active_count", lambda: 2)
    return fresh_machine


@pytest.fixture
def call(home, tmp_path):
    return isolate.Child(str(tmp_path)).call


def test_the_first_call_is_cold_and_starts_a_server_for_the_next(home, call):
    assert call(os.getppid) == os.getpid()
    server = servers.address(home, JOBS)
    assert call(os.getppid) == server["pid"]
    (file,) = servers.files(home, JOBS)
    for path, mode in ((file, 0o600), (server["place"], 0o600), (file.parent, 0o700)):
        assert stat.S_IMODE(os.stat(path).st_mode) == mode
    stopping.stop(JOBS)
    assert call(os.getppid) == os.getpid()


SANDBOXED_DESK = """
import ctypes, os, sys, threading
from radar_hooks.runtime import client, isolate
ctypes.CDLL(None).prctl(38, 1, 0, 0, 0)
threading.active_count = lambda: 2
while isolate.call(os.getppid, drive="/") == os.getpid():
    pass
owner = os.getpid()
if os.fork() == 0:  # it has the same rights, as far as Linux shows them
    print(client.warm("jobs", 20, owner), flush=True)
    os._exit(0)
os.wait()
"""


def test_a_sandboxed_server_gets_workers_that_serve_nobody_else_and_end_with_it(home):
    argv = [sys.executable, "-c", SANDBOXED_DESK]
    assert subprocess.check_output(argv, timeout=60) == b"None\n"
    wait_for(lambda: not home.processes())


def test_the_switch_keeps_calls_cold(home, call, monkeypatch):
    monkeypatch.setenv("RADAR_COLD", "1")
    assert call(os.getppid) == os.getpid()
    assert not (home.state / "runtime").exists()


@pytest.mark.parametrize("system", ["", AS_ON_MACOS, AS_ON_WINDOWS])
def test_a_worker_serves_job_after_job_with_the_callers_variables(
    home, call, tmp_path, monkeypatch, system
):
    with servers.running(home, JOBS, BARE + system) as server:
        with pytest.raises(Unreachable, match="no such folder"):
            call(marker.reach, str(tmp_path / "gone"))
        assert call(json.loads, '"ä\\n"') == "ä\n"
        monkeypatch.setenv("COLOUR", "grün")
        assert call(os.getenv, "COLOUR") == "grün"
        monkeypatch.delenv("COLOUR")
        assert call(os.getenv, "COLOUR") is None
        assert call(os.getppid) == server.pid
        wait_for(lambda: call(os.getpid) == call(os.getpid))


def test_a_worker_goes_on_only_while_it_is_as_it_began(home, call, tmp_path):
    def ends_after(code, error=None):
        noted = tmp_path / "pid"
        code = f"import os, time; open({str(noted)!r}, 'w').write(str(os.getpid())); {code}"
        if error:
            with pytest.raises(error):
                isolate.Child(str(tmp_path), limit=2).call(exec, code, {})
        else:
            call(exec, code, {})
        wait_for(lambda: not os.path.exists(f"/proc/{noted.read_text()}"))

    with servers.running(home, JOBS, BARE) as server:
        ends_after("os.open(os.devnull, os.O_RDONLY)")
        ends_after("import _thread; _thread.start_new_thread(time.sleep, (60,)); time.sleep(0.05)")
        ends_after("1 / 0", Bug)
        ends_after("os._exit(1)", Crashed)
        ends_after("time.sleep(60)", Unreachable)
        wait_for(lambda: call(os.getpid) == call(os.getpid))
        for idle in servers.children(server.pid):
            os.kill(idle, signal.SIGKILL)
            wait_for(lambda idle=idle: idle not in servers.children(server.pid))
        assert call(os.getppid) == server.pid


def test_a_job_is_not_repeated_when_its_worker_dies(home, call, tmp_path):
    code = f"import os; print('once', file=open({str(tmp_path / 'log')!r}, 'a'), flush=True)"
    with servers.running(home, JOBS, BARE), pytest.raises(Crashed):
        call(exec, code + "; os._exit(1)", {})
    assert (tmp_path / "log").read_text() == "once\n"


def test_a_busy_worker_holds_up_nobody_and_ends_with_its_caller(home, call, tmp_path):
    with servers.running(home, JOBS, BARE) as server:
        busy = client.warm(JOBS, 20)
        request = json.dumps(["time", "sleep", [60], {}])
        busy.begin((isolate.__name__, "serve", (request, str(tmp_path))))
        with ThreadPoolExecutor(4) as threads:
            assert set(threads.map(lambda _: call(os.getppid), range(8))) == {server.pid}
        busy.channel.close()
        wait_for(lambda: busy.pid not in servers.children(server.pid))


def test_detached_work_runs_in_a_kept_worker(home, tmp_path, monkeypatch):
    monkeypatch.setattr(spawn, "_PATIENCE", 20)
    (tmp_path / "job.py").write_text("import os, sys; os.mkdir(f'{sys.argv[1]}/{os.getppid()}')")
    with servers.running(home, JOBS, BARE + f"sys.path.append({str(tmp_path)!r})") as server:
        spawn.detach("job", str(tmp_path))
        wait_for((tmp_path / str(server.pid)).exists)


@pytest.mark.parametrize("system", ["", AS_ON_WINDOWS])
def test_a_caller_without_the_secret_hears_nothing(home, system):
    with servers.running(home, JOBS, BARE + system):
        channel = Channel(client.dial(servers.address(home, JOBS)), time.monotonic() + 20)
        channel.put(bytes(2 * client.SECRET_BYTES))
        with pytest.raises(ConnectionError):
            channel.take(1)
        channel.close()


def test_a_stranger_on_a_dead_servers_port_gets_no_job(home):
    with servers.running(home, JOBS, BARE + AS_ON_WINDOWS):
        place = servers.address(home, JOBS)["place"]
    with socket.create_server(place) as stranger, ThreadPoolExecutor(1) as threads:
        worker = threads.submit(client.warm, JOBS, 20)
        with stranger.accept()[0] as connection:
            connection.sendall(bytes(100))
            assert worker.result() is None


@pytest.mark.parametrize("cause", ["idle", "home", "socket", "code", "killed"])
def test_a_server_leaves_and_takes_its_workers_along(home, tmp_path, cause):
    library = tmp_path / "library.py"
    library.touch()
    fault = BARE + f"sys.path.append({str(tmp_path)!r}); import library\n"
    if cause == "idle":
        fault += "lanes.POOLS['jobs'] = lanes.Lane(1, ())"
    with servers.running(home, JOBS, fault + "\nserver._VERSION_SECONDS = 0") as server:
        if cause == "home":
            shutil.rmtree(home.home)
        elif cause == "socket":
            os.unlink(servers.address(home, JOBS)["place"])
        elif cause == "code":
            library.write_text("# upgraded")
            assert client.warm(JOBS, 20) is None
        elif cause == "killed":
            server.kill()
        server.wait(30)
        wait_for(lambda: not home.processes())
    assert home.home.exists() == (cause != "home")
    assert cause == "killed" or not list(home.state.glob("runtime/*"))


def test_a_frozen_server_is_replaced_and_a_sound_one_is_not(home):
    with servers.running(home, JOBS, BARE) as server:
        spawn.warm_up(JOBS)
        wait_for(lambda: not list(home.state.glob("runtime/*.starting")))
        old = servers.address(home, JOBS)
        assert old["pid"] == server.pid
        server.send_signal(signal.SIGSTOP)
        spawn.warm_up(JOBS)
        wait_for(lambda: servers.address(home, JOBS) != old)
        assert not os.path.exists(old["place"])
        server.send_signal(signal.SIGCONT)
        assert server.wait(30) == 0
    assert client.warm(JOBS, 20)


def test_stopping_names_a_frozen_server_until_it_is_gone(home, monkeypatch):
    monkeypatch.setattr(stopping, "_STOPPING_SECONDS", 0.2)
    with servers.running(home, JOBS, BARE) as server:
        server.send_signal(signal.SIGSTOP)
        for _ in range(2):
            with pytest.raises(RadarError, match=f"do not react: {server.pid}"):
                stopping.stop(JOBS)
    stopping.stop(JOBS)
    assert not servers.files(home, JOBS)


def test_a_process_notices_that_it_was_upgraded(tmp_path, monkeypatch, request):
    (tmp_path / "upgraded_library.py").touch()
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(version, "_seen", {})
    monkeypatch.setattr(version, "_known", set())
    __import__("upgraded_library")
    # Later tests would take its missing file for an upgrade.
    request.addfinalizer(lambda: sys.modules.pop("upgraded_library"))
    version.check()
    shutil.copy2(tmp_path / "upgraded_library.py", tmp_path / "new")
    os.replace(tmp_path / "new", tmp_path / "upgraded_library.py")
    with pytest.raises(Unreachable, match="radar-hooks was upgraded; restart"):
        version.check()
