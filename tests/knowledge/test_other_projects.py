"""What an agent in one project is told of another's cards and notes."""

import json
import subprocess

import pytest
from support.machine import write_notes

KEPT = "---\nproject: warehouse\nscope: project\n{}---\n"
CARD = ("--finding", "it is off", "--done-when", "it adds up")


@pytest.fixture
def inside(machine):
    for name in ("warehouse", "website"):
        machine.project = machine.home / name
        subprocess.run(["git", "init", "-q", machine.project], check=True)
        machine.run("project", "add", ".")

    def enter(name):
        machine.project = machine.home / name
        return machine

    return enter


def add(machine, title, text, *options):
    return machine.json("add", title, "--kind", "dated", *options, stdin=text)


def port(machine, number, header=""):
    return add(machine, "Dev server", f"{header}The dev server listens on port {number}.")


def named(added):
    return [[one["path"] for one in added[key]] for key in ("conflicts", "close")]


def test_each_project_is_briefed_on_its_own_cards_and_on_general_ones(inside):
    for number in range(7):
        inside("warehouse").run("board", "add", f"Count pallet {number}", *CARD)
    inside("warehouse").run("board", "add", "Oil the crane", *CARD, "--for", "alpha")
    inside("warehouse").run("board", "add", "Renew the router", *CARD, "--project", "none")
    inside("website").run("board", "add", "Fix the footer", *CARD)
    for _ in range(2):  # the second time from what was prepared
        own = inside("warehouse").briefing()
        assert "Oil the crane" in own and "(9;" in own and "footer" not in own
        other = inside("website").briefing()
        assert "Fix the footer" in other and "Renew the router" in other and "(2;" in other
        assert "pallet" not in other and "crane" not in other
        assert "in other projects: 1." in other
    assert "Oil the crane; project: warehouse" in inside("project").briefing()


@pytest.mark.parametrize(
    "spelling", ["Website", "[[Website]]", "[[projects/website|the site]]", "shop, website"]
)
def test_a_card_may_name_its_project_as_people_do(inside, spelling):
    inside("project").run("board", "add", "Fix the footer", *CARD, "--project", spelling)
    assert "footer" in inside("website").briefing()
    assert "footer" not in inside("warehouse").briefing()


def test_news_is_of_this_projects_cards(inside, tmp_path):
    for name in ("warehouse", "website"):
        inside(name).briefing(session_id=name)
    card = inside("warehouse").json("board", "add", "Oil the crane", *CARD, "--for", "alpha")
    assert "crane" in inside("warehouse").ask("go on with it", session_id="warehouse")
    assert "crane" not in inside("website").ask("go on with it", session_id="website")
    filed = inside("website").json("board", "add", "Sweep", *CARD, "--project", "warehouse")
    transcript = tmp_path / "transcript.jsonl"
    transcript.write_text(json.dumps(filed) + "\n")
    for one in (card, filed):
        inside("warehouse").run("board", "claim", one["id"])
        inside("warehouse").run("board", "done", one["id"])
    told = inside("website").ask("go on", session_id="website", transcript_path=str(transcript))
    assert "Sweep" in told and "crane" not in told


def test_a_scoped_projects_cards_and_checkpoints_stay_in_it(inside, vault):
    inside("warehouse").run("board", "add", "Oil the crane", *CARD)
    inside("warehouse").run("checkpoint", "The crane stands")
    for command in (["board", "list"], ["resume"]):
        assert "crane" in inside("website").run(*command).stdout
    assert "crane" in inside("project").ask("where was I?")
    write_notes(vault, {".radar/vault.toml": 'format = 2\nscoped_projects = ["warehouse"]\n'})
    for command in (["board", "list"], ["resume"]):
        assert "crane" in inside("warehouse").run(*command).stdout
        assert "crane" in inside("website").as_person(*command)
        assert "crane" not in inside("website").run(*command, "--json").stdout
    assert "crane" not in inside("project").briefing() + inside("project").ask("where was I?")


def test_two_projects_own_values_are_no_contradiction(inside):
    first = port(inside("warehouse"), 3000)["path"]
    for number in range(8080, 8086):  # more than are compared, so that they could crowd it out
        added = port(inside("website"), number)
        assert first not in str(added)
    assert named(port(inside("warehouse"), 3001)) == [[first], [first]]


@pytest.mark.parametrize("places", [("project", "website"), ("website", "project")])
def test_a_general_note_and_a_projects_note_can_contradict(inside, places):
    first = port(inside(places[0]), 3000)["path"]
    assert named(port(inside(places[1]), 8080)) == [[first], [first]]


def test_a_scoped_note_is_an_exception_to_a_general_one(inside):
    general = port(inside("project"), 3000)["path"]
    assert named(port(inside("warehouse"), 8080, KEPT.format(""))) == [[], [general]]
    assert named(port(inside("project"), 5000)) == [[general], [general]]


def test_a_conflict_inside_a_project_is_queued_but_not_told_outside_it(inside):
    first = port(inside("warehouse"), 3000, KEPT.format(""))["path"]
    added = port(inside("website"), 3001, KEPT.format(""))
    assert first not in str(added)
    assert inside("website").json("review")["items"] == []
    (item,) = inside("warehouse").json("review")["items"]
    assert item["notes"] == [first, added["path"]]


def test_correct_names_a_scoped_note_only_in_its_project(inside, vault):
    text = "# Backups\n\nThe backups go to /srv/zebra/backups every night.\n"
    write_notes(vault, {"a.md": text, "b.md": text, "kept.md": KEPT.format("") + text})
    inside("website").run("index")
    for name, note, others in [("website", "a", ["b.md"]), ("warehouse", "b", ["kept.md"])]:
        result = inside(name).json("correct", note, "--reason", "/srv/zebra/backups is gone")
        assert [one["path"] for one in result["also_named_in"]] == others


def test_no_list_gives_a_scoped_note_away(inside, vault):
    write_notes(
        vault,
        {
            "source.md": "# Rates\n\nThe day rate is 900.\n",
            "client/okapi-a.md": KEPT.format("topics: [cranes]\n") + "# Quokka crane oil\n",
            "inbox/okapi-b.md": KEPT.format("type: decision\n") + "# Okapi it is\n",
            "inbox/general.md": "# Quokka crane oil\n",
        },
    )
    cited = ("--cite", "source", "--expires", "2020-01-01")
    add(inside("warehouse"), "Okapi", KEPT.format("") + "We bill 900.", *cited)
    write_notes(vault, {"source.md": "# Rates\n\nThe day rate is 950.\n"})
    inside("warehouse").as_person("mute", "client/okapi-a")
    lists = [
        "review",
        "stale",
        "uses source",
        "digest",
        "topics",
        "inbox",
        "kind",
        "mute",
        "resume",
    ]
    for command in map(str.split, lists):
        assert "okapi" in inside("warehouse").run(*command, "--json").stdout, command
        assert "okapi" in inside("website").as_person(*command, "--json"), command
        assert "okapi" not in inside("website").run(*command, "--json").stdout.lower(), command


def test_an_unclear_name_does_not_bring_up_a_scoped_note(inside, vault):
    write_notes(vault, {"okapi/rates.md": KEPT.format("") + "# A\n", "all/rates.md": "# B\n"})
    assert "okapi" in inside("warehouse").run("append", "rates", stdin="More", code=1).stderr
    said = inside("website").run("append", "rates", stdin="More").stdout
    assert "all/rates.md" in said and "okapi" not in said


@pytest.mark.parametrize("options", [[], ["--update-links"]])
def test_a_move_does_not_name_a_scoped_note_that_links_to_it(inside, vault, options):
    write_notes(vault, {"okapi.md": KEPT.format("") + "See [[rates]].\n", "rates.md": "# B\n"})
    moved = inside("website").json("move", *options, "rates", "prices.md")
    assert "okapi" not in str(moved)
    assert ("[[prices]]" in (vault / "okapi.md").read_text()) == bool(options)
    assert bool(moved.get("warnings")) != bool(options)


def reports_of(vault):
    return {page.name: page.read_text().lower() for page in (vault / "reports").glob("[!.]*")}


@pytest.mark.parametrize("place", ["warehouse", "website"])
def test_no_report_names_or_quotes_a_scoped_note(inside, vault, place):
    copy = ".sync-conflict-20260101-120000-ABCDEFG.md"
    write_notes(
        vault,
        {
            ".radar/vault.toml": 'format = 2\nscoped_folders = ["clients/*"]\n',
            "inbox/okapi rates.md": KEPT.format("stale_after: 2020-01-01\n") + "See [[nowhere]].\n",
            f"inbox/okapi rates{copy}": KEPT.format("") + "The okapi costs 950.\n",
            f"okapi orphan{copy}": KEPT.format("") + "It costs 990.\n",
            "clients/warehouse/okapi.md": "# No header\n",
            "plan.md": KEPT.format("type: project\nnext_action: Feed the okapi\n")
            + "# Warehouse\n",
            "floorplan.md": "# Shared\n\nSee [[elsewhere]].\n",
        },
    )
    assert "Feed the okapi" in inside("warehouse").run("resume").stdout
    told = inside(place).as_person("janitor")
    assert "okapi rates.md:6 nowhere" in told and "The okapi costs 950" in told
    for command in ("sync", "report"):
        inside(place).as_person(command)
    pages = reports_of(vault)
    assert "floorplan.md:3 elsewhere" in pages["janitor.md"]
    assert "`radar-hooks janitor`" in pages["janitor.md"]
    assert len(pages) == 4 and [name for name in pages if "okapi" in pages[name]] == []
    for options in ([], ["--json"]):
        told = inside(place).run("janitor", *options).stdout
        assert ("okapi" in told) == (place == "warehouse")


def test_a_scoped_project_leaves_the_reports(inside, vault, tmp_path):
    inside("warehouse").run("board", "add", "Oil the crane", *CARD)
    inside("warehouse").run("checkpoint", "The crane stands")
    inside("warehouse").run("sync")
    (page,) = [name for name, text in reports_of(vault).items() if "crane" in text]
    write_notes(vault, {".radar/vault.toml": 'format = 2\nscoped_projects = ["warehouse"]\n'})
    assert "crane" not in inside("website").run("read", f"reports/{page}", code=1).stdout
    for command in ("sync", "report"):
        inside("warehouse").as_person(command)
    assert page not in reports_of(vault) and "crane" not in str(reports_of(vault))
    own = tmp_path / "status.html"
    inside("website").run("report", "-o", own)
    assert "crane" not in own.read_text()
    inside("website").as_person("report", "-o", own)
    assert "Oil the crane" in own.read_text() and "The crane stands" in own.read_text()
