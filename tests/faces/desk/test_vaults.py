"""Each vault has its own addresses, messages and drafts."""

import os

import pytest
from support.machine import snapshot, write_notes

pytestmark = pytest.mark.skipif(os.name == "nt", reason="needs a terminal")
PAGES = ("/", "/review", "/inbox", "/inbox?view=many", "/board", "/board/new", "/notes")
PAGES += ("/projects", "/recall?prompt=zebrafish+backup", "/note?path=same.md")


def note(owner):
    return f"# Zebrafish backup\n\nThis zebrafish backup belongs to {owner}.\n"


@pytest.fixture
def team(machine, vault, tmp_path):
    write_notes(vault, {"same.md": note("me")})
    folder = write_notes(tmp_path / "team", {"same.md": note("the team")})
    machine.as_person("vault", "add", "team", folder)
    return folder


def correct(desk):
    page = desk.get("/@team/note", path="same.md")
    return desk.submit(page, "/@team/note/correct", reason="It has moved.")


def test_a_page_stays_in_its_vault(desk, team, vault):
    page = desk.get("/@team/note", path="same.md")
    assert "belongs to the team" in page.text
    assert {link for link in page.links if link[0] == "/" and "/@team/" not in link} == {"/@/"}
    assert "belongs to me" in desk.get("/@/note", path="same.md").text
    assert "belongs to the team" in correct(desk).text
    assert "It has moved" in (team / "same.md").read_text()
    assert (vault / "same.md").read_text() == note("me")


def test_undo_works_only_in_the_vault_of_its_action(desk, team):
    done = correct(desk)
    assert "no longer be undone" in desk.post("/undo", **done.form("/@team/undo")).text
    assert "It has moved" in (team / "same.md").read_text()
    desk.submit(done, "/@team/undo")
    assert "It has moved" not in (team / "same.md").read_text()


def test_an_open_form_reaches_no_vault_that_took_the_place_of_its_own(
    desk, team, machine, vault, tmp_path
):
    page = desk.get("/@team/note", path="same.md")
    other = write_notes(tmp_path / "other", {"same.md": note("the team")})
    machine.as_person("vault", "remove", "team")
    assert "no vault named team" in desk.submit(page, "/@team/note/correct", reason="Wrong").text
    machine.as_person("vault", "add", "team", other)
    assert "start it again" in desk.submit(page, "/@team/note/correct", reason="Wrong").text
    assert not any("Wrong" in (one / "same.md").read_text() for one in (vault, team, other))
    missing = desk.get("/@nowhere/notes")
    assert missing.status == 404 and {"/@/", "/@team/notes"} <= set(missing.links)


def test_a_read_only_vault_offers_and_takes_no_write(desk, machine, tmp_path):
    notes = {"same.md": note("a client"), "inbox/new.md": "# New\n\nText.\n"}
    client = write_notes(tmp_path / "client", notes)
    machine.as_person("vault", "add", "client", client, "--read-only")
    before = snapshot(client)
    for address in PAGES:
        page = desk.get(f"/@client{address}")
        assert page.status == 200 and "Read-only on this machine" in page.text
        actions = {action for action, fields in page.forms if "form_key" in fields}
        assert actions == {"/@client/language"}, address
    assert "refused" in desk.post("/@client/mute", path="same.md").text
    assert snapshot(client) == before and not (client / ".radar").exists()


@pytest.mark.slow
def test_a_draft_waits_in_its_own_vault(team, page):
    reason = "[name=reason]"
    page.goto("/@team/note?path=same.md")
    page.fill(reason, "Only for the team")
    page.click(".vaults >> text=Your own")
    page.goto("/note?path=same.md")
    assert page.input_value(reason) == "" and page.locator(".unsent").count() == 0
    page.go_back()
    page.go_back()
    page.wait_for_function("() => document.querySelector('[name=reason]')?.value")
    assert page.input_value(reason) == "Only for the team"
