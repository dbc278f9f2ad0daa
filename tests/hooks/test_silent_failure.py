"""Whatever breaks, a hook exits 0, and recall prints nothing."""

import json
import os
import random
import shutil
import subprocess
import sys
import time

import pytest
from support.machine import NAS_PROMPT, paths_in, snapshot, wait_for


def assert_silent(done):
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")


def assert_both_silent(machine):
    assert_silent(machine.hook("UserPromptSubmit", prompt=NAS_PROMPT))
    assert_silent(machine.hook("SessionStart", source="startup"))


@pytest.mark.parametrize("mount_point_stays", [False, True])
def test_a_vault_that_is_gone_leaves_the_index_as_it_was(machine, vault, mount_point_stays):
    index = snapshot(machine.cache)
    away = vault.rename(vault.with_name("away"))
    if mount_point_stays:
        vault.mkdir()
    assert_silent(machine.hook("UserPromptSubmit", prompt=NAS_PROMPT))
    assert "Could not look at the vault" in machine.briefing()
    assert machine.last_outcome() == "vault-unreachable"
    assert "unreachable" in machine.run("index", code=3).stderr
    assert "unreachable" in machine.run("search", "nas", code=3).stderr
    assert snapshot(machine.cache) == index
    shutil.rmtree(vault, ignore_errors=True)
    away.rename(vault)
    assert machine.ask(NAS_PROMPT)


@pytest.mark.processes
def test_a_bad_config(machine):
    for content in (
        b"",
        b"{",
        b"[]",
        b'{"vault": 3}',
        b'{"vault": "/x", "deadline_ms": "soon"}',
        b"\0\xff" * 50,
    ):
        machine.config.write_bytes(content)
        assert_both_silent(machine)
    machine.config.unlink()
    assert_both_silent(machine)
    assert machine.last_outcome() == "bad-config"


@pytest.mark.processes
def test_bad_input(machine):
    for raw in (
        b"",
        b"{",
        b"[]",
        b"null",
        b'{"prompt": 5}',
        b"\xff\xfe\0",
        b"[" * 100_000,
        b" " * 20_000_000,
    ):
        assert_silent(machine.hook("UserPromptSubmit", raw=raw))
    assert machine.last_outcome() == "bad-input"


def test_stdin_that_is_never_closed(machine):
    machine.run("config", "deadline_ms", 200)
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(machine.argv("UserPromptSubmit"), env=machine.env, **pipes) as hook:
        assert (hook.wait(30), hook.stdout.read(), hook.stderr.read()) == (0, b"", b"")


def stop_refreshes(machine):
    """A routine refresh would mend the index too, and so hide a hook that does not."""
    machine.settle()
    (index,) = machine.cache.glob("index-*")
    (index / "refresh.json").write_text(json.dumps({"at": time.time(), "seconds": 1000}))
    return index


def assert_silent_once_and_then_mended(machine):
    assert_silent(machine.hook("UserPromptSubmit", prompt=NAS_PROMPT))
    machine.settle()
    assert paths_in(wait_for(lambda: machine.ask(NAS_PROMPT))) == ["infra/nas-export.md"]


def test_the_hook_has_a_missing_index_rebuilt(machine):
    index = stop_refreshes(machine)
    (index / "state.json").unlink()
    assert_silent_once_and_then_mended(machine)


@pytest.mark.parametrize(
    ("suffix", "damage"),
    [
        ("store", "garbled"),
        pytest.param("term", "garbled", marks=pytest.mark.slow),
        pytest.param("idx", "cut", marks=pytest.mark.slow),
        pytest.param("fast", "cut", marks=pytest.mark.slow),
    ],
)
@pytest.mark.processes
def test_the_hook_has_a_damaged_index_rebuilt(machine, suffix, damage):
    for file in stop_refreshes(machine).rglob(f"tantivy/*.{suffix}"):
        data = file.read_bytes()
        before = file.stat()
        half = len(data) // 2
        if damage == "cut":
            file.write_bytes(data[:9])
        else:
            file.write_bytes(random.Random(0).randbytes(half) + data[half:])
        os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert_silent_once_and_then_mended(machine)


@pytest.mark.skipif(os.name == "nt", reason="the worker inherits the bug through fork")
@pytest.mark.parametrize(
    "broken", ["prompt.handle", pytest.param("cold._result", marks=pytest.mark.slow)]
)
def test_a_bug_leaves_a_traceback_without_the_prompt_and_rebuilds_nothing(machine, broken):
    index = stop_refreshes(machine)
    generation = json.loads((index / "state.json").read_bytes())["generation"]
    code = (
        "from radar_hooks.events import front\n"
        "from radar_hooks.hooks import cold; from radar_hooks.hooks.prompt import prompt\n"
        "def planted_bug(*args):\n"
        "    raise KeyError(repr(args))\n"
        f"{broken} = planted_bug\n"
        "front.main()"
    )
    (machine.project / "hook.py").write_text(code)
    argv = [sys.executable, machine.project / "hook.py", "claude", "UserPromptSubmit"]
    payload = json.dumps({"prompt": "where is the wombat?"}).encode()
    assert_silent(subprocess.run(argv, input=payload, env=machine.env, capture_output=True))
    machine.settle()
    log = machine.state / "crashes.log"
    assert "in planted_bug" in log.read_text()
    assert "wombat" not in log.read_text()
    (entry,) = machine.json("log")["entries"]
    assert entry["outcome"] == "bug"
    assert str(log) in entry["error"]
    assert "wombat" not in entry["error"]
    assert json.loads((index / "state.json").read_bytes())["generation"] == generation


def test_a_removed_package_blocks_nothing(machine, tmp_path):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "empty"], check=True)
    python = tmp_path / "empty" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    argv = [python, *machine.argv("UserPromptSubmit")[1:]]
    assert_silent(subprocess.run(argv, input=b"{}", env=machine.env, capture_output=True))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("fault", "recalled"), [("read-only", []), ("full", ["infra/nas-export.md"])]
)
def test_a_cache_that_cannot_be_written(fresh_machine, vault, drives, tmp_path, fault, recalled):
    (tmp_path / "disk").mkdir()
    disk = drives.mount(tmp_path / "disk")
    fresh_machine.install(vault)
    for name, folder in (("CACHE", fresh_machine.cache), ("STATE", fresh_machine.state)):
        shutil.copytree(folder, tmp_path / "disk" / name / "radar-hooks")
        fresh_machine.env[f"XDG_{name}_HOME"] = str(disk.path / name)
    disk.set(fault)
    assert paths_in(fresh_machine.ask(NAS_PROMPT)) == recalled
    assert "cannot write the index" in fresh_machine.run("index", "--rebuild", code=3).stderr
    fresh_machine.settle()


@pytest.mark.slow
def test_a_stalled_drive_piles_up_no_processes(fresh_machine, vault, drives):
    drive = drives.mount(vault)
    fresh_machine.install(drive.path)
    fresh_machine.use_default_deadlines()
    drive.set("stall")
    for _ in range(4):  # these would block until the stall ends if anything waited for the drive
        assert_silent(fresh_machine.hook("UserPromptSubmit", prompt=NAS_PROMPT))
        briefing = fresh_machine.briefing()
        assert "the measurement wins" in briefing
        assert "Could not look at the vault" in briefing
    assert len(fresh_machine.processes()) <= 2  # one worker for each kind of event
    assert fresh_machine.json("log")["outcomes"] == {"stalled": 3, "timeout": 1}
    assert "does not answer" in fresh_machine.run("search", "nas", code=3).stderr
    drive.set("stall", False)
    wait_for(lambda: fresh_machine.ask(NAS_PROMPT))
    fresh_machine.settle()
