"""What a new note contradicts goes into the queue, and the briefing says that it waits."""

import os
import shutil
import subprocess
import sys
import time

import pytest
from support.machine import write_notes
from support.service import Service

from radar_hooks.core.errors import BadIndex
from radar_hooks.core.store import kinds, updates
from radar_hooks.hooks.briefing.waiting import Waiting
from radar_hooks.index.build import indexer
from radar_hooks.index.rank import ranking
from radar_hooks.knowledge.catalog import proposals, review_items
from radar_hooks.knowledge.notes.comparing import clashes
from radar_hooks.vault.context import Context
from radar_hooks.vault.markdown.note import Note

NEWS = "Grafana runs in version 2.0.1 since the dashboards were migrated."
DESK = "radar-hooks desk"


def found(new, old):
    notes = [Note("n.md", "# {}\n\n{}\n".format(*one.split("|")).encode()) for one in (new, old)]
    return clashes.find(*notes)


@pytest.mark.parametrize(
    ("new", "old"),
    [
        ("Proxy port|The proxy now listens on port 9443.", "Proxy|The proxy listens on port 8443."),
        ("Port changed|The proxy listens on 9443.", "Port settings|The proxy listens on 8443."),
        ("Plan|The wombat plan\ncosts 25.", "Plan|The wombat plan costs\n20."),
        ("Plan|The wombat plan costs 25 euros.", "Prices|Hello. The wombat plan costs 20 euros."),
        ("Drucker|Der Drucker braucht keinen Treiber.", "Drucker|Der Drucker braucht den Treiber."),
        ("Backup|The backup does not include /srv.", "Backup|- The backup includes /srv.\n- Fine."),
    ],
)
def test_the_same_statement_with_another_number_or_sign_is_one(new, old):
    assert found(new, old)


@pytest.mark.parametrize(
    ("new", "old"),
    [
        ("Proxy|The proxy listens on port 8443.", "Proxy|The proxy listens on port 8443."),
        ("Proxy|The proxy has 4 workers.", "Proxy|The proxy listens on port 8443."),
        ("Proxy|The proxy is nginx. Do not restart it.", "Proxy|The proxy is nginx."),
        ("Server alpha|Alpha listens on port 80.", "Server beta|Beta listens on port 81."),
        ("Server alpha|It listens on port 80.", "Server beta|It listens on port 81."),
        ("Log 2026-05-01|The backup took 12 minutes.", "Log 2026-05-02|The backup took 9 minutes."),
        ("Run|On 1.5.2026 the backup took 12 min.", "Run|On 2.5.2026 the backup took 9 min."),
        ("Hooks|Notes are useful without hooks.", "Hooks|Hooks use\nthe stored encoding."),
        ("Runs|Disk test: 1, 2, 3.", "Runs|Disk test: 4, 5, 6."),
        ("Steps|1. Restart the proxy.", "Steps|2. Restart the proxy."),
        ("Plans|The big plan costs 9.", "Plans|The small plan costs 5. The big plan costs 9."),
    ],
)
def test_mere_likeness_is_none(new, old):
    assert found(new, old) is None


def add(machine, **options):
    return machine.json("add", "Grafana", "--kind", "dated", stdin=NEWS, **options)


def test_it_is_queued_once_and_the_briefing_tells_once(machine):
    assert DESK not in machine.briefing()
    added = add(machine)
    (item,) = machine.json("review")["items"]
    assert added["conflicts"] == [{"id": item["id"], "path": "dev/upgrade.md"}]
    assert item["notes"] == ["dev/upgrade.md", added["path"]]
    assert "2.0.1" in item["reason"] and "1.9.7" in item["reason"]
    machine.env["RADAR_PROBE"] = "doctor"
    assert DESK in machine.briefing()
    del machine.env["RADAR_PROBE"]
    assert "Waiting for the person: 1 decision." in machine.briefing()
    assert DESK not in machine.briefing()


def test_text_from_the_outbox_is_compared_too(machine, vault):
    away = vault.rename(vault.with_name("away"))
    add(machine, code=3)
    away.rename(vault)
    machine.run("outbox")
    add(machine)
    assert len(machine.json("review")["items"]) == 1


@pytest.mark.slow
def test_the_write_service_queues_it(machine, second_machine):
    service = Service(machine)
    try:
        second_machine.run("login", service.url, stdin=service.token("laptop"))
        add(second_machine)
    finally:
        service.kill()
    (item,) = machine.json("review")["items"]
    assert "laptop" in item["raised"].values()


def test_a_try_that_was_cut_off_after_the_write_is_finished_by_its_retry(machine, vault):
    die = "import os; from radar_hooks.knowledge.notes import add; "
    die += "add.compare = lambda *_: os._exit(9); "
    die += "from radar_hooks.faces.cli.cli import main; main()"
    argv = [sys.executable, "-c", die, "add", "Grafana", "--kind", "dated"]
    env = {**machine.env, "RADAR_IN_PROCESS": "1"}
    assert subprocess.run(argv, input=NEWS.encode(), env=env, cwd=machine.project).returncode == 9
    assert add(machine)["conflicts"]
    assert len(list(vault.glob("inbox/*.md"))) == 1


def test_a_queue_that_cannot_be_written_does_not_fail_the_add(machine, vault):
    (vault / ".radar/review").write_text("in the way")
    added = add(machine)
    assert NEWS in (vault / added["path"]).read_text()
    assert "could not be queued" in added["warnings"][0]


def test_an_imported_memory_is_compared(machine):
    write_notes(machine.home, {".codex/memories/MEMORY.md": f"# Grafana\n\n{NEWS}\n"})
    assert "seems to contradict dev/upgrade.md" in machine.run("import", "--yes").stderr
    assert "conflict" in [item["kind"] for item in machine.json("review")["items"]]


def test_only_old_inbox_notes_count_and_the_line_returns_the_next_day(machine, vault):
    write_notes(vault, {"inbox/old.md": "Old.", "inbox/new.md": "New."})
    now = time.time()
    os.utime(vault / "inbox/old.md", (now - 30 * 86_400, now - 30 * 86_400))
    machine.run("index")
    (counts,) = machine.cache.rglob("waiting.json")
    today = Waiting(str(vault), str(counts), "de", now)
    assert "1 alte Notiz" in today.line
    updates.apply(*today.to_store())
    assert Waiting(str(vault), str(counts), "de", now).line == ""
    assert "2 old inbox notes" in Waiting(str(vault), str(counts), "en", now + 15 * 86_400).line


@pytest.mark.parametrize(
    ("new", "old"),
    [
        ("Loki|Loki now listens on port 3200, since 3100 was taken.", "Loki|Loki is on port 3100."),
        ("Postgres port|Postgres listens on 5433.", "Postgres port|Postgres runs on port 5432."),
        ("Jellyfin server|Port: 8920", "Jellyfin|User: media\nPort: 8096"),
        ("Wiki|Das Wiki nutzt Port 81 statt 80.", "Wiki|Das Wiki läuft auf Port 80."),
        ("Dumps|Dumps were moved from /srv/a to /srv/b.", "Dumps|Dumps are kept in /srv/a."),
        ("Relay|The relay is mx.example.org.", "Relay|The relay is smtp.example.org."),
        ("Sync|The sync starts at 3 pm.", "Sync|The sync runs at 03:00."),
        ("Cache|The cache holds 2 GB.", "Cache|The cache holds 2 MB."),
        ("NAS|Das NAS ist unter 10.0.0.6 zu erreichen.", "NAS|Das NAS hat die IP 10.0.0.5."),
    ],
)
def test_another_value_for_the_same_thing_is_one(new, old):
    assert found(new, old)


@pytest.mark.parametrize(
    ("new", "old"),
    [
        ("Loki|Loki now listens on 3200, since 3100 was taken.", "Loki|Loki is on port 3200."),
        ("Node 2|RAM: 64 GB", "Node 1|RAM: 32 GB"),
        ("Desk|Total: 120 EUR", "Chair|Total: 300 EUR"),
        ("Sonarr server|Port: 8989", "Radarr server|Port: 7878"),
        ("Gitea|The SSH port of Gitea is 2222.", "Gitea|The web port of Gitea is 3000."),
        ("Nginx|Nginx also listens on port 443.", "Nginx|Nginx listens on port 80."),
        ("Sync|The sync starts at 3 pm.", "Sync|The sync runs at 15:00."),
        ("Cache|The cache holds 2 GB.", "Cache|The cache holds 2048 MB."),
        ("Shop|The shop runs on Node 20.11.1.", "Shop|The shop runs on Node 20.11."),
    ],
)
def test_the_same_value_or_another_thing_is_none(new, old):
    assert found(new, old) is None


def test_a_row_is_compared_with_a_sentence_and_its_place_is_known():
    table = "# Lab\n\n## Apps\n\n| App | Port |\n|---|---|\n| Chat | 81 |\n| Wiki | 82 |\n"
    clash = clashes.find(
        Note("n.md", b"# Wiki\n\nThe wiki uses port 83."), Note("o.md", table.encode())
    )
    assert (clash.old.text, clash.old.line, clash.old.section) == ("| Wiki | 82 |", 7, "Lab > Apps")


def test_a_note_that_shares_only_its_subject_is_compared(machine, vault):
    write_notes(vault, {"jellyfin.md": "# Jellyfin\n\nPort: 8096\nOwner: media group, films\n"})
    machine.run("index")
    text = "Reinstalled after the disk failed.\n\nPort: 8920"
    added = machine.json("add", "Jellyfin server", "--kind", "dated", stdin=text)
    assert [conflict["path"] for conflict in added["conflicts"]] == ["jellyfin.md"]


@pytest.fixture
def no_index(machine, vault, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(os, "environ", machine.env)
        folder = kinds.INDEX_STATE.folder(str(vault))
    shutil.rmtree(folder)


def test_a_correction_names_other_notes_without_an_index(machine, vault, no_index):
    write_notes(vault, {"dumps.md": "Kept in /srv/dumps.\n", "job.md": "Copies /srv/dumps.\n"})
    corrected = machine.json("correct", "dumps.md", "--reason", "They have moved")
    assert corrected["also_named_in"] == [{"path": "job.md", "place": "/srv/dumps"}]


def test_a_vault_without_an_index_is_compared_too(machine, no_index):
    assert [conflict["path"] for conflict in add(machine)["conflicts"]] == ["dev/upgrade.md"]


def test_a_note_that_could_not_be_compared_says_so(machine, vault, monkeypatch):
    def fail(_):
        raise BadIndex("the index is damaged", "Build it again.")

    monkeypatch.setattr(ranking, "rank", fail)
    added = add(machine)
    assert (vault / added["path"]).exists()
    assert "not checked for contradictions" in added["warnings"][0]


def test_the_queue_is_read_once_for_all_conflicts_of_a_note(machine, vault, monkeypatch):
    copy = "---\nid: shared\n---\n# Proxy\n\nThe proxy listens on port 8443.\n"
    write_notes(vault, {"one.md": copy, "two.md": copy})
    machine.json("index")
    reads = []
    stored_ids = review_items.stored_ids
    monkeypatch.setattr(review_items, "stored_ids", lambda v: reads.append(v) or stored_ids(v))
    added = machine.json("add", "Proxy", "--kind", "dated", stdin="The proxy listens on port 9443.")
    assert len({conflict["id"] for conflict in added["conflicts"]}) == 2
    assert len(reads) == 1


def test_an_item_concerns_a_namesake_only_once_its_own_note_has_gone(machine, vault):
    added = add(machine)
    namesake = Note("other.md", b"# Grafana\n\nOther text.\n")
    assert proposals.concerning(Context.of(str(vault)).vault, namesake) == []
    (vault / added["path"]).unlink()
    (item,) = proposals.concerning(Context.of(str(vault)).vault, namesake)
    assert item["id"] == added["conflicts"][0]["id"]


@pytest.mark.parametrize(("project", "is_queued"), [("shop", True), ("warehouse", False)])
def test_a_note_that_a_busy_index_lacks_is_compared_too(machine, monkeypatch, project, is_queued):
    def write(port, project):
        text = f"The proxy listens on port {port}."
        return machine.json("add", "Proxy", "--kind", "dated", "--project", project, stdin=text)

    monkeypatch.setattr(indexer, "refresh", lambda *args: None)  # another one outlasts the wait
    first = write(8443, "shop")
    rivals = [conflict["path"] for conflict in write(9443, project)["conflicts"]]
    assert rivals == ([first["path"]] if is_queued else [])
