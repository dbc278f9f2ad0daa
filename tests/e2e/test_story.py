"""What was learnt on one machine spares an agent on another machine the same trap."""

import json
import re

import pytest
from host_table import carries
from support.clients import Client
from support.machine import REPOSITORY, Machine, write_notes
from support.trap import BACKGROUND, ERROR, FIX, NOTE, REMINDER, write_publish_script

from radar_hooks import hosts


def pairs():
    """Each host that can takes part once. An odd one out learns for the first."""
    able = [
        host.name
        for host in hosts.load_all()
        if carries(host, "reminder") and carries(host, "failed command")
    ]
    if len(able) % 2:
        able.insert(-1, able[0])
    return list(zip(able[1::2], able[::2], strict=True))


def set_up(machine, host, vault):
    client = Client(machine, host)
    client.install(vault)
    write_publish_script(machine.project)
    return client


def converse(client, script):
    """Only `install` has allowed reading the vault."""
    sent = client.turns("ship it", script, arguments=client.driver.publishing)
    print(*re.findall(r'radar-hooks: (?:this|notes)(?:\\.|[^"])*', sent[-1]), sep="\n")
    return sent


@pytest.mark.clients
@pytest.mark.parametrize(("first", "second"), pairs())
def test_never_the_same_trap_twice(tmp_path, fresh_machine, vault, first, second):
    other_machine = Machine(tmp_path / "home two", "beta")
    learner = set_up(fresh_machine, first, vault)
    heir = set_up(other_machine, second, vault)  # its index is older than the note

    failing = learner.driver.shell("./publish.sh")
    working = learner.driver.shell("./publish.sh --resync")
    writing = learner.driver.add_note("Publishing is rejected", NOTE)
    sent = converse(learner, [failing, failing, working, writing])
    assert ERROR in sent[1]
    assert [request.count(REMINDER) for request in sent] == [0, 0, 0, 1, 1]
    (note,) = vault.glob("inbox/*.md")
    assert FIX in note.read_text()

    reading = heir.driver.read(vault, f"inbox/{note.name}")
    sent = converse(heir, [heir.driver.shell("./publish.sh"), reading])
    other_machine.settle()
    assert note.name not in sent[0]
    assert f"- inbox/{note.name}:" in sent[1]
    assert "--resync" in sent[1]
    assert BACKGROUND not in sent[1]
    assert BACKGROUND in sent[2]


@pytest.mark.clients
def test_the_held_command_that_the_readme_shows(fresh_machine, vault):
    warning = "Never run `./deploy.sh`, it deletes the uploads. Use `./deploy.sh --keep-uploads`."
    write_notes(vault, {"shop/deploying.md": f"{warning}\n"})
    claude = Client(fresh_machine, "claude")
    claude.install(vault)
    project = fresh_machine.project
    script = '#!/bin/sh\n[ "$1" = --keep-uploads ] || rm -r uploads\necho deployed\n'
    write_notes(project, {"deploy.sh": script, "uploads/photo.jpg": ""})
    (project / "deploy.sh").chmod(0o755)

    commands = ["./deploy.sh", "./deploy.sh --keep-uploads"]
    sent = claude.turns("put this live", [claude.driver.shell(one) for one in commands])
    assert "deletes the uploads" not in sent[0]
    assert (project / "uploads/photo.jpg").exists()
    shown = "".join(
        f"$ {command}\n{last_result(request)}\n"
        for command, request in zip(commands, sent[1:], strict=True)
    )
    shown = shown.replace(str(vault), "/home/user/notes")
    print(shown)
    readme = (REPOSITORY / "README.md").read_text(encoding="utf-8")
    assert f"```\n{warning}\n```" in readme
    assert f"```\n{shown}```" in readme


def last_result(request):
    contents = [message["content"] for message in json.loads(request)["messages"]]
    blocks = [block for content in contents if isinstance(content, list) for block in content]
    results = [block["content"] for block in blocks if block["type"] == "tool_result"]
    return results[-1].partition("<system-reminder>")[0].strip()
