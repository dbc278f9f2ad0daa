"""From a note's bytes to its sections: embedded data, and the work of other cores."""

import base64
import json
import random
import time

import pytest

from radar_hooks.index.build import notes
from radar_hooks.index.language import showable
from radar_hooks.knowledge.catalog.annotator import Annotator
from radar_hooks.runtime import spread
from radar_hooks.vault.files.listing import FileSignature
from radar_hooks.vault.markdown.note import Note

DATA = random.Random(0).randbytes(30_000)
IN_ONE_LINE = base64.b64encode(DATA).decode()
WRAPPED = base64.encodebytes(DATA).decode()
EMBEDDED = {
    "image": f"![plan](data:image/png;base64,{IN_ONE_LINE})",
    "drawing": f'<img src="data:image/svg+xml,{"%3Cg%20x=1.5/%3E" * 2000}">',
    "hex": DATA.hex(),
    "mail": WRAPPED,
    "quoted": WRAPPED.replace("\n", "\r\n> "),
    "json": json.dumps({"file": WRAPPED}),
}


def shown(text):
    return showable.lines(Note("a.md", text.encode()))


@pytest.mark.parametrize("kind", EMBEDDED)
def test_embedded_data_is_cut_short_and_the_lines_keep_their_numbers(kind):
    text = f"before\n\n{EMBEDDED[kind]} beside\nafter"
    lines = shown(text)
    assert sum(map(len, lines)) < 400
    assert (lines[0], lines[-1], len(lines)) == ("before", "after", text.count("\n") + 1)
    assert lines[-2].endswith("beside")


def test_lists_of_hashes_and_of_long_paths_stay():
    hashes = [DATA[start : start + 32].hex() for start in range(40)]
    paths = [f"src/main/java/{'org/example/' * 4}Part{'s' * count}" for count in range(40)]
    lines = ["hashes", *hashes, "paths", *paths, "end"]
    assert shown("\n".join(lines)) == lines


@pytest.mark.parametrize("line_end", ["\n", "\\n", ""])
def test_nothing_of_a_long_private_key_is_left(line_end):
    key = base64.encodebytes(DATA[:2400]).decode()
    frame = "-----{} PRIVATE KEY-----"
    text = f"{frame.format('BEGIN')}\n{key}{frame.format('END')}".replace("\n", line_end)
    left = "".join(shown(text))
    assert not any(key[start : start + 6] in left for start in range(len(key) - 6))


def test_a_child_prepares_notes_as_this_process_does(monkeypatch):
    texts = [b"# Ports\n\nNever run `make reset`.\n%% open", b"\0binary", "Größe #büro".encode()]
    batch = [notes.Source("a.md", text, FileSignature([1, 2, 3])) for text in texts]
    expected = list(notes.prepare(batch, [], Annotator().facts))
    given = []
    done_here = []

    def sources():
        give_up = time.monotonic() + 60
        while len(given) < len(done_here) + 30:
            assert time.monotonic() < give_up
            given.extend(batch)
            yield from batch

    def reading(*args):
        done_here.append(args)
        return Note(*args)

    monkeypatch.setattr(notes, "Note", reading)
    monkeypatch.setattr(notes, "_BATCH_BYTES", 1)
    monkeypatch.setattr(spread, "spare_cores", lambda: 1)
    prepared = list(notes.prepare(sources(), [10**6, 10**6], Annotator().facts))
    assert prepared == expected * (len(given) // len(batch))


def test_the_last_announced_notes_are_not_analysed_again_unless_they_have_changed(monkeypatch):
    monkeypatch.setattr(notes, "_ahead", {})
    signature = FileSignature([1, 2, 3])
    sources = [notes.Source(f"{number}.md", b"Text.", signature) for number in range(30)]
    for source in sources:
        notes.prepare_ahead([source], Annotator().facts)
    analysed = []
    asked = [sources[0], *sources[-4:-1], sources[-1]._replace(data=b"More.")]
    list(notes.prepare(asked, [], lambda note: analysed.append(note.path) or {}))
    assert analysed == ["0.md", "29.md"]
