"""What the person is told once an upgrade of Python has broken our environment."""

import json
import os
import subprocess
import sys
import venv

import pytest
from support.machine import REPOSITORY, write_notes

pytestmark = pytest.mark.skipif(os.name == "nt", reason="runs shell scripts")


def run(home, *argv):
    env = {"HOME": str(home), "PATH": "/usr/bin:/bin"}
    return subprocess.run(argv, env=env, cwd=home, capture_output=True, text=True)


def launcher_for(environment):
    script = REPOSITORY / "scripts/environment.sh"
    run(environment, "sh", "-c", '. "$0"; write_launcher "$1"', script, environment)
    return environment / "launcher"


@pytest.fixture(params=["removed", "without its packages"])
def broken(request, tmp_path):
    environment = tmp_path / "env"
    venv.create(environment, symlinks=True)
    if request.param == "removed":
        (environment / "bin/python").unlink()
        (environment / "bin/python").symlink_to(tmp_path / "gone")
    return environment


def test_the_command_names_the_cause_and_the_fix(broken):
    done = run(broken, launcher_for(broken), "doctor")
    assert done.returncode == 1
    assert "Run install.sh" in done.stderr
    assert "Traceback" not in done.stderr


def test_the_plugin_says_so_when_a_session_starts(broken, tmp_path):
    write_notes(tmp_path, {".config/radar-hooks/python": f"{broken}/bin/python\n"})
    done = run(tmp_path, "sh", REPOSITORY / "hooks/plugin.sh", "SessionStart")
    assert "Python was upgraded" in json.loads(done.stdout)["systemMessage"]


def test_a_sound_environment_gets_the_arguments(tmp_path):
    environment = tmp_path / "it's $an env"
    python = write_notes(environment, {"bin/python": f'#!/bin/sh\nexec "{sys.executable}" "$@"\n'})
    (python / "bin/python").chmod(0o755)
    write_notes(tmp_path, {"click.py": "raise SystemExit(9)"})  # the working folder is not searched
    done = run(tmp_path, launcher_for(environment), "config", "recall")
    assert (done.returncode, done.stdout) == (0, 'recall = "normal"\n')
