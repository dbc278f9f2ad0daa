"""A hit is a whole statement, and never says the opposite of its note."""

import os
import random
import time

import pytest

from radar_hooks.core import text
from radar_hooks.index import flags, recall
from radar_hooks.index.build import sections
from radar_hooks.index.statements import cutting, outline, sentences, statement
from radar_hooks.vault.markdown.note import Note

FILLER = "The weather was mild on that day and people went home early. " * 6
ITEMS = "".join(f"- Water plant number {count} in the long hall\n" for count in range(200))
ROWS = "".join(f"| plant number {count} | the long hall |\n" for count in range(200))
PARAGRAPHS = f"{FILLER}\n\n" * 20


def snippet(searcher, body, asked="flash zebra firmware"):
    searcher.add({"kiosk.md": f"# Kiosk\n\n{body}\n"})
    (hit,) = searcher.hits(asked)
    return hit["snippet"]


CASES = {
    "above": ("You must never\nflash the zebra firmware.", "You must never flash the zebra"),
    "below": ("Flash die Zebra Firmware am 3. März bzw.\nOstern nicht.", "bzw. Ostern nicht."),
    "next sentence": (f"{FILLER}Some flash the zebra firmware. Never do that.", "Never do that."),
    "list": ("Never do these:\n\n- Pull the plug\n- Flash the zebra firmware", "these: › - Flash"),
    "German list": ("Das ist verboten.\n1. Essen\n   und so\n2. Zebra Firmware", "verboten. › 2."),
    "outer item": ("- Fine\n  - Eat\n- Bad\n\t- Nap\n\t- Flash zebra firmware", "- Bad › - Flash"),
    "long list": (f"Never:\n\n{ITEMS}- Flash the zebra firmware", "Never: › - Flash"),
    "heading": ("## Shelved\n\nSome.\n\nFlash the zebra firmware.", "Shelved › Flash"),
    "underlined": ("Verworfen\n---\n\nFlash the zebra firmware.", "Verworfen › Flash"),
    "outer": (f"## Rejected\n{PARAGRAPHS}### B\nFlash zebra firmware.", "Rejected › B › Flash"),
    "bold": ("**Verworfen**\n\nEins.\n\nZebra Firmware flashen.", "**Verworfen** › Zebra"),
    "label": (f"**Wrong:** {FILLER}Flash the zebra firmware.", "**Wrong:** … "),
    "callout": ("> [!danger] Bricks\n> One.\n>\n> Flash zebra firmware.", "[!danger] Bricks › F"),
    "struck": ("~~Be quick. Flash the zebra firmware. Go.~~", "~~Be quick. Flash"),
    "task": (f"- [ ] {FILLER}\n  The zebra firmware is flashed.", "- [ ] … "),
    "table": ("| Do | Don't |\n|-|-|\n| a | b |\n| c | flash zebra firmware |", "Don't | › | c"),
    "long table": (f"| Do | Don't |\n|-|-|\n{ROWS}| c | flash zebra firmware |", "Don't | › | c"),
    "command": ("```\nflash zebra firmware \\\n  --dry-run\n```", "firmware \\ --dry-run"),
    "fence": (f"{FILLER}Never run:\n\n```sh\nflash zebra firmware\n```", "Never run: › flash"),
    "verdict": ("```\nflash zebra red green blue\n```\n\nNever run this.", "⏎ Never run this."),
    "comment": (f"```\n# wrong\necho {FILLER}\nflash zebra firmware\n```", "# wrong ⏎ … flash"),
    "announced": ("To flash the zebra firmware:\n\n```\nmake it\n```", "firmware: `make it`"),
    "left open": ("Flash the zebra firmware like so:\n\n## Step one\n\nGo.", "like so: …"),
    "two commands": ("```\nflash zebra red green\n.bin/reboot\n```", "green ⏎ .bin/reboot"),
    "under heading": ("## Flash zebra firmware\n\nOnly by cable.", "firmware › Only by cable."),
    "two lead-ins": (
        "Avoid the following.\n\nFirst:\n\n- Flash zebra firmware",
        "following. › First",
    ),
    "paragraph": ("Folgendes ging nicht.\n\nZebra Firmware flashen.", "ging nicht. › Zebra"),
    "over headings": (
        "None of these worked.\n\n## A\n\nNaps.\n\n## B\n\nFlash the zebra firmware.",
        "None of these worked. › B › Flash",
    ),
    "folded": (
        "<details><summary>Outdated</summary>\n\nNaps.\n\nFlash zebra firmware.\n\n</details>",
        "Outdated › Flash",
    ),
    "folded lines": (
        "<details>\n<summary>Verworfen</summary>\n\n- Eins\n- Zebra Firmware\n\n</details>",
        "Verworfen › - Zebra",
    ),
    "below a list": ("- Flash zebra firmware\n- Nap\n\nNone of these worked.", "⏎ None of these"),
    "inner item": ("- Flash zebra firmware\n  - Verworfen, zu teuer\n- Nap", "⏎ - Verworfen, zu"),
    "next paragraph": ("Flash the zebra firmware.\n\nUpdate: never do this.", "⏎ Update: never"),
    "next German": ("Zebra Firmware flashen.\n\nMach das bloß nicht!", "⏎ Mach das bloß nicht!"),
    "status": (
        "## B\n\nFlash the zebra firmware.\n\n**Status:** rejected",
        "⏎ **Status:** rejected",
    ),
    "long": (f"Never {'very ' * 200}flash the zebra firmware.", "Never very very … "),
}


@pytest.mark.parametrize("name", CASES)
def test_a_hit_keeps_what_governs_it(searcher, name):
    body, expected = CASES[name]
    assert expected in snippet(searcher, body)


@pytest.mark.parametrize(
    "above",
    [
        "## Rejected\n\nNaps.\n\n# Kiosk",
        "Never do these:\n\n- Nap",
        "> [!danger] Bricks\n> Naps.",
        f"## Rejected\n{PARAGRAPHS}# Kiosk",
        "<details><summary>Outdated</summary>\n\nNaps.\n\n</details>",
        "<details><summary>Outdated</summary>Naps.</details>",
        "Never do the following.\n\n- Nap",
        "None of these worked.\n\n## A\n\nNaps.\n\n# Kiosk",
    ],
    ids=["heading", "list", "callout", "section", "folded", "inline", "following", "preface"],
)
def test_what_has_ended_governs_nothing(searcher, above):
    said = "Flash the zebra firmware."
    assert snippet(searcher, f"{above}\n\n{said}") == said


@pytest.mark.parametrize(
    "below",
    ["Never do these:\n\n- Nap", "Never do the following.\n\nNap.", "Naps are not allowed."],
)
def test_a_warning_about_something_else_is_no_verdict(searcher, below):
    said = "Flash the zebra firmware."
    assert snippet(searcher, f"{said}\n\n{below}") == said


def test_a_sentence_is_whole_across_two_sections(searcher):
    start = "x" * 500 + ".\n\n"
    body = f"{start * 5}{'y' * 480}. Flash the zebra firmware\nnever.\n\n{PARAGRAPHS}"
    first, *_ = sections.cut(Note("kiosk.md", f"# Kiosk\n\n{body}".encode()))
    assert first.lines[-1].endswith("firmware")
    assert snippet(searcher, body).endswith("firmware never.")


def test_an_answer_keeps_its_warning(searcher):
    body = "## Rejected\n\nerror: zebra firmware locked\n\nFix: use force."
    assert snippet(searcher, body, "error: zebra firmware locked") == "Rejected › Fix: use force."


@pytest.mark.parametrize("asked", ["zebra firmware", '"zebra firmware"'])
def test_a_footnote_is_never_shown(searcher, asked):
    body = "It is cheap.[^a]\n\n[^a]: The zebra firmware,\nzebra firmware\n\n    zebra firmware"
    assert "zebra" not in snippet(searcher, body, asked)


def test_a_statement_beats_a_link(searcher):
    said = "The zebra firmware must go on by cable."
    assert snippet(searcher, f"- [Zebra firmware](a.md) guide\n\n{said}", "zebra firmware") == said


@pytest.mark.parametrize("first, second", [("Anlass", "Mehr"), ("Start", "What I learned")])
def test_a_result_beats_its_occasion(searcher, first, second):
    body = f"## {first}\n\nPlease flash the zebra today.\n\n## {second}\n\nThe zebra takes a cable."
    assert snippet(searcher, body, "zebra").endswith("takes a cable.")


def test_without_a_shared_word_the_next_paragraph_comes_too():
    (section,) = sections.cut(Note("a.md", b"Open on weekdays.\n\nThe mechanic is cheap."))
    blocks = outline.read({**vars(section), "notice_lines": []})
    assert statement.at(blocks, 0, 0, [], "a").words == "Open on weekdays. The mechanic is cheap."
    assert statement.at(blocks, 0, 0, [("open", 1)], "a").words == "Open on weekdays."


def test_a_hit_is_dropped_once_its_lead_in_has_changed(searcher):
    snippet(searcher, "Always:\n\n- Flash the zebra firmware")
    (searcher.folder / "kiosk.md").write_text("# Kiosk\n\nNever:\n\n- Flash the zebra firmware\n")
    assert searcher.ask("flash the zebra firmware") == ""


def test_a_short_note_comes_whole(searcher):
    snippet(searcher, "Flash the zebra firmware.\n\nUse a cable.[^a]\n\n[^a]: Manual")
    assert "Kiosk: Flash the zebra firmware. Use a cable.[^a]\n" in (
        searcher.ask("flash the zebra firmware") + "\n"
    )


def test_five_long_hits_fit_and_keep_their_negation(searcher):
    hit = {"path": "a" * 90, "line": 1, "title": "T", "remark": "", "whole": "w " * 250}
    hit["snippet"] = "Bitte " + "schön " * 60 + "nicht."
    shown, fitted = recall.render(searcher.vault, [hit] * 5)
    assert len(fitted) == shown.count("… nicht.") == 5
    assert text.size(shown) <= recall.MAX_BYTES


def test_an_old_file_shows_its_age(searcher):
    snippet(searcher, "Flash the zebra firmware.")
    assert searcher.hits("zebra")[0]["remark"] == ""
    os.utime(searcher.folder / "kiosk.md", (1_584_000_000, 1_584_000_000))
    searcher.add({})
    assert searcher.hits("zebra")[0]["remark"] == "last changed March 2020"
    for facts, changed in [({"kind": "lasting"}, 1e9), ({"as_of": "2020-01-01"}, 1e9), ({}, 1)]:
        assert flags.age(facts, changed, time.time(), "de") == ""


def test_a_cut_fits_is_marked_and_keeps_the_negation():
    draw = random.Random(1)
    for _ in range(300):
        words = draw.choices(["a", "größer", "x" * 70, "日本語" * 30], k=draw.randint(0, 60))
        words.insert(draw.randint(0, len(words)), "never")
        whole = " ".join(words)
        room = draw.randint(60, 300)
        cut = cutting.fit(whole, room, draw.randrange(len(whole)))
        assert text.size(cut) <= room
        assert "never" in cut
        assert cut == whole or "…" in cut


def test_any_text_splits_into_sentences_that_lose_nothing():
    draw = random.Random(2)
    signs = ["A", "b.", "Go!", "`", "~~", "。", "- ", "> ", "\n", "\n\n", "## ", "|", "```", " "]
    for _ in range(300):
        note = Note("a.md", "".join(draw.choices(signs, k=30)).encode())
        (section,) = sections.cut(note)
        for block in outline.read({**vars(section), "notice_lines": []}):
            parts = [block.text[start:end] for start, end in sentences.of_prose(block.text)]
            assert "".join(parts).replace(" ", "") == block.text.replace(" ", "")
