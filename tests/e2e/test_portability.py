"""Nothing stored in the vault depends on a machine's root, or on how its drive spells an umlaut."""

import os
import shutil
import unicodedata
from types import SimpleNamespace

import pytest
from support.git import commit, git
from support.machine import snapshot, write_notes

from radar_hooks.vault.drive import lock
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.names import names

OLD, NEW = "Büro/Wärme.md", "Büro/Kälte.md"


def nfc(text):
    return unicodedata.normalize("NFC", text)


def nfd(text):
    return unicodedata.normalize("NFD", text)


class Synced:
    """Two machines, each with its own copy of the vault. The second's drive decomposes names."""

    def __init__(self, linux, mac, vault, folder):
        self.linux, self.mac = linux, mac
        self.here, self.there = vault, folder / "Volumes" / nfd("Geteilt ö")

    def _copy(self, source, target, spell):
        self.linux.settle()
        self.mac.settle()
        files = snapshot(source)
        for name, data in files.items():
            stored = nfc(data.decode(errors="replace"))
            assert not any(nfc(root.name) in stored for root in (self.here, self.there)), name
        shutil.rmtree(target, ignore_errors=True)
        write_notes(target, {spell(name): data for name, data in files.items()})

    def to_mac(self):
        self._copy(self.here, self.there, nfd)
        if self.mac.config.exists():
            self.mac.run("index")
        else:
            self.mac.install(self.there)
        return self.mac

    def to_linux(self):
        self._copy(self.there, self.here, nfc)
        self.linux.run("index")
        return self.linux


@pytest.fixture
def synced(machine, new_machine, vault, tmp_path):
    write_notes(
        vault,
        {OLD: "# Wärme\n\nThe wombat heater draws 20 watts.\n", NEW: "# Kälte\n\nNow it is 25.\n"},
    )
    pair = Synced(machine, new_machine("mac home", "beta"), vault, tmp_path)
    yield pair
    pair.mac.settle()


def test_a_citation_holds_on_both_machines(synced):
    first = synced.linux.add("Erste", "It is 20.", "--cite", synced.here / OLD)
    mac = synced.to_mac()
    assert mac.json("stale") == {"items": [], "unchecked": []}
    second = mac.add("Zweite", "Still 20.", "--cite", f"{OLD}#Wärme")
    assert {item["path"] for item in mac.json("uses", OLD)["items"]} == {first, second}
    assert synced.to_linux().json("stale") == {"items": [], "unchecked": []}
    synced.linux.run("correct", nfd(OLD), "--reason", "measured again")
    assert {item["path"] for item in synced.to_mac().json("stale")["items"]} == {first, second}


def test_a_proposal_from_one_machine_is_accepted_on_the_other(synced):
    proposal = synced.to_mac().json("supersede", OLD, "--by", NEW, "--reason", "newer")["id"]
    linux = synced.to_linux()
    assert [item["id"] for item in linux.json("review")["items"]] == [proposal]
    linux.as_person("review", "accept", proposal)
    assert f"[superseded by {NEW}]" in nfc(synced.to_mac().ask("what does the wombat heater draw?"))


def test_versions_and_locks_are_shared(synced):
    before = (synced.here / OLD).read_bytes()
    synced.linux.run("correct", OLD, "--reason", "wrong")
    mac = synced.to_mac()
    (version,) = mac.json("versions", OLD)["versions"]
    mac.run("restore", OLD, version["id"])
    assert len(synced.to_linux().json("versions", OLD)["versions"]) == 2
    assert (synced.here / OLD).read_bytes() == before
    assert lock.file_key(OLD) == lock.file_key(nfd(OLD).upper())


def test_a_board_with_an_umlaut_in_its_name_stays_one_board(synced):
    (synced.here / ".radar/vault.toml").write_bytes(
        'format = 1\nboard = "Büro/Übergabe.md"\n'.encode()
    )
    card = synced.linux.json("board", "add", "Tür ölen", "--finding", "x", "--done-when", "y")["id"]
    assert "Tür ölen" in synced.to_mac().briefing()
    synced.mac.run("board", "claim", card)
    assert len(list(synced.there.rglob("*bergabe.md"))) == 1
    assert "beta" in synced.to_linux().run("board", "claim", card, code=1).stderr


def test_a_checkpoint_reaches_a_clone_in_another_place(synced):
    commit(synced.linux.project, {"a.py": "1"})
    git(synced.mac.project, "clone", synced.linux.project, ".")
    mac = synced.to_mac()
    mac.run("project", "add", ".")
    mac.run("checkpoint", "Tür geölt", "--next", "Fenster prüfen")
    assert "Fenster prüfen" in synced.to_linux().briefing()
    assert not any(b"mac home" in data for data in snapshot(synced.here).values())


def test_a_name_is_spelled_as_on_a_drive_that_accepts_any_spelling(tmp_path, monkeypatch):
    write_notes(tmp_path, {nfd(OLD): "x"})
    monkeypatch.setattr(names, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setattr(os.path, "lexists", lambda path: True)
    assert names.spelled(Vault(str(tmp_path), {}), OLD.lower()) == nfd(OLD)
