import itertools
import json

from support.machine import snapshot, write_notes

from radar_hooks.core.errors import Unreachable
from radar_hooks.setup.install import visible

NOTES = {
    "Diary/2026/may.md": "# May\n",
    "Diary/june.MD": "# June\n",
    "infra/nas.md": "# NAS\n",
    "pictures/cat.png": "",
    ".trash/old.md": "# Old\n",
    "todo.md": "# To do\n",
}


def test_install_and_its_dry_run_show_the_top_folders(fresh_machine, tmp_path):
    root = tmp_path / "obsidian"
    write_notes(root, NOTES)
    before = snapshot(root)
    dry = fresh_machine.run("install", "--vault", root, "--dry-run").stdout
    assert snapshot(root) == before
    for said in (dry, fresh_machine.install(root).stdout):
        assert "  in no folder (1 note)\n  Diary/ (2 notes)\n  infra/ (1 note)\nTo keep" in said
        assert 'vault.toml: ignore = ["FOLDER/"]' in said
    write_notes(root, {".radar/vault.toml": 'ignore = ["diary/"]\n'})
    assert json.loads(fresh_machine.run("install", "--json").stdout)["visible"] == {
        "folders": [
            {"folder": "", "notes": 1, "complete": True},
            {"folder": "infra/", "notes": 1, "complete": True},
        ],
        "ignored": ["Diary/"],
        "error": "",
    }


def test_a_new_vault_has_nothing_to_show(fresh_machine, tmp_path):
    for more in (["--dry-run"], []):
        said = fresh_machine.run("install", "--vault", tmp_path / "new", "--create", *more).stdout
        assert "Agents will see" not in said


def test_on_a_slow_drive_every_top_folder_is_still_named(tmp_path, monkeypatch):
    write_notes(tmp_path, NOTES)
    monkeypatch.setattr(visible.time, "monotonic", itertools.count(step=2).__next__)
    said = visible.lines(visible._count(str(tmp_path)), str(tmp_path))
    assert {"  Diary/ (not counted)", "  infra/ (not counted)"} < set(said)


def test_a_listing_that_fails_still_says_how_to_keep_a_folder_private(tmp_path, monkeypatch):
    def stall(*_, **__):
        raise Unreachable("the drive does not answer", "")

    monkeypatch.setattr(visible.isolate, "call", stall)
    first, second = visible.lines(visible.survey(str(tmp_path)), str(tmp_path))
    assert "the drive does not answer" in first
    assert "ignore = " in second


def test_install_says_when_it_replaces_a_vault(fresh_machine, vault, tmp_path):
    write_notes(tmp_path / "other", NOTES)
    (tmp_path / "link").symlink_to(vault)
    for same in (vault, tmp_path / "link", vault):
        assert "replaces" not in fresh_machine.install(same).stdout
    for more in (["--dry-run"], []):
        said = fresh_machine.run("install", "--vault", tmp_path / "other", *more).stdout
        assert f"This replaces the vault {vault}," in said
        assert "vault add NAME FOLDER" in said


def test_an_added_vault_does_not_become_the_first_as_well(machine, tmp_path):
    team = tmp_path / "team"
    write_notes(team, NOTES)
    entry = {"folder": str(team), "real": str(team), "read_only": True, "projects": []}
    file = machine.home / ".config/radar-hooks/config.json"
    file.write_text(json.dumps({**json.loads(file.read_text()), "vaults": {"team": entry}}))
    before = snapshot(team)
    assert "vault remove team" in machine.run("install", "--vault", team, code=1).stderr
    assert snapshot(team) == before
