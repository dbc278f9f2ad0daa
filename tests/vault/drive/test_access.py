"""A copy is never more readable than its note."""

import os
import struct
from pathlib import Path

import pytest

from radar_hooks.core.errors import Refused
from radar_hooks.knowledge.catalog import announce
from radar_hooks.knowledge.notes.past.versions import path_with_versions
from radar_hooks.vault.copies import kept_copies
from radar_hooks.vault.drive import windows_acl
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.writing import write

posix = pytest.mark.skipif(os.name == "nt", reason="no modes there")
TEXT = b"ninety quokkas"


@pytest.fixture
def vault(tmp_path):
    umask = os.umask(0o022)
    (tmp_path / "v/hr/deep").mkdir(parents=True)
    (tmp_path / "v/hr/deep/pay.md").write_bytes(b"# Pay\n\n" + TEXT + b"\n")
    yield Vault(str(tmp_path / "v"), {})
    os.umask(umask)


def use(vault, path="hr/deep/pay.md"):
    """Leave each kind of copy: a version, a rescued one, a displaced file and the last write."""
    note = Path(vault.path(path))
    write.rewrite(vault, path, lambda old: b"first\n" + old)
    buffer = note.read_bytes()
    write.rewrite(vault, path, lambda old: old + b"entry\n")
    note.write_bytes(buffer + b"typed\n")
    assert write.rewrite(vault, path, lambda old: old + b"more\n").warnings


def copy_readers(vault):
    files = [file for file in Path(vault.root, ".radar").rglob("*") if file.is_file()]
    return {file.stat().st_mode & 0o044 for file in files if TEXT in file.read_bytes()}


@posix
@pytest.mark.parametrize(
    ("private", "mode", "readers"),
    [
        ("hr", 0o755, 0o044),
        ("hr", 0o700, 0),
        ("hr/deep", 0o750, 0o040),
        ("hr/deep/pay.md", 0o600, 0),
    ],
)
def test_copies_are_as_private_as_the_note_and_its_folders(vault, private, mode, readers):
    os.chmod(vault.path(private), mode)
    use(vault)
    announce.announce(vault, ["hr/deep/pay.md"], "id")
    assert copy_readers(vault) == {readers}
    assert os.stat(vault.path(private)).st_mode & 0o777 == mode
    os.unlink(vault.path("hr/deep/pay.md"))
    with pytest.raises(ZeroDivisionError):  # the last write of a deleted note becomes a version
        write.rewrite(vault, "hr/deep/pay.md", lambda _: 1 / 0, keep=False)
    assert copy_readers(vault) == {readers}


@posix
def test_copies_follow_a_note_that_becomes_private(vault):
    use(vault)
    announce.announce(vault, ["hr/deep/pay.md"], "id")
    os.chmod(vault.path("hr"), 0o700)
    kept_copies.protect_all(vault, ["a.md", "hr/deep/pay.md"])
    announce.withdraw_private(vault)
    assert copy_readers(vault) == {0}


@posix
def test_the_copies_of_a_note_that_was_filed_by_hand_are_their_owners_alone(vault):
    use(vault)
    kept_copies.protect_all(vault, ["hr/deep/pay.md"])
    assert copy_readers(vault) == {0o044}
    os.mkdir(vault.path("safe"), 0o700)
    os.rename(vault.path("hr/deep/pay.md"), vault.path("safe/pay.md"))
    kept_copies.protect_all(vault, ["safe/pay.md"])
    assert copy_readers(vault) == {0}


def test_an_agent_gets_no_version_of_a_note_that_may_be_ignored_now(vault):
    use(vault)
    os.rename(vault.path("hr"), vault.path("private"))
    Path(vault.path(".radar/vault.toml")).write_text("format = 2\n")
    assert path_with_versions(vault, "hr/deep/pay.md") == "hr/deep/pay.md"
    with pytest.raises(Refused, match="there is no note"):
        path_with_versions(Vault(vault.root, {"ignore": ["private/"]}), "hr/deep/pay.md")


@posix
def test_copies_follow_a_note_into_a_private_folder(vault):
    use(vault)
    os.mkdir(vault.path("safe"), 0o700)
    write.move(vault, "hr/deep/pay.md", "safe/pay.md")
    assert copy_readers(vault) == {0}


def account(number):
    return bytes([1, 2, 0, 0, 0, 0, 0, 22]) + struct.pack("<II", 1, number)


OWNER, GROUP, EVERYONE = account(1), account(2), windows_acl.EVERYONE
READING, ENTERING, NOTHING = 0x120089, 0x1200A9, 0


def acl(*grants):
    entries = b"".join(
        struct.pack("<BBHI", 0, 0, 8 + len(who), rights) + who for who, rights in grants
    )
    header = struct.pack("<BBHIIII", 1, 0, 0x8004, 20, 0, 0, 20 + len(OWNER))
    return header + OWNER + struct.pack("<HHHH", 2, 8 + len(entries), len(grants), 0) + entries


@pytest.mark.parametrize(
    ("group", "everyone", "readers"),
    [
        (ENTERING, ENTERING, {OWNER, GROUP, EVERYONE}),
        (ENTERING, NOTHING, {OWNER, GROUP}),
        (NOTHING, NOTHING, {OWNER}),
    ],
)
def test_an_smb_folder_narrows_a_copy(group, everyone, readers):
    note = acl((OWNER, READING), (GROUP, READING), (EVERYONE, READING))
    copy = windows_acl.narrowed(note, acl((OWNER, ENTERING), (GROUP, group), (EVERYONE, everyone)))
    assert windows_acl.allowed(copy, windows_acl.READ) == readers
    assert windows_acl.other_readers(note, than=copy) == {GROUP, EVERYONE} - readers
