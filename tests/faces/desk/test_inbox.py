import json
import os
import re

import pytest
from support.machine import write_notes

NFS = "inbox/nfs.md"
TONER = "inbox/toner.md"
LINKS = "[[inbox/nfs]] and [toner](inbox/toner.md)\n"


@pytest.fixture
def full(vault):
    signed = "---\ngenerated: {by: claude, at: 2026-01-05T10:00:00Z}\n---\n"
    notes = {
        NFS: f"{signed}# Wombat burrow <b>depth</b>\n\nA wombat burrow is 3 metres deep.\n",
        TONER: "# Zyxwv\n\nQqq.\n",
        "zoo/wombat.md": "# Wombat burrow depth\n\nA wombat burrow is 5 metres deep.\n",
        "links.md": LINKS,
    }
    write_notes(vault, notes)
    os.utime(vault / NFS, (1e9, 1e9))
    return vault


def test_one_note_is_read_filed_and_put_back(full, desk):
    page = desk.get("/inbox")
    for text in ("By claude", "3 metres", "zoo/", "may say the same", "5 metres", "Differs"):
        assert text in page.text
    assert "<b>" not in page.html
    filed = desk.submit(page, "/inbox/file", "suggested", folder="zoo")
    assert "Filed as zoo/nfs.md. One link was updated." in filed.text
    assert filed.form("/inbox/file")["note"] == [TONER]
    assert (full / "links.md").read_text().startswith("[[zoo/nfs]]")
    assert "back in the inbox" in desk.undo(filed).text
    assert (full / NFS).exists()
    assert (full / "links.md").read_text() == LINKS


def test_a_refusal_moves_nothing_and_keeps_the_typed_folder(full, desk):
    page = desk.get("/inbox")
    for folder, why in [("../out", "leaves the vault"), ("zoo/wombat.md", "exists")]:
        refused = desk.submit(page, "/inbox/file", "typed", folder=folder)
        assert why in refused.text
        assert refused.form("/inbox/file", "typed")["folder"] == [folder]
    with open(full / NFS, "a") as note:
        note.write("Measured again.\n")
    changed = desk.submit(page, "/inbox/file", "typed", folder="new")
    assert "has changed since" in changed.text and "Measured again" in changed.text
    assert changed.form("/inbox/file", "typed")["folder"] == ["new"]
    assert (full / NFS).exists()


def test_many_notes_go_each_to_its_folder_or_all_to_one(full, desk):
    page = desk.get("/inbox", view="many")
    assert "Choose at least one" in desk.submit(page, "/inbox/file-many").text
    filed = desk.submit(page, "/inbox/file-many", note=[NFS, TONER])
    assert "One note has no folder" in filed.text
    assert (full / "zoo/nfs.md").exists() and (full / TONER).exists()
    page = desk.undo(filed)
    filed = desk.submit(page, "/inbox/file-many", note=[NFS, TONER], folder="Büro neu")
    assert "Filed 2 notes in Büro neu/." in filed.text and "The inbox is empty" in filed.text
    assert (full / "links.md").read_text(encoding="utf-8") == (
        "[[Büro neu/nfs]] and [toner](Büro%20neu/toner.md)\n"
    )


def test_a_long_inbox_is_paged_and_names_what_it_cannot_read(vault, desk):
    write_notes(vault, {f"inbox/{number:02}.md": f"Note {number}\n" for number in range(53)})
    (vault / "inbox/binary.md").write_bytes(b"\0\1\2" * 99)
    last = desk.get("/inbox", view="many", page=9)
    assert "Page 2 of 2" in last.text and "inbox/binary.md is not listed" in last.text
    assert len(last.form("/inbox/file-many")["shown"]) == 3
    first = desk.get("/inbox", view="many")
    chosen = [shown.partition(":")[2] for shown in first.form("/inbox/file-many")["shown"]]
    desk.submit(first, "/inbox/file-many", note=chosen, folder="old")
    assert len(os.listdir(vault / "old")) == 50


@pytest.mark.slow
def test_filing_by_keyboard(full, page):
    def press(key):
        with page.expect_navigation(url=re.compile("/inbox")):
            page.keyboard.press(key)
        page.wait_for_load_state()

    page.goto("/inbox")
    press("f")
    assert (full / "zoo/nfs.md").exists()
    press("u")
    assert (full / NFS).exists()
    press("v")
    page.keyboard.type("aoarchive")
    press("Enter")
    assert sorted(os.listdir(full / "archive")) == ["nfs.md", "toner.md"]


def test_an_absolute_folder_is_one_in_the_vault_or_refused(full, desk, tmp_path):
    page = desk.get("/inbox")
    before = sorted(os.listdir(full))
    for folder in (str(tmp_path / "out"), "/zoo", r"C:\Notes", r"\\nas\share", r"\Users", "~/out"):
        assert "leaves the vault" in desk.submit(page, "/inbox/file", "typed", folder=folder).text
    assert sorted(os.listdir(full)) == before
    filed = desk.submit(page, "/inbox/file", "typed", folder=str(full / "zoo"))
    assert "Filed as zoo/nfs.md" in filed.text


def test_what_went_where_stays_listed_until_it_is_undone(full, desk):
    desk.submit(desk.get("/inbox", view="many"), "/inbox/file-many", note=[NFS, TONER], folder="a")
    later = desk.get("/inbox")
    assert f"{NFS} → a/nfs.md" in later.text
    assert "Filed lately" not in desk.undo(later).text
    assert (full / NFS).exists()


def test_a_proposal_for_many_notes_is_accepted_or_changed(vault, machine, desk):
    folders = {f"inbox/{number}.md": f"topic {number % 3}" for number in range(60)}
    write_notes(vault, {path: f"Note {path}\n" for path in folders} | {TONER: "Qqq.\n"})
    machine.run("inbox", "--propose", "-", stdin=json.dumps(folders))
    assert len(os.listdir(vault / "inbox")) == 61
    assert "Folder proposed by" in desk.get("/inbox", note="inbox/7.md").text
    page = desk.get("/inbox", view="proposed")
    assert len(page.form("/inbox/file-many")["shown"]) == 60
    desk.submit(page, "/inbox/file-many", note=list(folders), **{"folder:inbox/0.md": "other"})
    assert os.listdir(vault / "inbox") == ["toner.md"]
    assert (vault / "other/0.md").exists() and (vault / "topic 2/59.md").exists()
