"""The person's settings, when they are read-only, shared, tuned by hand or written meanwhile."""

import json
import os
import sys
import tomllib

import pytest
from support.machine import snapshot, write_notes

from radar_hooks import hosts
from radar_hooks.core.errors import NotWritten, Refused
from radar_hooks.hosts.settings import interpreters
from radar_hooks.hosts.settings.settings_file import Change
from radar_hooks.setup.install import machine
from radar_hooks.vault.context import Context

pytestmark = pytest.mark.skipif(os.name == "nt", reason="needs symlinks and POSIX paths")
THREE = ("claude", "codex", "gemini")


@pytest.fixture
def switch_to(tmp_path, monkeypatch):
    def switch(name, environment="env"):
        home = tmp_path / name
        home.mkdir(exist_ok=True)
        monkeypatch.setenv("HOME", str(home))
        monkeypatch.setattr(sys, "executable", f"{home}/{environment}/bin/python")
        return home

    return switch


@pytest.fixture
def install(vault, monkeypatch):
    monkeypatch.setenv("RADAR_IN_PROCESS", "1")  # the interpreter that is installed does not exist

    def run(*names):
        plan = machine.Installation(str(vault), names)
        plan.prepare_vault(create=True, dry_run=False)
        plan.register(dry_run=False)
        Context.load()  # as the command does, which notes that no migration is due

    return run


@pytest.mark.parametrize("name", [".codex/config.toml", ".gemini/settings.json"])
def test_a_read_only_file_stops_install_and_uninstall_before_any_write(switch_to, install, name):
    home = write_notes(switch_to("a"), {name: ""})
    (home / name).chmod(0o444)
    before = snapshot(home)
    with pytest.raises(Refused, match="read-only"):
        install(*THREE)
    assert snapshot(home) == before
    (home / name).chmod(0o644)
    install(*THREE)
    (home / name).chmod(0o444)
    before = snapshot(home)
    install(*THREE)  # it has nothing to change there
    with pytest.raises(Refused, match="read-only"):
        machine.remove((), dry_run=False)
    assert snapshot(home) == before


@pytest.mark.parametrize("removing", [False, True])
def test_a_failure_at_any_write_leaves_everything_as_it_was(
    switch_to, install, monkeypatch, removing
):
    files = {".claude/settings.json": '{"a":1}', ".codex/config.toml": "b = 2\n"}
    home = write_notes(switch_to("a"), files)
    if removing:
        install("claude", "codex")

    def settings():
        return {name: data for name, data in snapshot(home).items() if "/state/" not in name}

    before = settings()
    apply = Change.apply
    countdown = 0

    def fail_once(change, keep_backup=True):
        nonlocal countdown
        countdown -= 1
        if countdown == 0:
            raise NotWritten("the disk is full", "Make room.")
        return apply(change, keep_backup)

    monkeypatch.setattr(Change, "apply", fail_once)
    for failing in range(1, 100, 2):
        countdown = failing
        try:
            machine.remove((), dry_run=False) if removing else install("claude", "codex")
        except NotWritten:
            assert settings() == before
        else:
            break
    assert 10 < failing < 99


def test_a_server_that_a_running_client_drops_meanwhile_is_added_again(
    switch_to, install, monkeypatch
):
    home = switch_to("a")

    def client_saves(*_):
        (home / ".claude.json").write_text('{"starts": 2}')
        return []

    monkeypatch.setattr(machine.permissions, "grant", client_saves)
    install("claude")
    assert list(json.loads((home / ".claude.json").read_text())) == ["starts", "mcpServers"]


@pytest.mark.parametrize("name", hosts.NAMES)
def test_machines_that_share_settings_each_keep_their_entries(switch_to, install, tmp_path, name):
    host = hosts.load(name)
    (tmp_path / "dotfiles").mkdir()

    def pythons():
        installed = host.layout.installed_hooks(host)
        assert not installed.problems
        assert all(sys.executable in " ".join(argv) for argv in installed.commands.values())
        assert host.layout.installed_server(host).command == sys.executable
        text = host.hooks_file.read_text()
        return {place for place in ("a/env", "b/env", "c/env", "a/new") if f"/{place}/" in text}

    for home in "abc":
        switch_to(home)
        host.folder.parent.mkdir(exist_ok=True)
        host.folder.symlink_to(tmp_path / "dotfiles")
        install(name)
    switch_to("a", "new")
    install(name)
    assert pythons() == {"a/new", "b/env", "c/env"}
    machine.remove((), dry_run=False)
    switch_to("b")
    assert pythons() == {"b/env", "c/env"}


def test_an_earlier_releases_python_is_known_from_the_plugins_pointer(switch_to, install):
    home = switch_to("a")
    install("claude", "codex")
    os.remove(interpreters.record_path())
    switch_to("a", "new")
    install("claude")
    install("codex")
    assert "/a/env/" not in (home / ".codex/hooks.json").read_text()


@pytest.mark.parametrize(("timeout", "kept"), [(45, 45), (2, 2), (0, 10), ("long", 10)])
def test_a_timeout_set_by_hand_stays_unless_it_breaks_the_hook(switch_to, install, timeout, kept):
    path = switch_to("a") / ".claude/settings.json"
    install("claude")
    values = json.loads(path.read_text())
    handler = values["hooks"]["SessionStart"][0]["hooks"][0]
    handler |= {"timeout": timeout, "statusMessage": "Reading"}
    path.write_text(json.dumps(values))
    install("claude")
    handler["timeout"] = kept
    assert json.loads(path.read_text()) == values


@pytest.mark.parametrize("removing", [False, True])
def test_codex_gets_back_the_settings_that_were_displaced(switch_to, install, removing):
    home = switch_to("a")
    damaged = f"""mcp_servers.docs.command = "docs"

[mcp_servers.radar]
command = "{sys.executable}"
args = ["-I", "-m", "radar_hooks", "mcp"]
startup_timeout_sec = 30
sandbox_mode = "read-only"
features.fast = true
mcp_servers.docs.args = ["x"]

[profiles.a]
model = "m"
"""
    write_notes(home, {".codex/config.toml": damaged})
    host = hosts.load("codex")
    assert "settings of yours" in host.layout.installed_hooks(host).problems[-1]
    machine.remove((), dry_run=False) if removing else install("codex")
    values = tomllib.loads(host.mcp_file.read_text())
    ours = values["mcp_servers"].pop("radar", {})
    assert list(ours) == ([] if removing else ["command", "args", "startup_timeout_sec"])
    assert values == {
        "mcp_servers": {"docs": {"command": "docs", "args": ["x"]}},
        "sandbox_mode": "read-only",
        "features": {"fast": True},
        "profiles": {"a": {"model": "m"}},
    }


def test_no_skill_takes_the_name_of_a_hosts_own_command(switch_to, install):
    skills = switch_to("a") / ".qwen/skills"
    install("qwen")
    assert not (skills / "remember").exists()
    assert "\nname: radar-remember\n" in (skills / "radar-remember/SKILL.md").read_text()
