import json
import time

import pytest
from support.machine import NAS_PROMPT, write_notes

from radar_hooks import hosts
from radar_hooks.hosts import acting, past
from radar_hooks.hosts.qwen import checks

WIRE = hosts.find("qwen")
SPEC = hosts.load("qwen")


def report(command, output, code, signal="(none)"):
    return (
        f"Command: {command}\nDirectory: (root)\nOutput: {output}\nError: (none)\n"
        f"Exit Code: {code}\nSignal: {signal}\nProcess Group PGID: (none)"
    )


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("QWEN_HOME", str(tmp_path / "qwen"))
    monkeypatch.setenv("QWEN_CODE_SYSTEM_SETTINGS_PATH", str(tmp_path / "system.json"))
    return tmp_path / "qwen"


@pytest.mark.parametrize(
    ("fields", "prompt"),
    [
        ({"prompt": "see @a.py\ncontent of a.py", "submitted_prompt": "see @a.py"}, "see @a.py"),
        ({"prompt": "typed in Vim mode"}, "typed in Vim mode"),
        ({"prompt": "why a log", "submitted_prompt": "why [Pasted Content 5 chars]"}, "why a log"),
    ],
)
def test_the_prompt_is_what_the_person_gave(fields, prompt):
    assert WIRE.parse(fields)["prompt"] == prompt


def test_the_prompt_event_after_a_tool_result_is_no_prompt(machine):
    assert machine.hook_of("qwen", "UserPromptSubmit", prompt="") == ""
    assert machine.last_outcome() == "skipped"
    assert "nas-export.md" in machine.hook_of("qwen", "UserPromptSubmit", prompt=NAS_PROMPT)


@pytest.mark.parametrize(
    ("command", "said", "result"),
    [
        ("make", report("make", "a\nb", 2), ("failed", "a\nb")),
        ("make", report("make", "(empty)", 0), ("succeeded", "")),
        ("make", report("make", "a", 0) + "\n\nA hint.", ("succeeded", "a")),
        ("x", report("x", "Error: a\nExit Code: 1", 0), ("succeeded", "Error: a\nExit Code: 1")),
        ("cat <<E\nOutput: a\nE", report("cat <<E\nOutput: a\nE", "b", 1), ("failed", "b")),
        ("make", report("make", "a", "(none)", 15), ("unknown", "")),
        ("make", "Command was cancelled by user before it could complete.", ("unknown", "")),
    ],
)
def test_how_a_command_ended(command, said, result):
    call = {"tool_name": "run_shell_command", "tool_input": {"command": command}}
    for fields in ({"error": said}, {"tool_response": {"llmContent": said}}):
        event = WIRE.parse(call | fields)
        assert (event["ending"], event["output"]) == result


def test_the_end_of_an_answer_is_no_compaction():
    assert not WIRE.really_compacts(WIRE.parse({"hook_event_name": "Stop"})["trigger"])
    assert WIRE.really_compacts("auto")


def test_its_shell_signs_as_qwen(monkeypatch):
    monkeypatch.setenv("QWEN_CODE", "1")
    assert acting.current("alpha") == acting.agent("alpha", "qwen-code")


def record(kind, *parts, **more):
    values = {"type": kind, "cwd": "/work/my-shop", **more, "message": {"parts": parts}}
    return json.dumps(values, separators=(",", ":")) + "\n"


def tool(name, given, **response):
    identity = str(given)
    call = record("assistant", {"functionCall": {"id": identity, "name": name, "args": given}})
    result = {"id": identity, "name": name, "response": response}
    return call + record("tool_result", {"functionResponse": result})


CONVERSATION = (
    record("user", {"text": "why?"}, {"text": "<qwen:user-prompt-submit-context>\nours"})
    + tool("read_file", {"file_path": "/v/a.md"}, output="a")
    + tool("read_file", {"file_path": "/v/refused.md"}, error="no")
    + tool("tool_call", {"name": "mcp__radar__read", "arguments": {"note": "b"}}, output="b")
    + tool("run_shell_command", {"command": "make"}, error=report("make", "no rule", 2))
    + tool("run_shell_command", {"command": "rm x"}, error="The call was denied.")
    + tool("edit", {"file_path": "Makefile"}, output="done")
    + record("assistant", {"text": "hm", "thought": True}, {"text": "because"})
    + record("user", {"text": "a task has ended"}, subtype="notification")
)
CHAT = "projects/-work-my-shop/chats/one.jsonl"


def test_a_transcript_gives_what_was_said_opened_and_run(folder):
    path = write_notes(folder, {CHAT: CONVERSATION}) / CHAT
    assert [turn.text for turn in hosts.reader_for("qwen").turns(str(path))] == ["why?", "because"]
    tail = hosts.reader_for("qwen").read(str(path), 0, 0, time.time() + 60)
    assert (tail.prompt, tail.answer, tail.has_forgotten) == ("why?", "because", False)
    opened = [look.file or look.note for look in tail.looks]
    assert [name for name in opened if name] == ["b", "/v/a.md"]
    assert past.transcripts(SPEC) == [path]
    ran, edited, said = past.steps(SPEC, path)
    assert (ran.command, ran.output, ran.failed) == ("make", "no rule", True)
    assert (edited, said) == (past.Edited("Makefile"), past.Said("because"))

    path.write_text(CONVERSATION + record("system", subtype="chat_compression"))
    assert hosts.reader_for("qwen").read(str(path), 0, 0, time.time() + 60).has_forgotten


def test_memory_follows_the_runtime_folder(folder, tmp_path, monkeypatch):
    monkeypatch.setenv("QWEN_RUNTIME_DIR", str(tmp_path / "moved"))
    files = {CHAT: CONVERSATION, "projects/-work-my-shop/memory/a.md": "a", "memories/b.md": "b"}
    write_notes(tmp_path / "moved", files)
    found = [(file.path.name, file.project) for file in past.memory_files(SPEC)]
    assert found == [("a.md", "my-shop"), ("b.md", "")]


@pytest.mark.parametrize(
    ("user", "project", "problem"),
    [
        ({}, {}, ""),
        ({"disableAllHooks": True}, {}, "disableAllHooks"),
        ({}, {"disableAllHooks": True}, "disableAllHooks"),
        ({"disableAllHooks": True}, {"disableAllHooks": False}, ""),
        ({"tools": {"executionSandbox": {"network": "open"}}}, {}, "executionSandbox"),
        ({"mcp": {"excluded": ["rad*"]}}, {}, "mcp.excluded"),
        ({"mcp": {"allowed": ["other"]}}, {}, "mcp.allowed"),
        ({"mcp": {"allowed": ["radar"]}}, {}, ""),
    ],
)
def test_doctor_names_what_turns_us_off(folder, tmp_path, user, project, problem):
    write_notes(folder, {"settings.json": json.dumps(user)})
    write_notes(tmp_path, {".qwen/settings.json": json.dumps(project)})
    (check,) = checks.check_settings(SPEC, tmp_path)
    assert check.ok == (not problem)
    assert problem in check.detail


def test_doctor_names_safe_mode(folder, tmp_path, monkeypatch):
    monkeypatch.setenv("QWEN_CODE_SAFE_MODE", "True")
    (check,) = checks.check_settings(SPEC, tmp_path)
    assert not check.ok
    assert "QWEN_CODE_SAFE_MODE" in check.detail


def test_windows_is_told_to_use_powershell(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("sys.platform", "win32")
        groups = SPEC.layout.groups(SPEC)
    assert {group["hooks"][0]["shell"] for group in groups.values()} == {"powershell"}


def test_uninstall_leaves_commented_settings_as_they_were(fresh_machine, vault):
    mine = '{\n  // mine\n  "permissions": {"allow": ["Bash(ls)"]} /* too */\n}\n'
    settings = write_notes(fresh_machine.home / ".qwen", {"settings.json": mine}) / "settings.json"
    fresh_machine.allow_time()
    fresh_machine.run("install", "--vault", vault)
    assert "mcp__radar__search" in settings.read_text()
    fresh_machine.run("doctor")
    fresh_machine.run("uninstall")
    assert settings.read_text() == mine
