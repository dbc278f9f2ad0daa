import json
import os
import tomllib
from pathlib import PureWindowsPath

import pytest
from support.machine import REPOSITORY, snapshot, write_notes

from radar_hooks import hosts
from radar_hooks.core.actor import Actor
from radar_hooks.core.errors import Refused
from radar_hooks.core.store import migrations
from radar_hooks.faces.mcp import server
from radar_hooks.hosts.settings.allow_rules import read_rule
from radar_hooks.hosts.settings.grants import READING_TOOLS, REPLACING_TOOLS, WRITING_TOOLS
from radar_hooks.knowledge.notes.read import read
from radar_hooks.setup.doctor.permissions import check_grants, wish_of
from radar_hooks.setup.install import machine, permissions, skills
from radar_hooks.vault.context import Context

pytestmark = pytest.mark.skipif(os.name == "nt", reason="needs symlinks and POSIX paths")
SETTINGS = ".claude/settings.json"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    folder = tmp_path / "home"
    folder.mkdir()
    monkeypatch.setenv("HOME", str(folder))
    return folder


def install(vault, names=("claude",), grant=None, writes=None, plugin=None):
    plan = machine.Installation(str(vault), names, plugin, permissions.choose_level(grant, writes))
    plan.prepare_vault(create=True, dry_run=False)
    return "\n".join(plan.register(dry_run=False))


def allowed(home):
    return json.loads((home / SETTINGS).read_text()).get("permissions", {}).get("allow", [])


def rules(tools, name="radar"):
    return [f"mcp__{name}__{tool}" for tool in tools]


def verdicts(name="claude"):
    checks = check_grants(hosts.load(name), wish_of(Context.load()))
    return [(check.ok, bool(check.fix)) for check in checks]


def ignore(vault, patterns):
    write_notes(vault, {".radar/vault.toml": f"format = 1\nignore = {json.dumps(patterns)}\n"})


def test_the_granted_tools_are_the_servers():
    tools = server.server(server.ThisMachine()).every_tool()
    reading = {tool["name"] for tool in tools if tool["annotations"]["readOnlyHint"]}
    assert set(READING_TOOLS) == reading
    assert set(WRITING_TOOLS) == {tool["name"] for tool in tools} - reading
    replacing = {tool["name"] for tool in tools if tool["annotations"]["destructiveHint"]}
    assert set(REPLACING_TOOLS) == replacing


def test_every_skill_but_the_plugins_own_is_installed(home, vault):
    install(vault, tuple(hosts.NAMES))
    assert {*skills.NAMES, "setup"} == set(os.listdir(REPOSITORY / "skills"))
    for folder in (".claude", ".codex", ".gemini"):
        assert sorted(os.listdir(home / folder / "skills")) == list(skills.NAMES)


def test_a_plain_install_grants_reading_through_a_link_too(home, vault, tmp_path):
    link = tmp_path / "link"
    link.symlink_to(vault)
    assert f"Read(/{link}/**)" in install(link, tuple(hosts.NAMES))
    assert allowed(home) == [*rules(READING_TOOLS), f"Read(/{link}/**)", f"Read(/{vault}/**)"]
    (policy,) = (home / ".gemini/policies").iterdir()
    granted = tomllib.loads(policy.read_text())["rule"]
    assert [rule["toolName"] for rule in granted] == list(READING_TOOLS)
    assert "approv" not in (home / ".codex/config.toml").read_text()
    for name in hosts.NAMES:
        assert verdicts(name) == [(True, False), (True, False)]


@pytest.mark.parametrize("own", [{}, {"allow": []}, {"allow": ["mcp__radar__read", "Bash(ls)"]}])
def test_uninstall_takes_back_only_what_we_added(home, vault, own):
    files = {
        SETTINGS: json.dumps({"permissions": own}),
        ".claude/skills/remember/SKILL.md": "mine",
        ".codex/config.toml": '# mine\nmodel = "x"\n',
    }
    write_notes(home, files)
    assert "leave your own" in install(vault, tuple(hosts.NAMES), writes=True)
    migrations.migrate_machine()  # as the first indexing does
    before = snapshot(home)
    install(vault, tuple(hosts.NAMES))
    machine.remove((), dry_run=True)
    assert snapshot(home) == before
    (home / ".claude/skills/digest/SKILL.md").write_text("changed")
    machine.remove((), dry_run=False)
    assert json.loads((home / SETTINGS).read_text()) == {"permissions": own}
    assert sorted(os.listdir(home / ".claude/skills")) == ["digest", "remember"]
    assert (home / ".claude/skills/remember/SKILL.md").read_text() == "mine"
    assert (home / ".codex/config.toml").read_text().strip() == '# mine\nmodel = "x"'
    assert not (home / ".gemini/policies").exists()


def test_writes_are_an_opt_in_and_every_choice_is_remembered(home, vault):
    install(vault, tuple(hosts.NAMES), writes=True)
    install(vault)
    assert set(rules(WRITING_TOOLS)) < set(allowed(home))
    codex = home / ".codex/config.toml"
    tools = tomllib.loads(codex.read_text())["mcp_servers"]["radar"]["tools"]
    assert tools == {tool: {"approval_mode": "approve"} for tool in WRITING_TOOLS}
    install(vault, writes=False)
    assert allowed(home) == [*rules(READING_TOOLS), f"Read(/{vault}/**)"]
    assert "tools" not in tomllib.loads(codex.read_text())["mcp_servers"]["radar"]
    assert os.listdir(home / ".gemini/policies") == ["radar-hooks.toml"]
    install(vault, grant=False)
    install(vault)
    assert allowed(home) == []
    assert not (home / ".gemini/policies").exists()
    install(vault, grant=True)
    assert "mcp__radar__read" in allowed(home)


@pytest.mark.parametrize("name", ["claude", "codex"])
def test_another_vault_closes_the_old_one(home, vault, tmp_path, name):
    install(vault)
    install(tmp_path / "second", (name,))
    assert f"Read(/{vault}/**)" not in allowed(home)
    assert "mcp__radar__read" in allowed(home)


def test_the_plugin_gets_rules_under_its_name_and_no_second_skills(home, vault):
    install(vault)
    install(vault, plugin=True)
    plugins = rules(READING_TOOLS, "plugin_radar-hooks_radar")
    assert allowed(home) == [f"Read(/{vault}/**)", *plugins]
    assert not (home / ".claude/skills").exists()


def test_another_server_named_radar_gets_nothing(home, vault):
    write_notes(home, {".claude.json": '{"mcpServers": {"radar": {"command": "x"}}}'})
    install(vault)
    assert allowed(home)[:-1] == rules(READING_TOOLS, "radar-hooks")


def test_ignored_notes_close_the_folder(home, vault):
    install(vault)
    ignore(vault, ["private/"])
    assert verdicts()[0] == (False, True)
    assert "`read` tool" in install(vault)
    assert allowed(home) == rules(READING_TOOLS)
    assert verdicts()[0] == (True, False)


@pytest.mark.parametrize("name", ["private/a.md", "Private/A", "link.md", ".radar/versions/a.md"])
def test_read_keeps_ignored_notes_from_agents(vault, name):
    write_notes(vault, {"private/a.md": "wombat", ".radar/versions/a.md": "wombat"})
    (vault / "link.md").symlink_to(vault / "private/a.md")
    ignore(vault, ["private/"])
    with pytest.raises(Refused, match=r"`ignore`|hidden"):
        read(Context.of(vault), name)
    assert (
        read(Context.of(vault, Actor("human:owner", "alpha")), "private/a.md")["text"] == "wombat"
    )


def test_doctor_fails_for_what_is_gone_and_advises_an_older_installation(home, vault):
    install(vault)
    settings = json.loads((home / SETTINGS).read_text())
    settings["permissions"]["ask"] = ["mcp__radar"]
    (home / SETTINGS).write_text(json.dumps(settings))
    assert verdicts()[0] == (True, True)
    settings["permissions"]["allow"].pop()
    (home / SETTINGS).write_text(json.dumps(settings))
    (home / ".claude/skills/digest/SKILL.md").unlink()
    assert verdicts() == [(False, True), (False, True)]
    (home / ".config/radar-hooks/grants.json").unlink()
    assert verdicts() == [(True, True)]


def test_permissions_of_the_wrong_type_are_refused_before_any_write(home, vault):
    write_notes(home, {SETTINGS: '{"permissions": {"allow": "all"}}'})
    before = snapshot(home)
    with pytest.raises(Refused, match="wrong type"):
        install(vault)
    assert snapshot(home) == before


@pytest.mark.parametrize(
    ("folder", "rule"),
    [("Z:/Notes", "Read(//z/Notes/**)"), ("//nas/share/notes", ""), ("Z:/[a]", "")],
)
def test_a_rule_names_exactly_one_folder(folder, rule):
    assert read_rule(PureWindowsPath(folder)) == rule
