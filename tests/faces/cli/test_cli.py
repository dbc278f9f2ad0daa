import json
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from radar_hooks.core import crashes, outcomes
from radar_hooks.core.settings import config
from radar_hooks.faces import cli as commands
from radar_hooks.faces.cli import cli
from radar_hooks.knowledge.notes import read
from radar_hooks.operations import registry
from radar_hooks.operations.delivery import outbox
from radar_hooks.vault import create


@pytest.fixture
def run(tmp_path, vault, monkeypatch):
    for kind in ("CONFIG", "CACHE", "STATE"):
        monkeypatch.setenv(f"XDG_{kind}_HOME", str(tmp_path / kind))
    monkeypatch.setenv("RADAR_IN_PROCESS", "1")
    create.prepare(str(vault), False, False)
    config.save({"vault": str(vault)})
    return lambda *args, stdin="": CliRunner().invoke(cli.cli, args, input=stdin)


def plant_bug(monkeypatch, module, name):
    def broken(*args, **kwargs):
        raise KeyError("wombat")

    broken.__module__ = module.__name__
    broken.__name__ = name
    monkeypatch.setattr(module, name, broken)


def test_each_command_is_the_file_of_its_name(run):
    listed = {name for names in cli.SECTIONS.values() for name in names}
    found = Path(commands.__file__).parent.glob("*/[a-z]*.py")
    files = {path.stem for path in found if path.parent.name != "shared"}
    assert files == listed | {"background", "merge_driver"}
    for name in listed:
        assert f" {name} [OPTIONS]" in run(name, "--help").stdout


def test_a_bug_exits_with_4_and_names_its_log(run, monkeypatch):
    plant_bug(monkeypatch, outcomes, "recent")
    done = run("log", "--json")
    assert done.exit_code == 4
    assert crashes.path() in done.stderr
    assert crashes.path() in json.loads(done.stdout)["error"]
    assert "in broken" in Path(crashes.path()).read_text()


def test_other_failures_keep_their_codes(run, monkeypatch, tmp_path):
    assert run("read", "drucker").exit_code == 0
    assert run("read", "no-such-note").exit_code == 1
    assert run("read").exit_code == 2
    monkeypatch.setenv("RADAR_VAULT", str(tmp_path / "unmounted"))
    assert run("read", "drucker").exit_code == 3
    assert not Path(crashes.path()).exists()


@pytest.mark.parametrize("place", ["child", "parent"])
def test_text_that_meets_a_bug_waits_in_the_outbox(run, vault, monkeypatch, place):
    with monkeypatch.context() as patch:
        if place == "child":
            plant_bug(patch, registry, "execute")
        else:
            plant_bug(patch, outbox, "update")
        done = run("append", "drucker", stdin="Toner is low.")
    assert done.exit_code == 4
    assert crashes.path() in done.stderr
    assert run("outbox").exit_code == 0
    assert "Toner is low." in (vault / "infra/drucker.md").read_text()


def test_the_outbox_says_why_text_still_waits(run, monkeypatch):
    plant_bug(monkeypatch, registry, "execute")
    run("append", "drucker", stdin="Toner is low.")
    done = run("outbox")
    assert done.exit_code == 3
    assert crashes.path() in done.stderr


def test_a_bug_in_a_background_job_is_logged(run, vault, monkeypatch):
    monkeypatch.setattr("os.nice", lambda step: 0, raising=False)
    run("background", "checkpoint", str(vault), "[]")
    (entry,) = outcomes.recent()
    assert entry["outcome"] == "bug"
    assert crashes.path() in entry["error"]


def test_a_command_imports_no_other_and_reading_imports_no_writing():
    script = "import sys, radar_hooks.faces.cli.find.read; print(*sys.modules)"
    imported = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert read.__name__ in imported
    assert "radar_hooks.faces.cli.write.add" not in imported
    assert "radar_hooks.operations.delivery.dispatch" not in imported
