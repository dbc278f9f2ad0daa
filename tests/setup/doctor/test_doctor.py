import itertools
import json
import sys

import pytest
from support.machine import snapshot, write_notes

from radar_hooks import hosts
from radar_hooks.setup.doctor.hooks import check_hooks
from radar_hooks.vault.context import Context


def edit_settings(path, change):
    settings = json.loads(path.read_text())
    change(settings, settings["hooks"]["UserPromptSubmit"][0]["hooks"][0])
    path.write_text(json.dumps(settings))


def prints(text):
    return lambda _, handler: handler.update(
        args=["-c", f"print({text!r}, end='') # radar_hooks.events.front"]
    )


def answers_rightly(settings, handler):
    specific = {"hookEventName": "UserPromptSubmit", "additionalContext": "- a.md:1 a"}
    prints(json.dumps({"hookSpecificOutput": specific}))(settings, handler)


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
def test_broken_settings_fail_with_their_cause(tmp_path, monkeypatch, cause):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    host = hosts.load("claude")
    for change in host.layout.register(host):
        change.apply()

    def failures():
        found = list(host.checks(host, tmp_path))
        context = Context.of(tmp_path)
        # The second check calls the prompt hook. The later ones are not needed.
        found += itertools.islice(check_hooks(host, context, {"path": "a.md", "prompt": "a"}), 2)
        assert all(check.fix for check in found if not check.ok)
        return " | ".join(check.detail for check in found if not check.ok)

    edit_settings(host.hooks_file, answers_rightly)
    assert failures() == ""
    edit_settings(host.hooks_file, BREAKAGES[cause])
    assert cause in failures()


def test_a_comment_in_the_settings_fails(machine):
    machine.settings.write_text("// mine\n" + machine.settings.read_text())
    assert "drops all of it" in machine.failed_checks()


def test_the_projects_settings_count_too(machine):
    write_notes(machine.project, {".claude/settings.json": '{"disableAllHooks": true}'})
    write_notes(machine.project, {".claude/settings.local.json": machine.settings.read_text()})
    failed = machine.failed_checks()
    assert "disableAllHooks" in failed
    assert "a second time" in failed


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


def test_nothing_installed_fails(fresh_machine):
    assert "no vault is set" in fresh_machine.failed_checks()


@pytest.mark.slow
def test_a_stalled_drive_does_not_hang_doctor(fresh_machine, vault, drives):
    drive = drives.mount(vault)
    fresh_machine.install(drive.path)
    fresh_machine.use_default_deadlines()
    drive.set("stall")
    assert "does not answer" in fresh_machine.failed_checks()
