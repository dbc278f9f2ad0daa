"""install.ps1 and the hook command for Windows, under PowerShell 7 on Linux or macOS."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from support.machine import CLI, NAS_PROMPT, REPOSITORY, context_of, paths_in, write_notes

from radar_hooks.hosts import command

PWSH = shutil.which("pwsh")
pytestmark = pytest.mark.skipif(
    not PWSH or os.name == "nt", reason="needs pwsh, and sh for the stand-in for uv"
)
# Lays an environment out as on Windows, and notes the package instead of fetching it.
UV = f"""#!/bin/sh
for last; do :; done
if [ "$1" = venv ]; then
    '{sys.executable}' -m venv --without-pip "$last" && mkdir "$last/Scripts"
    printf '#!/bin/sh\\nexec "%s" "$@"\\n' "$last/bin/python" > "$last/Scripts/python.exe"
    chmod +x "$last/Scripts/python.exe" && ln -s '{CLI}' "$last/Scripts/radar-hooks.exe"
else
    echo "$last" > "$HOME/package"
fi
"""


def powershell(machine, *args, stdin=b""):
    env = machine.env | {"POWERSHELL_TELEMETRY_OPTOUT": "1", "POWERSHELL_UPDATECHECK": "Off"}
    argv = [PWSH, "-NoProfile", "-NonInteractive", *map(str, args)]
    return subprocess.run(
        argv, input=stdin, env=env, cwd=machine.project, capture_output=True, timeout=120
    )


@pytest.fixture
def install(fresh_machine):
    """Runs the script, and returns the extra that it asked for."""
    uv = write_notes(fresh_machine.home, {"bin/uv": UV}) / "bin/uv"
    uv.chmod(0o755)
    fresh_machine.env |= {
        "PATH": f"{uv.parent}:{fresh_machine.env['PATH']}",
        "XDG_CONFIG_HOME": str(fresh_machine.home / ".config"),
    }

    def run(*args, code=0):
        done = powershell(fresh_machine, "-File", REPOSITORY / "install.ps1", *args)
        assert done.returncode == code, done.stdout + done.stderr
        return (fresh_machine.home / "package").read_text().strip().removeprefix(str(REPOSITORY))

    return run


@pytest.mark.slow
def test_the_script_sets_up_and_an_upgrade_keeps_the_vault(fresh_machine, vault, install):
    assert install("--host", "claude") == ""
    assert (fresh_machine.home / "radar-notes/welcome.md").exists()
    install(vault)
    servers = fresh_machine.home / "AppData/Local/radar-hooks/state/runtime"
    write_notes(servers, {"hooks-1": ""})
    install()
    assert not servers.exists()  # they would keep the old files in use
    assert json.loads(fresh_machine.config.read_text())["vault"] == str(vault)
    assert (fresh_machine.home / ".local/bin/radar-hooks.exe").exists()
    install(vault / "missing", code=1)


@pytest.mark.slow
def test_the_better_search_gets_its_extra_and_keeps_it(fresh_machine, install):
    # An unknown option ends `install` before it can fetch a model.
    for asked in (["--semantic"], ["--model", "x"], ["--model=x"]):
        assert install(*asked, "--stop", code=2) == "[semantic]"
    assert install("--stop", code=2) == ""
    packages = fresh_machine.home / "AppData/Local/radar-hooks/env/Lib/site-packages"
    write_notes(packages, {"onnxruntime/__init__.py": ""})
    assert install("--stop", code=2) == "[semantic]"
    assert install("--no-semantic", "--stop", code=2) == ""


def test_capture_gets_its_extra_and_keeps_it(fresh_machine, vault, install):
    assert install("--capture", vault, "--host", "claude", "--dry-run") == "[capture]"
    packages = fresh_machine.home / "AppData/Local/radar-hooks/env/Lib/site-packages"
    write_notes(packages, {"trafilatura/__init__.py": ""})
    assert install("--semantic", "--stop", code=2) == "[capture,semantic]"


@pytest.mark.parametrize("folder", ["a b $HOME `x", "it's ‘odd’ ‚ü‛"])
def test_the_hook_command_survives_any_folder_name_and_a_removed_package(machine, tmp_path, folder):
    (link := tmp_path / folder).symlink_to(sys.prefix)
    line = command.for_shell(
        [str(link / "bin/python"), *machine.argv("UserPromptSubmit")[1:]], windows=True
    )
    payload = json.dumps({"prompt": f"{NAS_PROMPT} → ü"}, ensure_ascii=False).encode()
    assert paths_in(context_of(powershell(machine, "-Command", line, stdin=payload))) == [
        "infra/nas-export.md"
    ]
    link.unlink()
    assert context_of(powershell(machine, "-Command", line, stdin=payload)) == ""
