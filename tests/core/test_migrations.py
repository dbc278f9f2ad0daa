import json

import pytest
from support.machine import snapshot, write_notes

from radar_hooks.core.store import kinds, local, migrations
from radar_hooks.core.store.migrations import Migration
from radar_hooks.vault import marker, migrating

RECORD = json.dumps({"note_key": "k", "pieces": {"alpha": ["p"]}})


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    for variable in local.FOLDER_VARIABLES:
        monkeypatch.setenv(variable, str(tmp_path / variable))


def test_steps_run_once_and_in_order_and_go_on_after_a_failure(monkeypatch):
    ran = []

    def second():
        ran.append(2)
        if ran == [1, 2]:
            raise OSError("the disk is full")

    steps = [lambda: ran.append(1), second, lambda: ran.append(3)]
    listed = [Migration(str(number), on_machine=step) for number, step in enumerate(steps)]
    monkeypatch.setattr(migrations, "MIGRATIONS", listed)
    for _ in range(3):
        migrations.migrate_machine()
    assert ran == [1, 2, 2, 3]


def test_waiting_text_that_names_no_way_may_have_arrived_by_any():
    entries = {"old": {"id": "1"}, "unsent": {"id": "2", "via": None}}
    for name, entry in entries.items():
        local.write_json(kinds.OUTBOX.path("vault", name, "note"), entry)
    local.write_bytes(kinds.OUTBOX.path("vault", "damaged", "note"), b'{"text": "half')
    migrations.migrate_machine()
    damaged, old, unsent = kinds.OUTBOX.files()
    assert local.read_bytes(damaged) == b'{"text": "half'
    assert local.read_json(old) == {"id": "1", "via": "unknown"}
    assert local.read_json(unsent) == entries["unsent"]


def test_records_for_all_machines_move_into_their_folders(tmp_path):
    old = {".radar/janitor.json": '{"repairs": []}', ".radar/imported/abc.json": RECORD}
    root = write_notes(tmp_path / "vault", {marker.MARKER: "format = 1\n", **old})
    migrating.migrate(marker.reach(str(root)))
    files = snapshot(root)
    assert files.keys().isdisjoint(old)
    moved = [files[".radar/janitor/0.json"], files[".radar/imported/abc/0.json"]]
    assert moved == [text.encode() for text in old.values()]
    assert files[marker.MARKER] == b"format = 2\n"  # the first release would write them again


@pytest.mark.parametrize("first_write", [("import", "--yes"), ("append", "dev/api.md")])
def test_the_first_write_migrates_the_vault(machine, vault, first_write):
    write_notes(vault, {".radar/imported/abc.json": RECORD})
    (done,) = machine.state.glob("migrated-*.json")
    done.unlink()
    machine.run("import")
    assert (vault / ".radar/imported/abc.json").exists()
    machine.run(*first_write, stdin="More.")
    assert list(snapshot(vault / ".radar/imported")) == ["abc/0.json"]
