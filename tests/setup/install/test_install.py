import json
import os
import sys

import pytest
from support.machine import NAS_PROMPT, REPOSITORY, snapshot, write_notes

FOREIGN = {
    "model": "größer",
    "hooks": {"UserPromptSubmit": [{"hooks": [{"type": "command", "command": "true"}]}]},
}


def test_install_keeps_what_is_foreign_and_uninstall_restores_it(fresh_machine, vault):
    original = json.dumps(FOREIGN).encode("utf-8-sig")
    write_notes(fresh_machine.home, {".claude/settings.json": original})
    assert "is now shown:\n- " in fresh_machine.install(vault).stdout
    installed = fresh_machine.settings.read_bytes()
    fresh_machine.run("install")
    assert fresh_machine.settings.read_bytes() == installed
    assert [
        backup.read_bytes() for backup in fresh_machine.settings.parent.glob("settings.json.*")
    ] == [original]
    assert (
        json.loads(installed)["hooks"]["UserPromptSubmit"][:-1]
        == FOREIGN["hooks"]["UserPromptSubmit"]
    )
    notes = snapshot(vault)
    fresh_machine.run("uninstall")
    assert json.loads(fresh_machine.settings.read_bytes()) == FOREIGN
    assert snapshot(vault) == notes


@pytest.mark.parametrize(
    "content", ['{"a": 1,}', "// hi\n{}", "[]", '{"hooks": []}', '{"hooks": {"SessionStart": 1}}']
)
def test_settings_that_cannot_be_parsed_are_refused_before_anything_is_written(
    fresh_machine, vault, content
):
    write_notes(fresh_machine.home, {".claude/settings.json": content})
    before = snapshot(fresh_machine.home), snapshot(vault)
    assert "settings.json" in fresh_machine.run("install", "--vault", vault, code=1).stderr
    assert (snapshot(fresh_machine.home), snapshot(vault)) == before


def test_an_empty_folder_needs_create(fresh_machine, tmp_path):
    assert "--create" in fresh_machine.run("install", "--vault", tmp_path / "new", code=1).stderr
    (tmp_path / "new").mkdir()
    assert "--create" in fresh_machine.run("install", "--vault", tmp_path / "new", code=1).stderr
    assert "- welcome.md:" in fresh_machine.install(tmp_path / "new", "--create").stdout
    fresh_machine.run("doctor")


def test_a_dry_run_writes_nothing(fresh_machine, vault):
    before = snapshot(vault)
    assert (
        str(fresh_machine.settings)
        in fresh_machine.run("install", "--vault", vault, "--dry-run").stdout
    )
    assert not snapshot(fresh_machine.home)
    assert snapshot(vault) == before


def test_the_hosts_folder_variable_is_honoured(fresh_machine, vault):
    fresh_machine.env["CLAUDE_CONFIG_DIR"] = str(fresh_machine.home / "other")
    fresh_machine.settings = fresh_machine.home / "other/settings.json"
    fresh_machine.install(vault)
    assert fresh_machine.ask(NAS_PROMPT)
    assert not (fresh_machine.home / ".claude").exists()
    del fresh_machine.env["CLAUDE_CONFIG_DIR"]
    assert "we were installed in" in fresh_machine.failed_checks()
    fresh_machine.run("uninstall")
    assert json.loads(fresh_machine.settings.read_text()) == {}


def test_hooks_find_their_folders_without_the_shells_variables(fresh_machine, vault):
    fresh_machine.env["XDG_CONFIG_HOME"] = str(fresh_machine.home / "xdg")
    fresh_machine.install(vault)
    del fresh_machine.env["XDG_CONFIG_HOME"]
    assert fresh_machine.ask(NAS_PROMPT)


@pytest.mark.skipif(os.name == "nt", reason="needs symlinks")
def test_linked_settings_stay_linked_and_keep_their_mode(fresh_machine, vault):
    real = write_notes(fresh_machine.home, {"dotfiles/claude.json": "{}"}) / "dotfiles/claude.json"
    real.chmod(0o640)
    fresh_machine.settings.parent.mkdir()
    fresh_machine.settings.symlink_to(real)
    fresh_machine.install(vault)
    assert fresh_machine.settings.is_symlink()
    assert real.stat().st_mode & 0o777 == 0o640
    assert "hooks" in real.read_text()


def test_a_damaged_config_is_set_aside_and_a_newer_one_refused(machine, vault):
    machine.config.write_text("{oops")
    machine.run("install", "--vault", vault)
    assert machine.config.with_suffix(".json.damaged").read_text() == "{oops"
    machine.config.write_text('{"format": 2}')
    assert "newer" in machine.run("install", "--vault", vault, code=1).stderr


def test_a_setting_of_the_wrong_type_is_refused(machine):
    assert "whole number" in machine.run("config", "deadline_ms", "soon", code=1).stderr


@pytest.mark.skipif(os.name == "nt", reason="the example shows the usual folders")
def test_the_example_is_what_install_writes(machine, vault):
    example = (REPOSITORY / "settings.example.json").read_text()
    python = "/home/user/.local/share/radar-hooks/env/bin/python"
    example = example.replace("/home/user/notes", str(vault))
    written = json.loads(machine.settings.read_text())
    assert json.loads(example.replace(python, machine.argv("SessionStart")[0])) == written
    assert os.path.samefile(machine.argv("SessionStart")[0], sys.executable)


def test_waiting_text_is_not_redirected_into_another_vault(machine, vault, tmp_path):
    vault.rename(vault.with_name("away"))
    machine.run("add", "Private", "--kind", "durable", stdin="wombat", code=None)
    second = tmp_path / "second"
    assert "keep 1 waiting text" in machine.install(second, "--create").stdout
    machine.briefing()  # it delivers what waits
    machine.settle()
    assert not any(b"wombat" in path.read_bytes() for path in second.rglob("*.md"))


@pytest.mark.parametrize("key", ["deadline_ms", "briefing_deadline_ms"])
def test_a_deadline_past_the_hosts_limit_is_refused_and_a_stored_one_works(machine, key):
    assert "10 s" in machine.run("config", key, 60_000, code=1).stderr
    machine.config.write_text(json.dumps(json.loads(machine.config.read_text()) | {key: 60_000}))
    machine.run("config", "recall", "eager")
    assert machine.ask(NAS_PROMPT)
