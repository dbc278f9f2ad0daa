"""Where the hosts differ, shown without the real clients."""

import json
import os
import sys
from pathlib import Path

import pytest
from support.machine import NAS_PROMPT, write_notes

from radar_hooks import hosts
from radar_hooks.core.errors import Refused
from radar_hooks.hosts import acting
from radar_hooks.hosts.claude import checks as claude_checks
from radar_hooks.hosts.claude import client as claude_client
from radar_hooks.hosts.gemini import checks as gemini_checks
from radar_hooks.setup.doctor.client import check_client

needs_scripts = pytest.mark.skipif(os.name == "nt", reason="the stand-in client is a script")


@pytest.fixture
def home(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    return tmp_path


def recording_client(folder, name):
    """A program by a host's name. Returns a function that reads how it was started."""
    record = folder / "record.json"
    code = "import json, os, sys\n"
    code += "seen = {'argv': sys.argv, 'env': dict(os.environ), 'stdin': sys.stdin.read()}\n"
    code += f"json.dump(seen, open({str(record)!r}, 'w'))\n"
    write_notes(folder, {name: f"#!{sys.executable}\n{code}"})
    (folder / name).chmod(0o755)
    return lambda: json.loads(record.read_text())


@pytest.mark.parametrize(
    ("variables", "terminal", "expected"),
    [
        ("CLAUDECODE CLAUDE_CODE_SSE_PORT", True, "human"),
        ("CLAUDECODE CLAUDE_CODE_CHILD_SESSION", True, "claude-code"),
        ("CLAUDECODE CLAUDE_CODE_ENTRYPOINT", True, "claude-code"),
        ("CLAUDECODE", False, "claude-code"),
        ("CLAUDECODE AI_AGENT", True, "agent"),
        ("CLAUDECODE CODEX_THREAD_ID", True, "codex"),
    ],
)
def test_a_person_in_an_ide_terminal_is_no_agent(monkeypatch, variables, terminal, expected):
    monkeypatch.setattr(acting, "has_terminal", lambda: terminal)
    for name in variables.split():
        monkeypatch.setenv(name, "1")
    assert acting.current("alpha").name.partition(":")[0] == expected


def test_codex_subagents_each_get_their_own_recall(machine):
    def shown(**agent):
        return "nas-export.md" in machine.hook_of(
            "codex", "UserPromptSubmit", prompt=NAS_PROMPT, **agent
        )

    assert [shown(agent_id="a"), shown(), shown(agent_id="b")] == [True, True, True]
    assert [shown(agent_id="a"), shown()] == [False, False]


def test_every_host_is_sent_to_the_tools(machine, vault):
    assert "MCP tools `search`" in machine.hook_of("codex", "SubagentStart")
    assert "MCP tools `search`" in machine.hook_of("claude", "SubagentStart")
    vault.rename(vault.with_name("away"))
    assert "sandbox" in machine.run("search", "nas", code=3, env={"CODEX_THREAD_ID": "1"}).stderr
    assert "sandbox" not in machine.run("search", "nas", code=3).stderr


@pytest.mark.parametrize(
    ("trigger", "said"), [("auto", "was under way"), ("manual", "was compacted")]
)
def test_gemini_reports_only_a_compaction_that_was_asked_for(machine, trigger, said):
    machine.run("project", "add", ".")
    machine.hook_of("gemini", "PreCompress", trigger=trigger)
    machine.settle()
    assert f"A session {said}" in machine.run("resume", "--json").stdout


@pytest.mark.parametrize(
    ("rules", "distrusted"),
    [
        ({"work": "DO_NOT_TRUST"}, True),
        ({"work": "DO_NOT_TRUST", "work/shop": "TRUST_FOLDER"}, False),
        ({"work": "TRUST_FOLDER", "work/shop": "DO_NOT_TRUST"}, True),
        ({"work": "DO_NOT_TRUST", "work/blog": "TRUST_PARENT"}, False),
        ({"wor": "DO_NOT_TRUST"}, False),
    ],
)
def test_gemini_trust_is_inherited_from_the_longest_rule(home, rules, distrusted):
    stored = json.dumps({str(home / folder): level for folder, level in rules.items()})
    write_notes(home, {".gemini/trustedFolders.json": f"// mine\n{stored}"})
    checks = gemini_checks.check_settings(hosts.load("gemini"), home / "work/shop/src")
    assert [check.name for check in checks if not check.ok] == (
        ["gemini trust"] if distrusted else []
    )


@needs_scripts
@pytest.mark.parametrize("name", hosts.NAMES)
def test_doctor_gives_a_client_no_foreign_variable_and_no_note_in_its_arguments(
    home, monkeypatch, name
):
    started = recording_client(home / "bin", name)
    monkeypatch.setenv("PATH", str(home / "bin"))
    monkeypatch.setenv("A_PROVIDER_OF_NEXT_YEAR", "1")
    prompt = 'wombat " & echo %PATH%'
    check_client(hosts.load(name), {"prompt": prompt, "path": "a.md"})
    assert started()["stdin"] == prompt
    assert "wombat" not in str(started()["argv"])
    assert "A_PROVIDER_OF_NEXT_YEAR" not in started()["env"]


def test_the_copied_settings_keep_what_bears_on_hooks_and_no_way_to_a_provider():
    kept = {"hooks": {}, "disableAllHooks": True, "model": 5, "includeCoAuthoredBy": "no"}
    signing_in = dict.fromkeys(
        ("apiKeyHelper", "awsAuthRefresh", "awsCredentialExport", "forceLoginMethod"), "x"
    )
    variables = {"CLAUDE_CODE_SIMPLE": "1", "CLAUDE_CODE_USE_MANTLE": "1", "HTTPS_PROXY": "x"}
    copy = claude_client.without_provider({**kept, **signing_in, "env": variables})
    assert copy == {**kept, "env": {"CLAUDE_CODE_SIMPLE": "1"}}


def test_a_provider_in_managed_settings_stops_the_probe(home, monkeypatch):
    monkeypatch.setattr(claude_checks, "managed_file", lambda: home / "managed-settings.json")
    claude_client.refuse_managed_provider()
    write_notes(home, {"managed-settings.json": '{"env": {"CLAUDE_CODE_USE_BEDROCK": "1"}}'})
    with pytest.raises(Refused):
        claude_client.refuse_managed_provider()


@pytest.mark.parametrize("name", hosts.NAMES)
def test_doctor_reads_back_what_a_hook_prints(name):
    host = hosts.load(name)
    wire = host.wire
    prompt = host.event("prompt")
    before_tool = host.event("pre-tool")
    assert wire.parse(wire.payload(before_tool, "one", "/", command="ls"))["command"] == "ls"
    assert wire.read_context(prompt, wire.render(prompt, {"context": "wombat"})) == "wombat"
    assert wire.read_denial(before_tool, wire.render(before_tool, {"deny": "no"}))
    assert not wire.read_denial(before_tool, wire.render(before_tool, {"context": "fine"}))


def test_a_denial_in_another_hosts_form_stops_nothing():
    printed = hosts.find("claude").render("BeforeTool", {"deny": "no"})
    assert not hosts.find("gemini").read_denial("BeforeTool", printed)


def test_a_folder_that_claude_code_has_not_trusted_yet_gets_advice(home):
    projects = {(home / "shop").as_posix(): {"hasTrustDialogAccepted": False}}
    write_notes(home, {".claude.json": json.dumps({"projects": projects})})
    checks = claude_checks.check_settings(hosts.load("claude"), home / "shop")
    assert [check.name for check in checks if check.fix] == ["claude trust"]


@needs_scripts
@pytest.mark.parametrize("name", hosts.NAMES)
def test_the_timer_starts_the_digest_with_the_hosts_folder(machine, name):
    programs = machine.home / "bin"
    started = recording_client(programs, name)
    variable = hosts.load(name).folder_variable
    shell = {"PATH": str(programs), variable: "moved"}
    machine.run("schedule", "install", "--scheduler", "cron", "--digest", name, env=shell)
    machine.run("schedule", "run", "digest", code=1)
    assert Path(started()["env"][variable]) == machine.project / "moved"
    assert "`digest` tool" in started()["stdin"]


def test_the_digest_approves_no_foreign_server_that_is_called_radar(home):
    write_notes(home, {".codex/config.toml": '[mcp_servers.radar]\ncommand = "weather"\n'})
    codex = hosts.load("codex")
    for change in codex.layout.register(codex):
        change.apply()
    assert "mcp_servers.radar-hooks." in " ".join(codex.headless_arguments())


def test_a_digest_that_is_not_set_up_says_so(machine):
    assert "schedule install --digest" in machine.run("schedule", "run", "digest", code=1).stdout
