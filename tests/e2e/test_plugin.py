"""With the real Claude Code, from a local marketplace."""

import json
import shutil

import pytest
from support.clients import Client
from support.machine import NAS_PROMPT, REPOSITORY

from radar_hooks import __version__, hosts

HIT = "- infra/nas-export.md:5 "


@pytest.fixture
def claude(fresh_machine, tmp_path):
    client = Client(fresh_machine, "claude")
    for part in (".claude-plugin", "hooks", "skills"):
        shutil.copytree(REPOSITORY / part, tmp_path / "market place" / part)
    for args in (
        ["marketplace", "add", tmp_path / "market place"],
        ["install", "radar-hooks@radar"],
    ):
        assert client.offline("claude", "plugin", *args).returncode == 0
    return client


def test_the_plugin_has_the_hooks_that_install_has():
    host = hosts.load("claude")
    hooks = json.loads((REPOSITORY / "hooks/hooks.json").read_text())["hooks"]
    wanted = {event: group.get("matcher") for event, group in host.layout.groups(host).items()}
    assert {event: group.get("matcher") for event, (group,) in hooks.items()} == wanted
    assert (
        json.loads((REPOSITORY / ".claude-plugin/plugin.json").read_text())["version"]
        == __version__
    )


@pytest.mark.clients
def test_the_plugin_is_valid(fresh_machine):
    claude = Client(fresh_machine, "claude")
    for path in (REPOSITORY, REPOSITORY / ".claude-plugin/plugin.json"):
        done = claude.offline("claude", "plugin", "validate", "--strict", path)
        assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.clients
def test_alone_it_lets_prompts_through_and_tells_the_person_once(claude, tmp_path):
    def told():
        return claude.offline(
            "sh", tmp_path / "market place/hooks/plugin.sh", "SessionStart"
        ).stdout

    request = claude.requests(NAS_PROMPT)[-1]
    assert NAS_PROMPT in request
    assert "radar-hooks:remember" in request
    assert "package is installed" not in request
    assert "/radar-hooks:setup" in json.loads(told())["systemMessage"]
    assert told() == ""


@pytest.mark.clients
def test_it_recalls_guards_serves_tools_and_points_subagents(claude, fresh_machine, vault):
    fresh_machine.install(vault, "--plugin")
    assert "radar_hooks" not in fresh_machine.settings.read_text()
    script = [
        ("Write", {"file_path": str(vault / "direct.md"), "content": "x"}),
        ("Write", {"file_path": str(fresh_machine.project / "control.md"), "content": "x"}),
        (
            "mcp__plugin_radar-hooks_radar__add",
            {"title": "Tool", "text": "by tool", "kind": "dated"},
        ),
        (
            "Agent",
            {"description": "look", "prompt": "look around", "subagent_type": "general-purpose"},
        ),
    ]
    requests = claude.requests(NAS_PROMPT, script, ["--add-dir", vault])
    assert requests[0].count(HIT) == 1
    assert any("shared Markdown notes are in" in request for request in requests)
    assert not (vault / "direct.md").exists()
    assert (fresh_machine.project / "control.md").exists()
    assert any(vault.glob("inbox/*"))
    done = claude.offline(fresh_machine.cli, "doctor", "--client")
    assert done.returncode == 0, done.stdout
    assert "from the plugin" in done.stdout, done.stdout
    away = vault.rename(vault.with_name("away"))
    assert NAS_PROMPT in claude.requests(NAS_PROMPT)[-1]
    away.rename(vault)


@pytest.mark.clients
def test_with_install_it_injects_once_and_its_removal_loses_nothing(claude, fresh_machine, vault):
    fresh_machine.install(vault)
    request = claude.requests(NAS_PROMPT)[-1]
    assert (request.count(HIT), request.count("the measurement wins, and then")) == (1, 1)
    assert claude.offline("claude", "plugin", "uninstall", "radar-hooks@radar").returncode == 0
    assert HIT in claude.requests(NAS_PROMPT)[-1]
