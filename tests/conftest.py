import gc
import os
import shutil
import sys
import tempfile
import threading
import time
from pathlib import Path
from unittest import mock

import pytest
from hypothesis import HealthCheck, settings
from support import in_process
from support.desk import browser, desk, desks, page  # noqa: F401 - fixtures
from support.drive import Drives
from support.machine import NOTES, InProcessMachine, Machine, write_notes

settings.register_profile(
    "quick",
    derandomize=True,
    max_examples=120,
    deadline=None,
    database=None,
    # The seed is fixed, but Hypothesis also draws constants from the modules that are loaded.
    # So a failure may depend on the tests that ran before. This prints how to repeat it alone.
    print_blob=True,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")

# No test sees more of the caller's environment: no host variable, no key, no real home.
_KEPT = ("PATH", "SYSTEMROOT", "COMSPEC", "PATHEXT", "TEMP", "TMP", "TMPDIR", "PYTEST_")
_NETWORK = (
    "PIP_",
    "UV_",
    "SSL_CERT_",
    "REQUESTS_CA",
    "HF_HUB_",
    "HF_ENDPOINT",
    "HTTP_PROXY",
    "HTTPS_PROXY",
)
# Tests with one of these marks or fixtures get machines that start real processes.
_WITH_PROCESSES = {"processes", "clients", "network", "drives", "browser"}
_MEMORY = "/dev/shm"
_BYTES_NEEDED = 2_000_000_000


def pytest_configure(config):
    config.addinivalue_line("markers", "processes: its machines start real processes")


def pytest_collection_finish():
    gc.freeze()  # or each collection of garbage would search all the modules and tests
    gc.set_threshold(50_000)


@pytest.fixture(scope="session", autouse=True)
def network_env(temporary_files_in_memory):
    """Replace the environment for the whole run. Yield what installers need to reach a registry."""
    before = dict(os.environ)
    home = tempfile.mkdtemp(prefix="radar-test-home-")
    os.environ.clear()
    os.environ.update(
        {name: value for name, value in before.items() if name.upper().startswith(_KEPT)}
    )
    os.environ.update(HOME=home, USERPROFILE=home, LOCALAPPDATA=home, LANG="C.UTF-8")
    os.environ["RADAR_COLD"] = "1"  # no server is started, unless a test asks for one
    yield {name: value for name, value in before.items() if name.upper().startswith(_NETWORK)}
    os.environ.clear()
    os.environ.update(before)
    shutil.rmtree(home, ignore_errors=True)


def _has_room_in_memory():
    if sys.platform != "linux" or not os.access(_MEMORY, os.W_OK):
        return False
    runs_programs = not os.statvfs(_MEMORY).f_flag & os.ST_NOEXEC
    return runs_programs and shutil.disk_usage(_MEMORY).free > _BYTES_NEEDED


@pytest.fixture(scope="session")
def temporary_files_in_memory(tmp_path_factory):
    """On a disk, each write and each index waits longer than it works."""
    tmp_path_factory.getbasetemp()  # it is chosen now, and stays on the disk
    if os.environ.get("PYTEST_ON_DISK") or not _has_room_in_memory():
        yield False
        return
    with (
        tempfile.TemporaryDirectory("", "radar-", _MEMORY, ignore_cleanup_errors=True) as top,
        mock.patch.object(tempfile, "tempdir", top),
    ):
        yield True


@pytest.fixture
def tmp_path(request, tmp_path_factory, temporary_files_in_memory):
    # The clients' sandboxes hide /dev, and installers fill much room.
    needs_disk = any(mark.name in ("clients", "network") for mark in request.node.iter_markers())
    if needs_disk or not temporary_files_in_memory:
        yield tmp_path_factory.mktemp("test")
        return
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        yield Path(folder)


@pytest.fixture(autouse=True)
def jobs_in_process(request):
    """This is for tests that call the product's functions, and not through a machine."""
    if _needs_processes(request):
        yield
        return
    with in_process.direct_calls():
        yield


@pytest.fixture
def no_waiting(monkeypatch):
    """Sleeping takes no time, and moves the monotonic clock. Other threads really sleep."""
    really_sleep, monotonic, ours = time.sleep, time.monotonic, threading.current_thread()
    skipped = 0

    def sleep(seconds):
        nonlocal skipped
        if threading.current_thread() is ours:
            skipped += seconds
        else:
            really_sleep(seconds)

    monkeypatch.setattr(time, "sleep", sleep)
    monkeypatch.setattr(time, "monotonic", lambda: monotonic() + skipped)


@pytest.fixture
def vault(tmp_path):
    return write_notes(tmp_path / "Meine Notizen ä", NOTES)


def _needs_processes(request):
    uses = {mark.name for mark in request.node.iter_markers()} | set(request.fixturenames)
    return bool(uses & _WITH_PROCESSES) or request.path.parent.name == "runtime"


@pytest.fixture
def new_machine(request, tmp_path):
    """Make machines by folder and name. They start processes only if the test needs that."""
    kind = Machine if _needs_processes(request) else InProcessMachine
    made = []

    def make(folder, name):
        made.append(kind(tmp_path / folder, name))
        return made[-1]

    yield make
    for machine in made:
        machine.settle()


@pytest.fixture
def fresh_machine(new_machine):
    """A machine on which nothing is installed yet."""
    return new_machine("home ü", "alpha")


@pytest.fixture
def machine(fresh_machine, vault):
    fresh_machine.install(vault)
    return fresh_machine


@pytest.fixture
def drives(tmp_path):
    mounts = Drives(tmp_path)
    yield mounts
    mounts.close()


@pytest.fixture
def second_machine(new_machine, machine, vault):
    """A second machine on the same vault."""
    second = new_machine("home two", "beta")
    second.install(vault)
    return second
