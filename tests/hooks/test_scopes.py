"""A note says whose it is in another project, and one that is scoped stays in its own."""

import pytest
from support.git import commit, git
from support.machine import context_of, paths_in, write_notes
from support.tools import with_tools

from radar_hooks.vault import marker, scope

ERROR = "error: upload of dist/app-1.4.zip to depot refused: quota ledger locked"
DEPOT = f"# Uploads to the depot are refused\n\n```\n{ERROR}\n```\n\nRun `depot unlock` first.\n"
PROMPT = "why is the upload to the depot refused with quota ledger locked?"
SCOPED = "---\nproject: warehouse\nscope: project\n---\n"


def enter(machine, folder, owner="team"):
    """Work in a repository that nobody has registered."""
    machine.project = machine.home / folder
    if not machine.project.exists():
        machine.project.mkdir(parents=True)
        commit(machine.project, {"a.txt": folder})
        remote = f"git@example.org:{owner}/{machine.project.name}.git"
        git(machine.project, "remote", "add", "origin", remote)
    return machine


def put(machine, vault, notes):
    write_notes(vault, notes)
    machine.run("index")


def configure(vault, line):
    file = vault / marker.MARKER
    file.write_text(f"{file.read_text()}{line}\n")


def tool_hook(machine, event, tool, given, **fields):
    call = {"tool_name": tool, "tool_use_id": "toolu_1", "tool_input": given}
    return machine.hook(event, **call, **fields).stdout.decode()


WAYS = {
    "prompt": lambda machine: machine.ask(PROMPT),
    "search": lambda machine: machine.run("search", "depot ledger", "--json", code=None).stdout,
    "phrase": lambda machine: machine.run("search", '"ledger locked"', code=None).stdout,
    "trigger": lambda machine: tool_hook(machine, "PreToolUse", "Bash", {"command": "depot push"}),
    "subagent": lambda machine: tool_hook(machine, "PreToolUse", "Agent", {"prompt": PROMPT}),
    "failure": lambda machine: tool_hook(
        machine, "PostToolUseFailure", "Bash", {"command": "./up"}, error=f"Exit code 1\n{ERROR}"
    ),
}


@pytest.mark.parametrize("way", WAYS)
def test_each_way_labels_a_note_and_keeps_a_scoped_one(machine, vault, way):
    header = "---\nproject: warehouse\nwhen: depot push\n"
    put(machine, vault, {"depot.md": f"{header}---\n{DEPOT}"})
    assert "from project warehouse" in WAYS[way](enter(machine, "website"))
    put(machine, vault, {"depot.md": f"{header}scope: project\n---\n{DEPOT}"})
    assert "depot.md" not in WAYS[way](machine)
    own = WAYS[way](enter(machine, "warehouse"))
    assert "depot.md" in own and "from project" not in own


@pytest.mark.parametrize(
    "header",
    [
        "---\nProject: Ware-House\nSCOPE: Project\n---\n",
        '---\nprojekt: "[[Warehouse]]"\nscope: [Projekt]\n---\n',
        "---\nproject: warehouse\ntitle: a: [b\nscope: project # ours\n---\n",
        "---\nproject: warehouse\n\nscope: project\n\n",
        "---\nproject: warehouse\nscope:project\n---\n",
        "---\nproject: warehouse\nscope: project\nscope: all\n---\n",
        "--\nproject: warehouse\nscope: project\n---\n",
        '+++\nproject = "warehouse"\nscope = "project"\n+++\n',
        "project:: [[warehouse]]\nscope:: project\n\n",
        "\ufeff" + SCOPED.replace("\n", "\r\n"),
    ],
)
def test_any_spelling_keeps_the_note(machine, vault, header):
    put(machine, vault, {"depot.md": header + DEPOT})
    assert "depot.md" in enter(machine, "warehouse").ask(PROMPT)
    assert "depot" not in enter(machine, "website").ask(PROMPT)


def test_another_use_of_the_key_keeps_nothing(machine, vault):
    put(machine, vault, {"depot.md": f"---\nscope: project planning\n---\n{DEPOT}"})
    assert "depot.md" in enter(machine, "website").ask(PROMPT)


def test_without_a_project_only_a_person_finds_it_and_is_told(machine, vault):
    put(machine, vault, {"depot.md": f"---\nscope: project\n---\n{DEPOT}"})
    assert machine.ask(PROMPT) == enter(machine, "website").ask(PROMPT) == ""
    assert "depot.md" in machine.as_person("search", "depot ledger")
    assert "No agent gets 1 note" in machine.briefing()


def test_a_scope_holds_before_the_next_refresh(machine, vault):
    put(machine, vault, {"depot.md": DEPOT})
    assert "depot.md" in enter(machine, "website").ask(PROMPT)
    write_notes(vault, {"depot.md": SCOPED + DEPOT})
    assert machine.ask(PROMPT) == ""


@pytest.mark.parametrize(
    ("setting", "header"),
    [
        ('scoped_projects = ["Warehouse"]', "---\nproject: warehouse\n---\n"),
        ('scoped_folders = ["Clients/*"]', ""),
        ('scoped_folders = ["clients/: till, warehouse"]', ""),
    ],
)
def test_a_setting_holds_at_once(machine, vault, setting, header):
    put(machine, vault, {"clients/warehouse/ops/depot.md": header + DEPOT})
    assert "depot.md" in enter(machine, "website").ask(PROMPT)
    configure(vault, setting)
    assert machine.ask(PROMPT) == ""
    assert "depot.md" in enter(machine, "warehouse").ask(PROMPT)


def test_a_folder_covers_whole_names_only():
    assert scope.of_folder(".\\clients\\acme\\", "Clients/Acme/a/b.md") == ["Acme"]
    assert scope.of_folder("clients/acme", "clients/acme-old/b.md") == []
    assert scope.of_folder("clients/*", "clients/list.md") == []


def test_a_folder_that_matches_nothing_is_told(machine, vault):
    configure(vault, 'scoped_folders = ["dev", "clinets"]')
    done = machine.run("index")
    assert "entry 2 of `scoped_folders`" in done.stdout + done.stderr


@pytest.mark.parametrize(
    "options", [[], ["--type", "project"], ["--when", "always"], ["--project", "till"]]
)
def test_all_that_is_written_in_a_scoped_project_stays(machine, vault, options):
    configure(vault, 'scoped_projects = ["warehouse"]')
    path = enter(machine, "warehouse").add("Depot", DEPOT, *options)
    assert path in machine.ask(PROMPT)
    assert enter(machine, "website").ask(PROMPT) == ""


def test_an_article_is_captured_for_each_scoped_project(machine, vault):
    configure(vault, 'scoped_projects = ["warehouse"]')
    first = enter(machine, "warehouse").json("capture", "-", stdin=DEPOT)["path"]
    assert machine.json("capture", "-", stdin=DEPOT)["path"] == first
    assert enter(machine, "website").ask(PROMPT) == ""
    assert machine.json("capture", "-", stdin=DEPOT)["path"] != first


def test_another_machines_new_note_stays_in_its_project(machine, second_machine):
    second_machine.run("index")
    second_machine.ask("how is the nas mounted?")  # its next refresh is not due now
    path = enter(machine, "warehouse").add("Depot", DEPOT, "--scope", "project")
    assert enter(second_machine, "website").ask(PROMPT) == ""
    assert path in enter(second_machine, "warehouse").ask(PROMPT)


def test_a_scope_needs_a_project(machine):
    done = machine.run("add", "A", "--kind", "dated", "--scope", "project", stdin="B.", code=None)
    assert done.returncode and "no project is known" in done.stderr


def test_through_mcp(machine, monkeypatch):
    async def scenario(tools):
        monkeypatch.chdir(enter(machine, "warehouse").project)
        note = {"title": "Depot", "text": DEPOT, "kind": "dated"}
        assert "is unknown" in await tools.error("add", **note, scope="mine")
        await tools("add", **note, scope="project")
        assert (await tools("search", query="depot ledger"))["hits"]
        monkeypatch.chdir(enter(machine, "website").project)
        assert not (await tools("search", query="depot ledger"))["hits"]

    with_tools(machine, scenario)


def test_a_scoped_successor_is_neither_pulled_in_nor_named(machine, vault):
    old = f"---\nsuperseded_by: acme-deal.md\n---\n{DEPOT}"
    put(machine, vault, {"depot.md": old, "acme-deal.md": f"{SCOPED}# Deal\n\nUse the barge.\n"})
    for way in ("prompt", "failure", "search"):
        assert "acme-deal" in WAYS[way](enter(machine, "warehouse"))
        shown = WAYS[way](enter(machine, "website"))
        assert "superseded" in shown and "acme-deal" not in shown


def test_a_standing_rule_in_a_scoped_folder(machine, vault):
    put(machine, vault, {"warehouse/rule.md": "---\nwhen: always\n---\nCount pallets twice.\n"})
    assert "Count pallets" in enter(machine, "website").briefing()
    configure(vault, 'scoped_folders = ["warehouse"]')
    assert "Count pallets" not in context_of(machine.hook("SessionStart", source="startup"))
    assert "Count pallets" in enter(machine, "warehouse").briefing()


def test_two_clients_repositories_of_one_name_are_two_projects(machine):
    path = enter(machine, "acme/backend", "acme").add("Depot", DEPOT, "--scope", "project")
    assert enter(machine, "zeta/backend", "zeta").ask(PROMPT) == ""
    other = machine.add("Depot refuses uploads", DEPOT, "--scope", "project")
    machine.run("project", "add", ".")
    assert paths_in(machine.ask(PROMPT)) == [other]
    assert paths_in(enter(machine, "copy/backend", "acme").ask(PROMPT)) == [path]


def test_a_worktree_and_a_renamed_clone_are_the_project(machine, vault):
    put(machine, vault, {"depot.md": SCOPED + DEPOT})
    clone = enter(machine, "warehouse").project.rename(machine.home / "wh")
    git(clone, "worktree", "add", str(machine.home / "fix"))
    for folder in ("wh", "fix"):
        assert "depot.md" in enter(machine, folder).ask(PROMPT)


def test_a_fact_of_another_project_needs_a_better_match(machine, vault):
    note = "# Production database\n\nThe production database listens on port {}.\n"
    put(machine, vault, {"a.md": "---\nproject: warehouse\n---\n" + note.format(5433)})
    loose = "please add an index to the orders table in the production database"
    assert "a.md" in enter(machine, "warehouse").ask(loose)
    assert enter(machine, "website").ask(loose) == ""
    put(machine, vault, {"z.md": "---\nproject: website\n---\n" + note.format(6432)})
    assert paths_in(machine.ask("which port has the production database?"))[0] == "z.md"
