"""With the real client."""

import json

import pytest
from support.clients import Client
from support.machine import NAS_PROMPT

from radar_hooks import hosts

pytestmark = pytest.mark.clients


def test_the_note_reaches_the_model_and_a_lost_vault_blocks_nothing(machine, vault):
    claude = Client(machine, "claude")
    request = claude.requests(NAS_PROMPT)[-1]
    assert "- infra/nas-export.md:5 " in request
    assert "the measurement wins" in request
    vault.rename(vault.with_name("away"))
    request = claude.requests(NAS_PROMPT)[-1]
    assert NAS_PROMPT in request
    assert "nas-export.md" not in request


def test_a_removed_interpreter_blocks_nothing(machine):
    python = json.dumps(machine.argv("SessionStart")[0])
    machine.settings.write_text(machine.settings.read_text().replace(python, '"/nowhere/python"'))
    assert NAS_PROMPT in Client(machine, "claude").requests(NAS_PROMPT)[-1]


def test_doctor_drives_the_client(machine):
    claude = Client(machine, "claude")
    done = claude.offline(machine.cli, "doctor", "--client")
    assert done.returncode == 0, done.stdout
    assert "Claude Code sent" in done.stdout, done.stdout
    machine.settings.write_text(
        json.dumps({**json.loads(machine.settings.read_text()), "disableAllHooks": True})
    )
    done = claude.offline(machine.cli, "doctor", "--client")
    assert done.returncode == 1
    assert "the hooks did not run" in done.stdout


def test_doctor_reaches_the_mock_whatever_provider_is_set_up(machine):
    claude = Client(machine, "claude")
    # A closed port in the test's own namespace stands for the provider.
    provider = {
        "CLAUDE_CODE_USE_ANTHROPIC_AWS": "1",
        "ANTHROPIC_AWS_BASE_URL": "http://127.0.0.1:9",
        "ANTHROPIC_AWS_API_KEY": "dummy",
        "ANTHROPIC_AWS_WORKSPACE_ID": "dummy",
        "AWS_REGION": "us-east-1",
    }
    claude.env |= provider
    asked = machine.home / "asked-for-a-key"
    settings = json.loads(machine.settings.read_text())
    settings |= {"env": provider, "apiKeyHelper": f"touch '{asked}'; echo dummy"}
    machine.settings.write_text(json.dumps(settings))
    done = claude.offline(machine.cli, "doctor", "--client")
    assert "Claude Code sent infra/" in done.stdout or "Claude Code sent dev/" in done.stdout, (
        done.stdout
    )
    assert not asked.exists()


def test_the_shell_tool_carries_every_mark_of_an_agent(machine):
    Client(machine, "claude").requests("look", [("Bash", {"command": "env > env.txt"})])
    names = {
        line.partition("=")[0] for line in (machine.project / "env.txt").read_text().splitlines()
    }
    assert set(hosts.find("claude").shell_variables) <= names


def test_a_write_into_the_vault_is_stopped_and_our_own_ways_work(machine, vault):
    script = [
        ("Write", {"file_path": str(vault / "direct.md"), "content": "x"}),
        ("Write", {"file_path": str(machine.project / "control.md"), "content": "x"}),
        ("Bash", {"command": "echo 'by shell' | radar-hooks add Shell --kind dated"}),
        ("mcp__radar__add", {"title": "Tool", "text": "by tool", "kind": "dated"}),
    ]
    request = Client(machine, "claude").requests("write it down", script, ["--add-dir", vault])[-1]
    assert "is in the shared vault" in request
    assert not (vault / "direct.md").exists()
    assert (machine.project / "control.md").exists()
    notes = [path.read_text() for path in sorted(vault.glob("inbox/*.md"))]
    assert len(notes) == 2
    assert all("by: claude-code" in note for note in notes)
