"""The release itself, run from the repository's history."""

import io
import subprocess
import sysconfig
import tarfile
import venv

import pytest
from support.machine import REPOSITORY

COMMIT = "e211f77"


def build(folder):
    """Return the release's command. It has an interpreter of its own, and borrows our libraries."""
    archive = subprocess.run(
        ["git", "archive", COMMIT, "radar_hooks"], cwd=REPOSITORY, capture_output=True
    )
    if archive.returncode != 0:
        pytest.skip(f"this checkout lacks the release's commit {COMMIT}; fetch the whole history")
    source = folder / "source"
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extraction_filter = getattr(tarfile, "data_filter", None)
        files.extractall(source)

    venv.create(folder / "env", symlinks=True)
    (packages,) = folder.glob("env/lib/*/site-packages")
    (packages / "release.pth").write_text(f"{source}\n{sysconfig.get_path('purelib')}\n")
    python = folder / "env/bin/python"
    where = subprocess.check_output(
        [python, "-I", "-c", "import radar_hooks; print(radar_hooks.__file__)"], text=True
    )
    assert where.startswith(str(source))

    cli = python.with_name("radar-hooks")
    cli.write_text(f"#!{python}\nfrom radar_hooks.cli import main\nmain()\n")
    cli.chmod(0o755)
    return cli
