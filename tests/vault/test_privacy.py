import os
import sys

import click
import pytest
from click.testing import CliRunner
from support.machine import write_notes

from radar_hooks.core.actor import Actor
from radar_hooks.faces.cli.digest import capture
from radar_hooks.faces.cli.shared import calls
from radar_hooks.faces.cli.upkeep import report
from radar_hooks.handover.projects import publish
from radar_hooks.knowledge.notes.set_key import set_key
from radar_hooks.knowledge.review.conflict import conflict
from radar_hooks.operations import importing
from radar_hooks.operations.perform import perform
from radar_hooks.operations.upkeep import janitor, status_page
from radar_hooks.vault import create
from radar_hooks.vault.context import Context
from radar_hooks.vault.names import lookup

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs modes and links")
AGENT = Actor("codex", "alpha")
CASE = "Locked/vicuna case.md"


@pytest.fixture
def root(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setenv("RADAR_IN_PROCESS", "1")
    before = os.umask(0o022)
    notes = {
        CASE: "---\ntype: project\nnext_action: sue the vicuna\n---\n[[vicuna affair]]\n",
        "open.md": "See [[missing heron]].\n",
        "Private/diary.md": "The wombat.\n",
    }
    root = write_notes(tmp_path / "vault", notes)
    create.prepare(str(root), create=False, dry_run=False)
    settings = root / ".radar/vault.toml"
    settings.write_bytes(settings.read_bytes().replace(b"ignore = []", b'ignore = ["Private/"]'))
    monkeypatch.setenv("RADAR_VAULT", str(root))
    yield root
    os.umask(before)


def write_records(root):
    agent = Context.of(root, AGENT)
    perform(agent, set_key, CASE, "next_action", "pay the vicuna")
    perform(agent, conflict, CASE, "open.md", "the vicuna differs")


def write_pages(root):
    agent = Context.of(root, AGENT)
    perform(agent, publish.publish, {})
    perform(agent, status_page.publish, {"days": []})
    perform(agent, janitor.run)


def open_files_with(root, word):
    folders = ("reports", ".radar/review", ".radar/setters", ".radar/activity")
    files = [file for folder in folders for file in (root / folder).rglob("*") if file.is_file()]
    return [
        file.name for file in files if file.stat().st_mode & 0o044 and word in file.read_bytes()
    ]


@pytest.mark.parametrize(("path", "mode"), [("Locked", 0o700), (CASE, 0o600)])
@pytest.mark.parametrize("afterwards", [False, True])
def test_no_open_file_speaks_of_a_private_note(root, path, mode, afterwards):
    if afterwards:
        write_records(root)
        write_pages(root)
        assert len(open_files_with(root, b"vicuna")) >= 5
    (root / path).chmod(mode)
    if not afterwards:
        write_records(root)
        assert open_files_with(root, b"vicuna") == []
    write_pages(root)
    assert open_files_with(root, b"vicuna") == []
    assert open_files_with(root, b"heron") == ["janitor.md"]


@pytest.mark.parametrize("everything", [False, True])
def test_a_vault_that_is_private_as_a_whole_loses_nothing(root, everything):
    for path in [root / "Locked", *(root.rglob("*") if everything else [root])]:
        path.chmod(path.stat().st_mode & 0o700)
    write_pages(root)
    for pattern in ("janitor.md", "status.html", "project-*.md"):
        (page,) = (root / "reports").glob(pattern)
        assert b"vicuna" in page.read_bytes()
    if everything:
        assert open_files_with(root, b"vicuna") == []


@pytest.mark.parametrize("name", ["Private/diary.md", "../link.md", ".radar/vault.toml"])
def test_an_agent_cannot_give_an_ignored_note_as_a_file(root, monkeypatch, name):
    monkeypatch.setenv("AI_AGENT", "1")
    (root.parent / "link.md").symlink_to(root / "Private/diary.md")
    for command, options in ((capture.command, []), (report.command, ["-o"])):
        result = CliRunner().invoke(command, [*options, str(root / name)])
        assert isinstance(result.exception, lookup.Ignored)
    with click.Context(capture.command):
        calls.check_file(str(root / "open.md"))


def test_import_leaves_a_memory_alone_while_its_note_is_ignored(root):
    context = Context.of(root, machine="alpha")
    home = root.parent / "home"
    write_notes(home, {".codex/memories/db.md": "Port is 5433."})
    (item,) = importing.run(context, write=True)["items"]
    filed = (root / item["path"]).rename(root / "Private/db.md")
    write_notes(home, {".codex/memories/db.md": "Port is 5999."})
    result = importing.run(context, write=True)
    assert (result["items"], len(result["warnings"])) == ([], 1)
    back = filed.rename(root / "db.md")
    importing.run(context, write=True)
    assert b"5999" in back.read_bytes()
