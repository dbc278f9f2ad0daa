"""With the real clients."""

import pytest
from support.clients import OFFLINE_SETTINGS, Client, trust
from support.machine import NAS_PROMPT

from radar_hooks import hosts

ADD = "env > env.txt; echo 'by shell' | radar-hooks add Shell --kind dated"


def script(host, vault, project):
    if host == "codex":
        patch = "*** Begin Patch\n*** Add File: {}\n+x\n*** End Patch\n".format
        writes = [
            ("apply_patch", patch(path)) for path in (f"../../{vault.name}/direct.md", "control.md")
        ]
        return [
            *writes,
            ("exec_command", {"cmd": ADD, "login": False}),
            ("mcp__radar.search", {"query": "Drucker"}),
        ]
    writes = [
        ("write_file", {"file_path": str(path), "content": "x"})
        for path in (vault / "direct.md", project / "control.md")
    ]
    return [
        *writes,
        ("run_shell_command", {"command": ADD}),
        ("mcp_radar_search", {"query": "Drucker"}),
    ]


@pytest.mark.parametrize("host", ["codex", "gemini"])
@pytest.mark.clients
def test_recall_briefing_guard_checkpoint_and_tools(fresh_machine, vault, host):
    client = Client(fresh_machine, host)
    fresh_machine.run("config", "deadline_ms", 2500)
    fresh_machine.run("install", "--vault", vault)
    fresh_machine.run("project", "add", ".")
    if host == "codex":
        trust(client)
        # Codex starts servers in the background, and the mock asks for a tool at once.
        config, table = fresh_machine.home / ".codex/config.toml", "[mcp_servers.radar]\n"
        config.write_text(
            config.read_text().replace(table, f"{table}required = true\nstartup_timeout_sec = 60\n")
        )
    options = ["--include-directories", vault] if host == "gemini" else []
    requests = client.requests(NAS_PROMPT, script(host, vault, fresh_machine.project), options)
    assert "- infra/nas-export.md:5 " in requests[0]
    assert "the measurement wins" in requests[0]
    assert "is in the shared vault" in requests[-1]
    assert "brlaser" in requests[-1]
    assert not (vault / "direct.md").exists()
    assert (fresh_machine.project / "control.md").exists()
    assert f"by: {host}" in next(vault.glob("inbox/*.md")).read_text()
    assert any(
        f"\n{name}=" in (fresh_machine.project / "env.txt").read_text()
        for name in hosts.find(host).shell_variables
    )
    fresh_machine.settle()
    assert (
        fresh_machine.json("resume")["points"][0]["chat"]["text"]
        == f"Asked: {NAS_PROMPT} Answered: done"
    )
    done = client.offline(fresh_machine.cli, "doctor", "--client")
    assert done.returncode == 0, done.stdout
    assert " sent " in done.stdout, done.stdout


@pytest.mark.parametrize("host", ["codex", "gemini"])
@pytest.mark.parametrize("lost", ["vault", "package"])
@pytest.mark.clients
def test_nothing_that_is_lost_blocks_a_prompt(fresh_machine, vault, host, lost):
    client = Client(fresh_machine, host)
    fresh_machine.run("install", "--vault", vault, "--host", host)
    if lost == "vault":
        vault.rename(vault.with_name("away"))
    else:
        for file in (fresh_machine.home / f".{host}").glob("*.json"):
            file.write_text(file.read_text().replace("/bin/python", "/bin/gone"))
    if host == "codex":
        trust(client)
    request = client.requests(NAS_PROMPT)[-1]
    assert NAS_PROMPT in request
    assert "nas-export.md" not in request


@pytest.mark.clients
def test_codex_is_sent_to_the_tools(fresh_machine, vault):
    codex = Client(fresh_machine, "codex")
    fresh_machine.run("install", "--vault", vault, "--host", "codex")
    trust(codex)
    request = codex.requests("hello")[0]
    assert "MCP tools `search` and `read`" in request
    assert "MCP tool `add`" in request


@pytest.mark.parametrize("host", ["codex", "gemini"])
@pytest.mark.clients
def test_a_prompt_on_stdin_reaches_the_model(fresh_machine, vault, host):
    client = Client(fresh_machine, host)
    fresh_machine.run("install", "--vault", vault, "--host", host)
    arguments = [word.format(server="radar") for word in hosts.load(host).headless]
    assert "wombat digest" in client.requests("wombat digest", headless=arguments)[-1]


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


@pytest.mark.parametrize("host", ["codex", "gemini"])
def test_comments_survive_install_and_uninstall(fresh_machine, vault, host):
    name, content = OFFLINE_SETTINGS[host]
    (fresh_machine.home / name).parent.mkdir()
    (fresh_machine.home / name).write_text(content)
    fresh_machine.run("install", "--vault", vault)
    assert "mine" in (fresh_machine.home / name).read_text()
    assert "radar_hooks" in (fresh_machine.home / name).read_text()
    assert not fresh_machine.settings.exists()
    fresh_machine.run("uninstall")
    assert (fresh_machine.home / name).read_text().rstrip() == content.rstrip()
