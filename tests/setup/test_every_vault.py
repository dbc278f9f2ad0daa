"""The guard, the grants, `doctor` and the timers cover each vault of a machine."""

import json
import os

import pytest
from support.machine import context_of, snapshot, write_notes

pytestmark = pytest.mark.skipif(os.name == "nt", reason="needs a terminal and POSIX paths")
NOTE = "# Zebrafish backup target\n\nThe zebrafish backup writes to the bucket in Oslo.\n"
REPEATED = "---\ntype: note\n---\n---\ntype: note\n---\n# Twice\n\nText.\n"


@pytest.fixture
def add(machine, tmp_path):
    def add_vault(name, *options, notes=None):
        folder = write_notes(tmp_path / name, {"backup.md": NOTE, **(notes or {})})
        machine.as_person("vault", "add", name, folder, *options)
        return folder

    return add_vault


def shell(command):
    return {"tool_name": "Bash", "tool_input": {"command": command}, "tool_use_id": "1"}


def denial(machine, command):
    printed = machine.hook("PreToolUse", **shell(command)).stdout
    return printed and json.loads(printed)["hookSpecificOutput"]["permissionDecisionReason"]


def warning_after_loss(machine, note):
    call = {**shell(f"./tidy {note}"), "session_id": "one"}
    assert not machine.hook("PreToolUse", **call).stdout
    note.write_text("# Nothing left\n")
    return context_of(machine.hook("PostToolUse", **call, tool_response={"stdout": ""}))


def granted(machine):
    allowed = json.loads(machine.settings.read_bytes()).get("permissions", {}).get("allow", [])
    return {rule.split("/")[-2] for rule in allowed if rule.startswith("Read(")}


def checks_of(machine, name, code=0):
    checks = machine.json("doctor", code=code)["checks"]
    return {check["name"]: check for check in checks if check["vault"] == name}


def test_the_guard_names_the_vault_in_its_advice(machine, add):
    team = add("team")
    assert "append team:backup.md" in denial(machine, f"echo x >> {team}/backup.md")
    assert '"TITLE" --vault team' in denial(machine, f"echo x > {team}/new.md")
    assert not denial(machine, f"echo x > {team}-other/backup.md")


def test_the_guard_offers_no_write_to_a_read_only_vault_of_another_project(machine, add):
    client = add("client", "--read-only", "--project", "shop")
    said = denial(machine, f"rm {client}/backup.md")
    assert "client:backup.md" in said and "only reads" in said and "correct" not in said


def test_a_vault_that_is_away_does_not_lay_the_next_one_open(machine, add):
    away, team = add("away"), add("team")
    away.rename(f"{away}-gone")
    assert "team:backup.md" in denial(machine, f"rm {away}/backup.md {team}/backup.md")


def test_lost_text_comes_back_by_the_command_that_is_named(machine, add):
    note = add("team") / "backup.md"
    said = warning_after_loss(machine, note)
    assert "team:backup.md lost" in said
    machine.as_person(*said.split()[-3:])
    assert "Oslo" in note.read_text()


def test_text_lost_in_a_read_only_vault_is_kept_on_the_machine(machine, add):
    client = add("client", "--read-only")
    said = warning_after_loss(machine, client / "backup.md")
    with open(said.partition("earlier text is in ")[2]) as copy:
        assert copy.read() == NOTE
    assert os.listdir(client) == ["backup.md"]


def test_read_grants_follow_the_vaults(machine, vault, add):
    add("team"), add("docs", "--read-only"), add("client", "--project", "shop")
    add("diary", notes={".radar/vault.toml": 'ignore = ["private/"]\n'})
    assert granted(machine) == {vault.name, "team", "docs"}
    machine.install(vault)
    assert granted(machine) == {vault.name, "team", "docs"}
    machine.as_person("vault", "remove", "team")
    assert granted(machine) == {vault.name, "docs"}
    machine.run("uninstall")
    assert not machine.settings.exists() or not granted(machine)


def test_a_grant_ends_with_its_own_vaults_ignore_but_not_with_an_outage(machine, vault, add):
    team, away = add("team"), add("away")
    away.rename(f"{away}-gone")
    machine.install(vault)
    write_notes(team, {".radar/vault.toml": 'ignore = ["private/"]\n'})
    done = machine.run("index", code=None)
    assert done.returncode and "away: " in done.stderr
    assert granted(machine) == {vault.name, "away"}


def test_a_folder_that_no_rule_can_name_costs_the_others_nothing(machine, vault, tmp_path):
    odd = write_notes(tmp_path / "[team]", {"backup.md": NOTE})
    machine.as_person("vault", "add", "team", odd)
    assert granted(machine) == {vault.name}


def test_doctor_proves_each_vault_although_one_is_away(machine, vault, add):
    away, _ = add("away"), add("team")
    away.rename(f"{away}-gone")
    team = checks_of(machine, "team", code=1)
    assert all(check["ok"] for check in team.values())
    assert {"vault", "index", "write", "claude guard"} <= set(team)
    assert "team:backup.md" in team["claude recall"]["detail"]
    shown = machine.run("doctor", code=1).stdout
    assert "FAIL vault (away):" in shown and shown.count("FAIL") == 1
    (status,) = (vault / ".radar/machines").iterdir()
    assert json.loads(status.read_bytes())["failed"] == []
    assert "(away)" not in machine.run("doctor", "--vault", "team").stdout


def test_doctor_tells_an_agent_no_note_of_another_projects_vault(machine, add):
    client = add("client", "--project", "shop")
    write_notes(client, {"day-rate.md": "# Day rate\n\nIt is high.\n"})
    assert not checks_of(machine, "client", code=1)["index"]["ok"]
    assert "day-rate" not in machine.run("doctor", code=1).stdout
    assert "day-rate" in machine.as_person("doctor", code=1)


def test_upkeep_covers_each_vault_and_leaves_a_read_only_one_as_it_is(machine, add):
    team, client = add("team"), add("client", "--read-only", notes={"twice.md": REPEATED})
    write_notes(client, {"later.md": "# Quokka printer\n\nIt needs brlaser.\n"})
    before = snapshot(client)
    for job in ("index", "janitor", "sync"):
        machine.run("schedule", "run", job)
    assert checks_of(machine, "client")["index"]["ok"]
    assert (team / "reports/janitor.md").exists()
    assert snapshot(client) == before and not (client / ".radar").exists()


def test_a_timer_names_the_vault_that_failed_and_does_the_rest(machine, add):
    away, team = add("away"), add("team")
    away.rename(f"{away}-gone")
    done = machine.run("schedule", "run", "janitor", code=1)
    assert "away: " in done.stdout + done.stderr
    assert (team / "reports/janitor.md").exists()


def test_a_redaction_leaves_the_other_vaults_recall_working(machine, add):
    add("team")
    path = machine.add("Router", "The word is hunter-two-2024.")
    machine.as_person("redact", path, stdin="hunter-two-2024")
    assert checks_of(machine, "team", code=None)["index"]["ok"]


def test_unreadable_host_settings_do_not_stop_a_vault_from_being_added(machine, tmp_path):
    machine.settings.write_text("{ broken")
    team = write_notes(tmp_path / "team", {"backup.md": NOTE})
    said = machine.as_person("vault", "add", "team", team)
    assert "permissions as they were" in said and "Indexed" in said
    assert machine.settings.read_text() == "{ broken"


@pytest.mark.slow
def test_a_stalled_vault_hides_no_other_from_doctor(machine, add, drives, tmp_path):
    drive = drives.mount(write_notes(tmp_path / "slow", {"a.md": "# Quokka\n\nIt prints.\n"}))
    machine.as_person("vault", "add", "slow", drive.path)
    add("team")
    machine.use_default_deadlines()
    drive.set("stall")
    checks = machine.json("doctor", code=1)["checks"]
    passed = {(check["vault"], check["name"]): check["ok"] for check in checks}
    assert not passed["slow", "vault"]
    assert passed["team", "write"] and passed["team", "claude guard"] and passed["", "write"]
    assert passed["", "claude permissions"]
