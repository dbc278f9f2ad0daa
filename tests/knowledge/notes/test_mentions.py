"""A correction names the other notes that speak of the same path or host."""

import os
import time

import pytest
from support.searching import Searcher

from radar_hooks.core.actor import Actor
from radar_hooks.knowledge.notes.correct import correct
from radar_hooks.vault.context import Context
from radar_hooks.vault.writing.writer import Writer

NOTES = {
    "lab.md": "# Lab\n\n## Share\n\nIt is at /mnt/old.\n\n## Box\n\nUse 10.0.0.5, or root@tower.\n",
    "job.md": "# Job\n\n```sh\nrsync -a . /mnt/old/dumps/daily\n```\n",
    "private/diary.md": "# Diary\n\nScans are in `/mnt/old`.\n",
    "near.md": "# Near\n\nSee /mnt/older, 10.0.0.50 and the old mnt.\n",
    "new.md": "# New\n\nThe pool is /srv/tank.\n",
    "web.md": "# Web\n\nOpen http://10.0.0.5:8080/admin.\n",
    "power.md": "# Power\n\nWake tower first.\n",
}


@pytest.fixture
def lab(tmp_path):
    searcher = Searcher(tmp_path / "lab")
    searcher.add(NOTES)
    return searcher.folder


def named(folder, reason, heading="", note="lab"):
    context = Context.of(str(folder), Actor("agent", "alpha"))
    writer = Writer(context, time.time(), os.urandom(8).hex())
    result = correct(writer, note, reason, heading=heading)
    return [one["path"] for one in result.get("also_named_in", [])]


@pytest.mark.parametrize(
    ("reason", "heading", "expected"),
    [
        ("/mnt/old is gone, use /srv/tank", "", ["job.md", "private/diary.md"]),
        ("It is /srv/tank now", "Share", ["job.md", "private/diary.md"]),
        ("It was sold", "Box", ["web.md"]),
        ("We sold tower", "", ["power.md"]),
        ("All gone", "", ["job.md", "private/diary.md", "web.md"]),
    ],
)
def test_the_reason_and_the_section_say_which_places_count(lab, reason, heading, expected):
    assert named(lab, reason, heading) == expected


def test_a_note_that_was_ignored_after_indexing_is_not_named(lab):
    with (lab / ".radar/vault.toml").open("a") as settings:
        settings.write('\nignore = ["private/"]\n')
    assert named(lab, "/mnt/old is gone") == ["job.md"]


def test_a_note_that_is_corrected_already_is_not_named_again(lab):
    named(lab, "/mnt/old is gone")
    assert named(lab, "/mnt/old is gone", note="private/diary.md") == ["job.md"]


def test_the_command_names_them(machine, vault):
    for name in ("lab.md", "job.md"):
        (vault / name).write_text(NOTES[name])
    machine.run("index")
    said = machine.run("correct", "lab.md", "--reason", "/mnt/old is gone").stdout
    assert "Check job.md too: it also names /mnt/old" in said
