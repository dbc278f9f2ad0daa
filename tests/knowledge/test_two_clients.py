"""No side door names one client's notes to another, and what a team's vault prints can be used."""

import json
import subprocess

import pytest
from support.git import commit
from support.machine import context_of, write_notes

from radar_hooks.vault import marker

KEPT = "---\nproject: warehouse\nscope: project\n---\n"
RATE = f"{KEPT}# Tagessatz für Zebra\n\nDer Tagessatz beträgt 950 Euro. Siehe [[fehlt]].\n"
CARD = ("--finding", "it is off", "--done-when", "it adds up")


@pytest.fixture
def inside(machine, vault):
    write_notes(vault, {"kunden/zebra.md": RATE})
    for name in ("warehouse", "website"):
        subprocess.run(["git", "init", "-q", machine.home / name], check=True)
    machine.run("index")

    def enter(name):
        machine.project = machine.home / name
        return machine

    return enter


@pytest.fixture
def team(machine, tmp_path):
    notes = {
        "a.md": "# Quokka backup\n\nThe quokka backup writes to Oslo.\n",
        "b.md": "---\nwhen: quokkactl purge\n---\n# Target\n\nIt writes to Bergen.\n",
    }
    folder = write_notes(tmp_path / "team", notes)
    machine.as_person("vault", "add", "team", folder)
    return folder


@pytest.mark.parametrize("name", ["Tagessatz für Zebra", "zebra", "[[zebra]]"])
def test_only_its_path_leads_to_another_projects_note(inside, name):
    assert "950" in inside("warehouse").run("read", name).stdout
    assert "kunden/" not in inside("website").run("read", name, code=1).stderr
    inside("website").run("append", name, stdin="Ours is 700.", code=1)
    assert "950" in inside("website").run("read", "kunden/zebra.md").stdout


def test_a_title_that_two_projects_use_means_the_callers(inside):
    for name in ("warehouse", "website"):
        inside(name).add("Database", f"It is {name}-db.", "--scope", "project")
    for name in ("warehouse", "website"):
        assert f"{name}-db" in inside(name).run("read", "Database").stdout


@pytest.mark.parametrize("command", [["stats"], ["janitor"], ["janitor", "--dry-run"]])
def test_figures_name_a_scoped_note_only_in_its_project(inside, command):
    assert "950" in inside("warehouse").ask("Wie hoch ist der Tagessatz für Zebra?")
    assert "zebra.md" in inside("warehouse").run(*command, "--json").stdout
    assert "zebra.md" not in inside("website").run(*command, "--json").stdout
    assert "zebra.md" in inside("website").as_person(*command, "--json")


def test_a_refusal_names_no_scoped_successor(inside, vault):
    old = "---\nsuperseded_by: /kunden/zebra.md\n---\n# Old\n\nText.\n"
    write_notes(vault, {"old.md": old, "new.md": "# New\n\nText.\n"})
    for one, other in (("old.md", "new.md"), ("new.md", "old.md")):
        for command in (["supersede", one, "--by", other], ["conflict", one, other]):
            command += ["--reason", "newer"]
            assert "zebra" in inside("warehouse").run(*command, code=1).stderr
            assert "zebra" not in inside("website").run(*command, code=1).stderr


def test_a_capture_is_no_duplicate_of_another_projects(inside, vault):
    with (vault / marker.MARKER).open("a") as file:
        file.write('scoped_projects = ["warehouse"]\n')
    first = inside("warehouse").json("capture", "-", "--title", "Merger", stdin="An article.")
    second = inside("website").json("capture", "-", "--title", "Reading", stdin="An article.")
    assert second["changed"] and first["path"] not in json.dumps(second)


@pytest.mark.parametrize("is_gone", [False, True])
def test_text_that_waited_stays_its_authors(inside, vault, is_gone):
    away = vault.rename(vault.with_name("away"))
    inside("warehouse").run("append", "zebra", stdin="The ocelot discount is 9%.", code=None)
    away.rename(vault)
    if is_gone:
        (vault / "kunden/zebra.md").unlink()
    inside("website").add("Printer", "It needs a driver.")
    assert is_gone or "ocelot" in (vault / "kunden/zebra.md").read_text("utf-8")
    assert "9%" in inside("warehouse").run("search", "ocelot discount").stdout
    assert "9%" not in inside("website").run("search", "ocelot discount", code=None).stdout


@pytest.mark.parametrize("by_header", [True, False])
def test_a_project_page_belongs_to_the_project_of_its_title(inside, vault, by_header):
    key = "scope: project\n" if by_header else ""
    page = (
        f"---\ntype: project\n{key}next_action: Count the ocelots\n---\n# Warehouse\n\nOcelots.\n"
    )
    write_notes(vault, {"pages/warehouse.md": page})
    if not by_header:
        with (vault / marker.MARKER).open("a") as file:
            file.write('scoped_projects = ["warehouse"]\n')
    commit(inside("warehouse").project, {"a.txt": "a"})
    inside("warehouse").run("project", "add", ".")
    inside("warehouse").run("sync")
    assert "Count the ocelots" in inside("warehouse").run("resume").stdout
    assert "Count the ocelots" in context_of(inside("warehouse").hook("SessionStart"))
    assert "pages/" not in inside("website").run("search", "ocelots", code=None).stdout


def test_a_cards_id_can_be_passed_back(machine, team):
    card = machine.json("board", "add", "Renew the router", *CARD, "--vault", "team")["id"]
    assert card.startswith("team:")
    assert f"Open: {card} " in machine.run("board", "list", "--vault", "team").stdout
    assert f"\n- {card} [open]" in context_of(machine.hook("SessionStart"))
    assert machine.json("board", "claim", card)["id"] == card


def test_a_review_items_id_and_a_flags_note_can_be_passed_back(machine, team):
    item = machine.json("conflict", "team:a.md", "team:b.md", "--reason", "where?")["id"]
    assert machine.run("review", "--vault", "team").stdout.startswith(item)
    assert "conflicted with team:b.md" in machine.run("search", "quokka backup").stdout
    said = machine.as_person("review", "reject", item)
    undo = said.partition("`radar-hooks ")[2].partition("`")[0]
    assert "Open again as team:" in machine.as_person(*undo.split())


@pytest.mark.parametrize("event", ["PreToolUse", "PostToolUse"])
def test_a_vault_that_fails_a_trigger_is_logged(machine, team, event):
    team.rename(team.with_name("away"))
    call = {"tool_name": "Bash", "tool_use_id": "1", "tool_input": {"command": "quokkactl purge"}}
    machine.hook(event, **call, tool_response={"stdout": "", "stderr": ""})
    assert str(team) in machine.run("log").stdout
