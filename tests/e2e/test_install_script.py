"""Which extras install.sh asks for, with stand-ins for uv and for the installed command."""

import os
import subprocess

import pytest
from support.machine import REPOSITORY, write_notes

pytestmark = pytest.mark.skipif(os.name == "nt", reason="runs install.sh")
ENVIRONMENT = ".local/share/radar-hooks/env"
STAND_INS = {
    "bin/uv": '#!/bin/sh\nfor last; do :; done\necho "$last"\n',
    f"{ENVIRONMENT}/bin/python": "#!/bin/sh\n",
    f"{ENVIRONMENT}/bin/radar-hooks": '#!/bin/sh\necho "$@"\n',
}


@pytest.mark.parametrize(
    ("given", "present", "extras", "passed_on"),
    [
        ("notes", "", "", ""),
        ("--capture notes", "", "[capture]", ""),
        ("notes --capture --semantic", "", "[capture,semantic]", " --semantic"),
        ("notes", "onnxruntime", "[semantic]", ""),
        ("notes --no-semantic", "trafilatura", "[capture]", " --no-semantic"),
    ],
)
def test_an_extra_is_installed_if_asked_for_or_present(tmp_path, given, present, extras, passed_on):
    write_notes(tmp_path, STAND_INS)
    for name in STAND_INS:
        (tmp_path / name).chmod(0o755)
    (tmp_path / ENVIRONMENT / "lib/python3/site-packages" / present).mkdir(parents=True)
    done = subprocess.run(
        [REPOSITORY / "install.sh", *given.split()],
        env={"HOME": str(tmp_path), "PATH": f"{tmp_path}/bin:/usr/bin:/bin"},
        capture_output=True,
        text=True,
        check=True,
    )
    lines = done.stdout.splitlines()
    assert f"{REPOSITORY}{extras}" in lines
    assert lines[-1] == f"install --vault notes{passed_on}"
