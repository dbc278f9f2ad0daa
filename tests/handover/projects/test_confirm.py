"""A confirmation follows what was said, yields to doubt, and can be taken back."""

import json
import re

import pytest
from support.machine import write_notes

from radar_hooks.handover.projects.shared import activity

BY_AGENT = "generated: {by: codex, at: 2026-05-14T09:00:00Z}\n"
PAGE = f"---\ntype: project\n{BY_AGENT}---\n# Shop\n\n## Decisions\n\n- Staging\n  - May be wiped\n"
DECISION = f"---\ntype: decision\ntopics: [shop]\n{BY_AGENT}---\n# Refunds\n\n## How\n\nBy card.\n"


@pytest.fixture(autouse=True)
def notes(machine, vault):
    write_notes(vault, {"shop.md": PAGE, "refunds.md": DECISION, "bank.md": "# Bank\n\nBy bank.\n"})
    machine.run("index")


def saying(machine, text, project="shop"):
    (point,) = machine.json("resume", project)["points"]
    return [one for one in point["statements"] if one["text"] == text]


def statuses(machine, text, project="shop"):
    return [one["status"] for one in saying(machine, text, project)]


def confirm(machine, text, *options, **more):
    machine.as_person("confirm", saying(machine, text)[0]["id"], *options, **more)


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        (["correct", "refunds", "--reason", "No"], ["stale"]),
        (["correct", "refunds", "--heading", "How", "--reason", "No"], ["stale"]),
        (["conflict", "refunds", "bank", "--reason", "Which?"], ["conflicted"]),
    ],
)
def test_a_doubt_outweighs_a_confirmation(machine, command, expected):
    confirm(machine, "Refunds")
    assert statuses(machine, "Refunds") == ["confirmed"]
    machine.run(*command)
    assert statuses(machine, "Refunds") == expected
    confirm(machine, "Refunds", code=1)


def test_a_decision_that_is_superseded_or_rewritten_is_no_fact(machine, vault):
    confirm(machine, "Refunds")
    rewritten = BY_AGENT + "revised: {by: codex, at: 2026-05-15T09:00:00Z}\n"
    write_notes(vault, {"refunds.md": DECISION.replace(BY_AGENT, rewritten)})
    assert statuses(machine, "Refunds") == ["inferred"]
    write_notes(vault, {"refunds.md": DECISION.replace(BY_AGENT, "")})
    assert statuses(machine, "Refunds") == ["confirmed"]
    machine.run("supersede", "refunds", "--by", "bank", "--reason", "Cheaper")
    assert "confirmed" not in statuses(machine, "Refunds")


def test_a_confirmation_follows_its_words_and_covers_no_others(machine, vault):
    confirm(machine, "May be wiped")
    confirm(machine, "Refunds")
    (vault / "shop.md").unlink()
    longer = PAGE.replace("- Staging", "- Production\n  - May be wiped\n- Staging")
    blog = {"blog.md": PAGE.replace("Shop", "Blog"), "b/r.md": DECISION.replace("shop", "blog")}
    write_notes(vault, {"work/web shop.md": longer + "### Tests\n- May be wiped\n", **blog})
    machine.run("index")
    machine.run("move", "refunds.md", "decisions")
    assert statuses(machine, "May be wiped") == ["inferred", "confirmed", "inferred"]
    assert statuses(machine, "Refunds") == ["confirmed"]
    assert statuses(machine, "Refunds", "blog") == ["inferred"]


def test_a_person_takes_a_confirmation_back_on_any_machine(machine, second_machine):
    confirm(machine, "Refunds", "--undo", code=1)
    confirm(machine, "Refunds")
    second_machine.run("confirm", saying(machine, "Refunds")[0]["id"], "--undo", code=1)
    confirm(second_machine, "Refunds", "--undo")
    assert statuses(machine, "Refunds") == ["inferred"]
    confirm(machine, "Refunds")
    assert statuses(second_machine, "Refunds") == ["confirmed"]


def test_a_notes_confirmation_is_taken_back(machine, vault):
    machine.as_person("confirm", "refunds")
    assert statuses(machine, "Refunds") == ["confirmed"]
    machine.as_person("confirm", "refunds", "--undo")
    assert (vault / "refunds.md").read_text() == DECISION
    machine.as_person("confirm", "refunds", "--undo", code=1)


def test_a_bare_id_from_the_first_release_counts_and_survives_a_move(machine, vault):
    record = activity.empty({"id": "page-shop", "name": "Shop"}, "old")
    record["confirmed"] = [saying(machine, "May be wiped")[0]["id"]]
    write_notes(vault, {activity.path_of("page-shop", "old"): json.dumps(record)})
    marker = vault / ".radar/vault.toml"
    marker.write_text(re.sub(r"format = \d+", "format = 1", marker.read_text()))
    assert statuses(machine, "May be wiped") == ["confirmed"]
    machine.run("move", "shop.md", "work")
    assert statuses(machine, "May be wiped") == ["confirmed"]
    confirm(machine, "May be wiped", "--undo")
    assert statuses(machine, "May be wiped") == ["inferred"]
