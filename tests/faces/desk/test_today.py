import json
import os
import time

import pytest
from support.machine import write_notes

DAY = 86_400


def stamp(seconds_ago):
    return time.strftime("%Y-%m-%dT%H:%MZ", time.gmtime(time.time() - seconds_ago))


def make_busy(machine, vault):
    """Give the vault and the machine one of everything that needs a person."""
    board = f"""## Doing

- [ ] Move **the backups** to the new disk ^c-aaaa01
\tclaimed-by:: nas (codex) {stamp(3 * DAY)}
- [ ] Renew the certificate ^c-aaaa02
\tclaimed-by:: nas (codex) {stamp(60)}

## Done

- [x] Mount [[nas-export|the share]] by NFS ^c-aaaa03
\tdone-by:: nas (claude) {stamp(2 * DAY)}
\tresult:: It is in `/etc/fstab` and *survived* a reboot.
- [x] Replace the fan ^c-aaaa04
\tdone-by:: nas (claude) {stamp(30 * DAY)}
"""
    nas = {"machine": "nas", "version": "0.0.1", "failed": ["hooks"], "checked": "2026-05-04"}
    files = {
        "board.md": board,
        "inbox/Router reset.md": "# Router reset\n\nHold the button for ten seconds.\n",
        "inbox/Fresh idea.md": "# Fresh idea\n\nLabel the cables.\n",
        "dev/lease.md": "---\nstale_after: 2020-01-01\n---\n# Lease\n\nIt runs for a year.\n",
        ".radar/alarms/nas.json": json.dumps({"alarm": "The write service needs a human"}),
        ".radar/machines/nas.json": json.dumps(nas),
    }
    write_notes(vault, files)
    os.utime(vault / "inbox/Router reset.md", (0, time.time() - 20 * DAY))
    schedule = {"jobs": ["index", "janitor", "digest"], "since": time.time() - DAY}
    stored = json.loads(machine.config.read_bytes())
    machine.config.write_text(json.dumps({**stored, "schedule": schedule}))
    ran = json.dumps({"ok": True, "detail": "9 notes", "at": time.time() - 130})
    failed = {"at": time.time(), "event": "prompt", "outcome": "timeout", "ms": 900}
    log = (json.dumps(failed) + "\n") * 3
    write_notes(machine.state, {"jobs/index.json": ran, "outcomes.jsonl": log})


def test_the_most_pressing_comes_first_and_links_to_its_place(machine, vault, desks):
    make_busy(machine, vault)
    today = desks(machine).get("/")
    expected = [
        "The write service needs a human",
        "Recall keeps failing",
        "The job “janitor” is not running well",
        "nas failed its last check",
        "One decision is waiting",
        "One inbox note is over two weeks old",
        "Router reset",
        "Move the backups to the new disk",
        "Claimed by nas 3 days ago",
        "Mount the share by NFS",
        "survived a reboot",
        "index Ran 2 minutes ago",
        "janitor Overdue",
        "digest Has not run yet",
    ]
    places = [today.text.index(words) for words in expected]
    assert places == sorted(places)
    assert "Review 1 Inbox 2" in today.text
    for quiet in ("Fresh idea", "Renew the certificate", "Replace the fan", "Nothing needs you"):
        assert quiet not in today.text
    assert {"/board?card=c-aaaa01", "/board?card=c-aaaa03"} <= set(today.links)


def test_an_empty_vault_says_what_to_do_in_its_language(fresh_machine, tmp_path, desks):
    vault = tmp_path / "new"
    vault.mkdir()
    fresh_machine.install(vault, "--create")
    desk = desks(fresh_machine)
    assert "radar-hooks import" in desk.get("/").text
    write_notes(vault, {"a.md": "# A\n\nText.\n", ".radar/vault.toml": 'language = "de"\n'})
    today = desk.get("/")
    assert "Nichts zu tun" in today.text and "radar-hooks import" not in today.text


def test_the_outbox_shows_without_the_vault_and_is_delivered_later(machine, vault, desk):
    away = vault.rename(vault.with_name("away"))
    machine.run("append", "infra/drucker.md", stdin="Der Toner heißt TN-2420.", code=3)
    today = desk.get("/")
    assert today.status == 503 and "The vault cannot be reached" in today.text
    assert "One text has not reached the vault" in today.text
    assert "Nothing needs you" not in today.text
    today = desk.submit(today, "/outbox")
    assert "That did not go through" in today.text
    away.rename(vault)
    today = desk.submit(today, "/outbox")
    assert "Delivered one text" in today.text and "Nothing needs you" in today.text
    assert (vault / "infra/drucker.md").read_text().count("TN-2420") == 1


@pytest.mark.slow
def test_by_keyboard_alone(machine, vault, page):
    assert "token" not in page.url
    make_busy(machine, vault)
    page.reload()
    page.keyboard.press("Tab")
    assert page.locator(":focus").inner_text() == "Skip to the content"
    page.keyboard.type("jjk")
    assert "needs a human" in page.locator(":focus").inner_text()
    page.keyboard.press("?")
    assert "Decide" in page.locator("dialog").inner_text()
    page.keyboard.press("Escape")
    page.keyboard.press("r")
    page.wait_for_url("**/review")
    page.keyboard.type("gt")
    page.wait_for_url("**/")
    page.get_by_role("button", name="Deutsch").press("Enter")
    page.get_by_text("Eine Entscheidung wartet").wait_for()
    page.set_viewport_size({"width": 380, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 380
