import json
import subprocess
import sys

import pytest
from support.machine import snapshot, write_notes


def edit_settings(machine, change):
    settings = json.loads(machine.settings.read_text())
    change(settings, settings["hooks"]["UserPromptSubmit"][0]["hooks"][0])
    machine.settings.write_text(json.dumps(settings))


def prints(text):
    return lambda _, handler: handler.update(
        args=["-c", f"print({text!r}, end='') # radar_hooks.events.front"]
    )


def test_a_healthy_machine_passes_and_no_note_changes(machine, vault):
    notes = {path: data for path, data in snapshot(vault).items() if path.endswith(".md")}
    checks = {check["name"]: check for check in machine.json("doctor")["checks"]}
    assert any(note in checks["claude recall"]["detail"] for note in notes)
    assert {path: data for path, data in snapshot(vault).items() if path.endswith(".md")} == notes
    assert machine.json("log")["entries"] == []


BREAKAGES = {
    "zero bytes": prints(""),
    "other than one JSON object": prints("hello"),
    "no hookSpecificOutput": prints('{"additionalContext": "x"}'),
    "answer lacks": prints(
        '{"hookSpecificOutput": {"hookEventName": "UserPromptSubmit", "additionalContext": "x"}}'
    ),
    "cannot start": lambda _, handler: handler.update(command=sys.executable + "-gone"),
    "registered 2 times": lambda settings, handler: settings["hooks"]["UserPromptSubmit"].append(
        {"hooks": [handler]}
    ),
    "not registered": lambda settings, _: settings["hooks"].pop("SessionStart"),
    "disableAllHooks": lambda settings, _: settings.update(disableAllHooks=True),
    "`model` has the wrong type": lambda settings, _: settings.update(model=5),
    "`matcher` is not text": lambda settings, _: settings["hooks"].update(
        PreToolUse=[{"matcher": {}, "hooks": []}]
    ),
    "timeout '5'": lambda _, handler: handler.update(timeout="5"),
    "`if` field": lambda _, handler: handler.update({"if": "Bash(*)"}),
    "CLAUDE_CODE_SIMPLE": lambda settings, _: settings.update(env={"CLAUDE_CODE_SIMPLE": "1"}),
}


@pytest.mark.parametrize("cause", BREAKAGES)
def test_broken_settings_fail_with_their_cause(machine, cause):
    edit_settings(machine, BREAKAGES[cause])
    assert cause in machine.failed_checks()


def test_a_comment_in_the_settings_fails(machine):
    machine.settings.write_text("// mine\n" + machine.settings.read_text())
    assert "drops all of it" in machine.failed_checks()


def test_the_projects_settings_count_too(machine):
    write_notes(machine.project, {".claude/settings.json": '{"disableAllHooks": true}'})
    write_notes(machine.project, {".claude/settings.local.json": machine.settings.read_text()})
    failed = machine.failed_checks()
    assert "disableAllHooks" in failed and "a second time" in failed


def test_a_lagging_index_and_an_unreachable_vault_fail(machine, vault):
    write_notes(
        vault,
        {
            "reports/mine.md": "wombat",
            "reports/janitor.md": "---\nradar_report: generated\n---\nx\n",
        },
    )
    assert "lags behind the vault by 1 note" in machine.failed_checks()
    vault.rename(vault.with_name("away"))
    assert "vault: the vault" in machine.failed_checks()


def test_nothing_installed_fails(bare):
    assert "no vault is set" in bare.failed_checks()


def test_a_stalled_drive_does_not_hang_doctor(bare, vault, drives):
    drive = drives.mount(vault)
    bare.install(drive.path)
    bare.use_default_deadlines()
    drive.set("stall")
    assert "does not answer" in bare.failed_checks()


def test_a_host_needs_no_checks_of_its_own(machine):
    script = "from radar_hooks.doctor import client_checks as c, examination as e; from radar_hooks.cli import main; "
    script += "e._HOST_CHECKS.clear(); c._LAUNCHES.clear(); main()"
    argv = [sys.executable, "-c", script, "doctor", "--client", "--json"]
    checks = json.loads(
        subprocess.run(argv, env=machine.env, cwd=machine.project, capture_output=True).stdout
    )["checks"]
    assert "claude recall" in [check["name"] for check in checks]
    assert [check["detail"] for check in checks if not check["ok"]] == [
        "there is no mock model for Claude Code"
    ]
