"""On a network drive the note is set aside for a moment. That is no deletion, and loses no save."""

import errno
import os
import sys
from pathlib import Path

import pytest

from radar_hooks.core.errors import NotWritten
from radar_hooks.handover.board import overview
from radar_hooks.vault import alarms
from radar_hooks.vault.copies import versions
from radar_hooks.vault.drive import renaming
from radar_hooks.vault.files import contents, listing, reading
from radar_hooks.vault.marker import Vault, reach
from radar_hooks.vault.names import lookup, names
from radar_hooks.vault.traces import away
from radar_hooks.vault.writing import swapping, write

pytestmark = pytest.mark.skipif(os.name == "nt", reason="Windows has a call of its own")
PATH = "deep/n.md"
OLD = b"# Title\nold\n"
NEW = OLD + b"entry\n"


class Killed(BaseException):
    pass


@pytest.fixture
def vault(tmp_path, monkeypatch):
    monkeypatch.setattr(swapping, "PAUSES", (0, 0))
    monkeypatch.setattr(reading, "PATIENCE", 0)
    monkeypatch.setattr(renaming, "_rename", lambda *_: False)
    for folder in ("deep", ".radar"):
        (tmp_path / folder).mkdir()
    (tmp_path / ".radar/vault.toml").write_text("format = 2\n")
    (tmp_path / PATH).write_bytes(OLD)
    return Vault(str(tmp_path), {})


@pytest.fixture
def note(vault):
    return Path(vault.path(PATH))


@pytest.fixture
def before(monkeypatch):
    """Do something just before the next call of a function of `os`."""

    def arrange(name, action):
        real = getattr(os, name)

        def interrupted(*args):
            if not os.path.isdir(args[0]):
                monkeypatch.setattr(os, name, real)
                action()
            return real(*args)

        monkeypatch.setattr(os, name, interrupted)

    return arrange


def append(vault):
    return write.rewrite(vault, PATH, lambda old: old if b"entry" in old else old + b"entry\n")


def kill():
    raise Killed


def kept(vault, path=PATH):
    return [Path(vault.path(one.path)).read_bytes() for one in versions.history(vault, path)]


@pytest.fixture
def broken_off(vault, note, before):
    before("link", kill)
    with pytest.raises(Killed):
        append(vault)
    assert not note.exists()


@pytest.mark.parametrize(
    "look",
    [
        lambda vault: write.read(vault, PATH) == NEW,
        lambda vault: names.read_note(vault, PATH).data == NEW,
        lambda vault: lookup.resolve(vault, PATH) == PATH,
        lambda vault: lookup.resolve(vault, "Title") == PATH,
        lambda vault: list(listing.scan(vault).notes) == [PATH],
        lambda vault: list(listing.look(vault, [PATH]).notes) == [PATH],
        lambda vault: list(contents.read(vault, {PATH: 1})) == [(PATH, NEW)],
        lambda vault: overview.read(vault, PATH) == NEW.decode(),
        lambda vault: write.settle_all(vault) is None,
        lambda vault: append(vault).warnings == [],
    ],
)
@pytest.mark.usefixtures("broken_off")
def test_whatever_looks_next_mends_a_write_that_was_killed_midway(vault, note, look):
    assert look(vault)
    assert note.read_bytes() == NEW
    assert os.listdir(note.parent) == [note.name]
    write.settle_all(vault)
    assert alarms.raised(vault) == []


@pytest.mark.usefixtures("broken_off")
def test_a_reader_that_may_not_write_still_gets_the_note(vault, note, monkeypatch):
    def refuse(*_):
        raise OSError(errno.EROFS, "read-only")

    monkeypatch.setattr(os, "link", refuse)
    assert names.read_note(vault, lookup.resolve(vault, PATH)).data == NEW
    assert list(listing.scan(vault).notes) == [PATH]
    assert Path(away.place(vault.root, PATH)).read_bytes() == NEW
    assert not note.exists()


@pytest.mark.usefixtures("broken_off")
def test_a_note_that_is_set_aside_comes_back_in_a_renamed_folder(vault, note):
    renamed = note.parent.rename(note.parent.with_name("other"))
    assert list(listing.scan(vault).notes) == ["other/n.md"]
    assert [file.read_bytes() for file in renamed.iterdir()] == [NEW]


def test_a_vault_whose_marker_is_set_aside_keeps_its_settings(vault, before):
    Path(vault.path(".radar/vault.toml")).write_text('format = 1\nlanguage = "de"\n')
    before("link", kill)
    with pytest.raises(Killed):
        append(reach(vault.root))
    found = reach(vault.root)
    assert (found.settings["language"], found.damage) == ("de", "")


@pytest.mark.usefixtures("broken_off")
def test_nobody_reads_a_file_that_was_torn_while_it_was_set_aside(vault, note):
    (aside,) = note.parent.glob("*.away.tmp")
    aside.write_bytes(NEW[:5])
    assert Path(away.place(vault.root, PATH)).read_bytes() == NEW


def test_a_reader_that_mends_a_slow_write_does_not_double_it(vault, note, before):
    before("link", lambda: write.read(vault, PATH))
    assert append(vault).warnings == []
    assert note.read_bytes() == NEW


@pytest.mark.parametrize("step", ["rename", "link"])
@pytest.mark.parametrize("by_rename", [False, True])
def test_a_save_before_either_step_survives(vault, note, before, step, by_rename):
    def save():
        file = note.with_suffix(".swp") if by_rename else note
        file.write_bytes(OLD + b"typed\n")
        os.replace(file, note)

    before(step, save)
    warnings = append(vault).warnings
    if step == "rename":
        assert (note.read_bytes(), kept(vault)) == (NEW, [OLD + b"typed\n"])
        assert warnings == alarms.raised(vault) != []
    else:
        assert (note.read_bytes(), warnings) == (OLD + b"typed\nentry\n", [])


def test_a_program_that_starts_the_note_anew_in_that_moment_does_not_cost_its_text(
    vault, note, before
):
    before("link", lambda: note.write_bytes(b"one more line\n"))
    assert append(vault).warnings
    assert note.read_bytes() == b"one more line\nentry\n"
    assert kept(vault) == [NEW]


@pytest.mark.parametrize("local", [False, True])
def test_the_note_stays_the_same_file(vault, note, monkeypatch, local):
    """NFS clients remember the file for half a minute, and its creation time cannot be set."""
    if local:
        if sys.platform != "linux":
            pytest.skip("it takes a lease")
        monkeypatch.undo()
    note.chmod(0o640)
    before = note.stat()
    append(vault)
    write.rewrite(vault, PATH, lambda _: b"short\n")
    assert (note.stat().st_ino, note.stat().st_mode) == (before.st_ino, before.st_mode)
    assert note.read_bytes() == b"short\n"


def test_a_note_that_vanishes_during_our_write_leaves_a_version(vault, note, monkeypatch, before):
    monkeypatch.setattr(write, "_SAVE_SECONDS", 0)
    before("fsync", note.unlink)
    write.rewrite(vault, PATH, lambda old: (old or b"") + b"entry\n")
    assert kept(vault) == [OLD]


def test_a_move_never_replaces_a_note_that_a_cache_hides(vault, note, before):
    theirs = note.with_name("m.md")
    before("link", lambda: theirs.write_bytes(b"theirs\n"))
    with pytest.raises(NotWritten):
        write.move(vault, PATH, "deep/m.md")
    assert (note.read_bytes(), theirs.read_bytes()) == (OLD, b"theirs\n")


def test_a_save_during_a_move_is_rescued(vault, note, before):
    before("rename", lambda: note.write_bytes(OLD + b"typed\n"))
    assert write.move(vault, PATH, "m.md").warnings
    assert kept(vault, "m.md") == [OLD + b"typed\n"]


def test_a_move_that_was_killed_with_both_names_can_be_repeated(vault, note, before):
    os.utime(note, (1000, 1000))
    before("rename", kill)
    with pytest.raises(Killed):
        write.move(vault, PATH, "m.md")
    assert write.move(vault, PATH, "m.md").warnings == []
    moved = Path(vault.path("m.md"))
    assert (note.exists(), moved.read_bytes(), moved.stat().st_mtime) == (False, OLD, 1000)
    note.write_bytes(OLD)
    assert write.is_taken(vault, PATH, "m.md")
