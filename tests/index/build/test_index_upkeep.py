"""The index's cost, repair and gaps, in process."""

import json
import os
from pathlib import Path

import pytest
from support.machine import write_notes

from radar_hooks.core.errors import BadIndex, RadarError
from radar_hooks.core.store import kinds, local
from radar_hooks.core.texts import Text, openings
from radar_hooks.index import recall, search, store
from radar_hooks.index.build import documents, indexer
from radar_hooks.index.language import lexicon, prompt
from radar_hooks.knowledge.catalog import index
from radar_hooks.vault import marker
from radar_hooks.vault.context import Context
from radar_hooks.vault.markdown.note import GENERATED_KEY

FILLER = "the backup server could not mount the export on the network drive again today"


@pytest.fixture
def root(tmp_path):
    notes = {
        ".radar/vault.toml": "format = 1\n",
        "nas.md": "# NAS\n\nThe wombat share is mounted. #büro\n",
    }
    folder = str(write_notes(tmp_path / "vault", notes))
    index.index(Context.of(folder))
    return folder


def found(root, words, **options):
    return [hit["path"] for hit in index.search(Context.of(root), words, options)["hits"]]


def generation(root):
    return Path(kinds.CATALOGUE.folder(root, store.state(root)["generation"]))


GROWING = {
    "tags": lambda n: "".join(f"- {FILLER} #ticket/t{i}\n" for i in range(n)),
    "alias": lambda n: (
        f"---\naliases: [{' '.join(f'a{i}' for i in range(n))}]\n---\n" + f"{FILLER}\n" * n
    ),
    "notices": lambda n: f"> [!warning] x <!-- radar:corrected a1 -->\n> {FILLER}\n\n" * n,
    "heading": lambda n: "## " + f"{FILLER} " * n,
}


@pytest.mark.parametrize("kind", GROWING)
def test_ten_times_the_note_hands_tantivy_about_ten_times_the_text(root, kind, monkeypatch):
    sizes = []
    build = documents.build

    def measured(*args):
        built = list(build(*args))
        sizes.append(sum(len(str(document)) for document in built))
        return built

    monkeypatch.setattr(documents, "build", measured)
    for size in (200, 2000):
        write_notes(Path(root), {"big.md": GROWING[kind](size)})
        index.index(Context.of(root))
    assert sizes[1] < 13 * sizes[0]


def test_a_tag_filter_reaches_every_section_of_its_note(root):
    write_notes(Path(root), {"long.md": "#a/b\n" + f"{FILLER}\n" * 200 + "wombat\n"})
    assert found(root, "wombat", tags=["a"]) == ["long.md"]
    assert found(root, "wombat", tags=["none"]) == []


@pytest.mark.parametrize("error", [MemoryError(), RecursionError("too deep")])
def test_a_note_that_fails_is_named_and_the_rest_is_indexed(root, monkeypatch, error):
    build = documents.build

    def failing(note, *args):
        if note.path == "bad.md":
            raise error
        return build(note, *args)

    monkeypatch.setattr(documents, "build", failing)
    write_notes(Path(root), {"bad.md": "quokka", "good.md": "quokka"})
    result = index.search(Context.of(root), "quokka", {})
    assert [hit["path"] for hit in result["hits"]] == ["good.md"]
    assert [entry["path"] for entry in result["not_searched"]] == ["bad.md"]


def test_what_a_killed_run_left_is_removed(root):
    top = generation(root).parent
    left = [
        top / "0123456789ab/tantivy/x.idx",
        generation(root) / "catalogue.json.1.tmp",
        top / "refresh.json.1.tmp",
    ]
    in_use = top / "refresh.json.2.tmp"
    for file in [*left, in_use]:
        local.write_bytes(str(file), b"x")
    os.utime(left[2], (0, 0))
    local.remove(kinds.TIDIED.path())
    assert not index.index(Context.of(root))["rebuilt"]
    assert [file for file in [*left, in_use] if file.exists()] == [in_use]


def test_neither_an_odd_argument_nor_a_bug_rebuilds(root):
    before = generation(root)
    assert found(root, "wombat", tags=["B\udcfcro"]) == ["nas.md"]
    with pytest.raises(ValueError, match="invalid literal"):
        index.with_index(marker.reach(root), lambda: int("x"))
    assert generation(root) == before


def test_damage_that_keeps_size_and_time_rebuilds(root):
    before = generation(root)
    (file,) = before.glob("tantivy/*.store")
    stat = file.stat()
    file.write_bytes(bytes(20) + file.read_bytes()[20:])
    os.utime(file, ns=(stat.st_atime_ns, stat.st_mtime_ns))
    assert found(root, "wombat") == ["nas.md"]
    assert generation(root) != before


def test_an_index_of_the_first_format_is_rebuilt(root):
    state = {**store.state(root), "stamp": "1 " + store.stamp().partition(" ")[2]}
    Path(kinds.INDEX_STATE.path(root)).write_text(json.dumps(state))
    assert index.repair(Context.of(root))["rebuilt"]


def test_an_evicted_note_is_named_and_not_taken_for_deleted(root):
    Path(root, "nas.md").rename(Path(root, ".nas.md.icloud"))
    assert index.index(Context.of(root))["removed"] == 0
    (entry,) = index.search(Context.of(root), "wombat", {})["not_searched"]
    assert entry["path"] == "nas.md"
    assert "iCloud" in entry["reason"]


def test_a_new_ignore_pattern_holds_at_once_and_is_reported(root):
    Path(root, ".radar/vault.toml").write_text('ignore = ["nas.md"]')
    with pytest.raises(BadIndex, match="`ignore` has changed"):
        recall.Recall(marker.reach(root), store.Index(root), "is the wombat share mounted?")
    report = index.index(Context.of(root))
    assert (report["ignore_changed"], report["removed"]) == (True, 1)
    assert index.search(Context.of(root), "wombat", {})["ignore"] == ["nas.md"]


def test_a_changed_note_is_read_in_its_stored_encoding_and_without_comments(root):
    note, vault = Path(root, "nas.md"), marker.reach(root)
    note.write_bytes("Der Wombat grüßt.\n".encode("cp1252"))
    index.index(Context.of(root))
    note.write_bytes("Neu.\nDer Wombat grüßt.\n".encode("cp1252"))
    assert [hit["line"] for hit in search.search(vault, "wombat")["hits"]] == [2]
    note.write_bytes("%%\nDer Wombat grüßt.\n".encode("cp1252"))
    assert search.search(vault, "wombat")["hits"] == []
    assert index.index(Context.of(root))["unclosed_comments"] == {"nas.md": 1}


def test_our_own_first_lines_are_ignored_but_not_a_prompt_that_names_us():
    for opening in openings.ALL:
        for language in ("en", "de"):
            line = opening.say(language, root="/srv/notes", count=" (5 notes)", cli="rh")
            assert prompt.passages(line)[0][0] == ""
    for asked in (
        "radar-hooks: how is it mounted? Markdown please",
        "radar-hooks: notes in inbox lack material",
    ):
        assert prompt.passages(asked)[0][0] == asked


def test_a_reworded_first_line_is_still_known_as_ours(monkeypatch):
    reworded = Text(openings.PREFIX + "see {root} for more. Thanks:", openings.RECALL.de)
    line = reworded.say("en", root="/srv/notes")
    assert prompt.passages(line)[0][0] == line
    monkeypatch.setattr(openings, "ALL", [reworded])
    assert prompt.passages(line)[0][0] == ""


def test_the_word_table_comes_with_its_licence_and_is_checked(tmp_path):
    table = Path(lexicon.PATH)
    assert "CC BY-SA 4.0" in table.with_name("NOTICE.txt").read_text()
    words = lexicon.Lexicon()
    assert words.zipf("haus") > words.zipf("drucker") > words.zipf("brlaser") == lexicon.RARE
    damaged = tmp_path / "table"
    damaged.write_bytes(b"\xff\xff" + table.read_bytes()[2:])
    with pytest.raises(RadarError, match="missing or damaged"):
        lexicon.Lexicon(str(damaged))


def test_only_what_could_not_be_read_counts_as_not_searched(searcher):
    generated = f"---\n{GENERATED_KEY}: generated\n---\n# Status\n"
    searcher.add({"status.md": generated, "printer (conflicted copy).md": "x"})
    assert indexer.catalogue(searcher.vault.root)["status.md"].skip_reason
    assert list(indexer.not_searched(searcher.vault.root)) == ["printer (conflicted copy).md"]
