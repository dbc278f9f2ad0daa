"""Whatever breaks, a hook exits 0, and recall prints nothing."""

import os
import random
import shutil
import subprocess
import sys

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


def test_a_missing_index_is_rebuilt(machine):
    shutil.rmtree(machine.cache)
    assert_silent(machine.hook("UserPromptSubmit", prompt=NAS_PROMPT))
    machine.settle()
    wait_for(lambda: machine.ask(NAS_PROMPT))


@pytest.mark.parametrize("seed", range(4))
def test_a_damaged_index_is_never_heard_and_mends(machine, seed):
    chance = random.Random(seed)
    for file in sorted(machine.cache.rglob("tantivy/*.*")):
        data = file.read_bytes()
        if file.suffix in (".idx", ".term", ".store", ".fast") and (
            seed < 2 or chance.random() < 0.6
        ):
            file.write_bytes(
                data[:9] if seed == 0 else chance.randbytes(len(data) // 2) + data[len(data) // 2 :]
            )
    assert paths_in(machine.ask(NAS_PROMPT)) in ([], ["infra/nas-export.md"])
    machine.settle()
    assert machine.search("fstab") == ["infra/nas-export.md"]


def test_a_removed_package_blocks_nothing(machine, tmp_path):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "empty"], check=True)
    python = tmp_path / "empty" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    argv = [python, *machine.argv("UserPromptSubmit")[1:]]
    assert_silent(subprocess.run(argv, input=b"{}", env=machine.env, capture_output=True))


@pytest.mark.parametrize("fault", ["read-only", "full"])
def test_a_cache_that_cannot_be_written(bare, vault, drives, tmp_path, fault):
    (tmp_path / "disk").mkdir()
    disk = drives.mount(tmp_path / "disk")
    bare.install(vault)
    for name, folder in (("CACHE", bare.cache), ("STATE", bare.state)):
        shutil.copytree(folder, tmp_path / "disk" / name / "radar-hooks")
        bare.env[f"XDG_{name}_HOME"] = str(disk.path / name)
    disk.set(fault)
    assert paths_in(bare.ask(NAS_PROMPT)) in ([], ["infra/nas-export.md"])
    assert "cannot write the index" in bare.run("index", "--rebuild", code=3).stderr
    bare.settle()


def test_a_stalled_drive_piles_up_no_processes(bare, vault, drives):
    drive = drives.mount(vault)
    bare.install(drive.path)
    bare.use_default_deadlines()
    drive.set("stall")
    for _ in range(4):  # these would block until the stall ends if anything waited for the drive
        assert_silent(bare.hook("UserPromptSubmit", prompt=NAS_PROMPT))
        briefing = bare.briefing()
        assert "the measurement wins" in briefing
        assert "Could not look at the vault" in briefing
    assert len(bare.processes()) <= 2  # one worker for each kind of event
    assert bare.json("log")["outcomes"] == {"stalled": 3, "timeout": 1}
    assert "does not answer" in bare.run("search", "nas", code=3).stderr
    drive.set("stall", False)
    wait_for(lambda: bare.ask(NAS_PROMPT))
    bare.settle()


def test_the_prompt_path_imports_nothing_slow(machine):
    def imported(*modules):
        code = f"import sys; old = set(sys.modules); import {', '.join(modules)}; print(*set(sys.modules) - old)"
        return set(subprocess.check_output([sys.executable, "-I", "-c", code], text=True).split())

    front = {name.partition(".")[0] for name in imported("radar_hooks.events.front")}
    assert front - sys.stdlib_module_names == {"radar_hooks"}
    worker = imported("radar_hooks.events.worker", "radar_hooks.events.prompt")
    assert not worker & {"re", "json", "typing", "click", "yaml", "filelock", "radar_hooks.catalog"}
