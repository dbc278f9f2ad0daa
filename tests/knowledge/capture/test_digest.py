import os
import time

import pytest
from support.machine import paths_in, write_notes
from support.searching import Searcher
from support.tools import with_tools

from radar_hooks.index.store import Index
from radar_hooks.index.traps import traps
from radar_hooks.knowledge.catalog import facts
from radar_hooks.vault.markdown.headers import header
from radar_hooks.vault.markdown.note import Note

CLIP = "Clippings/Vektora.md"
ARTICLE = """---
title: Vektora Cloud pricing
source: https://example.org/pricing
published: 2025-03-04
created: 2025-09-01
tags: [clippings]
---
Vektora Cloud costs 0.40 dollars for a million vectors. Its quokka tier has unmetered egress.
"""
PRICE = "what does Vektora Cloud cost for a million vectors?"
EGRESS = "does the quokka tier have unmetered egress?"


def facts_of(keys):
    return facts.read(Note("a.md", f"---\n{keys}\n---\nText.\n".encode()))


def age(vault, paths, days):
    for path in paths:
        os.utime(vault / path, (time.time() - days * 86_400,) * 2)


@pytest.mark.parametrize(
    ("keys", "day"),
    [
        ("created: 2025-09-01\npublished: 2025-03-04T08:00:00+01:00", "2025-03-04"),
        ("published:\ncreated: 2025-09-01", "2025-09-01"),
        ("published: true\ndate created: 4. März 2025", "2025-03-04"),
        ('Published: "[[March 4th, 2025]]"', "2025-03-04"),
        ("pubDate: Tue, 04 Mar 2025 08:00:00 GMT", "2025-03-04"),
        ("published: 2025-03-04\nas_of: 2025-10", "2025-10"),
    ],
)
def test_the_date_of_a_source(keys, day):
    assert facts_of(keys)["as_of"] == day


@pytest.mark.parametrize(
    ("keys", "is_capture"),
    [
        ("tags:\n  - clippings", True),
        ('categories: ["[[Clippings]]"]\ntype: ["[[Essays]]"]', True),
        ("source: https://example.org/a\npublished:", True),
        ("source: https://example.org/a", False),
        ("type: finding\ntags: [clippings]", False),
    ],
)
def test_which_notes_are_clippings(keys, is_capture):
    assert (facts_of(keys).get("_type") == "capture") == is_capture


def test_a_card_takes_the_date_of_its_oldest_source(machine, vault):
    principle = "---\nkind: durable\nas_of: 2019-01-01\n---\nCompare prices.\n"
    write_notes(vault, {CLIP: ARTICLE, "2025-06-07.md": "Called them.\n", "rule.md": principle})

    def day(*options):
        path = machine.add("Wombat feed", "It is cheap.", *options, kind="dated")
        return header.parse((vault / path).read_text()).values["as_of"]

    assert day("--cite", "2025-06-07", "--cite", CLIP, "--cite", "rule.md") == "2025-03-04"
    assert "March 2025" in machine.ask("is the wombat feed cheap?")
    assert day("--cite", "2025-06-07") == "2025-06-07"
    assert day("--cite", CLIP, "--as-of", "2025-12-01") == "2025-12-01"
    assert day("--cite", CLIP, "--type", "decision") > "2026"


def test_cards_stand_in_for_a_digested_capture(machine, vault):
    write_notes(vault, {CLIP: ARTICLE})
    machine.run("index")
    assert paths_in(machine.ask(EGRESS)) == [CLIP]
    card = machine.add("Vektora Cloud price", "A million vectors cost 0.40.", "--cite", CLIP)
    assert paths_in(machine.ask(PRICE)) == [card]
    assert paths_in(machine.ask(EGRESS, session_id="one")) == [card]
    assert paths_in(machine.ask(EGRESS, session_id="one")) == []
    assert machine.json("search", EGRESS)["hits"][0]["path"] == CLIP

    better = machine.add("Our bill", "We pay 0.55.")
    machine.run("supersede", card, "--by", better, "--reason", "The article was wrong.")
    machine.as_person("review", "accept", machine.json("review")["items"][0]["id"])
    assert paths_in(machine.ask(EGRESS)) == [better, card]


def test_a_capture_of_which_nothing_was_kept_is_not_recalled(machine, vault):
    write_notes(vault, {CLIP: ARTICLE})
    machine.run("index")
    assert machine.json("digest")["captures"] == [CLIP]
    machine.run("set", CLIP, "status", "digested")
    assert machine.json("digest")["captures"] == []
    assert paths_in(machine.ask(PRICE)) == []
    assert "digested" in machine.json("search", PRICE, "--explain")["explain"]["gate"]["why"]


def test_the_work_list_covers_what_is_new(machine, vault):
    write_notes(vault, {"old.md": "Old.\n", "new.md": "New.\n"})
    age(vault, ["old.md"], 400)
    age(vault, ["new.md"], 3)
    cloned = {f"wiki/{n}.md": f"Page {n}.\n" for n in range(60)}
    write_notes(vault, {**cloned, "wiki/a.md": "---\ntopics: [a]\n---\nA.\n", "inbox/b.md": "B.\n"})
    machine.run("index")
    work = machine.json("digest")
    assert (work["without_topic"], work["topics"]) == (["inbox/b.md", "new.md"], [])


def test_the_pages_hold_each_row_once(machine, vault):
    clips = {
        f"Clippings/{n}.md": f"---\ntags: [clippings]\ntopics: [all, t{n}]\n---\n{n}\n"
        for n in range(25)
    }
    write_notes(vault, clips)
    machine.run("index")

    def both(*command):
        return [machine.json(*command, "--page", page) for page in ("1", "2")]

    assert sorted(path for page in both("digest") for path in page["captures"]) == sorted(clips)
    assert len({row["topic"] for page in both("topics") for row in page["topics"]}) == 26
    newer = [path for page in both("topics", "All") for path in page["topics"][0]["newer"]]
    assert sorted(newer) == sorted(clips)
    assert "last page is 2" in machine.run("digest", "--page", "3", code=1).stderr


def test_a_source_with_a_decomposed_name_gives_its_date(machine, vault):
    write_notes(vault, {"Gro\u0308sse.md": "---\ndatum: 4.3.2025\n---\n# Teil\n\nText.\n"})
    path = machine.add("Platte", "Sie ist voll.", "--cite", "Grösse#Teil", kind="dated")
    assert header.parse((vault / path).read_text()).values["as_of"] == "2025-03-04"


def test_a_card_stands_in_after_a_failed_command(vault):
    error = "upload rejected: manifest digest differs from the signed ledger entry"
    searcher = Searcher(vault)
    searcher.add({CLIP: f"{ARTICLE}\n```\n{error}\n```\n\nFix: sign it again.\n"})

    def found():
        hits = traps.find(searcher.vault, Index(searcher.vault.root), "push", error)
        return [hit["path"] for hit in hits]

    assert found() == [CLIP]
    searcher.add({"card.md": f"---\nsources:\n  - resource: /{CLIP}\n---\nSign before a push.\n"})
    assert found() == ["card.md"]


@pytest.mark.slow
def test_an_agent_pages_and_cites_through_mcp(machine, vault):
    clips = {f"Clippings/{n}.md": f"{ARTICLE}Part {n}.\n" for n in range(21)}
    write_notes(vault, clips)
    machine.run("index")

    async def scenario(call):
        (last,) = (await call("digest", page=2))["captures"]
        card = await call(
            "add", title="Price", text="0.40", kind="dated", topics=["v"], cite=[last]
        )
        assert header.parse((vault / card["path"]).read_text()).values["as_of"] == "2025-03-04"
        assert (await call("topics", name="v"))["topics"][0]["newer"] == [card["path"]]
        assert "no page 2" in await call.error("digest", page=2)

    with_tools(machine, scenario)
