"""What only Claude Code does, with the real client."""

import json

import pytest
from support.clients import Client

from radar_hooks import hosts

pytestmark = pytest.mark.clients


def test_doctor_sees_that_the_client_ran_no_hooks(machine):
    claude = Client(machine, "claude")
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
