"""`move --update-links`, and moves of several notes."""

import itertools
import os
import posixpath
import random
import shutil
import sys
import time
from urllib.parse import quote

import pytest
from support.machine import write_notes

from radar_hooks.core.actor import Actor
from radar_hooks.core.errors import Refused
from radar_hooks.knowledge.catalog import index, setters
from radar_hooks.knowledge.notes.moves.move import move_notes
from radar_hooks.knowledge.notes.mute import mute
from radar_hooks.knowledge.notes.set_key import set_key
from radar_hooks.knowledge.sources import pin
from radar_hooks.knowledge.sources.fingerprints import note_versions
from radar_hooks.setup.doctor.writes import check_writes
from radar_hooks.vault import alarms, marker, muted
from radar_hooks.vault.context import Context
from radar_hooks.vault.files import contents, listing
from radar_hooks.vault.names import links, names
from radar_hooks.vault.writing import write
from radar_hooks.vault.writing.writer import Writer


def writer_of(folder):
    return Writer(Context.of(folder, Actor("claude", "alpha")), time.time(), "0" * 16)


def new_vault(folder, notes):
    return write_notes(folder, {".radar/vault.toml": "format = 1\n", **notes})


def file(folder, moves):
    return move_notes(writer_of(folder), list(moves), list(moves.values()), True)


def notes_in(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*.md")}


STYLES = [
    ("[[inbox/Alte Tür]]", "[[Haus (neu)/Tor Süd]]"),
    ("![[Alte Tür#Maße|die Tür]]", "![[Tor Süd#Maße|die Tür]]"),
    ("[[ alte tür.md#^b1 ]]", "[[ Tor Süd.md#^b1 ]]"),
    ("| [[Alte Tür\\|x]] | [[Alte Tür^b1]] |", "| [[Tor Süd\\|x]] | [[Tor Süd^b1]] |"),
    ("[[../inbox/Alte Tür]]", "[[../Haus (neu)/Tor Süd]]"),
    ('[a](../inbox/Alte%20Tür.md#x "t")', '[a](../Haus%20%28neu%29/Tor%20Süd.md#x "t")'),
    ("[a](/inbox/Alte%20T%C3%BCr)", "[a](/Haus%20%28neu%29/Tor%20S%C3%BCd)"),
    ("[a](<inbox/Alte Tür.md>)", "[a](<Haus (neu)/Tor Süd.md>)"),
    ("[a][r]\n\n[r]: <../inbox/Alte Tür.md>", "[a][r]\n\n[r]: <../Haus (neu)/Tor Süd.md>"),
    ("`[[Alte Tür]]` [[other]]", "`[[Alte Tür]]` [[other]]"),
    ("```\n[[Alte Tür]]\n```", "```\n[[Alte Tür]]\n```"),
]


@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r")]
)
def test_each_link_keeps_its_style_and_the_note_its_bytes(tmp_path, encoding, newline):
    def saved(side, name):
        body = "\n\n".join(f"{pair[side]}" for pair in STYLES)
        text = f'---\nup: "[[{name}]]"\n---\nTu\u0308r [[{name}]]\n\n{body}\n'
        return text.replace("\n", newline).encode(encoding)

    vault = new_vault(tmp_path, {"inbox/Alte Tür.md": "x\n", "dev/other.md": "y\n"})
    (vault / "dev/links.md").write_bytes(saved(0, "Alte Tür"))
    result = file(vault, {"inbox/Alte Tür.md": "Haus (neu)/Tor Süd.md"})
    assert (vault / "dev/links.md").read_bytes() == saved(1, "Tor Süd")
    assert result["updated"] == [{"path": "dev/links.md", "links": 12}]


def test_own_links_attachments_and_names_that_become_ambiguous(tmp_path):
    vault = new_vault(
        tmp_path,
        {
            "inbox/a.md": "[b](b.md) ![p](img/p.png) ![[p.png]] [[b]] [gone](gone.md) [h](#h)\n",
            "inbox/b.md": "[[plan]]\n",
            "inbox/img/p.png": "",
            "work/plan.md": "x\n",
        },
    )
    file(vault, {"inbox/a.md": "x/y/plan.md"})
    assert (vault / "x/y/plan.md").read_text() == (
        "[b](../../inbox/b.md) ![p](../../inbox/img/p.png) ![[p.png]] [[b]] [gone](gone.md) "
        "[h](#h)\n"
    )
    assert (vault / "inbox/b.md").read_text() == "[[work/plan]]\n"


@pytest.mark.parametrize(
    "moves",
    [
        {"a/x.md": "new", "a/y.md": "b"},
        {"a/x.md": "new", "a/y.md": "new", "b/Y.md": "new"},
        {"a/x.md": "new", "a/y.md": "b/Y.md/deep"},
        {"a/x.md": "new", "a/missing.md": "new"},
    ],
)
def test_nothing_moves_if_one_note_cannot(tmp_path, moves):
    vault = new_vault(tmp_path, {"a/x.md": "1\n", "a/y.md": "2\n", "b/Y.md": "[[a/x]]\n"})
    before = notes_in(vault)
    with pytest.raises(Refused):
        file(vault, moves)
    assert notes_in(vault) == before


def test_notes_that_cannot_be_read_or_rewritten_are_named(machine, vault):
    write_notes(
        vault, {"inbox/a.md": "a\n", "inbox/b.md": "b\n", "h.md": "---\nup: '[[a]]'\n---\n"}
    )
    (vault / "binary.md").write_bytes(b"\0\1\2" * 99)
    (vault / "old.md").write_bytes("Tür [[a]]\n".encode("cp1252"))
    done = machine.run("move", "--update-links", "inbox/a.md", "it's Ω.md")
    for name in ("binary.md", "old.md", "h.md"):
        assert name in done.stderr
    assert "This breaks the link to a in old.md:1" in done.stdout
    assert "binary.md was not searched" in machine.json("move", "b", "dev")["warnings"][0]


def test_several_notes_without_the_option_and_the_links_afterwards(machine, vault):
    write_notes(vault, {"inbox/a.md": "a\n", "inbox/b.md": "b\n", "l.md": "[[inbox/b]]\n"})
    result = machine.json("move", "inbox/a.md", "inbox/b.md", "dev")
    assert [note["path"] for note in result["moved"]] == ["dev/a.md", "dev/b.md"]
    assert result["broken_links"] == [{"path": "l.md", "line": 1, "link": "inbox/b"}]
    assert (vault / "l.md").read_text() == "[[inbox/b]]\n"
    machine.run("move", "--update-links", "inbox/a.md", "inbox/b.md", "dev")
    assert (vault / "l.md").read_text() == "[[dev/b]]\n"


def test_what_was_fresh_stays_fresh_and_what_was_stale_stays_stale(machine, vault):
    write_notes(vault, {"inbox/a.md": "Port 80.\n", "hub.md": "Old: [[inbox/a]].\n"})
    stale = machine.add("Old", "It rests on the hub.", "--cite", "hub.md")
    write_notes(vault, {"hub.md": "See [[inbox/a]].\n"})
    machine.add("New", "Both.[^a]", "--cite", "hub.md", "--cite", "a=inbox/a.md")
    before = machine.json("stale", code=None)
    assert stale in str(before)
    machine.run("move", "--update-links", "inbox/a.md", "dev/port.md")
    assert (vault / "hub.md").read_text() == "See [[dev/port]].\n"
    assert machine.json("stale", code=None) == before


MOVES = {"inbox/a.md": "x/y", "inbox/b.md": "x/c.md"}


def tangled_vault(folder):
    """After the move, a.md's second link reads as its first one did before."""
    vault = new_vault(
        folder,
        {
            "inbox/a.md": "[1](n.md) [2](../x/y/n.md) [[b]]\n",
            "inbox/b.md": "b\n",
            "inbox/n.md": "n\n",
            "map.canvas": '{"nodes": [{"file": "inbox/a.md"}, {"text": "[[b]]"}]}',
            "x/y/n.md": "n\n",
        },
    )
    writer = writer_of(vault)
    set_key(writer, "inbox/a.md", "next_action", "read [[inbox/b]]")
    mute(writer, "inbox/b.md")
    version = pin.pin_note(writer.vault, "inbox/a.md", "")["version"]
    cites = f"---\nsources:\n- resource: /inbox/a.md\n  version: {version}\n---\n[[b]]\n"
    return write_notes(vault, {"cites.md": cites})


def killed_at(step, vault):
    """Move in a child that dies before its step-th renaming. Return False if it got through."""
    child = os.fork()
    if child == 0:
        steps = itertools.count()

        def die(event, arguments):
            if event == "os.rename" and next(steps) == step:
                os.kill(os.getpid(), 9)

        sys.addaudithook(die)
        try:
            file(vault, MOVES)
        finally:
            os._exit(0)
    return os.waitpid(child, 0)[1] != 0


@pytest.mark.slow
@pytest.mark.skipif(os.name == "nt", reason="it forks")
def test_a_batch_that_is_killed_at_any_step_can_be_run_again(tmp_path):
    start = tangled_vault(tmp_path / "start")
    whole = shutil.copytree(start, tmp_path / "whole")
    file(whole, MOVES)
    expected = notes_in(whole)
    assert expected["x/y/a.md"].endswith(b"[1](../../inbox/n.md) [2](n.md) [[c]]\n")
    version = pin.pin_note(marker.reach(str(whole)), "x/y/a.md", "")["version"]
    assert f"/x/y/a.md\n  version: {version}".encode() in expected["cites.md"]
    for step in itertools.count():
        folder = shutil.copytree(start, tmp_path / str(step))
        was_killed = killed_at(step, folder)
        file(folder, MOVES)
        assert notes_in(folder) == expected, step
        canvas = (folder / "map.canvas").read_text()
        assert canvas == '{"nodes": [{"file": "x/y/a.md"}, {"text": "[[c]]"}]}', step
        vault = marker.reach(str(folder))
        set_by = setters.Records(vault).for_note(names.read_note(vault, "x/y/a.md"))
        assert set_by["next_action"].by == "claude", step
        assert muted.listed(vault) == ["x/c.md"], step
        if not was_killed:
            break
    assert step > 10


def leads(folder):
    """Return where each link of each note leads, by the number that is the note's first line."""
    vault = marker.reach(str(folder))
    notes = {path: names.read_note(vault, path) for path in notes_in(folder)}
    resolver = links.Resolver(notes)
    found = {}
    for path, note in notes.items():
        goals = [resolver.find(path, target) for _, target in links.targets(note)]
        found[note.lines[0]] = [goal and notes[goal].lines[0] for goal in goals]
    return found


@pytest.mark.parametrize("seed", range(25))
def test_every_link_leads_where_it_did(tmp_path, seed):
    chance = random.Random(seed)
    folders = ["", "a/", "a/b/", "b/", "ü (1)/", "b/a/"]
    places = [f"{folder}{name}.md" for folder in folders for name in ("x", "y z", "50% ä")]
    chance.shuffle(places)
    paths = places[:7]

    def link(path):
        goal = chance.choice(paths)
        relative = posixpath.relpath(goal, posixpath.dirname(path) or ".")
        target = chance.choice([goal, f"/{goal}", relative, posixpath.basename(goal)])
        target = target.removesuffix(chance.choice(["", ".md"]))
        return chance.choice([f"[[{target}#h|t]]", f"[t]({quote(target)})", f"![t](<{target}>)"])

    texts = {path: " ".join(link(path) for _ in range(8)) for path in paths}
    vault = new_vault(tmp_path, {path: f"{paths.index(path)}\n{texts[path]}\n" for path in paths})
    before = leads(vault)
    moves = dict(zip(paths[:3], places[7:], strict=False))
    assert file(vault, {f"{vault}/{path}": to for path, to in moves.items()})["broken_links"] == []
    assert leads(vault) == before
    done = notes_in(vault)
    file(vault, {f"{vault}/{path}": to for path, to in moves.items()})
    assert notes_in(vault) == done


def cut_off_after_one(vault, notes, monkeypatch):
    real_move = write.move

    def only_the_first(vault, source, target):
        if source != notes[0]:
            raise KeyboardInterrupt
        return real_move(vault, source, target)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(write, "move", only_the_first)
        file(vault, dict.fromkeys(notes, "x"))


def test_another_batch_finishes_the_links_of_an_interrupted_one(tmp_path, monkeypatch):
    notes = {f"inbox/{name}.md": "x\n" for name in "abc"}
    vault = new_vault(tmp_path, {**notes, "l.md": "[[inbox/a]] [[inbox/b]] [[inbox/c]]\n"})
    cut_off_after_one(vault, ["inbox/a.md", "inbox/b.md"], monkeypatch)
    file(vault, {"inbox/c.md": "y"})
    assert (vault / "l.md").read_text() == "[[x/a]] [[inbox/b]] [[y/c]]\n"
    assert not (vault / ".radar/moving.json").exists()


@pytest.mark.parametrize("line", ['superseded_by: "/{}"', "superseded_by: /{}"])
def test_a_supersession_follows_its_renamed_successor(tmp_path, line):
    old = f"---\r\n{line}\r\n---\r\nOld.\r\n"
    vault = new_vault(tmp_path, {"old.md": old.format("inbox/new.md"), "inbox/new.md": "New.\n"})
    file(vault, {"inbox/new.md": "Büro/Neue Tür.md"})
    assert (vault / "old.md").read_bytes() == old.format("Büro/Neue Tür.md").encode()


@pytest.mark.parametrize("update_links", [False, True])
@pytest.mark.parametrize(
    ("mistyped", "destination"), [("NAS exprot", "infra/nas.md"), ("inbx/nas.md", "infra")]
)
def test_a_note_at_the_destination_does_not_excuse_a_mistyped_name(
    tmp_path, mistyped, destination, update_links
):
    vault = new_vault(tmp_path, {"inbox/b.md": "[[nas]]\n", "infra/nas.md": "Older.\n"})
    before = notes_in(vault)
    with pytest.raises(names.NoSuchNote):
        move_notes(writer_of(vault), ["b", mistyped], ["infra", destination], update_links)
    assert notes_in(vault) == before
    assert not (vault / ".radar/moving.json").exists()


def test_links_follow_a_note_that_another_program_has_moved(tmp_path):
    vault = new_vault(tmp_path, {"l.md": "[[inbox/nas]]\n", "infra/nas.md": "x\n"})
    file(vault, {"inbox/nas.md": "infra"})
    assert (vault / "l.md").read_text() == "[[infra/nas]]\n"


def test_a_folder_path_starts_at_the_top_of_the_vault(tmp_path):
    notes = {
        "Projects/Plan.md": "Now.\n",
        "Archive/Projects/Plan.md": "Then.\n",
        "Archive/l.md": "[[Projects/Plan]] [a](Projects/Plan.md) [b](./Projects/Plan.md)\n",
    }
    vault = new_vault(tmp_path, notes)
    file(vault, {"Archive/Projects/Plan.md": "Archive/Old.md"})
    linking = vault / "Archive/l.md"
    assert linking.read_text() == "[[Projects/Plan]] [a](Projects/Plan.md) [b](./Old.md)\n"
    file(vault, {"Projects/Plan.md": "Work"})
    assert linking.read_text() == "[[Work/Plan]] [a](Work/Plan.md) [b](./Old.md)\n"


def test_a_new_relative_path_is_not_one_that_also_starts_at_the_top(tmp_path):
    notes = {"a/l.md": "[x](x.md)\n", "a/x.md": "1\n", "b/x.md": "2\n"}
    vault = new_vault(tmp_path, {**notes, "a/b/n.md": "![p](p.png)\n", "a/b/p.png": ""})
    write_notes(vault, {"b/p.png": ""})
    file(vault, {"a/x.md": "a/b", "a/b/n.md": "a"})
    assert (vault / "a/l.md").read_text() == "[x](./b/x.md)\n"
    assert (vault / "a/n.md").read_text() == "![p](./b/p.png)\n"


def test_addresses_in_html_follow(tmp_path):
    own = "<img width=9\n  SRC='{0}p.png?v=2' srcset=\"{0}p.png 1x, {0}q.png 2x\">\n"
    own += '`<img src="p.png">` <!-- <img src="p.png"> --> <img alt="p.png">\n'
    notes = {"in/n.md": own.format(""), "in/p.png": "", "in/q.png": ""}
    vault = new_vault(tmp_path, {**notes, "l.md": "<a href=in/n.md#top>n</a>\n"})
    file(vault, {"in/n.md": "my lab"})
    assert (vault / "my lab/n.md").read_text() == own.format("../in/")
    assert (vault / "l.md").read_text() == "<a href=my%20lab/n.md#top>n</a>\n"


@pytest.mark.parametrize("opener", ["!!! warning", '???+ note "T"', '=== "Tab"', "[^1]: Note"])
def test_indented_text_below_an_admonition_is_no_code(tmp_path, opener):
    text = opener + "\n\n    [n]({0}/n.md)\n\nCode:\n\n    [n](in/n.md)\n"
    vault = new_vault(tmp_path, {"in/n.md": "n\n", "l.md": text.format("in")})
    file(vault, {"in/n.md": "out"})
    assert (vault / "l.md").read_text() == text.format("out")


CANVAS = (
    '{"nodes":[\r\n\t{"id":"1","type":"file","file":"@/Tür.md","subpath":"#a","x":1.50},\r\n'
    '\t{"id":"2","type":"text","text":"\\"file\\":\\"in/Tür.md\\"\\n[[@/Tür]] `[[in/Tür]]`"},\r\n'
    '\t{"id":"3","type":"file","file":"other/Tür.md"}],"edges":[]}'
)


def test_a_canvas_follows_and_keeps_its_other_bytes(tmp_path):
    vault = new_vault(tmp_path, {"in/Tür.md": "n\n", "bad.canvas": "{", "new.canvas": ""})
    (vault / "map.canvas").write_bytes(CANVAS.replace("@", "in").encode("utf-8-sig"))
    result = file(vault, {"in/Tür.md": "out"})
    assert (vault / "map.canvas").read_bytes() == CANVAS.replace("@", "out").encode("utf-8-sig")
    assert result["updated"] == [{"path": "map.canvas", "links": 2}]
    (warning,) = result["warnings"]
    assert warning.startswith("bad.canvas was not searched")


def test_without_the_option_canvases_and_attachments_are_named(tmp_path):
    notes = {"in/Tür.md": '<img src="p.png">\n', "in/p.png": ""}
    vault = new_vault(tmp_path, {**notes, "map.canvas": CANVAS.replace("@", "in")})
    result = move_notes(writer_of(vault), ["in/Tür.md"], ["out"])
    assert [tuple(link.values()) for link in result["broken_links"]] == [
        ("out/Tür.md", 1, "p.png"),
        ("map.canvas", 2, "in/Tür.md"),
        ("map.canvas", 3, "in/Tür"),
    ]
    assert "out/" not in (vault / "map.canvas").read_text()


def test_an_interrupted_move_is_told_until_the_janitor_has_finished_it(machine, vault, monkeypatch):
    write_notes(vault, {"in/a.md": "a\n", "in/b.md": "b\n", "l.md": "[[in/a]] [[in/b]]\n"})
    cut_off_after_one(vault, ["in/a.md", "in/b.md"], monkeypatch)
    reached = marker.reach(str(vault))
    (alarm,) = alarms.raised(reached)
    checks = check_writes(Context.of(vault))
    assert [(one["name"], one["detail"]) for one in checks if not one["ok"]] == [("move", alarm)]
    report = machine.json("janitor", code=None)
    assert (vault / "l.md").read_text() == "[[x/a]] [[in/b]]\n"
    assert report["repaired"] == ["l.md"]
    assert report["not_repaired"] == ["an interrupted move did not take in/b.md to x/b.md"]
    assert not alarms.raised(reached)


def indexed_vault(folder, notes):
    """Later notes keep these from being read merely for being the latest."""
    vault = new_vault(folder, notes)
    for path in notes:
        os.utime(vault / path, (1_000_000_000, 1_000_000_000))
    write_notes(vault, {f"other/{number}.md": "[[elsewhere]]\n" for number in range(30)})
    index.refresh(marker.reach(str(vault)))
    return vault


def test_a_move_reads_no_note_that_the_index_rules_out(tmp_path, monkeypatch):
    notes = {"inbox/a.md": "x\n", "near.md": "[[inbox/a]]\n", "far.md": "[[inbox/b]] and a\n"}
    vault = indexed_vault(tmp_path, notes)
    read = set()
    real_read = contents.read
    monkeypatch.setattr(contents, "read", lambda *args: read.update(args[1]) or real_read(*args))
    assert file(vault, {"inbox/a.md": "x"})["updated"] == [{"path": "near.md", "links": 1}]
    assert "near.md" in read
    assert "far.md" not in read


@pytest.mark.parametrize("clock_is_coarse", [False, True])
def test_a_link_that_was_saved_after_indexing_follows(tmp_path, monkeypatch, clock_is_coarse):
    vault = indexed_vault(tmp_path, {"inbox/a.md": "x\n", "old.md": "[[inbox/b]]\n"})
    if clock_is_coarse:
        monkeypatch.setattr(listing, "signature", coarse_signature)
        (vault / "old.md").write_text("[[inbox/c]]\n")
        os.utime(vault / "old.md", (4_000_000_000, 4_000_000_000))
        index.refresh(marker.reach(str(vault)))
    before = (vault / "old.md").stat()
    write_notes(vault, {"old.md": "[[inbox/a]]\n", "new.md": "[[inbox/a]]\n"})
    os.utime(vault / "old.md", ns=(before.st_atime_ns, before.st_mtime_ns))
    file(vault, {"inbox/a.md": "x"})
    assert (vault / "old.md").read_text() == (vault / "new.md").read_text() == "[[x/a]]\n"


def coarse_signature(status):
    return listing.FileSignature([status.st_size, status.st_mtime_ns, 0])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_move_does_the_same_with_and_without_an_index(tmp_path, encoding):
    texts = [
        *(before for before, _ in STYLES),
        "[[inbox/Alte Tür]]\n" + "long " * 50_000,
        "[t][r]\n\n> [r]:\n> inbox/Alte%20T%C3%BCr.md",
        '<A\nHREF="inbox/Alte T&uuml;r.md">t</A>',
        '---\nup: "[[inbox/Alte Tür]]"\n---',
        "---\nsuperseded_by: /inbox/Alte Tür.md\n---",
        "---\nsources:\n- resource: /inbox/Alte Tür.md#Maße\n---",
        "---\nsources:\n- resource: /renamed.md\n  note: door\n---",
    ]
    notes = {
        f"{number}.md": f"{text}\n".replace("\n", "\r\n").encode(encoding, errors="replace")
        for number, text in enumerate(texts)
    }
    notes["inbox/Alte Tür.md"] = "---\nid: door\n---\n[t](../0.md)\n"
    notes["links.md"] = "[[inbox/Alte Tür]]\n"
    version = note_versions(names.parse_note("links.md", notes["links.md"].encode()), "")[0]
    notes["cites.md"] = f"---\nsources:\n- resource: /links.md\n  version: '{version}'\n---\n"
    plain = new_vault(tmp_path / "plain", notes)
    indexed = indexed_vault(tmp_path / "indexed", notes)
    before = notes_in(plain)
    for vault in (plain, indexed):
        file(vault, {"inbox/Alte Tür.md": "Haus (neu)/tief/Tor Süd.md"})
    after = notes_in(plain)
    assert after.items() <= notes_in(indexed).items()
    to_change = ["cites.md", *(f"{number}.md" for number in range(len(STYLES), len(texts)))]
    assert [path for path in to_change if after[path] == before[path]] == []
