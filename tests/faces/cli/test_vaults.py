"""Several vaults on one machine: adding them, choosing one, and keeping them apart."""

import json

import httpx2
import pytest
from support.git import commit, git
from support.machine import snapshot, write_notes
from support.service import Service
from support.tools import with_tools

from radar_hooks.vault.copies import rescuing
from radar_hooks.vault.traces import away

TEAM = {
    "ops/backup.md": "# Backup target\n\nThe zebrafish backup writes to Oslo.\n",
    "ops/old.md": "# Old target\n\nThe zebrafish backup writes to Bergen.\n",
    "dev/api.md": "# Team API\n\nIt has a quokka endpoint.\n",
}
CARD = ("--finding", "it is old", "--done-when", "it works")


@pytest.fixture
def folder(tmp_path):
    return write_notes(tmp_path / "team", TEAM)


@pytest.fixture
def team(machine, folder):
    machine.as_person("vault", "add", "team", folder)
    return folder


def holding(root, text):
    return [path for path, data in snapshot(root).items() if text.encode() in data]


def make_repository(folder):
    git(folder, "init")
    commit(folder, {"README": "text"})


def names(machine):
    return [vault["name"] for vault in machine.json("vault", "list")["vaults"]]


def test_only_a_person_adds_and_removes(machine, team, tmp_path):
    assert "only a person" in machine.run("vault", "add", "more", tmp_path, code=1).stderr
    assert "only a person" in machine.run("vault", "remove", "team", code=1).stderr
    assert names(machine) == ["", "team"]


@pytest.mark.parametrize("name", ["c", "Team", "a:b", "a/b", "", "1st", "git", "x" * 33, "ab\n"])
def test_bad_names_are_refused(machine, folder, name):
    before = snapshot(folder)
    assert "cannot call a vault" in machine.as_person("vault", "add", name, folder, code=1)
    assert snapshot(folder) == before


def test_overlapping_folders_and_taken_names_are_refused(machine, vault, team, tmp_path):
    (tmp_path / "link").symlink_to(team / "ops")
    for other in (vault, team, team / "ops", tmp_path, tmp_path / "link"):
        assert "overlaps" in machine.as_person("vault", "add", "more", other, code=1)
    beside = write_notes(tmp_path / "team2", TEAM)
    assert "already" in machine.as_person("vault", "add", "team", beside, code=1)
    machine.as_person("vault", "add", "more", beside)
    assert names(machine) == ["", "team", "more"]


def test_a_write_goes_where_the_option_or_the_name_says(machine, vault, team):
    assert machine.add("Scanner", "It needs xsane.").startswith("inbox/")
    assert machine.add("Plotter", "It needs A1.", "--vault", "team").startswith("team:inbox/")
    for note in ("team:dev/api.md", "team:Team API", team / "dev/api.md"):
        assert machine.json("append", note, stdin=f"By {note}")["path"] == "team:dev/api.md"
        assert "quokka" in machine.run("read", note).stdout
    assert machine.json("append", "dev/api.md", stdin="Own entry")["path"] == "dev/api.md"
    assert machine.json("move", "team:dev/api.md", "ops")["path"] == "team:ops/api.md"
    assert not holding(team, "xsane") + holding(team, "Own entry")
    assert not holding(vault, "A1.") + holding(vault, "team:")


def test_an_unknown_or_empty_vault_is_not_taken_for_the_first(machine, vault, team):
    for name, code in (("tema", 1), ("", 2)):
        machine.run("add", "T", "--kind", "dated", "--vault", name, stdin="Stray", code=code)
    assert not holding(vault, "Stray")


def test_a_title_with_a_colon_stays_a_title(machine, team):
    path = machine.add("team: plans", "Mine.")
    assert machine.json("read", "team: plans")["path"] == path


def test_board_and_review_are_each_vaults_own(machine, team):
    card = machine.json("board", "add", "Renew it", *CARD, "--vault", "team")
    assert not machine.json("board", "list")["cards"]
    machine.run("board", "claim", card["id"])
    assert len(machine.json("board", "list", "--vault", "team")["cards"]) == 1
    machine.run("supersede", "team:ops/old.md", "--by", "team:ops/backup.md", "--reason", "Moved")
    assert not machine.json("review")["items"]
    [item] = machine.json("review", "--vault", "team")["items"]
    assert item["notes"] == ["team:ops/old.md", "team:ops/backup.md"]
    machine.as_person("review", "--vault", "team", keys="a")
    assert "Moved" in (team / "ops/old.md").read_text()


def test_nothing_joins_two_vaults(machine, vault, team):
    own = vault / "infra/drucker.md"
    add = ("add", "Joined", "--kind", "dated")
    before = snapshot(vault), snapshot(team)
    for command in (
        ("move", "dev/api.md", "team:dev"),
        ("move", "team:ops/old.md", vault / "infra"),
        ("move", "team:ops/old.md", "dev/api.md", "infra"),
        ("supersede", "dev/api.md", "--by", "team:dev/api.md", "--reason", "r"),
        ("conflict", "team:dev/api.md", "dev/api.md", "--reason", "r"),
        ("correct", "team:dev/api.md", "--reason", "r", "--see", own),
        ("append", own, "--vault", "team"),
        (*add, "--cite", "team:dev/api.md"),
        (*add, "--cite", f"x={team}/dev/api.md:1-2"),
        (*add, "--cite", own, "--vault", "team"),
        ("capture", own, "--vault", "team"),
        ("capture", team / "ops"),
        ("report", "-o", team / "status.html"),
    ):
        assert "would join" in machine.run(*command, stdin="Text", code=1).stderr, command
    assert (snapshot(vault), snapshot(team)) == before


def test_a_source_is_recorded_without_this_machines_name_for_the_vault(machine, team):
    machine.add("Derived", "So it is.", "--cite", "team:ops/backup.md", "--vault", "team")
    assert machine.json("uses", "team:ops/backup.md")["items"][0]["path"].startswith("team:inbox/")
    assert not holding(team, "team:")


def test_a_read_only_vault_is_never_written(machine, folder):
    before = sorted(folder.rglob("*")), snapshot(folder)
    machine.as_person("vault", "add", "team", folder, "--read-only")
    assert "Oslo" in machine.run("read", "team:ops/backup.md").stdout
    for command in (
        ("append", "team:ops/backup.md"),
        ("mute", "team:ops/backup.md"),
        ("board", "add", "T", *CARD, "--vault", "team"),
        *((name, "--vault", "team") for name in ("janitor", "report", "unlock", "serve")),
        ("report", "--vault", "team", "-o", folder / "status.html"),
    ):
        assert "read-only" in machine.run(*command, stdin="Text", code=1).stderr, command
    for name in ("index", "review", "stale", "inbox", "resume", "sync"):
        machine.run(name, "--vault", "team")
    machine.run("doctor", code=None)
    machine.as_person("versions", "team:ops/backup.md")
    machine.ask("where does the zebrafish backup write to?")
    assert (sorted(folder.rglob("*")), snapshot(folder)) == before
    assert machine.json("outbox")["waiting"] == []


def test_reading_mends_nothing_in_a_read_only_vault(machine, folder, no_waiting):
    machine.as_person("vault", "add", "team", folder, "--read-only")
    note = folder / "ops/backup.md"
    note.rename(away.file_of(str(note), rescuing.new_id("ops/backup.md")))
    before = snapshot(folder)
    assert "Oslo" in machine.run("read", "team:ops/backup.md").stdout
    assert snapshot(folder) == before


def test_a_limited_vault_is_for_agents_of_its_projects(machine, folder):
    machine.as_person("vault", "add", "team", folder, "--project", "project")
    for command in (
        ("read", "team:dev/api.md"),
        ("read", folder / "dev/api.md"),
        ("board", "list", "--vault", "team"),
    ):
        assert "other projects" in machine.run(*command, code=1).stderr
    machine.run("read", "dev/api.md", env={"RADAR_VAULT": str(folder)}, code=1)
    assert names(machine) == [""]
    assert "quokka" in machine.as_person("read", "team:dev/api.md")
    make_repository(machine.project)
    assert "quokka" in machine.run("read", "team:dev/api.md").stdout


def test_sync_tells_an_added_vault_only_of_its_own_projects(machine, team, tmp_path):
    make_repository(machine.project)
    machine.run("project", "add", ".", "--name", "wombat")
    machine.run("sync", "--vault", "team")
    assert not holding(team, "wombat")
    client = write_notes(tmp_path / "client", TEAM)
    machine.as_person("vault", "add", "client", client, "--project", "wombat")
    machine.run("sync", "--vault", "client")
    assert holding(client, "wombat")


def test_the_outbox_delivers_to_the_vault_that_was_meant(machine, vault, team):
    gone = team.rename(team.with_name("away"))
    machine.run("append", "team:dev/api.md", stdin="It waited.", code=3)
    machine.add("Scanner", "It needs xsane.")
    assert len(machine.json("outbox", code=3)["waiting"]) == 1
    gone.rename(team)
    assert machine.json("outbox")["delivered"] == ["team:dev/api.md"]
    assert (team / "dev/api.md").read_text().count("It waited.") == 1
    assert not holding(vault, "It waited.")


def test_removing_keeps_the_folder_and_waiting_text_but_no_copy(machine, team):
    machine.run("append", "team:ops/backup.md", stdin="A zebrafish entry.")
    machine.ask("where does the zebrafish backup write to, Oslo?")
    assert holding(machine.home, "quokka")
    gone = team.rename(team.with_name("away"))
    machine.run("append", "team:dev/api.md", stdin="It waited.", code=3)
    assert "keeps 1 text" in machine.as_person("vault", "remove", "team")
    assert not holding(machine.home, "quokka") + holding(machine.home, "Oslo")
    assert names(machine) == [""]
    gone.rename(team)
    machine.as_person("vault", "add", "team", team)
    assert "team:dev/api.md" in machine.as_person("vault", "remove", "team")
    assert (team / "dev/api.md").read_text().count("It waited.") == 1


def test_tools_choose_the_vault_as_commands_do(machine, vault, team):
    async def scenario(call):
        listed = {tool.name: tool for tool in (await call.client.list_tools()).tools}
        assert listed["add"].input_schema["properties"]["vault"]["enum"] == ["team"]
        new = await call("add", title="Plotter", text="It needs A1.", kind="dated", vault="team")
        assert new["path"].startswith("team:inbox/")
        assert (await call("append", note=new["path"], text="Or A0."))["path"] == new["path"]
        assert "Or A0." in (await call("read", note=new["path"]))["text"]
        own = await call("add", title="Scanner", text="It needs xsane.", kind="dated")
        assert own["path"].startswith("inbox/")
        joined = await call.error("supersede", old=own["path"], by=new["path"], reason="r")
        assert "would join" in joined
        assert "no added vault" in await call.error("board_list", vault="tema")

    with_tools(machine, scenario)
    assert not holding(vault, "A1.")


@pytest.mark.processes
def test_a_service_is_used_only_for_the_vault_that_it_serves(machine, vault, team, new_machine):
    service = Service(machine, "--vault", "team")
    try:
        laptop = new_machine("laptop", "laptop")
        laptop.install(vault)
        laptop.as_person("vault", "add", "shared", team)
        laptop.run("login", service.url, "--vault", "shared", stdin=service.token("laptop"))
        laptop.run("append", "shared:dev/api.md", stdin="Through the service.")
    finally:
        service.kill()
    assert "Through the service." in (team / "dev/api.md").read_text()
    assert "warnings" not in json.loads(laptop.run("append", "api", "--json", stdin="Own.").stdout)
    laptop.run("append", "shared:dev/api.md", stdin="It waits.", code=3)


@pytest.mark.processes
def test_a_token_opens_no_other_vault_of_the_serving_machine(machine, team):
    service = Service(machine)
    headers = {"Authorization": f"Bearer {service.token('laptop')}", "Accept": "application/json"}

    def call(tool, **arguments):
        params = {"name": tool, "arguments": arguments}
        body = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
        return httpx2.post(f"{service.url}/mcp", json=body, headers=headers, timeout=60).text

    try:
        assert "E_ACCES" in call("read", note="dev/api.md")
        assert "Oslo" not in call("read", note="team:ops/backup.md")
        assert "Oslo" not in call("read", note=str(team / "ops/backup.md"))
        assert "Oslo" not in call("search", query="zebrafish backup")
        assert "no added vault" in call("board_list", vault="team")
    finally:
        service.kill()
