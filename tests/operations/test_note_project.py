"""`add` records a note's project and expiry, by whichever way it is written."""

import json

import frontmatter
import pytest
from support.git import commit
from support.machine import paths_in
from support.service import Service
from support.tools import with_tools

from radar_hooks.handover.projects import known

TEXT = "Invoices are numbered by the ledger, since two tills once gave the same number."


@pytest.fixture
def shop(machine):
    commit(machine.project, {"a.txt": "a"})
    machine.run("project", "add", machine.project, "--name", "Shop")
    return machine


def header(vault, path):
    return frontmatter.load(vault / path).metadata


def decision_in(machine):
    return machine.json("resume", ".")["points"][0]["decision"]["text"]


@pytest.mark.parametrize(
    ("options", "own_header", "expected"),
    [
        ([], "", "Shop"),
        (["--when", "make invoices"], "", "Shop"),
        (["--project", "till"], "", "till"),
        (["--project", "None"], "", None),
        (["--when", "always"], "", None),
        ([], "when: always", None),
        (["--when", "always", "--project", "."], "", "Shop"),
        (["--type", "project"], "", None),
        ([], "type: Projekt", None),
        ([], "project: till", "till"),
        ([], "Projekt: till", None),
    ],
)
def test_the_project_of_a_new_note(shop, vault, options, own_header, expected):
    text = f"---\n{own_header}\n---\n{TEXT}" if own_header else TEXT
    assert header(vault, shop.add("Invoice numbers", text, *options)).get("project") == expected


def test_a_decision_is_in_resume_and_is_recalled_elsewhere(shop, second_machine):
    path = shop.add("Invoice numbers come from the ledger", TEXT, "--type", "decision")
    assert decision_in(shop) == "Invoice numbers come from the ledger"
    assert path in paths_in(second_machine.ask("how are invoices numbered by the ledger?"))


def test_the_name_of_the_project_brings_no_note(machine):
    path = machine.add("Invoice numbers", TEXT, "--project", "quokka")
    assert path not in machine.run("search", "quokka project", code=None).stdout
    assert "two tills" in machine.run("search", "invoice ledger quokka project").stdout


def test_a_note_names_an_unregistered_repository(machine, vault):
    commit(machine.project, {"a.txt": "a"})
    assert header(vault, machine.add("Tills", "There are two."))["project"] == "project"
    path = machine.add("Ledger numbers", TEXT, "--type", "decision")
    assert header(vault, path)["project"] == "project"
    assert decision_in(machine) == "Ledger numbers"
    assert not json.loads(machine.config.read_text()).get("projects")
    machine.run("project", "remove", machine.project)
    assert "project" not in header(vault, machine.add("Paper", "A4.", "--type", "decision"))


def test_a_sandbox_that_forbids_our_records_does_not_cost_the_project(machine, vault, monkeypatch):
    def forbid(*_):
        raise PermissionError

    commit(machine.project, {"a.txt": "a"})
    monkeypatch.setattr(known, "note", forbid)
    assert header(vault, machine.add("Tills", "There are two."))["project"] == "project"


def test_a_vault_in_git_is_no_project(machine, vault):
    commit(vault, {"a.txt": "a"})
    machine.project = vault / "dev"
    assert "project" not in header(vault, machine.add("Ledger", TEXT, "--type", "decision"))


def test_a_note_that_becomes_a_rule_says_where_it_holds(shop, vault):
    path = shop.add("Invoice numbers", TEXT)
    assert "holds only in Shop" in shop.run("set", path, "when", "always").stderr
    shop.run("set", path, "project", "[]")
    assert "holds only" not in shop.run("set", path, "when", "always").stderr


def test_expiry(machine, vault):
    path = machine.add("Invoice numbers", TEXT, "--expires", "31.12.2999")
    assert str(header(vault, path)["stale_after"]) == "2999-12-31"
    past = machine.run("add", "Quokka", "--kind", "dated", "--expires", "2020-01-01", stdin="Fed.")
    assert "has passed" in past.stderr
    assert "expired" in machine.run("search", "quokka").stdout


@pytest.mark.parametrize(
    ("option", "value", "error"),
    [
        ("--expires", "soon", "is no date"),
        ("--expires", "2031-02-30", "is no date"),
        ("--project", "[[]]", "names no project"),
        ("--project", "shop " * 50, "200 characters"),
        ("--project", "./missing", "no project's folder"),
    ],
)
def test_a_bad_value_is_refused_and_does_not_wait(machine, vault, option, value, error):
    vault.rename(vault.with_name("away"))
    done = machine.run("add", "Ledger", "--kind", "dated", option, value, stdin=TEXT, code=None)
    assert done.returncode and error in done.stderr
    assert "outbox" not in done.stderr


def test_the_outbox_keeps_the_project_in_which_the_note_was_added(shop, vault):
    away = vault.rename(vault.with_name("away"))
    shop.run("add", "Ledger", "--kind", "dated", "--expires", "2999-01-01", stdin=TEXT, code=None)
    away.rename(vault)
    shop.project = shop.home
    done = shop.json("add", "Paper", "--kind", "dated", stdin="A4.")
    assert "project" not in header(vault, done["path"])
    waited = header(vault, done["delivered"][0])
    assert (waited["project"], str(waited["stale_after"])) == ("Shop", "2999-01-01")


def test_through_mcp(shop, vault, monkeypatch):
    monkeypatch.chdir(shop.project)

    async def scenario(tools):
        note = {"title": "Ledger", "text": TEXT, "kind": "dated"}
        added = header(vault, (await tools("add", **note, expires="2999-01-01"))["path"])
        assert (added["project"], str(added["stale_after"])) == ("Shop", "2999-01-01")
        assert header(vault, (await tools("add", **note, project="x"))["path"])["project"] == "x"
        assert "is no date" in await tools.error("add", **note, expires="soon")

    with_tools(shop, scenario)


@pytest.mark.slow
def test_through_the_service(shop, second_machine, vault):
    service = Service(second_machine)
    try:
        shop.run("login", service.url, stdin=service.token("laptop"))
        added = header(vault, shop.add("Ledger", TEXT, "--expires", "2999-01-01"))
    finally:
        service.kill()
    assert added["generated"]["machine"] == "laptop"
    assert (added["project"], str(added["stale_after"])) == ("Shop", "2999-01-01")
