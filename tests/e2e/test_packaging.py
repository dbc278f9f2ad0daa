"""Each way to install, outside the checkout. These need a package registry."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from support.machine import NAS_PROMPT, REPOSITORY, paths_in

pytestmark = pytest.mark.skipif(os.name == "nt", reason="runs install.sh")


@pytest.fixture
def checkout(tmp_path):
    left_out = shutil.ignore_patterns(
        ".git", ".venv", ".clients", ".pythons", ".models", ".*_cache", ".hypothesis", "__pycache__"
    )
    return shutil.copytree(REPOSITORY, tmp_path / "check out", ignore=left_out)


def run(machine, network_env, *argv, cwd=None):
    done = subprocess.run(
        argv,
        env=machine.env | network_env,
        cwd=cwd or machine.project,
        capture_output=True,
        text=True,
        timeout=400,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_the_script_sets_up_a_fresh_machine_and_outlives_its_checkout(
    bare, checkout, vault, network_env
):
    assert (
        run(bare, network_env, checkout / "install.sh").splitlines()[-1].startswith("- welcome.md:")
    )
    assert (bare.home / "radar-notes/welcome.md").exists()
    run(bare, network_env, checkout / "install.sh", vault)
    run(bare, network_env, checkout / "install.sh")
    assert json.loads(bare.config.read_text())["vault"] == str(vault)
    shutil.rmtree(checkout)
    bare.cli = bare.home / ".local/bin/radar-hooks"
    bare.run("config", "deadline_ms", 8000)
    assert paths_in(bare.ask(NAS_PROMPT)) == ["infra/nas-export.md"]


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_a_wheel_and_a_git_url_install(bare, checkout, vault, tmp_path, network_env, source):
    uv = [sys.executable, "-m", "uv"]
    if source == "wheel":
        run(bare, network_env, *uv, "build", "--wheel", cwd=checkout)
        package = shutil.move(next(checkout.glob("dist/*.whl")), tmp_path)
    else:
        for args in (
            ["init"],
            ["add", "."],
            ["-c", "user.name=t", "-c", "user.email=t@example.org", "commit", "-mx"],
        ):
            run(bare, {}, "git", *args, cwd=checkout)
        package = f"git+{checkout.rename(tmp_path / 'repository').as_uri()}"
    run(bare, network_env, *uv, "venv", "--python", sys.executable, tmp_path / "env")
    run(bare, network_env, *uv, "pip", "install", "--python", tmp_path / "env/bin/python", package)
    bare.cli = tmp_path / "env/bin/radar-hooks"
    bare.install(vault)
    assert bare.argv("SessionStart")[0].startswith(str(tmp_path / "env"))
    assert paths_in(bare.ask(NAS_PROMPT)) == ["infra/nas-export.md"]


def test_without_a_wheel_for_the_runtime_plain_recall_is_installed(
    bare, checkout, vault, network_env
):
    project = checkout / "pyproject.toml"
    project.write_text(project.read_text().replace("onnxruntime>=1.20", "onnxruntime>=999"))
    argv = [checkout / "install.sh", vault, "--model", "some/model", "--host", "claude"]
    done = subprocess.run(
        argv, env=bare.env | network_env, capture_output=True, text=True, timeout=400
    )
    assert done.returncode == 0, done.stderr
    assert "Recall by meaning stays off" in done.stderr
    assert bare.search("NFS") == ["infra/nas-export.md"]
