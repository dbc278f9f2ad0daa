import os
import re
from html import unescape
from urllib.parse import quote

import pytest
from support.machine import snapshot, write_notes

from radar_hooks.faces.desk.views import line_difference

NAS = "infra/nas-export.md"


def test_search_and_recent_notes(desk, vault):
    os.utime(vault / "dev/api.md", (2e9, 2e9))
    recent = [link for link in desk.get("/notes").links if link.startswith("/note?")]
    assert recent[0] == "/note?path=dev/api.md" and len(recent) == 5

    found = desk.get("/notes", q="fstab")
    assert "<mark>/etc/fstab.</mark>" in found.html
    hit = f"/note?path={NAS}&line=5#here"
    assert hit in found.links
    assert '<p id="here">/srv/media' in desk.get(hit).html
    for unfinished in ["Gra", "Grafa", "dashb", "Dr", "Bü", "Netzl", "brlas"]:
        assert "<mark>" in desk.get("/notes", q=unfinished).html, unfinished
    nothing = desk.get("/notes", q='"><zeppelin>')
    assert "No note matches" in nothing.text and "<zeppelin>" not in nothing.html


def test_a_note_shows_its_properties_or_why_it_cannot(desk, vault):
    film = '---\nyear: 1982\ngenre: ["[[Noir]]", <b>]\npassword: x7Kq9zLm2Rt5vW\n---\n'
    write_notes(vault, {"film.md": film, "broken.md": "---\nkind: [x\n---\nText.\n"})
    shown = desk.get("/note", path="film.md")
    assert "year 1982 genre Noir, <b>" in shown.text
    assert "x7Kq9" not in shown.html and "needs mending" not in shown.text
    assert "needs mending" in desk.get("/note", path="broken.md").text


def test_a_note_shows_its_links_flags_writers_and_sources(machine, desk, vault):
    text = "The share holds films, see [[drucker#Drucker]] and [[nowhere]]."
    added = machine.json("add", "Films", "--kind", "durable", "--cite", NAS, stdin=text)["path"]
    machine.run("conflict", added, "dev/api.md", "--reason", "They differ.")
    write_notes(vault, {"old.md": "---\nsuperseded_by: /dev/upgrade.md\n---\nOld.\n"})
    (vault / NAS).write_text("# NAS export\n\nIt is SMB now.\n")
    before = snapshot(vault)
    shown = desk.get("/note", path=added)
    assert "This note contradicts dev/api.md" in shown.text
    assert "was superseded by dev/upgrade.md" in desk.get("/note", path="old.md").text
    assert f"{NAS} Stale source" in shown.text
    assert "Written by" in shown.text
    assert '<span class="broken"' in shown.html
    assert "obsidian://open?path=" + quote(str(vault / added), safe="") in shown.links
    assert "/note?path=infra/drucker.md&heading=Drucker#here" in shown.links
    assert "which this note does not have" in desk.get("/note", path=NAS, heading="Ports").text
    assert snapshot(vault) == before


def test_correct_restore_and_undo(desk, vault):
    note = vault / NAS
    original = note.read_bytes()
    corrected = desk.submit(desk.get("/note", path=NAS), "/note/correct", reason="It is SMB.")
    with_notice = note.read_bytes()
    assert b"> It is SMB." in with_notice

    link = next(link for link in corrected.links if link.startswith("/note/version"))
    version = desk.get(link)
    assert "<del>&gt; It is SMB.</del>" in version.html
    restored = desk.submit(version, "/note/restore")
    assert note.read_bytes() == original
    desk.undo(restored)
    assert note.read_bytes() == with_notice
    desk.undo(corrected)
    assert note.read_bytes() == original

    shown = desk.get("/note", path=NAS)
    note.write_text("# NAS export\n\nSaved in an editor.\n")
    refused = desk.submit(shown, "/note/correct", reason="My words.")
    assert "has changed since it was shown" in refused.text
    assert refused.form("/note/correct")["reason"] == ["My words."]
    assert "has changed since it was shown" in desk.submit(version, "/note/restore").text
    assert note.read_text() == "# NAS export\n\nSaved in an editor.\n"

    note.unlink()
    assert "This note is gone" in desk.get("/note", path=NAS).text
    desk.submit(desk.get(link), "/note/restore")
    assert note.read_bytes() == original


def test_only_notes_and_plain_images_inside_the_vault_are_shown(desk, vault, tmp_path):
    outside = tmp_path / "outside"
    write_notes(outside, {"a.md": "classified", "a.png": "classified"})
    hidden = {".radar/a.md": "classified", "a.txt": "classified", "a.svg": "classified"}
    write_notes(vault, {**hidden, ".radar/a.png": "classified", "files/plan.png": "pixels"})
    write_notes(vault, {".obsidian/app.json": '{"attachmentFolderPath": "files"}'})
    (vault / "folder").symlink_to(outside)
    (vault / "link.md").symlink_to(outside / "a.md")
    os.mkfifo(vault / "pipe.md")
    up = os.path.relpath(outside, vault)
    notes = [f"{up}/a.md", f"{outside}/a.md", "folder/a.md", "link.md", "LINK.md", "pipe.md"]
    for path in [*notes, *hidden, "", "a\0.md"]:
        refused = desk.get("/note", path=path)
        assert refused.status == 404 and "classified" not in refused.html, path
    for name in [f"{up}/a.png", f"{outside}/a.png", "folder/a.png", ".radar/a.png", "a.svg"]:
        assert desk.get("/image", note=NAS, name=name).status == 404, name
    image = desk.client.get("/image", params={"note": NAS, "name": "plan.png"})
    assert (image.content, image.headers["content-type"]) == (b"pixels", "image/png")


def test_an_image_is_found_by_name_and_stays_the_same_when_filed(machine, desk, vault):
    note = "![[Tür.png|90]] ![[p.png]]\n"
    write_notes(vault, {"inbox/n.md": note, "inbox/p.png": "mine", "dev/p.png": "another"})
    write_notes(vault, {"media/2026/tür.PNG": "door"})
    machine.run("move", "inbox/n.md", "dev/n.md", "--update-links")
    assert (vault / "dev/n.md").read_text("utf-8") == "![[Tür.png|90]] ![[inbox/p.png]]\n"
    sources = re.findall(r'<img src="(/image[^"]+)', desk.get("/note", path="dev/n.md").html)
    assert [desk.client.get(unescape(one)).text for one in sources] == ["door", "mine"]


def test_a_small_change_in_a_long_note_is_found():
    before = [f"line {number}" for number in range(20_000)]
    after = [*before[:15_000], "new", *before[15_001:]]
    found = line_difference.difference(before, after)
    changed = [(line["kind"], line["text"]) for line in found.lines if line["kind"] != "same"]
    assert changed == [("removed", "line 15000"), ("added", "new")]
    assert not found.is_cut
    assert line_difference.difference(before, before[::-1]).is_cut


@pytest.mark.slow
def test_find_and_correct_a_note_by_keyboard(page, vault):
    page.goto("/notes")
    held = []
    page.route("**/notes?q=*", lambda route: held.append(route))
    with page.expect_request("**/notes?q=brlaser"):
        page.keyboard.type("/brlaser")
    page.keyboard.press("ArrowDown")  # the list still shows every note
    page.keyboard.press("Enter")
    held[-1].continue_()
    page.wait_for_url("**/note?path=infra/drucker.md*")
    page.keyboard.type("cNo driver is needed.")
    page.keyboard.press("Control+Enter")
    page.wait_for_selector(".callout-warning")
    assert "> No driver is needed." in (vault / "infra/drucker.md").read_text(encoding="utf-8")


def test_a_correction_names_the_other_notes_on_its_path(desk, machine, vault):
    write_notes(
        vault, {"a.md": "# A\n\nIt is at /mnt/old.\n", "b.md": "# B\n\nCopy to /mnt/old.\n"}
    )
    machine.run("index")
    corrected = desk.submit(desk.get("/note", path="a.md"), "/note/correct", reason="It is gone.")
    assert "Check b.md too: it also names /mnt/old." in corrected.text
