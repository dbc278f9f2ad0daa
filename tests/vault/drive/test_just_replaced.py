"""Linux's SMB client refuses to open a note that another machine has just replaced.

benchmarks/drives/check.py meets this on a real mount.
"""

import builtins
import errno
import os
import sys
import time

import pytest

from radar_hooks.core.store import local
from radar_hooks.vault.drive import renaming, windows_acl
from radar_hooks.vault.files import contents
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.writing import write

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux's client does it")
TEXT = b"# Title\n"


@pytest.fixture
def refusing(tmp_path, monkeypatch):
    """Give a vault whose note cannot be opened for some seconds, on a clock that only sleeps."""
    (tmp_path / ".radar").mkdir()
    (tmp_path / ".radar/vault.toml").write_text("format = 2\n")
    (tmp_path / "n.md").write_bytes(TEXT)
    slept = []
    monkeypatch.setattr(time, "sleep", slept.append)

    def arrange(seconds):
        def refused(real):
            def opening(file, *args, **options):
                if str(file).endswith("n.md") and sum(slept) < seconds:
                    raise OSError(errno.EINVAL, os.strerror(errno.EINVAL), file)
                return real(file, *args, **options)

            return opening

        monkeypatch.setattr(builtins, "open", refused(open))
        monkeypatch.setattr(os, "open", refused(os.open))
        return Vault(str(tmp_path), {})

    return arrange


@pytest.mark.parametrize("seconds", [1, 5])
@pytest.mark.parametrize(
    "use",
    [
        lambda vault: write.read(vault, "n.md") == TEXT,
        lambda vault: list(contents.read(vault, {"n.md": len(TEXT)})) == [("n.md", TEXT)],
        lambda vault: write.rewrite(vault, "n.md", lambda old: old + b"entry\n").changed,
    ],
)
def test_a_note_is_used_once_the_client_lets_go_of_the_old_file(refusing, use, seconds):
    assert use(refusing(seconds))


def test_a_refusal_that_stays_is_raised(refusing):
    with pytest.raises(OSError, match="Invalid argument"):
        write.read(refusing(60), "n.md")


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
