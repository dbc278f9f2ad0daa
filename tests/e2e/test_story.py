"""One agent climbs out of a trap, and another host's agent on another machine is spared it."""

import json
import re

import pytest
from support.clients import Client, trust
from support.machine import Machine

ERROR = "upload rejected: manifest digest differs from the signed ledger entry"
PUBLISH = f"""#!/bin/sh
[ "$1" = --resync ] && echo published && exit 0
echo "{ERROR} (request $$)" >&2
exit 1
"""
TITLE = "Publishing is rejected"
FIX = "Fix: run `./publish.sh --resync`, which fetches the ledger first."
BACKGROUND = "The ledger is cached for a week."
NOTE = f"Error: `{ERROR}`\n\n{FIX}\n\n## Background\n\n{BACKGROUND}\n"
# Beyond what `install` grants, the person has allowed the project's script and, on Claude Code,
# the writing of the note. Nothing here allows reading the vault.
HEADLESS = {
    "claude": [
        "-p",
        "--permission-mode=default",
        "--allowedTools=Bash(./publish.sh:*),Bash(radar-hooks add:*)",
    ],
    "codex": ["exec", "--skip-git-repo-check", "-s", "workspace-write", "-"],
    "gemini": ["--allowed-tools", "run_shell_command(./publish.sh)"],
}


def shell(host, command):
    if host == "codex":
        return "exec_command", {"cmd": command, "login": False}
    return {"claude": "Bash", "gemini": "run_shell_command"}[host], {"command": command}


def write_note(host):
    if host == "codex":
        return "mcp__radar.add", {"title": TITLE, "text": NOTE, "kind": "dated"}
    return shell(host, f"radar-hooks add '{TITLE}' --kind dated <<'END'\n{NOTE}END")


def read_note(host, vault, note):
    if host == "gemini":
        return "mcp_radar_read", {"note": note.relative_to(vault).as_posix()}
    return "Read", {"file_path": str(note)}


def set_up(machine, host, vault):
    client = Client(machine, host)
    machine.run("config", "deadline_ms", 2500)
    machine.run("install", "--vault", vault, "--host", host)
    if host == "codex":
        trust(client)
        # Codex starts servers in the background, and the mock asks for a tool at once.
        config, table = machine.home / ".codex/config.toml", "[mcp_servers.radar]\n"
        waiting = f"{table}required = true\nstartup_timeout_sec = 60\n"
        config.write_text(config.read_text().replace(table, waiting))
    (machine.project / "publish.sh").write_text(PUBLISH)
    (machine.project / "publish.sh").chmod(0o755)
    return client


def converse(client, script):
    """Return what the model was sent: before the first tool call, and after each."""
    requests = client.requests("ship it", script, headless=HEADLESS[client.name])
    requests = [request for request in requests if json.loads(request).get("tools")]
    assert len(requests) == len(script) + 1
    print(*re.findall(r'radar-hooks: (?:this|notes)(?:\\.|[^"])*', requests[-1]), sep="\n")
    return requests


@pytest.mark.clients
@pytest.mark.parametrize(("first", "second"), [("codex", "claude"), ("claude", "gemini")])
def test_never_the_same_trap_twice(tmp_path, fresh_machine, vault, first, second):
    other_machine = Machine(tmp_path / "home two", "beta")
    learner = set_up(fresh_machine, first, vault)
    heir = set_up(other_machine, second, vault)  # its index is older than the note

    failing = shell(first, "./publish.sh")
    sent = converse(
        learner, [failing, failing, shell(first, "./publish.sh --resync"), write_note(first)]
    )
    assert ERROR in sent[1]
    reminders = [request.count("failed 2 times and works now") for request in sent]
    assert reminders == [0, 0, 0, 1, 1]
    (note,) = vault.glob("inbox/*.md")
    assert FIX in note.read_text()

    failing = shell(second, "./publish.sh")
    sent = converse(heir, [failing, read_note(second, vault, note)])
    other_machine.settle()
    assert note.name not in sent[0]
    assert f"- inbox/{note.name}:" in sent[1]
    assert "--resync" in sent[1]
    assert BACKGROUND not in sent[1]
    assert BACKGROUND in sent[2]
