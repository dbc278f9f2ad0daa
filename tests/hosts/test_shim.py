"""The script that hosts with JavaScript hooks get: its file, and how it starts a hook."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support.machine import write_notes

from radar_hooks import hosts
from radar_hooks.core.errors import Refused
from radar_hooks.hosts import command
from radar_hooks.hosts.settings import interpreters, shim


@pytest.fixture
def host(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setenv("PI_CODING_AGENT_DIR", str(tmp_path))
    return hosts.load("pi")


def install(host):
    for change in host.layout.register(host):
        change.apply()


def uninstall(host):
    for path in (host.hooks_file, host.mcp_file):
        for change in host.layout.unregister(host, path):
            change.apply()


def problems(host):
    return host.layout.installed_hooks(host).problems


def test_the_commands_are_read_back_whatever_their_path_holds(host, monkeypatch):
    monkeypatch.setattr(sys, "executable", '/ä "x" `${y}`\\\n};\n\u2028/python')
    assert problems(host) == ["it is missing"]
    install(host)
    installed = host.layout.installed_hooks(host)
    assert installed.problems == []
    assert installed.commands == {event: command.hook("pi", event) for event in host.wire.events}
    assert host.layout.register(host) == []


def test_an_untouched_script_leaves_nothing_behind(host, monkeypatch):
    mine = '{\n    "mcpServers": {"mine": {"url": "x"}}\n}\n'
    host.mcp_file.write_text(mine)
    install(host)
    interpreters.remember()
    monkeypatch.setattr(sys, "executable", "/moved/python")
    install(host)
    assert "/moved/python" in host.hooks_file.read_text()
    uninstall(host)
    assert list(host.hooks_file.parent.iterdir()) == []
    assert host.mcp_file.read_text() == mine


@pytest.mark.parametrize("action", [install, uninstall])
@pytest.mark.parametrize("edit", ["// mine\n{}", "{}// mine\n"])
def test_an_edit_is_noticed_and_backed_up(host, action, edit):
    install(host)
    edited = edit.format(host.hooks_file.read_text())
    host.hooks_file.write_text(edited)
    assert problems(host) == ["it was edited"]
    action(host)
    (backup,) = host.hooks_file.parent.glob("*backup*")
    assert backup.read_text() == edited
    assert backup.suffix != ".js"  # the host would load it
    assert host.hooks_file.exists() == (action is install)


def test_the_script_of_another_release_is_noticed_and_replaced(host, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(shim.ShimLayout, "_code", lambda self: "// older\n")
        install(host)
    assert problems(host) == ["another release of radar-hooks wrote it"]
    install(host)
    assert problems(host) == []


@pytest.mark.parametrize(
    ("encoding", "expected"), [("utf-8-sig", []), ("utf-16", ["it is not saved as UTF-8"])]
)
def test_another_way_of_saving_is_no_edit(host, encoding, expected):
    install(host)
    host.hooks_file.write_text(host.hooks_file.read_text(), encoding, newline="\r\n")
    assert problems(host) == expected


def test_a_damaged_script_is_reported_and_replaced(host):
    install(host)
    host.hooks_file.write_bytes(host.hooks_file.read_bytes()[:300] + b"\x81\0\xff" * 99)
    assert "it was edited" in problems(host)
    assert "tool_call is not registered" in problems(host)
    install(host)
    assert problems(host) == []


def test_the_persons_file_of_the_same_name_stays(host):
    write_notes(host.folder, {host.hooks_file_name: "// mine\n"})
    with pytest.raises(Refused, match="not our script"):
        install(host)
    assert problems(host) == ["it is not our script"]
    uninstall(host)
    assert host.hooks_file.read_text() == "// mine\n"


SPLIT = """
import os, time
for byte in '{"a": "ü€"}'.encode():
    os.write(1, bytes([byte])); time.sleep(0.005)
"""
# The child holds the output open until the host has ended.
LEAVES_A_CHILD = """
import os, time
host = os.getppid()
os.write(1, b'{"a": 1}')
if not os.fork():
    while True:
        os.kill(host, 0); time.sleep(0.05)
"""
DEAF = "import signal, time; signal.signal(signal.SIGTERM, signal.SIG_IGN); time.sleep(600)"
PAYLOAD = {"text": "ü `$(x)` \n" * 50_000}  # more than a pipe holds


@pytest.mark.skipif(os.name == "nt", reason="one of the hooks forks")
def test_no_hook_can_make_the_script_fail_or_hold_the_host(tmp_path):
    node = Path(__file__).parents[2] / ".clients/node/bin/node"
    if not node.exists():
        node = shutil.which("node") or pytest.skip("Node is not installed")

    def python(code, milliseconds=600_000):
        return {"command": [sys.executable, "-I", "-S", "-c", code], "timeoutMs": milliseconds}

    hooks = {
        "echo": python("import sys; sys.stdout.buffer.write(sys.stdin.buffer.read())"),
        "split": python(SPLIT),
        "leaves a child": python(LEAVES_A_CHILD),
        "reads nothing": python("pass"),
        "junk": python("print('Warning: {')"),
        "null": python("print('null')"),
        "list": python("print('[1]')"),
        "flood": python("while True: print('x' * 9999)"),
        "hangs": python(DEAF, 300),
        "missing": {"command": [str(tmp_path / "gone")], "timeoutMs": 600_000},
        "folder": {"command": [str(tmp_path)], "timeoutMs": 600_000},
        "no command": {"command": []},
    }
    commands = [hooks["missing"]["command"], hooks["split"]["command"]]
    hooks["shared"] = {**hooks["missing"], "alternatives": commands}
    events = [*hooks, "unknown"]
    script = tmp_path / "script.mjs"
    script.write_text(
        f"const HOOKS = {json.dumps(hooks)};\n"
        + Path(shim.__file__).with_name("shim.js").read_text()
        + f"const calls = {json.dumps(events)}.map((e) => callHook(e, {json.dumps(PAYLOAD)}));\n"
        + "console.log(JSON.stringify(await Promise.all(calls)));\n"
    )
    done = subprocess.run([node, script], capture_output=True, timeout=60, start_new_session=True)
    assert (done.returncode, done.stderr) == (0, b"")
    expected = {event: {} for event in events}
    expected |= {"echo": PAYLOAD, "split": {"a": "ü€"}, "leaves a child": {"a": 1}}
    expected["shared"] = expected["split"]
    assert dict(zip(events, json.loads(done.stdout), strict=True)) == expected
