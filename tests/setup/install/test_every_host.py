"""What `install`, `doctor` and `uninstall` must do for every host, without its client."""

import json
import re
from pathlib import Path

import pytest
from host_table import carries
from support import drivers
from support.machine import snapshot, write_notes

from radar_hooks import hosts

pytestmark = pytest.mark.parametrize("name", hosts.NAMES)
# Ours, and so no part of what must be restored.
OUR_FOLDERS = (".config/radar-hooks/", ".cache/radar-hooks/", ".local/state/radar-hooks/")


def files_of_hosts(machine):
    machine.settle()
    files = snapshot(machine.home)
    return {path: data for path, data in files.items() if not path.startswith(OUR_FOLDERS)}


def settings_files(machine, name):
    host = hosts.load(name)
    paths = {host.hooks_file, host.mcp_file}
    return sorted(machine.home / path.relative_to(Path.home()) for path in paths)


def test_install_doctor_reinstall_and_uninstall(fresh_machine, vault, name):
    machine = fresh_machine
    host = hosts.load(name)
    own = drivers.load(name).settings()
    write_notes(machine.home, own)
    before = files_of_hosts(machine)
    machine.allow_time()
    (machine.home / host.folder.relative_to(Path.home())).mkdir(parents=True, exist_ok=True)
    machine.run("install", "--vault", vault)  # it is found by its folder
    assert list(json.loads(machine.config.read_bytes())["hosts"]) == [name]
    installed = files_of_hosts(machine)
    for path in settings_files(machine, name):
        assert "radar_hooks" in path.read_text(encoding="utf-8")
    for path, content in own.items():
        assert installed[path].count(b"mine") == content.count("mine")

    checks = machine.json("doctor", code=None)["checks"]
    passed = {check["name"] for check in checks if check["ok"]}
    assert {f"{name} hooks", f"{name} recall"} <= passed
    for feature in ("briefing", "guard"):
        assert (f"{name} {feature}" in passed) == carries(host, feature)
    failed = [check for check in checks if not check["ok"]]
    # Only what `install` has left to the person may be missing.
    assert len(failed) == bool(host.advice), failed

    machine.run("install")
    assert files_of_hosts(machine) == installed
    machine.run("uninstall")
    left = files_of_hosts(machine)
    assert {path: left[path] for path in before} == before
    for path in left.keys() - before.keys():
        if ".radar-backup-" not in path:
            assert "radar" not in left[path].decode(), path


def test_broken_settings_are_refused_with_the_cause(fresh_machine, vault, name):
    for path in settings_files(fresh_machine, name):
        write_notes(path.parent, {path.name: '{"mine": [1, \n= oops'})
        before = files_of_hosts(fresh_machine)
        done = fresh_machine.run("install", "--vault", vault, "--host", name, code=None)
        assert done.returncode != 0
        assert path.name in done.stderr
        assert re.search("not valid (JSON|TOML)|not our script", done.stderr)
        assert files_of_hosts(fresh_machine) == before
        if path == settings_files(fresh_machine, name)[0]:
            every = [f"--host={other}" for other in hosts.NAMES]
            assert "--host" in fresh_machine.run("install", "--vault", vault, *every, code=1).stderr
        path.unlink()


def test_uninstall_minds_only_broken_settings_that_may_hold_our_entries(fresh_machine, name):
    for path in settings_files(fresh_machine, name):
        write_notes(path.parent, {path.name: '{"mine": [1, \n= oops'})
    before = files_of_hosts(fresh_machine)
    fresh_machine.run("uninstall")
    assert files_of_hosts(fresh_machine) == before

    servers = fresh_machine.home / hosts.load(name).mcp_file.relative_to(Path.home())
    servers.write_text('{"args": ["radar_hooks", \n= oops', encoding="utf-16")
    assert servers.name in fresh_machine.run("uninstall", code=1).stderr
