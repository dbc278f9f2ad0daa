"""What one home writes, another recalls at its first prompt."""

import json
import os
import threading
import time
from contextlib import contextmanager

import filelock
import pytest
from support.machine import NAS_PROMPT, paths_in, snapshot, write_notes
from support.service import Service

from radar_hooks.core.actor import Actor
from radar_hooks.core.store import kinds
from radar_hooks.hooks.prompt import fresh
from radar_hooks.index import recall, store
from radar_hooks.index.fresh import overlay, recent_writes
from radar_hooks.index.language import prompt
from radar_hooks.index.rank import ranking
from radar_hooks.index.rank.query import Query
from radar_hooks.index.traps import traps
from radar_hooks.knowledge.catalog import index
from radar_hooks.knowledge.notes.add import add
from radar_hooks.knowledge.notes.append import append
from radar_hooks.knowledge.notes.correct import correct
from radar_hooks.knowledge.notes.moves.move import move
from radar_hooks.knowledge.notes.past.redact import redact
from radar_hooks.operations import registry
from radar_hooks.operations.request import Request
from radar_hooks.vault import marker
from radar_hooks.vault.context import Context
from radar_hooks.vault.files import listing

TEXT = "The wombat relay listens on port 8443 and needs WOMBAT_RELAY_MODE set."
ASKED = "which port does the wombat relay listen on with WOMBAT_RELAY_MODE?"


class Home:
    def __init__(self, folder, vault):
        self.folder = folder
        self.root = str(vault)
        self.refresh()

    @contextmanager
    def entered(self):
        with pytest.MonkeyPatch.context() as patch:
            for name in ("HOME", "USERPROFILE", "LOCALAPPDATA"):
                patch.setenv(name, str(self.folder))
            patch.setenv("RADAR_VAULT", self.root)
            yield Context.load().vault

    def refresh(self):
        with self.entered() as vault:
            index.refresh(vault)

    def write(self, operation, **arguments):
        actor = Actor("human:owner", self.folder.name)
        request = Request(self.root, operation, arguments, actor, time.time(), os.urandom(8).hex())
        with self.entered():
            return registry.execute(Context.load(), request.stored())["result"]

    def add(self, text=TEXT):
        return self.write(add, title="Wombat relay", text=text, kind="durable")

    def hits(self, asked=ASKED, seconds=60):
        with self.entered() as vault:
            return recall.Recall(vault, fresh.index(vault, time.time() + seconds), asked).hits

    def paths(self, asked=ASKED, seconds=60):
        return [hit["path"] for hit in self.hits(asked, seconds)]

    def pending(self):
        with self.entered() as vault:
            announced = recent_writes.announced(recent_writes.files(vault))
            return [write.path for write in recent_writes.pending(self.root, announced)]


@pytest.fixture
def homes(tmp_path, vault):
    write_notes(vault, {marker.MARKER: 'format = 1\nignore = ["private/"]\n'})
    return Home(tmp_path / "here", vault), Home(tmp_path / "there", vault)


def only_list(vault):
    (file,) = (vault / recent_writes.FOLDER).iterdir()
    return file


def test_each_kind_of_write_is_recalled_without_a_refresh(homes, monkeypatch):
    here, there = homes
    monkeypatch.delattr(listing, "scan")
    path = there.add()["path"]
    assert here.paths() == [path]
    monkeypatch.undo()

    there.write(append, note="dev/api.md", text="E_QUOKKA_7 means that the token is too old.")
    assert here.paths("what does E_QUOKKA_7 mean?") == ["dev/api.md"]
    there.write(correct, note="infra/nas-export.md", reason="It is NFS 4.2 now")
    assert "4.2" in here.hits(NAS_PROMPT)[0]["snippet"]
    there.write(move, note=path, destination="infra/relay.md")
    assert here.paths() == ["infra/relay.md"]


def test_a_refresh_gives_the_same_hits_and_ends_the_extra_work(homes):
    here, there = homes
    path = there.add()["path"]
    assert (here.pending(), there.pending()) == ([path], [])
    before = here.hits()
    here.refresh()
    assert (here.pending(), here.hits()) == ([], before)


@pytest.mark.parametrize("filters", ["[]", '["dev/"]'])
def test_a_new_note_ranks_among_old_ones_as_it_will_after_the_refresh(homes, vault, filters):
    here, there = homes
    filler = " ".join(f"word{number}" for number in range(30))
    write_notes(vault, {f"n{number}.md": f"# N\n\n{filler}\n" for number in range(40)})
    write_notes(vault, {"old.md": f"# Relay\n\nThe wombat relay has a port. {filler}\n"})
    write_notes(vault, {".obsidian/app.json": f'{{"userIgnoreFilters": {filters}}}'})
    here.refresh()
    path = there.add()["path"]

    def scores():
        with here.entered() as reached:
            view = fresh.index(reached, time.time() + 60).for_recall(reached)
        ranked = ranking.rank(Query(view, prompt.passages("wombat relay port"), chat=True))
        return {candidate.path: candidate.score for candidate in ranked}

    before = scores()
    here.refresh()
    assert list(before) == [path, "old.md"]
    assert before == pytest.approx(scores(), abs=0.06)


def test_an_entry_in_a_long_note_is_recalled_and_the_rest_stays(homes, vault):
    here, there = homes
    lines = [f"Step {number} copies the archive number{number} offsite." for number in range(2000)]
    write_notes(vault, {"log.md": "# Log\n\nE_FIRST_1 was a typo.\n" + "\n".join(lines)})
    here.refresh()
    there.write(append, note="log.md", text=TEXT)
    assert here.paths() == here.paths("what was E_FIRST_1?") == ["log.md"]


def test_add_compares_with_the_other_machines_note(homes):
    here, there = homes
    path = there.add()["path"]
    (close,) = here.add(TEXT.replace("8443", "9443"))["close"]
    assert close["path"] == path
    assert "9443 here, 8443 there" in close["differs"][0]


def test_a_list_may_arrive_before_its_note_and_git_may_change_line_ends(homes, vault):
    here, there = homes
    path = there.add()["path"]
    data = (vault / path).read_bytes()
    (vault / path).unlink()
    assert here.paths() == []
    here.refresh()
    (vault / path).write_bytes(data.replace(b"\n", b"\r\n"))
    only_list(vault).write_bytes(only_list(vault).read_bytes().replace(b"\n", b"\r\n"))
    assert here.paths() == [path]
    here.refresh()
    assert here.pending() == []


def test_the_locks_of_a_refresh_do_not_matter(homes):
    here, there = homes
    path = there.add()["path"]
    with here.entered(), filelock.FileLock(kinds.INDEX_LOCK.path(here.root, "write")):
        assert here.paths() == [path]


def test_a_catch_up_that_hangs_leaves_the_answer_of_the_index(homes, monkeypatch):
    here, there = homes
    there.add()
    released = threading.Event()
    monkeypatch.setattr(overlay, "Overlay", lambda *_: released.wait())
    assert here.paths(NAS_PROMPT, seconds=0.3) == ["infra/nas-export.md"]
    released.set()


def test_a_damaged_list_is_harmless(homes, vault):
    here, there = homes
    path = there.add()["path"]
    file = only_list(vault)
    whole = file.read_bytes()
    rows = [[1, 2, 3], ["../a.md", 1, ""], ["/a.md", 1, ""], ["\ud800.md", 1, ""], ["a\0", 1, ""]]
    foreign = [json.dumps({"writes": writes}).encode() for writes in (rows, 7, [[]], {"a": 1})]
    for data in [b"", b"\xff\0", b"[]", whole[:-40], whole.replace(b"8443", b"6666"), *foreign]:
        file.write_bytes(data)
        assert here.paths() == []
        assert here.paths(NAS_PROMPT) == ["infra/nas-export.md"]
        assert here.pending() in ([], [path])
    assert there.add()["path"] in here.paths()


def test_ignored_and_excluded_notes_stay_out(homes, vault):
    here, there = homes
    write_notes(vault, {"private/a.md": "# A\n", "old/a.md": "# A\n", "later/a.md": "# A\n"})
    write_notes(vault, {".obsidian/app.json": '{"userIgnoreFilters": ["old/"]}'})
    here.refresh()
    for note in ("private/a.md", "old/a.md", "later/a.md"):
        there.write(append, note=note, text=TEXT)
    assert b"private" not in only_list(vault).read_bytes()
    assert here.paths() == ["later/a.md"]
    write_notes(vault, {marker.MARKER: 'format = 1\nignore = ["private/", "later/"]\n'})
    here.refresh()
    assert here.paths() == []


@pytest.mark.skipif(os.name == "nt", reason="needs links and modes")
def test_nothing_behind_a_link_is_read_and_no_private_note_is_copied(homes, vault, tmp_path):
    here, there = homes
    there.add()
    (vault / "inbox").rename(tmp_path / "outside")
    (vault / "inbox").symlink_to(tmp_path / "outside")
    assert here.paths() == []
    with here.entered() as reached:
        index.take_in_recent_writes(reached)
    assert here.paths() == []

    (vault / "dev/api.md").chmod(0o600)
    umask = os.umask(0o022)
    there.write(append, note="dev/api.md", text="The quokka sleeps.")
    os.umask(umask)
    assert b"quokka" not in only_list(vault).read_bytes()


def test_redact_reaches_the_list_of_another_machine(homes, vault):
    here, there = homes
    path = there.add("The door opens with Zebrafinkenlied.")["path"]
    assert b"zebrafink" in only_list(vault).read_bytes()
    here.write(redact, note=path, texts=["Zebrafinkenlied"])
    assert not [name for name, data in snapshot(vault).items() if b"zebr" in data.lower()]


def test_a_list_that_a_redaction_missed_goes_with_its_machines_next_refresh(homes, vault):
    _, there = homes
    there.add()
    file = only_list(vault)
    write_notes(vault, {".radar/redacted": "elsewhere"})
    there.refresh()
    assert not file.exists()


def test_the_list_is_bounded_and_its_failure_fails_no_write(homes, vault, monkeypatch):
    here, there = homes
    write_notes(vault, {recent_writes.FOLDER: "a file is in the way"})
    assert (vault / there.add()["path"]).exists()
    (vault / recent_writes.FOLDER).unlink()
    monkeypatch.setattr(recent_writes, "MAX_WRITES", 3)
    monkeypatch.setattr(recent_writes, "MAX_LIST_BYTES", 2500)
    paths = [there.add()["path"] for _ in range(4)]
    assert only_list(vault).stat().st_size <= 2500
    assert [row[0] for row in recent_writes.first_line(only_list(vault))["writes"]] == paths[:0:-1]
    assert paths[-1] in here.paths()


@pytest.mark.slow
def test_the_first_prompt_recalls_what_went_through_the_service(machine, second_machine):
    service = Service(second_machine)
    try:
        second_machine.run("login", service.url, stdin=service.token("laptop"))
        path = second_machine.add("Wombat relay", TEXT)
    finally:
        service.kill()
    assert paths_in(machine.ask(ASKED)) == [path]


def test_a_failed_command_finds_a_trap_that_was_just_written(homes):
    here, there = homes
    error = "fatal: wombat relay refused the handshake"
    there.add(f"```\n{error}\n```\n\nSet WOMBAT_RELAY_MODE first.")
    with here.entered() as vault:
        assert not traps.find(vault, store.Index(here.root), "make", error)
        (hit,) = traps.find(vault, fresh.index(vault, time.time() + 60), "make", error)
    assert hit["snippet"] == "Set WOMBAT_RELAY_MODE first."
