import re
import subprocess
import sys

import click
import pytest
from support.machine import REPOSITORY

from radar_hooks.core.settings import config
from radar_hooks.faces.cli.cli import SECTIONS, cli
from radar_hooks.vault import marker

PAGES = [*REPOSITORY.glob("*.md"), *(REPOSITORY / "docs").glob("*.md")]
REFERENCE = (REPOSITORY / "docs/reference.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", [name for section in SECTIONS.values() for name in section])
def test_each_command_has_an_example_and_is_in_the_manual(name):
    command = cli.get_command(click.Context(cli), name)
    assert all(
        "Example: " in one.help for one in (command, *getattr(command, "commands", {}).values())
    )
    assert f"\n### {name}\n" in REFERENCE


def test_each_setting_is_in_the_manual_and_each_link_leads_somewhere():
    assert [
        name for name in (*config.SETTINGS, *marker.SETTINGS) if f"\n| `{name}` |" not in REFERENCE
    ] == []
    for page in PAGES:
        prose = re.sub(r"`[^`\n]+`", "", page.read_text(encoding="utf-8"))
        links = re.findall(r"\]\(([^#):]+)[#)]", prose)
        assert [link for link in links if not (page.parent / link).exists()] == []


def test_help_is_grouped(fresh_machine):
    assert "Hand over:\n  board" in fresh_machine.run("--help").stdout


@pytest.mark.skipif(sys.platform != "linux", reason="needs bash 4.4 or newer")
def test_completion_works(fresh_machine):
    ask = "COMP_WORDS=(radar-hooks board cl); COMP_CWORD=2; "
    ask += '_radar_hooks_completion radar-hooks; echo "${COMPREPLY[@]}"'
    done = subprocess.run(
        ["bash", "-c", f'eval "$(radar-hooks completion bash)"; {ask}'],
        env=fresh_machine.env,
        capture_output=True,
    )
    assert done.stdout == b"claim\n"


def test_the_contributors_page_names_files_that_exist():
    page = (REPOSITORY / "CONTRIBUTING.md").read_text(encoding="utf-8")
    files = [name for name in re.findall(r"`(\w+/[\w/]+\.py)`", page) if "NAME" not in name]
    assert len(files) > 20
    for name in files:
        places = [REPOSITORY, REPOSITORY / "radar_hooks"]
        assert any((place / name).exists() for place in places), name
