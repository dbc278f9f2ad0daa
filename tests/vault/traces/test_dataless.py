"""macOS's dataless files, played by a flag in the result of `stat`. No real one is used."""

import errno
import os
from types import SimpleNamespace

import pytest
from support import tools
from support.machine import write_notes

from radar_hooks.core.store import local
from radar_hooks.vault import marker
from radar_hooks.vault.files import listing
from radar_hooks.vault.traces import placeholders


@pytest.fixture
def root(vault, tmp_path, monkeypatch):
    tools.in_process(vault, tmp_path, monkeypatch)
    monkeypatch.setattr(placeholders, "HAS_DATALESS_FILES", True)
    return str(vault)


def test_the_flag_is_told_from_compression(root):
    assert placeholders.is_dataless(SimpleNamespace(st_flags=0x40000020))
    assert not placeholders.is_dataless(SimpleNamespace(st_flags=0x20))


def test_dataless_notes_and_folders_are_unknown_and_not_deleted(root, vault, monkeypatch):
    evicted = {os.stat(vault / path).st_ino for path in ("dev", "infra/drucker.md")}
    monkeypatch.setattr(placeholders, "is_dataless", lambda status: status.st_ino in evicted)
    found = listing.scan(marker.reach(root))
    assert found.skipped == dict.fromkeys(["dev/", "infra/drucker.md"], placeholders.REASON)
    assert sorted(found.notes) == ["infra/nas-export.md", "infra/sicherung.md"]
    assert found.missing(["dev/api.md", "infra/drucker.md", "gone.md"]) == ["gone.md"]


def test_the_last_settings_hold_while_the_marker_cannot_be_downloaded(root, vault, monkeypatch):
    write_notes(vault, {marker.MARKER: 'ignore = ["dev/"]\n'})
    marker.reach(root)
    read_bytes = local.read_bytes

    def refusing(path):
        if path.endswith("vault.toml"):
            raise OSError(errno.EDEADLK, "Resource deadlock avoided")
        return read_bytes(path)

    monkeypatch.setattr(local, "read_bytes", refusing)
    reached = marker.reach(root)
    assert reached.settings["ignore"] == ["dev/"] and "iCloud" in reached.damage
