"""A service is used only for the vault that it holds."""

import shutil

import pytest
from support.machine import NOTES, write_notes
from support.service import Service

from radar_hooks.vault import identity
from radar_hooks.vault.context import Context

NAS = "infra/nas-export.md"


@pytest.fixture
def service(machine, second_machine):
    """`machine` serves, and `other` is logged in."""
    running = Service(machine)
    running.key = running.token("laptop")
    second_machine.run("login", running.url, stdin=running.key)
    yield running
    running.kill()


def holds(folder, text):
    return any(text in path.read_text() for path in folder.rglob("*.md"))


@pytest.mark.slow
def test_another_vault_with_the_same_notes_is_written_directly(
    service, second_machine, vault, tmp_path
):
    copy = shutil.copytree(vault, tmp_path / "copy")
    second_machine.run("append", NAS, stdin="In the copy", env={"RADAR_VAULT": str(copy)})
    assert holds(copy, "In the copy")
    private = write_notes(tmp_path / "private", NOTES)
    second_machine.install(private)
    assert (
        "holds another vault"
        in second_machine.run("conflict", "api", "drucker", "--reason", "Which?").stderr
    )
    (second_machine.config.parent / "service-vault.json").unlink()  # as an older release left it
    second_machine.run("append", NAS, stdin="Private")
    assert holds(private, "Private")
    assert not holds(vault, "Private")
    assert not holds(vault, "In the copy")
    assert "holds another vault" in second_machine.failed_checks()
    assert (
        "holds another vault"
        in second_machine.run("login", service.url, stdin=service.key, code=1).stderr
    )


@pytest.mark.slow
def test_another_mount_keeps_its_service_and_can_cite_by_full_path(
    service, second_machine, vault, tmp_path
):
    mount = tmp_path / "mount"
    mount.symlink_to(vault)
    second_machine.install(mount)
    path = second_machine.add("Cited", "Text", "--cite", f"{mount / NAS}#NAS export")
    written = (vault / path).read_text()
    assert "machine: laptop" in written  # the token's name; the folder would say beta
    assert f"/{NAS}#NAS export" in written
    secret = ("conflict", "api", "drucker", "--reason", "password: hunter2Xy9!kq")
    assert "--allow-secret" in second_machine.run(*secret, code=1).stderr
    second_machine.run(*secret, "--allow-secret")


@pytest.mark.slow
def test_a_service_restarted_on_another_vault_gets_nothing(
    service, machine, second_machine, vault, tmp_path
):
    service.kill()
    second_machine.run("append", NAS, stdin="Waiting", code=3)
    second_machine.as_person("redact", NAS, stdin="History")
    assert not holds(vault, "History")
    second = write_notes(tmp_path / "second", NOTES)
    machine.install(second)
    service.start()
    assert (
        "another vault" in second_machine.run("correct", NAS, "--reason", "Outdated", code=3).stderr
    )
    assert "another vault" in second_machine.json("watchdog", code=None)["problem"]
    assert "service: " in second_machine.failed_checks()
    assert not holds(second, "Waiting")
    assert not holds(second, "Outdated")
    service.kill()
    machine.install(vault)
    service.start()
    assert second_machine.json("outbox")["delivered"] == [NAS]


def test_a_moved_vault_is_told_from_another(vault, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    identity.marker.remember_landmarks(str(vault), list(NOTES))
    other = write_notes(tmp_path / "other", {NAS: "One name in common"})
    twin = write_notes(tmp_path / "twin", NOTES)
    assert not identity.has_moved(str(vault), str(other))
    assert identity.has_moved(str(vault), str(twin))
    identity.give_id(Context.of(vault))
    identity.id_at(Context.of(vault))
    moved = vault.rename(tmp_path / "moved")
    assert identity.has_moved(str(vault), str(moved))
    assert not identity.has_moved(str(vault), str(twin))
