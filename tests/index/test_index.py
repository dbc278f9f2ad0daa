import json
import os
import unicodedata

import pytest
from support.machine import NAS_PROMPT, snapshot, write_notes

from radar_hooks.core.texts.session_start import NO_INDEX
from radar_hooks.hooks import background

TEXT = (
    "---\ntitle: Größe\naliases: [Maßband]\n---\n\nErste Zeile.\nDie Übergabe läuft über Wombat.\n"
)
SAVED = {
    "plain.md": TEXT.encode(),
    "bom.md": TEXT.encode("utf-8-sig"),
    "utf16.md": TEXT.encode("utf-16"),
    "utf16be.md": TEXT.encode("utf-16-be"),
    "cp1252.md": TEXT.encode("cp1252"),
    "crlf.md": TEXT.replace("\n", "\r\n").encode(),
    "cr.md": TEXT.replace("\n", "\r").encode(),
    "decomposed.md": unicodedata.normalize("NFD", TEXT).encode(),
    "UPPER.MD": TEXT.replace("title", "Title").encode(),
    "broken.md": TEXT.replace("[Maßband]", "[Maßband").encode(),
}


def test_files_as_people_save_them_give_the_same_hit(machine, vault):
    write_notes(vault, SAVED)
    before = snapshot(vault)
    hits = machine.json("search", "Uebergabe Massband", "-n", 20)["hits"]
    assert {hit["path"] for hit in hits} == set(SAVED)
    assert {(h["title"], h["line"], h["snippet"]) for h in hits} == {
        ("Größe", 7, "Die Übergabe läuft über Wombat.")
    }
    assert snapshot(vault) == before


def test_obsidian_syntax_is_searchable(searcher):
    body = "See [[Capybara plan|the plan]] #projekt/okapi\n"
    body += "```sh\n# no heading\nzpool scrub tank\n```\n"
    searcher.add({"n.md": body, "Tapir.md": "", "only-header.md": "---\nauthor: [[Narwhal]]\n---"})
    for query, note in {
        "capybara": "n",
        "okapi": "n",
        "zpool": "n",
        "tapir": "Tapir",
        "narwhal": "only-header",
    }.items():
        assert searcher.search(query) == [f"{note}.md"]


@pytest.mark.skipif(os.name == "nt", reason="needs symlinks and FIFOs")
def test_what_is_skipped_is_listed_with_its_reason(machine, vault):
    names = [
        "a.sync-conflict-20260818-173636-D4LGQYW.md",
        "a (In Konflikt stehende Kopie von Laptop).md",
    ]
    hidden = [".obsidian/x.md", "Templates/t.md", "x.txt"]
    write_notes(vault, dict.fromkeys([*names, *hidden, "a 2.md"], "wombat"))
    write_notes(
        vault,
        {"big.md": "wombat " * 800_000, "binary.md": bytes(range(256)) * 9, "cut.md": b"\xff\xfea"},
    )
    (vault / ".radar/vault.toml").write_text('ignore = ["templates/"]')
    (vault / "infra/loop").symlink_to(vault)
    (vault / "self.md").symlink_to("self.md")
    os.mkfifo(vault / "pipe.md")
    skipped = {entry["path"]: entry["reason"] for entry in machine.json("index")["skipped"]}
    assert set(skipped) == {
        *names,
        "big.md",
        "binary.md",
        "cut.md",
        "infra/loop",
        "self.md",
        "pipe.md",
    }
    assert "5 MB" in skipped["big.md"]
    assert "binary" in skipped["binary.md"]
    assert "conflict" in skipped[names[0]]
    assert machine.search("wombat") == ["a 2.md"]
    assert "binary.md: it is binary" in machine.run("index").stdout


def test_a_refresh_takes_only_the_changes(machine, vault):
    write_notes(vault, {"new.md": "wombat", "dev/api.md": "quokka"})
    (vault / "dev/upgrade.md").unlink()
    report = machine.json("index")
    assert [report[key] for key in ("notes", "added", "changed", "removed", "rebuilt")] == [
        5,
        1,
        1,
        1,
        False,
    ]
    assert (machine.search("getUserId"), machine.search("quokka")) == ([], ["dev/api.md"])
    assert machine.json("index")["changed"] == 0


def test_an_edit_that_keeps_size_and_time_is_seen(machine, vault):
    note = vault / "infra/drucker.md"
    before = note.stat()
    note.write_bytes(note.read_bytes().replace(b"brlaser", b"hplip42"))
    os.utime(note, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert machine.search("hplip42") == ["infra/drucker.md"]


def test_the_briefing_tells_of_an_outdated_index_and_has_it_rebuilt(machine, monkeypatch):
    (state,) = machine.cache.glob("index-*/state.json")
    state.write_text(json.dumps({**json.loads(state.read_text()), "stamp": "0 0.1"}))
    with monkeypatch.context() as patch:  # the rebuild is not done yet
        patch.setattr(background.spawn, "background", lambda *_: None)
        assert NO_INDEX.say("en") in machine.briefing()
        assert not machine.ask(NAS_PROMPT)
    machine.briefing()
    machine.settle()
    assert machine.ask(NAS_PROMPT)


def test_an_outdated_index_rebuilds_itself(machine):
    (state,) = machine.cache.glob("index-*/state.json")
    state.write_text(json.dumps({**json.loads(state.read_text()), "stamp": "0 0.1"}))
    assert machine.json("index")["rebuilt"]
    assert len([path for path in state.parent.iterdir() if path.is_dir()]) == 1


@pytest.mark.slow
def test_a_read_only_vault_works_and_is_still_told_from_an_empty_one(fresh_machine, vault, drives):
    drive = drives.mount(vault)
    drive.set("read-only")
    fresh_machine.install(drive.path)
    assert fresh_machine.ask(NAS_PROMPT)
    assert not (vault / ".radar").exists()
    fresh_machine.run("doctor")
    for folder in ("infra", "dev"):
        (vault / folder).rename(vault.parent / folder)
    fresh_machine.run("index", code=3)


def test_no_hits_says_where_it_looked(machine, vault):
    assert machine.run("search", "xylophone").stdout == f"No hits among 5 notes in {vault}.\n"
    assert (
        machine.json("search", "-", stdin="what's up: C:\\x -fstab (")["hits"][0]["path"]
        == "infra/nas-export.md"
    )


def test_long_runs_and_coloured_logs_are_searchable(searcher):
    one_line = "{" + ",".join(f'"key{n}":"val{n}"' for n in range(150)) + ',"a":"narwhal"}'
    searcher.add({"json.md": one_line, "log.md": "\x1b[32mcapybara\x1b[0m"})
    assert (searcher.search("narwhal"), searcher.search("capybara")) == (["json.md"], ["log.md"])


def test_a_bad_ignore_pattern_is_named_and_fails_no_finished_write(machine, vault):
    (vault / ".radar/vault.toml").write_text('ignore = ["!"]')
    assert "`ignore`" in machine.run("search", "nas", code=3).stderr
    assert "`ignore`" in machine.run("correct", "dev/api.md", "--reason", "x", code=None).stderr
    machine.as_person("correct", "dev/api.md", "--reason", "x")
