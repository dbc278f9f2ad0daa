from datetime import UTC, datetime

import pytest
from support.machine import paths_in, write_notes

from radar_hooks.index import flags
from radar_hooks.knowledge.notes import similar
from radar_hooks.vault.markdown.headers import header

TEXT = "The wombat plan costs 20 euros.\n"


def note(*keys):
    return "---\ntitle: Wombat\n" + "".join(f"{key}\n" for key in keys) + f"---\n{TEXT}"


def hits(machine, query="wombat plan"):
    return {
        hit["path"]: hit for hit in machine.json("search", query, "-n", 20, "--explain")["hits"]
    }


def test_age_flags_a_dated_note_and_never_touches_a_score(machine, vault):
    notes = {
        "old.md": note("kind: dated", "as_of: 2016-05-14"),
        "alt.md": note("Art: Datiert", "Stand: Mai 2016"),
        "new.md": note("kind: dated", f"as_of: {datetime.now(UTC).date()}"),
        "durable.md": note("kind: durable", "as_of: 2006-05-14"),
        "kindless.md": note("created: 14.05.2016"),
        "season.md": note("stale_after: 2020-10-01T00:00:00Z"),
        "vague.md": note("kind: dated", "as_of: 01/02/2016"),
    }
    write_notes(vault, notes)
    found = hits(machine)
    assert len({hit["score"] for hit in found.values()}) == 1
    assert {path: (hit["flags"], hit["remark"]) for path, hit in found.items()} == {
        "old.md": (["dated"], "as of May 2016, check before use"),
        "alt.md": (["dated"], "as of May 2016, check before use"),
        "new.md": ([], ""),
        "durable.md": ([], ""),
        "kindless.md": ([], "May 2016"),
        "season.md": (["expired"], "expired 2020-10-01"),
        "vague.md": (["dated"], "undated, check before use"),
    }
    machine.run("kind", "dated", "kindless")
    for name in ("old", "season"):
        assert not machine.json("recheck", name)["confirmed"]
    found = hits(machine)
    assert [found[name]["flags"] for name in ("kindless.md", "old.md", "season.md")] == [
        ["dated"],
        [],
        [],
    ]
    assert "verified" not in header.parse((vault / "old.md").read_text()).values


def test_the_flag_comes_with_the_passing_of_time_alone():
    facts, settings = {"kind": "dated", "as_of": "2026-05-14"}, {"language": "de", "dated_days": 90}
    written = datetime(2026, 5, 14, tzinfo=UTC).timestamp()
    assert flags.for_note(facts, {}, settings, written + 90 * 86_400) == {}
    assert flags.for_note(facts, {}, settings, written + 91 * 86_400) == {
        "dated": "Stand Mai 2026, vor Gebrauch prüfen"
    }


def test_a_dated_note_without_a_date_is_due_until_a_recheck_dates_it(machine, vault):
    write_notes(
        vault, {"bare.md": note("kind: dated"), "vague.md": note("kind: dated", "Stand: neulich")}
    )
    due = [(item["notes"], item["reason"]) for item in machine.json("review")["items"]]
    assert due == [([path], "undated, check before use") for path in ("bare.md", "vague.md")]
    for name in ("bare", "vague"):
        machine.run("recheck", name)
    assert machine.json("review") == {"items": []}
    german = {"language": "de", "dated_days": 90}
    assert flags.for_note({"kind": "dated"}, {}, german, 0) == {
        "dated": "ohne Datum, vor Gebrauch prüfen"
    }


def test_ties_follow_their_rules(machine, vault):
    (vault / ".radar/vault.toml").write_text("dated_days = 99999")
    best_first = [
        note("verified: {by: 'human:owner', at: 2020-01-01}"),
        note("verified: [{by: 'process:ci', at: 2020-01-01}]"),
        note("sources: ['https://a.example/1', 'https://b.example/1']"),
        note(
            "kind: dated",
            "as_of: 2021-01-01",
            "sources: ['https://a.example/1', 'https://a.example/2']",
        ),
        note("kind: dated", "as_of: 2020-01-01", "sources: ['https://a.example/1']"),
        note("verified: {by: 'human:owner'}", "stale_after: 2020-01-01"),
    ]
    write_notes(vault, {f"{'zyxwvu'[place]}.md": text for place, text in enumerate(best_first)})
    found = hits(machine)
    assert "".join(path[0] for path in found) == "zyxwvu"
    rules = [
        "by a person",
        "by a process",
        "more independent sources",
        "later observation",
        "not flagged",
    ]
    assert all(rule in hit["tie"] for rule, hit in zip(rules, found.values(), strict=False))


def test_only_a_person_supersedes_and_the_end_of_the_chain_comes_first(machine, vault):
    write_notes(
        vault, {"a.md": TEXT, "b.md": "# Tariff\n\nNow 25.\n", "c.md": "# Rates\n\nNow 30.\n"}
    )
    first, second = (
        machine.json("supersede", x, "--by", y, "--reason", "dearer")["id"] for x, y in ("ab", "bc")
    )
    assert hits(machine)["a.md"]["flags"] == ["proposed"]
    assert "only a person" in machine.run("review", "accept", first, code=1).stderr
    machine.as_person(
        "review", "accept", first, env={"CLAUDECODE": "1", "CLAUDE_CODE_CHILD_SESSION": "1"}, code=1
    )
    assert (vault / "a.md").read_text() == TEXT
    for name in (first, second):
        machine.as_person("review", "accept", name)
    assert (vault / "a.md").read_text().endswith(f"> dearer\n> See [[b]]\n\n{TEXT}")
    context = machine.ask("what does the wombat plan cost?")
    assert paths_in(context) == ["c.md", "a.md"]
    assert "[superseded by c.md]" in context
    assert "cycle" in machine.run("supersede", "c", "--by", "a", "--reason", "x", code=1).stderr


def test_a_rejected_proposal_stays_rejected_even_after_a_move(machine):
    old, new = machine.add("Old", "one"), machine.add("New", "two")
    machine.as_person(
        "review", "reject", machine.json("supersede", old, "--by", new, "--reason", "x")["id"]
    )
    moved = machine.json("move", old, "filed/renamed.md")["path"]
    assert (
        "rejected" in machine.run("supersede", moved, "--by", new, "--reason", "y", code=1).stderr
    )
    assert machine.json("review") == {"items": []}


def test_a_conflict_is_flagged_until_one_key_decides_it(machine, vault):
    newer = note("as_of: 2021-01-01", "sources: ['https://a.example']").replace(
        "20 euros", "25 euros"
    )
    write_notes(vault, {"a.md": note("as_of: 2020-01-01"), "b.md": newer})
    machine.run("conflict", "b", "a", "--reason", "20 or 25")
    context = machine.ask("what does the wombat plan cost?")
    assert "conflicted with a.md" in context
    assert "conflicted with b.md" in context
    shown = machine.as_person("review", keys="2")
    assert "newer, better sourced" in shown
    assert any("20 euros" in row and "25 euros" in row for row in shown.split("\n"))
    assert {path: hit["flags"] for path, hit in hits(machine).items()} == {
        "b.md": [],
        "a.md": ["superseded"],
    }


def test_what_is_due_is_queued_and_a_persons_check_confirms(machine, vault):
    write_notes(vault, {"old.md": note("kind: dated", "as_of: 2016-05-14")})
    (item,) = machine.json("review")["items"]
    assert (item["kind"], item["notes"]) == ("due", ["old.md"])
    machine.run("confirm", "old", code=1)
    machine.as_person("confirm", item["id"])
    machine.as_person("confirm", "api")
    for path in ("old.md", "dev/api.md"):
        assert (
            header.parse((vault / path).read_text()).mappings("verified")[0]["by"] == "human:owner"
        )
    assert machine.json("review") == {"items": []}


def test_add_names_close_notes_and_how_they_differ(machine):
    done = machine.run(
        "add",
        "Grafana",
        "--kind",
        "dated",
        stdin="Grafana does not run in version 2.0.1 next month.",
    )
    assert (
        "Close to dev/upgrade.md; numbers or versions differ: 2.0.1 here, 1.9.7 there; "
        "negation differs" in done.stdout
    )
    assert "next month" in done.stderr
    assert (
        machine.json("add", "Bread", "--kind", "durable", stdin="Knead the dough well.")["close"]
        == []
    )


@pytest.mark.parametrize(
    ("text", "warned"),
    [
        ("ab nächstem Monat", 1),
        ("since May", 1),
        ("am 3. Oktober", 1),
        ("in May 2026", 0),
        ("May I march on?", 0),
    ],
)
def test_dates_that_will_not_age_well(text, warned):
    assert len(similar.date_warnings(text)) == warned
