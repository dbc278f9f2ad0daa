import json

import pytest
from support.machine import write_notes

from radar_hooks.core.errors import Refused
from radar_hooks.knowledge.capture import saved_files

CLIPPING = """---
title: "Prices"
source: "https://example.org/prices"
published:
created: 2024-03-05T10:12:00+01:00
tags:
  - "clippings"
---
A disk costs 80 euros.
"""


def test_a_folder_is_captured_once_despite_a_bad_file(machine, vault):
    saved = {
        "a-empty.txt": "",
        "clips/Prices.md": CLIPPING,
        "Relay.HTML": "<p>The relay has a queue.</p>",
        "Relay_files/frame.html": "<p>An advert.</p>",
        ".trash/old.md": "Old.",
        "scan.pdf": "%PDF",
    }
    write_notes(machine.project / "saved", saved)
    first = machine.run("capture", "saved", code=1)
    assert "2 articles captured, 0 captured before, 1 left out." in first.stdout
    assert "1 file of other kinds (.pdf)" in first.stdout
    assert "a-empty.txt: there is no text" in first.stderr
    again = json.loads(machine.run("capture", "saved", "--json", code=1).stdout)
    assert (len(again["captured"]), len(again["known"])) == (0, 2)
    note = (vault / again["known"][1]["path"]).read_text()
    assert "as_of: 2024-03-05" in note
    assert "url: https://example.org/prices" in note.replace('"', "")
    assert "created: 2024-03-05" in note.replace('"', "")


def test_notes_of_the_vault_are_not_copied(machine, vault):
    write_notes(vault, {"Clippings/Prices.md": CLIPPING})
    report = machine.json("capture", str(vault / "Clippings"))
    assert (len(report["in_vault"]), report["captured"]) == (1, [])


def test_too_large_a_folder_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(saved_files, "MAX_ARTICLES", 1)
    write_notes(tmp_path, {"a.md": "A", "b/c.md": "C"})
    with pytest.raises(Refused, match="more than 1 articles"):
        saved_files.listing(tmp_path)
