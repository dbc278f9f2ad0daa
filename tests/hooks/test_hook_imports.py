"""The hooks that run before every prompt and around every tool call import nothing slow.

Nor does a briefing that has been prepared.
"""

import json
import os
import subprocess
import sys

import pytest
from support.git import commit, git
from support.machine import NAS_PROMPT, REPOSITORY

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the worker is watched through fork")
SLOW = {"re", "json", "typing", "enum", "dataclasses", "pathlib", "subprocess", "traceback"}
# The front and its worker both end in os._exit, and each notes its modules there.
WATCHED_HOOK = """
import os, sys
sys.path[:] = {search_path!r}
leave = os._exit
def note_and_leave(code):
    with open({report!r}, "a") as report:
        report.write(" ".join(sys.modules) + " ")
    leave(code)
os._exit = note_and_leave
from radar_hooks.events.front import main
main()
"""


def run_watched(machine, event, **fields):
    report = machine.project / "modules.txt"
    report.write_text("")
    code = WATCHED_HOOK.format(search_path=[str(REPOSITORY), *sys.path], report=str(report))
    payload = {"session_id": "one", "cwd": str(machine.project), **fields}
    # Without -S, what an editable install imports at start-up would pass for ours.
    argv = [sys.executable, "-I", "-S", "-c", code, "claude", event]
    done = subprocess.run(
        argv, input=json.dumps(payload).encode(), env=machine.env, capture_output=True
    )
    machine.settle()
    modules = set(report.read_text().split())
    packages = {name.partition(".")[0] for name in modules}
    assert packages & SLOW == set()
    assert packages - sys.stdlib_module_names <= {"__main__", "radar_hooks", "tantivy"}
    return done.stdout.decode(), modules


def test_the_frequent_hooks_import_nothing_slow(machine, vault):
    printed, modules = run_watched(machine, "UserPromptSubmit", prompt=NAS_PROMPT)
    assert "nas-export.md" in printed
    assert "radar_hooks.hooks.prompt.prompt" in modules

    command = f"cd '{vault}' && cat dev/api.md | sort > /tmp/sorted.txt"
    call = {"tool_name": "Bash", "tool_input": {"command": command}}
    printed, modules = run_watched(machine, "PreToolUse", **call)
    assert printed == ""
    assert "radar_hooks.hooks.guard.snapshots" in modules
    assert "tantivy" not in modules

    printed, modules = run_watched(machine, "PostToolUse", **call)
    assert printed == ""
    assert "radar_hooks.hooks.guard.after_tool" in modules
    assert "radar_hooks.hooks.guard.shell_syntax" not in modules

    printed, modules = run_watched(machine, "PostToolUse", **call, tool_response={"stdout": "ok"})
    assert printed == ""
    assert {"tantivy", "radar_hooks.hooks.tool.reminder"}.isdisjoint(modules)

    error = "Exit code 1\ngetUserId throws E_ACCES when the session cookie has expired"
    printed, modules = run_watched(machine, "PostToolUseFailure", **call, error=error)
    assert "dev/api.md" in printed


def test_the_first_briefing_after_a_session_imports_nothing_slow(machine):
    commit(machine.project, {"a.py": "1"})
    git(machine.project, "remote", "add", "origin", "https://example.org/team/shop.git")
    machine.run("board", "add", "Oil the door", "--finding", "x", "--done-when", "y")
    machine.run("checkpoint", "Login works")
    machine.hook("SessionEnd")
    machine.settle()
    printed, modules = run_watched(machine, "SessionStart", source="startup")
    assert "Oil the door" in printed
    assert "Login works" in printed
    assert "radar_hooks.hooks.briefing.prepared" in modules
