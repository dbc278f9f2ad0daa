import errno
import json
import os
import struct
import subprocess
import sys
import threading

import pytest
from support.contention import contend

from radar_hooks import hosts
from radar_hooks.core.errors import NotWritten, Refused, Unreachable
from radar_hooks.hosts.claude import checks
from radar_hooks.vault.copies import versions
from radar_hooks.vault.drive import lock, renaming
from radar_hooks.vault.marker import Vault, reach, remember_landmarks
from radar_hooks.vault.writing import swapping, write

OLD = b"old\n"
SCRAPS = (".tmp", ".lock")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(swapping, "PAUSES", (0, 0))
    monkeypatch.setattr(renaming, "_rename", lambda *_: False)  # as on a network drive
    (tmp_path / "n.md").write_bytes(OLD)
    return tmp_path


def append(folder):
    return write.rewrite(Vault(str(folder), {}), "n.md", lambda old: old + b"new\n")


def leftovers(folder):
    return [path.name for path in folder.rglob("*") if path.suffix in SCRAPS]


@pytest.mark.parametrize(("step", "number"), [("fsync", errno.ENOSPC), ("rename", errno.EACCES)])
def test_a_failing_step_leaves_the_note_as_it_was(folder, monkeypatch, step, number):
    real = getattr(os, step)

    def fail(first, *more):
        if str(first).endswith(".tmp"):  # clearing up works
            return real(first, *more)
        raise OSError(number, os.strerror(number))

    monkeypatch.setattr(os, step, fail)
    with pytest.raises(NotWritten, match=os.strerror(number)):
        append(folder)
    assert (folder / "n.md").read_bytes() == OLD
    assert not leftovers(folder)


@pytest.mark.parametrize("step", ["rename", "link"])
@pytest.mark.parametrize("done_anyway", [False, True])
def test_a_step_that_fails_once_writes_once(folder, monkeypatch, step, done_anyway):
    real = getattr(os, step)

    def flaky(source, target):
        if os.path.isdir(source):
            return real(source, target)
        monkeypatch.setattr(os, step, real)
        if done_anyway:
            real(source, target)
        raise OSError(errno.EIO, "once")

    monkeypatch.setattr(os, step, flaky)
    receipt = append(folder)
    assert (receipt.sha256, receipt.warnings) == (write.sha256(b"old\nnew\n"), [])
    assert (folder / "n.md").read_bytes() == b"old\nnew\n"
    assert not leftovers(folder)


def test_a_read_back_that_differs_is_no_write_and_the_old_text_is_kept(folder, monkeypatch):
    monkeypatch.setattr(swapping, "_sync_folder", lambda _: (folder / "n.md").write_bytes(b"junk"))
    with pytest.raises(NotWritten, match="did not happen"):
        append(folder)
    assert [
        (folder / version.path).read_bytes()
        for version in versions.history(Vault(str(folder), {}), "n.md")
    ] == [OLD]


def test_an_editors_save_in_between_is_kept(folder, monkeypatch):
    saves = [b"old\nedited\n"]
    monkeypatch.setattr(os, "fsync", lambda _: saves and (folder / "n.md").write_bytes(saves.pop()))
    append(folder)
    assert (folder / "n.md").read_bytes() == b"old\nedited\nnew\n"


def test_a_holder_that_lost_its_lock_neither_writes_nor_frees_the_new_one(folder, monkeypatch):
    def taken_over(_):
        (token,) = folder.glob(".radar/locks/*.lock/*")
        token.rename(token.with_name("other.0"))

    monkeypatch.setattr(os, "fsync", taken_over)
    with pytest.raises(NotWritten, match="taken over"):
        append(folder)
    assert (folder / "n.md").read_bytes() == OLD
    assert [token.name for token in folder.glob(".radar/locks/*.lock/*")] == ["other.0"]


@pytest.mark.parametrize("clock_offset", [-9000, 9000])
@pytest.mark.parametrize("left", ["a token", "no token"])
def test_a_dead_holder_is_overcome_whatever_its_clock(folder, monkeypatch, clock_offset, left):
    monkeypatch.setattr(lock, "STALE", 0.2)
    held = folder / f".radar/locks/.{lock.file_key('n.md')}.lock"
    held.mkdir(parents=True)
    if left == "a token":
        (held / "other-1-0.3").mkdir()
    os.utime(held, (0, held.stat().st_mtime + clock_offset))
    assert list(lock.stuck(Vault(str(folder), {}), watch=0)) == [str(held)]
    append(folder)
    assert not list(held.parent.iterdir())


@pytest.mark.skipif(sys.platform != "linux", reason="only there do we know whose process it is")
def test_a_holder_that_was_killed_on_this_machine_is_not_waited_for(folder, monkeypatch):
    monkeypatch.setattr(lock, "STALE", 600)
    code = (
        "import os; from radar_hooks.vault import marker\n"
        "from radar_hooks.vault.drive import lock\n"
        f"with lock.hold(marker.Vault({str(folder)!r}, {{}}), 'n.md'): os._exit(0)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
    assert leftovers(folder)
    assert append(folder).changed


def test_a_slow_but_living_holder_keeps_its_lock(folder, monkeypatch):
    monkeypatch.setattr(lock, "HEARTBEAT", 0.02)
    monkeypatch.setattr(lock, "STALE", 1.0)
    waiter = threading.Thread(target=append, args=(folder,))
    with lock.hold(Vault(str(folder), {}), "n.md") as still_locked:
        waiter.start()
        assert lock.stuck(Vault(str(folder), {}), watch=0.5) == {}
        waiter.join(lock.STALE)
        assert still_locked()
        assert (folder / "n.md").read_bytes() == OLD
    waiter.join()
    assert (folder / "n.md").read_bytes() == b"old\nnew\n"


def test_a_heartbeat_that_comes_after_a_takeover_leaves_the_new_holder_alone(tmp_path, monkeypatch):
    held = tmp_path / "n.lock"
    claim = lock._Claim(str(held))
    assert claim.take()
    mkdir = os.mkdir

    def after_a_takeover(path):
        (token,) = held.iterdir()
        token.rename(held / "other.0")
        mkdir(path)

    monkeypatch.setattr(os, "mkdir", after_a_takeover)
    claim.renew(1)
    assert not claim.is_ours()
    assert [token.name for token in held.iterdir()] == ["other.0"]


def test_versions_are_kept_for_rewrites_only_and_bounded(folder):
    vault = Vault(str(folder), {})
    append(folder)
    assert not versions.history(vault, "n.md")
    for number in range(30):
        write.rewrite(vault, "n.md", lambda _, number=number: b"%d\n" % number)
    kept = [(folder / version.path).read_bytes() for version in versions.history(vault, "N.md")]
    assert kept == [b"%d\n" % number for number in range(9, 29)]


@pytest.mark.skipif(os.name == "nt", reason="no modes there")
def test_permissions_are_kept(folder):
    (folder / "n.md").chmod(0o640)
    append(folder)
    assert (folder / "n.md").stat().st_mode & 0o777 == 0o640


@pytest.mark.skipif(sys.platform != "linux", reason="Python has no extended attributes there")
@pytest.mark.parametrize("holder", ["note", "folder"])
def test_acls_and_attributes_are_kept_and_none_is_gained(folder, holder):
    note, anyone = folder / "n.md", 0xFFFFFFFF
    entries = [
        (1, 7, anyone),
        (2, 6, os.getuid()),
        (4, 0, anyone),
        (0x10, 6, anyone),
        (0x20, 0, anyone),
    ]
    acl = struct.pack("<I", 2) + b"".join(struct.pack("<HHI", *entry) for entry in entries)
    try:
        os.setxattr(note, "user.tag", b"red")
        if holder == "note":
            os.setxattr(note, "system.posix_acl_access", acl)
        else:
            os.setxattr(folder, "system.posix_acl_default", acl)
    except OSError:
        pytest.skip("this drive has none")
    before = {name: os.getxattr(note, name) for name in os.listxattr(note)}
    append(folder)
    assert {name: os.getxattr(note, name) for name in os.listxattr(note)} == before


@pytest.mark.parametrize(("known", "needed"), [(1, 1), (4, 2), (5, 3)])
def test_without_a_marker_half_of_the_known_notes_make_a_vault(tmp_path, known, needed):
    remember_landmarks(str(tmp_path), [f"{number}.md" for number in range(known)])
    for number in range(needed):
        with pytest.raises(Unreachable):
            reach(str(tmp_path))
        (tmp_path / f"{known - 1 - number}.md").write_text("x")
    assert reach(str(tmp_path)).root == str(tmp_path)


@pytest.mark.parametrize("entry", [None, [], "x"])
def test_doctor_passes_over_an_odd_project_entry(tmp_path, monkeypatch, entry):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    projects = {
        tmp_path.as_posix(): {"hasTrustDialogAccepted": False},
        tmp_path.parent.as_posix(): entry,
    }
    (tmp_path / ".claude.json").write_text(json.dumps({"projects": projects}))
    assert [check.name for check in checks._trust(hosts.load("claude"), tmp_path)] == [
        "claude trust"
    ]


def test_a_newer_format_is_not_written(folder):
    with pytest.raises(Refused, match="newer"):
        write.rewrite(Vault(str(folder), {"format": 3}), "n.md", lambda _: b"x")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            '# Ours\nformat = 1 # why\nignore = ["a"]\n',
            '# Ours\nformat = 2 # why\nignore = ["a"]\n',
        ),
        ("Format=1\r\n# Grüße\r\n", "Format=2\r\n# Grüße\r\n"),
        ('language = "de"\r\n', 'format = 2\r\nlanguage = "de"\r\n'),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_first_write_raises_the_format_and_changes_no_other_byte(
    folder, before, after, encoding
):
    settings = folder / ".radar/vault.toml"
    settings.parent.mkdir()
    settings.write_bytes(before.encode(encoding))
    write.read(reach(str(folder)), "n.md")
    assert settings.read_bytes() == before.encode(encoding)
    write.rewrite(reach(str(folder)), "n.md", lambda old: old + b"new\n")
    assert settings.read_bytes() == after.encode(encoding)
    assert not reach(str(folder)).damage


@pytest.mark.slow
def test_contending_writers_on_two_mounts_lose_nothing(tmp_path, drives):
    (tmp_path / "share").mkdir()
    mounts = [drives.mount(tmp_path / "share").path for _ in range(2)]
    assert contend(tmp_path / "share", mounts, processes=6, each=6, kills=2) == ([], 36)
