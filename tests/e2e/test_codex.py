"""What only Codex does, with the real client."""

import pytest
from support.clients import Client
from support.drivers.codex import trust


@pytest.mark.clients
def test_codex_is_sent_to_the_tools_and_a_relative_patch_is_stopped(fresh_machine, vault):
    codex = Client(fresh_machine, "codex")
    fresh_machine.run("install", "--vault", vault, "--host", "codex")
    trust(codex)
    relative = codex.driver.write(f"../../{vault.name}/direct.md", "x")
    request, after_write = codex.turns("hello", [relative])
    assert "is in the shared vault" in after_write
    assert not (vault / "direct.md").exists()
    assert "MCP tools `search` and `read`" in request
    assert "MCP tool `add`" in request


@pytest.mark.clients
def test_codex_trust_is_left_to_the_person_and_outlives_a_reinstall(fresh_machine, vault):
    codex = Client(fresh_machine, "codex")
    assert "/hooks" in fresh_machine.run("install", "--vault", vault, "--host", "codex").stdout
    assert "7 untrusted" in codex.offline(fresh_machine.cli, "doctor").stdout
    assert "7 untrusted" in fresh_machine.failed_checks()
    trust(codex)
    fresh_machine.run("install")
    assert "lists our hooks as trusted" in codex.offline(fresh_machine.cli, "doctor").stdout
    hooks = fresh_machine.home / ".codex/hooks.json"
    hooks.write_text(hooks.read_text().replace('"timeout": 3', '"timeout": 2'))
    assert "1 modified" in codex.offline(fresh_machine.cli, "doctor").stdout
