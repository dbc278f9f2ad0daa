"""The post-tool hook hears of the files that a host's own tools read and change."""

import re

import pytest
from support.machine import write_notes

from radar_hooks import hosts
from radar_hooks.hosts.settings.layout import Layout, tool_pattern

READS = [
    ("claude", "Read", {"file_path": "a b.sql", "offset": 3}),
    ("gemini", "read_file", {"file_path": "a b.sql"}),
    ("qwen", "read_file", {"file_path": "a b.sql"}),
    ("copilot", "Read", {"path": "a b.sql"}),
    ("copilot", "Edit", {"command": "view", "path": "a b.sql"}),
    ("opencode", "read", {"filePath": "a b.sql"}),
    ("kilo", "read", {"filePath": "a b.sql"}),
    ("pi", "read", {"path": "@a b.sql"}),
]


def after_tools(host):
    return tool_pattern(hosts.find(host), "post-tool", Layout.our_tools)


@pytest.mark.parametrize(("host", "tool", "given"), READS)
def test_a_read_names_its_file_and_writes_none(host, tool, given):
    event = hosts.find(host).parse({"tool_name": tool, "tool_input": given})
    assert (event["read_paths"], event["paths"]) == (["a b.sql"], [])
    assert re.fullmatch(after_tools(host), tool)


def test_other_tools_start_no_hook():
    assert re.search(after_tools("claude"), "Write")
    assert not re.search(after_tools("claude"), "TodoWrite")


def test_the_matcher_that_codex_has_trusted_stays():
    """Its trust is a hash of the handler and the matcher."""
    assert after_tools("codex") == "Bash|mcp_.*radar.*"


def test_a_patch_of_codex_brings_the_note_once_from_the_hook_before_it(machine, vault):
    write_notes(vault, {"pool.md": "---\nwhen: [pool.ini]\n---\nThe licence fixes the size.\n"})
    machine.run("index")
    patch = "*** Begin Patch\n*** Add File: pool.ini\n+size = 9\n*** End Patch\n"
    call = {"tool_name": "apply_patch", "tool_input": {"command": patch}}
    assert "The licence fixes the size." in machine.hook_of("codex", "PreToolUse", **call)
    assert not machine.hook_of("codex", "PreToolUse", **call)


@pytest.mark.parametrize("host", ["claude", "pi"])
def test_doctor_asks_for_install_where_file_tools_are_left_out(machine, vault, host, monkeypatch):
    with monkeypatch.context() as earlier_release:
        earlier_release.setattr(hosts.find(host), "read_tools", ())
        earlier_release.setattr(hosts.find(host), "calls_after_edits", False)
        machine.run("install", "--vault", vault, "--host", host)

    def check():
        checks = machine.json("doctor", code=None)["checks"]
        return next(check for check in checks if check["name"] == f"{host} hooks")

    stale = check()
    assert not stale["ok"]
    assert "install" in stale["fix"]
    machine.run("install")
    assert check()["ok"]
