import json
import os
import sys

import pytest
from support.machine import NAS_PROMPT, REPOSITORY, snapshot, write_notes

FOREIGN = {
    "model": "größer",
    "hooks": {"UserPromptSubmit": [{"hooks": [{"type": "command", "command": "true"}]}]},
}


def test_install_keeps_what_is_foreign_and_uninstall_restores_it(bare, vault):
    original = json.dumps(FOREIGN).encode("utf-8-sig")
    write_notes(bare.home, {".claude/settings.json": original})
    assert "is now shown:\n- " in bare.install(vault).stdout
    installed = bare.settings.read_bytes()
    bare.run("install")
    assert bare.settings.read_bytes() == installed
    assert [backup.read_bytes() for backup in bare.settings.parent.glob("settings.json.*")] == [
        original
    ]
    assert (
        json.loads(installed)["hooks"]["UserPromptSubmit"][:-1]
        == FOREIGN["hooks"]["UserPromptSubmit"]
    )
    notes = snapshot(vault)
    bare.run("uninstall")
    assert json.loads(bare.settings.read_bytes()) == FOREIGN
    assert snapshot(vault) == notes


@pytest.mark.parametrize(
    "content", ['{"a": 1,}', "// hi\n{}", "[]", '{"hooks": []}', '{"hooks": {"SessionStart": 1}}']
)
def test_settings_that_cannot_be_parsed_are_refused_before_anything_is_written(
    bare, vault, content
):
    write_notes(bare.home, {".claude/settings.json": content})
    before = snapshot(bare.home), snapshot(vault)
    assert "settings.json" in bare.run("install", "--vault", vault, code=1).stderr
    assert (snapshot(bare.home), snapshot(vault)) == before


@pytest.mark.slow
def test_an_empty_folder_needs_create(bare, tmp_path):
    assert "--create" in bare.run("install", "--vault", tmp_path / "new", code=1).stderr
    (tmp_path / "new").mkdir()
    assert "--create" in bare.run("install", "--vault", tmp_path / "new", code=1).stderr
    assert "- welcome.md:" in bare.install(tmp_path / "new", "--create").stdout
    bare.run("doctor")


def test_a_dry_run_writes_nothing(bare, vault):
    before = snapshot(vault)
    assert str(bare.settings) in bare.run("install", "--vault", vault, "--dry-run").stdout
    assert not snapshot(bare.home)
    assert snapshot(vault) == before


@pytest.mark.slow
def test_the_hosts_folder_variable_is_honoured(bare, vault):
    bare.env["CLAUDE_CONFIG_DIR"] = str(bare.home / "other")
    bare.settings = bare.home / "other/settings.json"
    bare.install(vault)
    assert bare.ask(NAS_PROMPT)
    assert not (bare.home / ".claude").exists()
    del bare.env["CLAUDE_CONFIG_DIR"]
    assert "we were installed in" in bare.failed_checks()
    bare.run("uninstall")
    assert json.loads(bare.settings.read_text()) == {}


def test_hooks_find_their_folders_without_the_shells_variables(bare, vault):
    bare.env["XDG_CONFIG_HOME"] = str(bare.home / "xdg")
    bare.install(vault)
    del bare.env["XDG_CONFIG_HOME"]
    assert bare.ask(NAS_PROMPT)


@pytest.mark.skipif(os.name == "nt", reason="needs symlinks")
def test_linked_settings_stay_linked_and_keep_their_mode(bare, vault):
    real = write_notes(bare.home, {"dotfiles/claude.json": "{}"}) / "dotfiles/claude.json"
    real.chmod(0o640)
    bare.settings.parent.mkdir()
    bare.settings.symlink_to(real)
    bare.install(vault)
    assert bare.settings.is_symlink()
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
def test_the_example_is_what_install_writes(machine):
    example = (REPOSITORY / "settings.example.json").read_text()
    python = "/home/user/.local/share/radar-hooks/env/bin/python"
    written = json.loads(machine.settings.read_text())
    assert json.loads(example.replace(python, machine.argv("SessionStart")[0])) == written
    assert os.path.samefile(machine.argv("SessionStart")[0], sys.executable)


@pytest.mark.slow
def test_waiting_text_is_not_redirected_into_another_vault(machine, vault, tmp_path):
    vault.rename(vault.with_name("away"))
    machine.run("add", "Private", "--kind", "durable", stdin="wombat", code=None)
    second = tmp_path / "second"
    assert "keep 1 waiting text" in machine.install(second, "--create").stdout
    machine.briefing()  # it delivers what waits
    machine.settle()
    assert not any(b"wombat" in path.read_bytes() for path in second.rglob("*.md"))
