"""Each way to install, outside the checkout. These need a package registry."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from support.machine import NAS_PROMPT, REPOSITORY, paths_in

pytestmark = [pytest.mark.network, pytest.mark.skipif(os.name == "nt", reason="runs install.sh")]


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
    fresh_machine, checkout, vault, network_env
):
    assert (
        run(fresh_machine, network_env, checkout / "install.sh")
        .splitlines()[-1]
        .startswith("- welcome.md:")
    )
    assert (fresh_machine.home / "radar-notes/welcome.md").exists()
    run(fresh_machine, network_env, checkout / "install.sh", vault)
    (library,) = fresh_machine.home.glob(".local/share/radar-hooks/env/lib/python*")
    library.rename(library.with_name("python3.0"))  # as after an upgrade of Python
    run(fresh_machine, network_env, checkout / "install.sh")
    assert json.loads(fresh_machine.config.read_text())["vault"] == str(vault)
    shutil.rmtree(checkout)
    fresh_machine.cli = fresh_machine.home / ".local/bin/radar-hooks"
    fresh_machine.run("config", "deadline_ms", 8000)
    assert paths_in(fresh_machine.ask(NAS_PROMPT)) == ["infra/nas-export.md"]


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_a_wheel_and_a_git_url_install(
    fresh_machine, checkout, vault, tmp_path, network_env, desks, source
):
    uv = [sys.executable, "-m", "uv"]
    if source == "wheel":
        run(fresh_machine, network_env, *uv, "build", "--wheel", cwd=checkout)
        package = shutil.move(next(checkout.glob("dist/*.whl")), tmp_path)
    else:
        for args in (
            ["init"],
            ["add", "."],
            ["-c", "user.name=t", "-c", "user.email=t@example.org", "commit", "-mx"],
        ):
            run(fresh_machine, {}, "git", *args, cwd=checkout)
        package = f"git+{checkout.rename(tmp_path / 'repository').as_uri()}"
    run(fresh_machine, network_env, *uv, "venv", "--python", sys.executable, tmp_path / "env")
    run(
        fresh_machine,
        network_env,
        *uv,
        "pip",
        "install",
        "--compile-bytecode",
        "--python",
        tmp_path / "env/bin/python",
        package,
    )
    size = sum(file.lstat().st_size for file in (tmp_path / "env").rglob("*"))
    assert size < 100_000_000
    fresh_machine.cli = tmp_path / "env/bin/radar-hooks"
    fresh_machine.install(vault)
    assert fresh_machine.argv("SessionStart")[0].startswith(str(tmp_path / "env"))
    desk = desks(fresh_machine)
    assert desk.get("/").status == desk.get("/static/desk.css").status == 200
    assert paths_in(fresh_machine.ask(NAS_PROMPT)) == ["infra/nas-export.md"]


def test_without_a_wheel_for_the_runtime_plain_recall_is_installed(
    fresh_machine, checkout, vault, network_env
):
    project = checkout / "pyproject.toml"
    project.write_text(project.read_text().replace("onnxruntime>=1.20", "onnxruntime>=999"))
    argv = [checkout / "install.sh", vault, "--model", "some/model", "--host", "claude"]
    done = subprocess.run(
        argv, env=fresh_machine.env | network_env, capture_output=True, text=True, timeout=400
    )
    assert done.returncode == 0, done.stderr
    assert "Recall by meaning stays off" in done.stderr
    assert fresh_machine.search("NFS") == ["infra/nas-export.md"]
