"""No clash of writers and editors destroys text, on any kind of drive."""

import os
import sys
import time
from pathlib import Path

import pytest

from radar_hooks.core.errors import NotWritten, Refused
from radar_hooks.setup.doctor import writes
from radar_hooks.vault import alarms, create
from radar_hooks.vault.copies import recent, versions
from radar_hooks.vault.drive import lock, renaming
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.writing import swapping, write

pytestmark = pytest.mark.skipif(os.name == "nt", reason="an open file cannot be replaced there")


@pytest.fixture
def vault(tmp_path, monkeypatch):
    monkeypatch.setattr(swapping, "PAUSES", (0, 0))
    monkeypatch.setattr(write, "_SAVE_SECONDS", 0.01)
    (tmp_path / "v").mkdir()
    (tmp_path / "v/n.md").write_bytes(b"old\n")
    return Vault(str(tmp_path / "v"), {})


@pytest.fixture
def note(vault):
    return Path(vault.path("n.md"))


def append(vault, line=b"entry\n", path="n.md"):
    return write.rewrite(vault, path, lambda old: old + line)


def rescued(vault, path="n.md"):
    return [
        Path(vault.path(known.path)).read_bytes()
        for known in versions.history(vault, path)
        if known.rescued
    ]


def holding(vault, text):
    return [
        file for file in Path(vault.root).rglob("*") if file.is_file() and text in file.read_bytes()
    ]


def test_a_save_by_rename_in_the_last_instant_is_rescued_and_warned_of(vault, note, monkeypatch):
    exchange = renaming.exchange

    def saved_first(source, target):
        monkeypatch.setattr(renaming, "exchange", exchange)
        note.with_suffix(".swp").write_bytes(b"old\ntyped\n")
        note.with_suffix(".swp").replace(note)
        return exchange(source, target) or pytest.skip("this drive cannot exchange files")

    monkeypatch.setattr(renaming, "exchange", saved_first)
    (warning,) = append(vault).warnings
    assert rescued(vault) == [b"old\ntyped\n"]
    assert alarms.raised(vault) == [warning]
    assert "versions n.md" in warning


def test_a_save_through_an_open_handle_is_noticed_later_even_after_a_move(vault, note):
    with open(note, "wb") as editor:
        for number in range(8):
            append(vault, b"entry %d\n" % number)
        write.move(vault, "n.md", "filed/m.md")
        assert alarms.raised(vault) == []
        editor.write(b"old\ntyped\n")
    assert "filed/m.md" in alarms.raised(vault)[0]
    assert [check.ok for check in writes.rescued(vault)] == [False]
    assert rescued(vault, "filed/m.md") == [b"old\ntyped\n"]


def test_a_save_that_ends_soon_is_waited_for(vault, note, monkeypatch):
    monkeypatch.setattr(write, "_SAVE_SECONDS", 600)
    note.write_bytes(b"")
    monkeypatch.setattr(time, "sleep", lambda _: note.write_bytes(b"old\ntyped\n"))
    assert append(vault).warnings == []
    assert note.read_bytes() == b"old\ntyped\nentry\n"


def test_an_entry_that_an_older_buffer_overwrote_is_kept_until_a_person_has_seen_it(vault, note):
    append(vault)
    note.write_bytes(b"old\ntyped\n")
    assert alarms.raised(vault)
    for number in range(versions.KEPT + 5):
        write.rewrite(vault, "n.md", lambda _, number=number: b"%d\n" % number)
    write.move(vault, "n.md", "m.md")
    assert rescued(vault, "m.md") == [b"old\nentry\n"]
    assert ["m.md" in alarm for alarm in alarms.raised(vault)] == [True]
    versions.mark_seen(vault, "m.md")
    assert alarms.raised(vault) == []
    assert versions.history(vault, "m.md")[-1].sha == versions.id_of(b"old\nentry\n")


def test_ordinary_editing_raises_no_alarm(vault, note):
    append(vault, b"lead\nentry\n")
    note.write_bytes(b"old\r\nlead\r\nentry, mended\r\n")
    assert append(vault, b"more\n").warnings == []
    assert alarms.raised(vault) == []


def test_a_rewrite_that_keeps_nothing_leaves_no_recent_copy(vault):
    append(vault, b"secret\n")
    append(vault)
    assert len(holding(vault, b"secret")) > 1
    write.rewrite(vault, "n.md", lambda old: old.replace(b"secret", b"*"), keep=False)
    assert holding(vault, b"secret") == []


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells whether a file is open")
def test_a_rewrite_that_keeps_nothing_still_watches_a_file_that_is_open(vault, note):
    with open(note, "ab") as program:
        write.rewrite(vault, "n.md", lambda _: b"masked\n", keep=False)
        assert holding(vault, b"old\n") == []
        program.write(b"late\n")
    write.settle_all(vault)
    assert rescued(vault) == [b"late\n"]


def age(vault, hours):
    for file in Path(vault.root).rglob("*"):
        os.utime(file, (file.stat().st_mtime - hours * 3600,) * 2)


def test_recent_copies_are_bounded_and_the_last_one_only_moves_out_of_the_way(vault):
    for number in range(12):
        append(vault, b"entry %d\n" % number)
    assert len(recent.ids(vault)) <= 4
    age(vault, hours=2)
    for number in range(2):
        write.rewrite(vault, f"{number}.md", lambda _: b"new\n")
    assert recent.ids(vault) == {}
    assert sorted(file.suffix for file in holding(vault, b"entry 11")) == [".md", ".new"]
    append(vault)
    assert not list(Path(vault.path(recent.OLDER)).iterdir())


@pytest.mark.parametrize(("hours", "alarms_raised"), [(2, 1), (24 * 90, 0)])
@pytest.mark.parametrize("finder", [append, write.settle_all])
def test_an_entry_outlives_a_buffer_of_any_age(vault, note, hours, alarms_raised, finder):
    append(vault, ENTRY)
    age(vault, hours)
    write.settle_all(vault)
    note.write_bytes(b"old\ntyped\n")
    finder(vault)
    for number in range(versions.KEPT + 1):
        write.rewrite(vault, "n.md", lambda _, number=number: b"%d\n" % number)
    assert rescued(vault) == [b"old\n" + ENTRY]
    assert len(alarms.raised(vault)) == alarms_raised


@pytest.mark.parametrize("skew", [-7200, 7200])
def test_another_machines_clock_decides_nothing(vault, note, monkeypatch, skew):
    append(vault, ENTRY)
    before = recent.ids(vault)
    now = time.time()
    monkeypatch.setattr(time, "time", lambda: now + skew)
    write.rewrite(vault, "other.md", lambda _: b"new\n")
    write.settle_all(vault)
    assert recent.ids(vault) == before
    append(vault, b"second\n")
    note.write_bytes(b"old\n" + ENTRY)
    assert append(vault).warnings
    assert rescued(vault) == [b"old\n" + ENTRY + b"second\n"]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells whether a file is open")
def test_a_displaced_file_is_watched_for_as_long_as_it_is_open(vault, note):
    with open(note, "ab") as program:
        for number in range(8):
            append(vault, b"entry %d\n" % number)
        age(vault, hours=48)
        write.settle_all(vault)
        program.write(b"late\n")
    write.settle_all(vault)
    assert rescued(vault) == [b"old\nlate\n"]


def test_a_temp_file_that_is_the_last_copy_survives_the_janitor(vault, note):
    temp = f".radar-{lock.file_key('n.md')}-0123abcd.away.tmp"
    note.rename(vault.path(temp))
    write.clear_leftover(vault, temp)
    (kept,) = holding(vault, b"old\n")
    assert kept.name in alarms.raised(vault)[0]


def test_a_frozen_writer_of_the_first_release_cannot_rename(vault):
    temp = Path(vault.path(f".radar-{lock.file_key('n.md')}-0123abcd.tmp"))
    temp.write_bytes(b"old\nlate\n")
    append(vault)
    assert not temp.exists()
    assert alarms.raised(vault) == []


def test_a_move_never_replaces_a_note_that_appears_meanwhile(vault, note, monkeypatch):
    monkeypatch.setattr(
        swapping, "check_lock", lambda *_: note.with_name("m.md").write_bytes(b"theirs\n")
    )
    with pytest.raises(NotWritten):
        write.move(vault, "n.md", "m.md")
    assert note.exists()
    assert note.with_name("m.md").read_bytes() == b"theirs\n"


def test_an_evicted_file_is_not_written(vault, note):
    note.with_name(".m.md.icloud").touch()
    with pytest.raises(Refused, match="iCloud"):
        write.rewrite(vault, "m.md", lambda _: b"new\n")
    with pytest.raises(Refused, match="iCloud"):
        write.move(vault, "n.md", "m.md")
    assert not note.with_name("m.md").exists()


@pytest.mark.parametrize("mode", [0o2775, 0o755])
def test_what_we_create_is_the_groups_if_the_vault_is(vault, note, mode):
    root = Path(vault.root)
    root.chmod(mode)
    note.chmod(mode & 0o666)
    umask = os.umask(0o022)
    try:
        create.prepare(vault.root, create=False, dry_run=False)
        write.rewrite(vault, "inbox/deep/a.md", lambda _: b"new\n")
        write.rewrite(vault, "n.md", lambda _: b"revised\n")
        note.write_bytes(b"old\n")
        write.move(vault, "n.md", "filed/m.md")
    finally:
        os.umask(umask)
    assert alarms.raised(vault)
    assert {file.stat().st_mode & 0o020 for file in root.rglob("*")} == {mode & 0o020}


ENTRY = b"**today** <!-- radar:entry 1 -->\n```\nzpool scrub\n```\n"


def test_an_overwritten_entry_is_rescued_although_the_editor_typed_some_of_its_lines(vault, note):
    append(vault, ENTRY)
    note.write_bytes(b"old\n```\nzpool scrub\n```\n")
    assert append(vault).warnings
    assert rescued(vault) == [b"old\n" + ENTRY]


def test_an_overwritten_entry_is_rescued_although_another_write_followed_it(vault, note):
    append(vault, ENTRY)
    write.rewrite(vault, "n.md", lambda old: old.replace(b"old", b"ours"))
    note.write_bytes(b"theirs\n")
    (warning,) = write.move(vault, "n.md", "m.md").warnings
    assert "versions m.md" in warning
    assert rescued(vault, "m.md") == [b"ours\n" + ENTRY]


@pytest.mark.parametrize("secret", [b"zpool", b"absent"])
def test_an_entry_outlives_an_older_buffer_after_a_redaction(vault, note, secret):
    append(vault, ENTRY)
    write.rewrite(vault, "n.md", lambda old: old.replace(secret, b"*"), keep=False)
    assert holding(vault, secret) == []
    note.write_bytes(b"old\ntyped\n")
    assert append(vault).warnings
    assert rescued(vault) == [b"old\n" + ENTRY.replace(secret, b"*")]


def test_editing_an_entry_raises_no_alarm(vault, note):
    append(vault, ENTRY)
    note.write_bytes(note.read_bytes().replace(b"scrub", b"status"))
    assert append(vault).warnings == []


def test_an_entry_outlives_an_older_buffer_and_a_rename_by_hand(vault, note):
    append(vault, ENTRY)
    note.write_bytes(b"old\n")
    note.rename(note.with_name("retitled.md"))
    age(vault, hours=2)
    write.settle_all(vault)
    (version,) = versions.history(vault, "n.md")
    assert Path(vault.path(version.path)).read_bytes() == b"old\n" + ENTRY
