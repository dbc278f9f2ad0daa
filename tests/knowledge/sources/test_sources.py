import pytest
from support.git import commit, git
from support.machine import write_notes
from support.simulation import simulate
from support.tools import with_tools

from radar_hooks.core.git import git as repositories
from radar_hooks.knowledge.sources import fingerprints, parse
from radar_hooks.vault.names import names

CODE = "import os\n\ndef limit():\n    return 5\n\nprint(limit())\n"
PAGE = """<!doctype html><html><head><title>Wombats &amp; burrows</title><script>track()</script>
<link rel="canonical" href="https://example.org/wombats?utm_source=x">
<meta property="article:published_time" content="2026-05-14T09:00:00Z"></head>
<body><nav>Home Shop</nav><article><p>A wombat burrow is up to 30 metres long,
and it stays cool all summer.</p>
<p>Several wombats may share one burrow, although they rarely meet in it during the day.</p>
</article></body></html>"""


def stale(machine):
    return [
        (item["statement"], item["source"], item["change"])
        for item in machine.json("stale")["items"]
    ]


@pytest.mark.slow
def test_the_stale_set_equals_the_oracles(tmp_path):
    reported, expected, _ = simulate(tmp_path / "vault", 800, 200)
    assert reported == expected and 50 < len(expected) < 350


def test_a_footnote_ties_one_statement_and_staleness_climbs(machine, vault):
    text = "Media is on NFS.[^nas-export] The driver is free.[^p]"
    low = machine.add(
        "Quokka",
        text,
        "--type",
        "finding",
        "--cite",
        "nas-export",
        "--cite",
        "p=infra/drucker.md#Drucker",
    )
    high = machine.add(
        "Summary",
        "All is well.",
        "--type",
        "topic",
        "--cite",
        low,
        "--cite",
        "https://example.org/a",
    )
    assert "[^p]: [[infra/drucker#Drucker]]" in (vault / low).read_text() and stale(machine) == []
    assert [(item["path"], item["level"]) for item in machine.json("uses", "drucker")["items"]] == [
        (low, 1),
        (high, 2),
    ]
    machine.run("append", "drucker", stdin="Not any more.")
    assert stale(machine) == [
        ("The driver is free.", "infra/drucker.md#Drucker", "has changed"),
        ("Summary", low, "is stale, because infra/drucker.md#Drucker has changed"),
    ]
    assert "[stale: check its source infra/drucker.md#Drucker]" in machine.ask(
        "what about the quokka?"
    )
    machine.run("recheck", low)
    assert stale(machine) == []
    assert (
        "no note, file or commit"
        in machine.run("add", "x", "--kind", "dated", "--cite", "nope", stdin="x", code=1).stderr
    )


def test_cited_lines_may_move_and_resolve_in_another_clone(machine, second_machine, vault):
    sha = commit(machine.project, {"src/app.py": CODE})
    path = machine.add("Limit", "It is five.", "--cite", "src/app.py:3-4", "--cite", sha[:8])
    assert str(machine.home) not in (vault / path).read_text()
    result = second_machine.json("stale")
    assert result["items"] == [] and len(result["unchecked"]) == 2
    git(second_machine.project, "clone", machine.project, ".")
    write_notes(
        second_machine.project, {"src/app.py": f"# new\n# lines\n{CODE}".replace("\n", "\r\n")}
    )
    assert second_machine.json("stale") == {"items": [], "unchecked": []}
    write_notes(second_machine.project, {"src/app.py": f"# new\n# lines\n{CODE}".replace("5", "6")})
    assert [change for *_, change in stale(second_machine)] == ["has changed"]
    second_machine.run("recheck", path)
    assert stale(second_machine) == [] and "app.py#L5-L6" in (vault / path).read_text()


@pytest.mark.parametrize(
    ("pinned", "now", "start"),
    [
        ("a X b c X d", "a Y b c X d", None),
        ("a X b c X d", "a b c X d", None),
        ("a X b a X d", "a Y b a X d", None),
        ("a X b a X b", "a Y b a X b", None),
        ("a X b c X d", "a Y b c X d X", None),
        ("a X b c X d", "a X b c Y d", 1),
        ("a X b c X d", "c X d a X b", 4),
        ("a X b c X d", "a new X b c X d", 2),
        ("a X b c X d", "X a b c X d", 0),
        ("a X b c d", "a b c X d", 3),
    ],
)
def test_a_twin_does_not_stand_in_for_the_cited_line(pinned, now, start):
    marks = fingerprints.anchors(pinned.split(), 1, 2)
    assert (
        fingerprints.find_lines(now.split(), 1, fingerprints.lines_version(["X"]), marks, 1)
        == start
    )


@pytest.mark.parametrize(
    ("old", "new", "same"),
    [
        ("status: open", "status: done", False),
        ("status: draft", "status: rejected", False),
        ("waiting_on: Anna", "waiting_on: Ben", False),
        ("status: draft", "status: Stable", True),
        ("waiting_on:", "status: digested", True),
        ("next_action: call", "next_action: write", True),
    ],
)
def test_which_header_changes_are_content(old, new, same):
    notes = [names.parse_note("a.md", f"---\n{keys}\n---\nText.\n".encode()) for keys in (old, new)]
    assert (fingerprints.note_version(notes[0]) == fingerprints.note_version(notes[1])) == same


def test_a_clone_that_is_behind_could_not_check(machine, second_machine, vault):
    commit(machine.project, {"app.py": CODE})
    git(second_machine.project, "clone", machine.project, ".")
    commit(machine.project, {"app.py": CODE.replace("5", "6"), "new.py": CODE})
    path = machine.add("Limit", "It is six.", "--cite", "app.py:3-4", "--cite", "new.py")
    for _ in range(2):  # before a fetch and after it
        result = second_machine.json("stale")
        assert (
            result["items"] == []
            and [item["why"] for item in result["unchecked"]] == [parse.BEHIND] * 2
        )
        git(second_machine.project, "fetch")
    assert parse.BEHIND in second_machine.run("recheck", path).stderr
    git(second_machine.project, "merge", "--ff-only")
    assert second_machine.json("stale") == {"items": [], "unchecked": []}
    write_notes(second_machine.project, {"app.py": CODE})
    assert [change for *_, change in stale(second_machine)] == ["has changed"]


@pytest.mark.parametrize(
    ("text", "line", "statement"),
    [
        (
            "First. The disk\nholds 4 TB and\nis full.[^a] Last.",
            3,
            "The disk holds 4 TB and is full.",
        ),
        (
            "Es gibt z. B. Platten bzw.\nBänder seit 3. Mai.[^a]",
            2,
            "Es gibt z. B. Platten bzw. Bänder seit 3. Mai.",
        ),
        (
            "It costs 20. Use e.g. NFS or [[nas]] Exports. [^a] Last.",
            1,
            "Use e.g. NFS or [[nas]] Exports.",
        ),
        ("# Head\n- one\n- two[^a] is\n  long\n- three", 3, "two is long"),
        ("One.[^b]\nrestic runs.[^a]\n\n[^a]: x", 2, "restic runs."),
        ("Intro\n> Quoted\n> text.[^a]", 3, "Quoted text."),
    ],
)
def test_a_statement_is_a_whole_sentence(text, line, statement):
    assert parse.footnotes(text.split("\n"))["a"] == [(line, statement)]


@pytest.mark.parametrize(
    "url",
    [
        "git@Example.org:Team/App.git",
        "https://me:p@ss@example.org/team/app/",
        "ssh://git@example.org:22/team/app.git",
    ],
)
def test_a_remote_has_one_name_and_no_credentials(url):
    assert repositories.normal_remote(url) == "example.org/team/app"


def test_a_capture_is_taken_once_even_after_it_was_filed(machine, vault):
    write_notes(machine.project, {"page.html": PAGE.encode("utf-16")})
    path = machine.json("move", machine.json("capture", "page.html")["path"], "read/")["path"]
    again = machine.json(
        "capture", "-", "--url", "http://www.example.org/wombats/", stdin="Other words."
    )
    assert (again["path"], again["changed"]) == (path, False) and "utm_" not in (
        vault / path
    ).read_text()
    assert (
        "same URL but other text" in again["warnings"][0]
        and not machine.json("capture", "page.html")["warnings"]
    )


@pytest.mark.parametrize(
    "origin",
    [
        "Twitter",
        "https://example.org/",
        "https://example.org/a?utm_source=x#/{}",
        "https://example.org/#!{}",
    ],
)
def test_different_articles_of_one_origin_are_both_captured(machine, origin):
    posts = [f'---\nsource: "{origin.format(number)}"\n---\nPost {number}.' for number in (1, 2)]
    assert [machine.json("capture", "-", stdin=post)["changed"] for post in posts] == [True, True]


@pytest.mark.slow
def test_the_digest_runs_from_capture_to_a_finding_that_goes_stale(machine):
    machine.run("config", "tools", "all")

    async def scenario(call):
        capture = (await call("capture", text=PAGE))["path"]
        assert (await call("digest"))["captures"] == [capture]
        fields = {"kind": "durable", "topics": ["wombats"]}
        note = (await call("add", title="Burrows", text="Up to 30 m.", cite=[capture], **fields))[
            "path"
        ]
        work = await call("digest")
        assert (
            work["captures"] == []
            and work["topics"][0]["newer"] == [note]
            and len(work["without_topic"]) == 5
        )
        found = (
            await call(
                "add", title="Fences", text="Fences fail.", type="finding", cite=[note], **fields
            )
        )["path"]
        await call("add", title="Wombats", text="They dig.", type="topic", **fields)
        assert (await call("digest"))["topics"] == []
        await call("correct", note=note, reason="It is 20 m.")
        assert [(i["path"], i["change"]) for i in (await call("digest"))["stale"]] == [
            (found, "was corrected")
        ]
        proposal = await call("supersede", old=note, by=found, reason="x")
        tools = {tool.name for tool in (await call.client.list_tools()).tools}
        assert not any(
            verb in name
            for name in tools
            for verb in ("accept", "reject", "confirm", "decide", "redact")
        )
        assert "superseded" in await call.error("set", note=note, key="superseded_by", value=found)
        assert (await call("review"))["items"][0]["id"] == proposal["id"]

    with_tools(machine, scenario)


def test_our_sources_are_read_beside_the_authors_own():
    head = "sources: A book\nradar_sources: [{id: a, resource: /a.md}]"
    note = names.parse_note("b.md", f"---\n{head}\n---\nText.\n".encode())
    assert [entry["resource"] for entry in parse.listed(note)] == ["/a.md", "A book"]
