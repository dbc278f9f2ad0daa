"""Differences between two texts, and what is known of a source's change."""

import random

from support.git import git

from radar_hooks.core.git import git as repositories
from radar_hooks.knowledge.review import differences
from radar_hooks.knowledge.sources import changes, pin
from radar_hooks.knowledge.sources.staleness import Link
from radar_hooks.vault.context import Context


def marks(marked):
    return [run["text"] for line in marked["lines"] for run in line["runs"] if run["differs"]]


def test_only_the_differing_words_are_marked():
    left, right = differences.compare("It runs in version 1.9.7.", "It never runs in version 2.0.")
    assert (marks(left), marks(right)) == (["1.9.7"], ["never", "2.0"])


def test_marking_changes_no_text():
    chance = random.Random(1)
    for _ in range(200):
        texts = ["".join(chance.choices("ab1.ü<  \n\t", k=40)) for _ in range(2)]
        for text, marked in zip(texts, differences.compare(*texts), strict=True):
            lines = ["".join(run["text"] for run in line["runs"]) for line in marked["lines"]]
            assert "\n".join(lines) == text


def test_a_difference_deep_in_a_long_note_is_shown():
    same = "".join(f"line {number}\n" for number in range(20_000))
    left, _ = differences.compare(f"{same}the port is 80", f"{same}the port is 81")
    assert marks(left) == ["80"]
    assert left["lines"][0]["skipped"] == 19_998 and not left["cut"]


def test_text_that_would_take_ages_to_align_is_marked_and_cut():
    left, _ = differences.compare("a b " * 500 + "c " + "a b " * 200_000, "a b " * 200_000)
    assert marks(left) == ["b c a"] and left["cut"]


def test_cited_lines_come_from_their_commit(tmp_path):
    git(tmp_path, "init")
    (tmp_path / "app.py").write_text("import os\nPORT = 80\nrun()\n")
    git(tmp_path, "add", ".")
    git(tmp_path, "commit", "-m", "Start")
    repositories.remember(str(tmp_path), [])
    (source,) = pin.prepare(Context.of("").but(folder=str(tmp_path)), ["app.py:2"])
    (tmp_path / "app.py").write_text("import os\nimport sys\n\nPORT = 81\nrun()\n")
    cited, present = changes.texts(None, Link("note.md", source))
    assert cited == "PORT = 80" and "PORT = 81" in present


def test_any_edit_of_a_long_text_gives_panes_that_differ_and_are_not_cut():
    chance = random.Random(2)
    for _ in range(30):
        lines = [f"line {number % chance.choice([3, 1000])}" for number in range(2200)]
        edited = list(lines)
        taken = edited.pop(chance.randrange(2010, 2200))
        edited.insert(chance.randrange(2010, 2200), chance.choice([taken, f"  {taken}", "new", ""]))
        left, right = differences.compare("\n".join(lines), "\n".join(edited))
        assert edited == lines or (left != right and not left["cut"] and not right["cut"])


def test_text_past_the_compared_part_is_shown_in_full():
    lines = [f"new line {n} " + "word " * 200 for n in range(100)]
    _, right = differences.compare("Old.", "\n".join(lines), in_full=True)
    assert ["".join(run["text"] for run in line["runs"]) for line in right["lines"]] == lines
