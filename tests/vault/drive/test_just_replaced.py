"""Linux's SMB client refuses to open a note that another machine has just replaced.

benchmarks/drives/check.py meets this on a real mount.
"""

import errno
import os
import sys

import pytest

from radar_hooks.core.store import local
from radar_hooks.vault.drive import renaming, windows_acl
from radar_hooks.vault.files import contents
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.writing import write

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux's client does it")
TEXT = b"# Title\n"


@pytest.fixture
def vault(tmp_path, monkeypatch):
    """Its note cannot be opened until its folder has been listed."""
    (tmp_path / ".radar").mkdir()
    (tmp_path / ".radar/vault.toml").write_text("format = 2\n")
    (tmp_path / "n.md").write_bytes(TEXT)
    listed = []
    real_open = os.open
    real_listdir = os.listdir

    def opening(file, *args, **options):
        if str(file).endswith("n.md") and str(tmp_path) not in listed:
            raise OSError(errno.EINVAL, os.strerror(errno.EINVAL), file)
        return real_open(file, *args, **options)

    def listing(folder):
        listed.append(folder)
        return real_listdir(folder)

    monkeypatch.setattr(os, "open", opening)
    monkeypatch.setattr(os, "listdir", listing)
    return Vault(str(tmp_path), {})


@pytest.mark.parametrize(
    "use",
    [
        lambda vault: write.read(vault, "n.md") == TEXT,
        lambda vault: list(contents.read(vault, {"n.md": len(TEXT)})) == [("n.md", TEXT)],
        lambda vault: local.read_bytes(vault.path("n.md")) == TEXT,
    ],
)
def test_a_refused_note_is_read_after_a_listing(vault, use):
    assert use(vault)


@pytest.mark.parametrize("neighbour", ["other.md", "n.mD"])
def test_a_refusal_that_stays_is_raised(vault, tmp_path, monkeypatch, neighbour):
    (tmp_path / neighbour).write_bytes(b"another note")
    monkeypatch.setattr(os, "listdir", lambda _: ["n.md", neighbour])
    with pytest.raises(OSError, match="Invalid argument"):
        write.read(vault, "n.md")


def test_a_client_that_a_listing_does_not_help_is_asked_for_another_spelling(
    vault, tmp_path, monkeypatch
):
    os.link(tmp_path / "n.md", tmp_path / "n.mD")  # as on a drive that ignores letter case
    monkeypatch.setattr(os, "listdir", lambda _: ["n.md"])
    assert write.read(vault, "n.md") == TEXT


@pytest.mark.parametrize("listed", [[], ["N.md"]])
def test_a_name_that_only_the_client_sees_is_free(tmp_path, monkeypatch, listed):
    """The listing comes from the server, while `link` asks the client first."""
    (tmp_path / "n.md").write_bytes(b"ghost")
    (tmp_path / "temp").write_bytes(TEXT)
    monkeypatch.setattr(windows_acl, "is_smb", lambda _: True)
    monkeypatch.setattr(local, "names", lambda _: listed)
    if listed:
        with pytest.raises(FileExistsError):
            renaming.to_free_name(str(tmp_path / "temp"), str(tmp_path / "n.md"))
        assert (tmp_path / "n.md").read_bytes() == b"ghost"
    else:
        renaming.to_free_name(str(tmp_path / "temp"), str(tmp_path / "n.md"))
        assert {one.name: one.read_bytes() for one in tmp_path.iterdir()} == {"n.md": TEXT}
