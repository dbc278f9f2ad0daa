"""A prepared briefing has the same bytes as one worked out afresh, whatever has changed."""

import os
import shutil
import sys
import time
import types

import pytest
from support.git import commit, git
from support.machine import write_notes

from radar_hooks import hosts
from radar_hooks.core.settings import config
from radar_hooks.core.store import inputs, local
from radar_hooks.handover.projects import registry, resume
from radar_hooks.hooks import cards
from radar_hooks.hooks.briefing import ahead, sections, session_start
from radar_hooks.hooks.briefing import prepared as briefing_prepared
from radar_hooks.knowledge.catalog import derived_copies, index
from radar_hooks.vault import marker
from radar_hooks.vault.context import Context
from radar_hooks.vault.markdown import dates

BOARD = "## Open\n- [ ] Oil the door #shop ^a1\n\n## Doing\n\n## Done\n"
PAGE = "---\ntype: project\nnext_action: Test the refund\n---\n# Shop\n"
REMOTE = "https://example.org/team/shop.git"
DAY = 86_400


class Briefings:
    """Gives the machine's briefings in this process, and counts the sections that it works out."""

    def __init__(self, machine, monkeypatch):
        self.cwd = machine.project
        self.ahead = 0  # seconds by which the clock is put forward
        self.worked_out = 0
        self._cache = machine.cache
        for kind, folder in [
            ("CONFIG", machine.config.parent),
            ("CACHE", machine.cache),
            ("STATE", machine.state),
        ]:
            monkeypatch.setenv(f"XDG_{kind}_HOME", str(folder.parent))
        monkeypatch.setenv("HOME", str(machine.home))
        monkeypatch.setenv("USERPROFILE", str(machine.home))
        clock = types.SimpleNamespace(time=lambda: time.time() + self.ahead)
        monkeypatch.setattr(briefing_prepared, "time", clock)
        for module in (cards, sections):
            monkeypatch.setattr(module, "section", self._counted(module.section))

    def _counted(self, section):
        def counted(*args):
            self.worked_out += 1
            return section(*args)

        return counted

    def files(self):
        return list(self._cache.glob("briefing-*"))

    def prepare(self):
        ahead.prepare(Context.load(environment=False).but(folder=str(self.cwd)))

    def give(self):
        """A probe starts no refresh and keeps nothing."""
        event = hosts.find("claude").parse({"cwd": str(self.cwd), "source": "startup"})
        job = {"host": "claude", "kind": "start", "probe": True, "deadline": time.time() + 60}
        context = Context.load(environment=False).but(folder=event["cwd"])
        return session_start.handle(context, event, job, lambda draft: None)["context"]

    def prepared(self):
        before = self.worked_out
        briefing = self.give()
        assert self.worked_out == before, "a section was not prepared"
        return briefing

    def afresh(self):
        kept = {file: file.read_bytes() for file in self.files()}
        for file in kept:
            file.unlink()
        briefing = self.give()
        for file, content in kept.items():
            file.write_bytes(content)
        return briefing

    def after(self, change):
        """Return the briefing just after a change that must show in it."""
        self.prepare()
        before = self.prepared()
        change()
        briefing = self.give()
        assert briefing == self.afresh()
        assert briefing != before
        self.prepare()
        assert self.prepared() == briefing
        return briefing


@pytest.fixture
def briefings(machine, vault, monkeypatch):
    briefings = Briefings(machine, monkeypatch)
    write_notes(vault, {"board.md": BOARD, "shop.md": PAGE})
    commit(machine.project, {"a.py": "1"})
    git(machine.project, "remote", "add", "origin", REMOTE)
    registry.add(str(machine.project))
    refresh(vault)
    return briefings


def refresh(vault):
    index.index(Context.of(vault), rebuild=False, wait=20)
    resume.remember_notes(Context.of(vault))


def edit(path, old, new):
    """Keep the file's time, as a sync tool or a coarse clock does."""
    status = path.stat()
    path.write_bytes(path.read_bytes().replace(old.encode(), new.encode()))
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))


def test_it_follows_the_commands_of_both_machines(briefings, machine, second_machine):
    after = briefings.after
    add = ("board", "add", "Fix the roof", "--finding", "x", "--done-when", "y")
    assert "Fix the roof" in after(lambda: second_machine.run(*add))
    assert "a1 [claimed here" in after(lambda: machine.run("board", "claim", "a1"))
    assert "Login works" in after(lambda: machine.run("checkpoint", "Login works"))
    git(second_machine.project, "init")
    git(second_machine.project, "remote", "add", "origin", REMOTE)
    assert "Logout works" in after(lambda: second_machine.run("checkpoint", "Logout works"))

    def end_session():
        commit(machine.project, {"b.py": "2"}, "Add the basket")
        prepared = {file: file.read_bytes() for file in briefings.files()}
        machine.hook("SessionEnd")
        machine.settle()
        for file, content in prepared.items():
            file.write_bytes(content)  # as if it had died before it prepared the next briefing

    assert "Add the basket" in after(end_session)


def test_it_follows_editors_and_sync_tools(briefings, vault):
    after = briefings.after
    board = vault / "board.md"
    assert "Oil the gate" in after(lambda: edit(board, "door", "gate"))
    assert "Test the basket" in after(lambda: edit(vault / "shop.md", "refund", "basket"))
    copy = vault / "board.sync-conflict-20260101-120000-ABCDEFG.md"
    assert "sync-conflict copy" in after(lambda: shutil.copy(board, copy))
    assert "sync-conflict copy" not in after(copy.unlink)
    assert "Oil the gate" not in after(board.unlink)
    assert "Oil the door" in after(lambda: write_notes(vault, {"Board.md": BOARD}))

    def decide():
        write_notes(vault, {"d.md": "---\ntype: decision\nproject: shop\n---\n# Use Postgres"})
        refresh(vault)

    assert "Use Postgres" in after(decide)
    assert "Test the basket" not in after((vault / "shop.md").unlink)


def test_it_follows_the_settings_and_the_vault(briefings, vault, tmp_path):
    after = briefings.after

    def set_in_vault(line):
        write_notes(vault, {".radar/vault.toml": f"format = 1\n{line}\n"})

    def set_here(**values):
        config.save({**config.stored(), **values})

    assert "Karten" in after(lambda: set_in_vault('language = "de"'))
    write_notes(vault, {"plans/todo.md": "## Open\n- [ ] Fix the roof #for/beta ^b1\n"})
    assert "Oil the door" not in after(lambda: set_in_vault('board = "plans/todo.md"'))
    assert "Fix the roof" in after(lambda: set_here(machine="beta"))
    other = tmp_path / "other"
    shutil.copytree(vault, other)
    edit(other / "plans/todo.md", "roof", "sink")
    refresh(other)
    assert "Fix the sink" in after(lambda: set_here(vault=str(other), vault_real=str(other)))


def test_it_follows_a_clone_that_becomes_another_project(briefings, machine, tmp_path):
    after = briefings.after
    machine.run("checkpoint", "Login works")
    clone = briefings.cwd = tmp_path / "clone"
    commit(clone, {"other.py": "1"})
    assert "Login works" in after(lambda: git(clone, "remote", "add", "origin", REMOTE))

    commit(clone, {"other.py": "2"})
    git(clone, "switch", "-c", "feature")
    assert briefings.prepared() == briefings.afresh()  # its name does not depend on its history

    alias = "work:team/shop.git"
    write_notes(machine.home, {".ssh/config": "Include hosts/*\n", ".ssh/hosts/old": ""})
    assert "Login works" not in after(lambda: git(clone, "remote", "set-url", "origin", alias))
    host = {".ssh/hosts/work": "Host work\n  HostName example.org\n"}
    assert "Login works" in after(lambda: write_notes(machine.home, host))


def test_it_follows_a_switch_to_another_history(briefings, machine, tmp_path):
    first = tmp_path / "first"
    commit(first, {"tool.py": "1"})
    registry.add(str(first))
    machine.run("checkpoint", "Parser works", "--project", first)
    clone = briefings.cwd = tmp_path / "copy"
    shutil.copytree(first, clone)
    assert "Parser works" not in briefings.after(lambda: git(clone, "switch", "--orphan", "pages"))
    assert "Parser works" in briefings.after(lambda: git(clone, "switch", "main"))


def test_what_time_changes_is_prepared_ahead(briefings, machine):
    machine.run("board", "claim", "a1")
    briefings.prepare()
    today = briefings.prepared()
    assert ", old]" not in today
    assert "[stale]" not in today
    for briefings.ahead in (60, DAY / 4, DAY, 30 * DAY):
        assert briefings.prepared() == briefings.afresh()
    assert ", old]" in briefings.prepared()
    assert "[stale]" in briefings.prepared()

    briefings.ahead = -DAY  # the clock is put back
    assert briefings.give() == briefings.afresh() != today


def test_a_date_in_the_future_stops_being_flagged(briefings, vault):
    tomorrow = time.time() + DAY
    os.utime(vault / "shop.md", (tomorrow, tomorrow))
    briefings.prepare()
    assert dates.stamp(tomorrow) in briefings.prepared()
    assert "dated in the future" in briefings.prepared()
    briefings.ahead = DAY
    assert "dated in the future" not in briefings.prepared()


def test_a_damaged_file_is_only_a_missing_one(briefings):
    briefings.prepare()
    right = briefings.prepared()
    for damage in (lambda data: data.replace(b"door", b"d00r"), lambda data: data[:90] + b"\xff"):
        for file in briefings.files():
            file.write_bytes(damage(file.read_bytes()))
        assert briefings.give() == right


def test_an_upgrade_outdates_it(briefings, tmp_path, monkeypatch):
    module = types.ModuleType("radar_hooks.upgraded")
    module.__file__ = str(write_notes(tmp_path, {"upgraded.py": "1"}) / "upgraded.py")
    os.utime(module.__file__, (1, 1))
    monkeypatch.setitem(sys.modules, module.__name__, module)
    briefings.prepare()
    briefings.prepared()
    write_notes(tmp_path, {"upgraded.py": "22"})
    briefings.worked_out = 0
    briefings.give()
    assert briefings.worked_out == 2


def test_a_redaction_removes_it(briefings, vault):
    briefings.prepare()
    assert len(briefings.files()) == 2
    write_notes(vault, {".radar/redacted": "now"})
    derived_copies.purge_if_redacted(marker.reach(str(vault)))
    assert briefings.files() == []


def test_every_file_of_the_vault_that_a_section_reads_is_noted(
    briefings, machine, vault, monkeypatch
):
    """Whoever makes a section read something more must tell `inputs` about it."""
    machine.run("checkpoint", "Login works")
    machine.run("set", "shop", "next_action", "Ship it")
    context = Context.load(environment=False)
    assert context.vault  # it is reached before anything is recorded
    read = set()

    def watch(name):
        original = getattr(local, name)

        def watched(path, *args, **options):
            read.add(os.path.normpath(path))
            return original(path, *args, **options)

        monkeypatch.setattr(local, name, watched)

    for name in ("read_bytes", "read_json", "names"):
        watch(name)
    with inputs.Recording(time.time()) as recording:
        cards.section(context, BOARD, time.time())
        lines = sections.section(context, str(machine.project), {})
    assert "Ship it" in str(lines)
    noted = {os.path.normpath(row[1]) for row in recording.rows()}
    in_vault = {path for path in read if path.startswith(str(vault))}
    assert str(vault / "shop.md") in in_vault
    assert in_vault - noted == set()
