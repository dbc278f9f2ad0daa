"""A host is one folder and one line. This adds one to a copy of the package."""

import json
import os
import re
import shutil
import subprocess
import sysconfig
import venv
from pathlib import Path

import pytest
from support.machine import NAS_PROMPT, REPOSITORY, Machine, write_notes

from radar_hooks import hosts
from radar_hooks.hosts.wire import Wire

# Unlike any real one, this host has one event, sends the prompt in parts and reads plain text.
TOY = {
    "__init__.py": "",
    "wire.py": """
from radar_hooks.hosts.wire import Wire

class ToyWire(Wire):
    def prompt(self, payload):
        return " ".join(payload["parts"])

    def render(self, event, reply):
        return reply.get("context", "")

    def payload(self, event, conversation, cwd, prompt="", source="", command=""):
        return {"parts": prompt.split()}

    def read_context(self, event, printed):
        return printed

WIRE = ToyWire(events={"Asked": "prompt"})
""",
    "spec.py": """
from radar_hooks.hosts.settings.grouped_layout import GroupedLayout
from radar_hooks.hosts.settings.servers import Servers
from radar_hooks.hosts.spec import HostSpec

SPEC = HostSpec(
    name="toy",
    title="Toy",
    program="toy-agent",
    layout=GroupedLayout(servers=Servers("servers")),
    folder_name=".toy",
    hooks_file_name="toy.json",
    mcp_file_name="toy.json",
)
""",
}


@pytest.fixture
def toy_machine(tmp_path):
    package = shutil.copytree(REPOSITORY / "radar_hooks", tmp_path / "source/radar_hooks")
    write_notes(package / "hosts/toy", TOY)
    listing = package / "hosts/__init__.py"
    listing.write_text(listing.read_text().replace('    "gemini",\n', '    "gemini",\n"toy",\n'))

    # Hooks run isolated, so only an environment of its own leads them to the copy.
    env = tmp_path / "env"
    venv.create(env, symlinks=True)
    (site,) = env.glob("lib/python*/site-packages")
    (site / "copy.pth").write_text(f"{package.parent}\n{sysconfig.get_path('purelib')}\n")
    cli = env / "bin/radar-hooks"
    cli.write_text(f'#!/bin/sh\nexec "{env}/bin/python" -I -m radar_hooks "$@"\n')
    cli.chmod(0o755)
    machine = Machine(tmp_path / "home", "alpha", cli)
    yield machine
    machine.settle()


@pytest.mark.slow
@pytest.mark.skipif(os.name == "nt", reason="the copy is started by a shell script")
def test_a_toy_host_is_installed_answered_examined_and_removed(toy_machine, vault):
    settings = toy_machine.home / ".toy/toy.json"
    write_notes(settings.parent, {settings.name: '{"mine": 1}'})
    toy_machine.run("config", "deadline_ms", 8000)
    toy_machine.run("install", "--vault", vault, "--host", "toy")
    installed = json.loads(settings.read_text())
    assert list(installed["hooks"]) == ["Asked"]
    assert list(installed["servers"]) == ["radar"]

    hook = subprocess.run(
        ["sh", "-c", installed["hooks"]["Asked"][0]["hooks"][0]["command"]],
        input=json.dumps({"parts": NAS_PROMPT.split()}),
        env=toy_machine.env,
        capture_output=True,
        text=True,
    )
    assert "\n- infra/nas-export.md:5 " in hook.stdout

    checks = toy_machine.json("doctor", "--client", code=1)["checks"]
    passed = [check["name"] for check in checks if check["ok"]]
    failed = [check["detail"] for check in checks if not check["ok"]]
    assert [name for name in passed if "toy" in name] == ["toy hooks", "toy recall", "toy MCP"]
    assert failed == ["there is no mock model for Toy"]

    toy_machine.run("uninstall")
    assert json.loads(settings.read_text()) == {"mine": 1}


@pytest.mark.parametrize("name", hosts.NAMES)
def test_install_and_doctor_name_no_host(name):
    package = Path(hosts.__file__).parents[1]
    files = [*package.glob("install/*.py"), *package.glob("doctor/*.py")]
    files += package.glob("hosts/[a-z]*.py")
    word = re.compile(rf"(?<![a-z]){name}(?![a-z])", re.IGNORECASE)
    naming = [file.name for file in files if word.search(file.read_text("utf-8"))]
    assert naming == []


def test_an_unknown_kind_of_event_is_refused():
    with pytest.raises(ValueError, match="session-start"):
        Wire({"Began": "session-start"})
