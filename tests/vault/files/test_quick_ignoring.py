"""The listing spares most notes the full test of `ignore`, and must leave out the same ones."""

import random

import pytest
from support.machine import write_notes

from radar_hooks.core.errors import BadConfig
from radar_hooks.vault import marker
from radar_hooks.vault.files import ignoring, listing

FOLDERS = ["", "a/", "Büro/", "a/b c/", "[x]/", "a (conflicted copy)/"]
NAMES = ["a.md", "B.md", "b c.md", "Straße.md", "bu\u0308ro.md", "#a.md", "!a.md", "a.x.md"]
PIECES = ["a", "A", "b", "b c", "büro", "STRASSE", ".md", ".x", "*", "*", "**", "?", "/", "/"]
PIECES += ["[ab]", "[!a]", "\\[x]", "\\#", "\\!", "!", " ", "./", "\\"]


def test_the_listing_leaves_out_what_the_rule_covers(tmp_path):
    paths = [folder + name for folder in FOLDERS for name in NAMES]
    write_notes(tmp_path, {**dict.fromkeys(paths, "x"), marker.MARKER: "format = 1\n"})
    vault = marker.reach(str(tmp_path))
    everything = list(listing.scan(vault).notes)
    draw = random.Random(1)
    with_effect = 0
    for _ in range(400):
        vault.settings["ignore"] = [
            "".join(draw.choices(PIECES, k=draw.randint(1, 4))) for _ in range(draw.randint(1, 3))
        ]
        try:
            is_ignored = ignoring.rule(vault)
        except BadConfig:
            continue
        kept = [path for path in everything if not is_ignored(path)]
        assert list(listing.scan(vault).notes) == kept, vault.settings["ignore"]
        with_effect += kept != everything
    assert with_effect > 50


@pytest.mark.parametrize("other", [".hidden.md", "a.md.png", "b.md c", "md"])
def test_one_other_file_among_many_notes_is_not_listed(tmp_path, other):
    notes = [f"many/{number}.md" for number in range(60)]
    files = dict.fromkeys([*notes, f"many/{other}"], "x")
    write_notes(tmp_path, {**files, marker.MARKER: "format = 1\n"})
    assert sorted(listing.scan(marker.reach(str(tmp_path))).notes) == sorted(notes)
