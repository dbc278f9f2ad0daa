import re
import subprocess
import sys

import click
import pytest
from support.machine import REPOSITORY

from radar_hooks.core.settings import config
from radar_hooks.faces.cli.cli import SECTIONS, cli
from radar_hooks.vault import marker

PAGES = [
    page for where in ("*.md", "docs/**/*.md", "skills/**/*.md") for page in REPOSITORY.glob(where)
]
REFERENCE = (REPOSITORY / "docs/reference.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", [name for section in SECTIONS.values() for name in section])
def test_each_command_has_an_example_and_is_in_the_manual(name):
    command = cli.get_command(click.Context(cli), name)
    assert all(
        "Example: " in one.help for one in (command, *getattr(command, "commands", {}).values())
    )
    assert f"\n### {name}\n" in REFERENCE


def test_each_setting_is_in_the_manual():
    assert [
        name for name in (*config.SETTINGS, *marker.SETTINGS) if f"\n| `{name}` |" not in REFERENCE
    ] == []


def prose_of(page):
    text = page.read_text(encoding="utf-8")
    return re.sub(r"^(`{3,}).*?^\1$", "", text, flags=re.MULTILINE | re.DOTALL)


def leads_somewhere(link, page):
    name, _, anchor = link.partition("#")
    target = page.parent / name if name else page
    if not anchor or not target.exists():
        return target.exists()
    headings = re.findall(r"^#+ (.*)", prose_of(target), re.MULTILINE)
    return anchor in {re.sub(r"[^\w -]", "", one.lower()).replace(" ", "-") for one in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(REPOSITORY).as_posix())
def test_each_link_and_anchor_leads_somewhere(page):
    links = re.findall(r"\]\(([^):]+)\)", re.sub(r"`[^`\n]+`", "", prose_of(page)))
    assert [link for link in links if not leads_somewhere(link, page)] == []


def test_each_page_that_a_message_or_comment_names_exists():
    patterns = ("radar_hooks/**/*.py", "radar_hooks/**/*.html", "skills/**/*.md", "install.*")
    files = [file for pattern in patterns for file in REPOSITORY.glob(pattern)]
    text = "\n".join(file.read_text(encoding="utf-8") for file in files)
    links = re.findall(r"\bdocs/[\w/-]+\.md(?:#[\w-]+)?", text)
    assert links
    assert [link for link in links if not leads_somewhere(link, REPOSITORY / "README.md")] == []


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


def test_the_pages_name_source_files_that_exist():
    pages = [REPOSITORY / "CONTRIBUTING.md", REPOSITORY / "docs/architecture.md"]
    pages += REPOSITORY.glob("docs/internals/*.md")
    text = "\n".join(page.read_text(encoding="utf-8") for page in pages)
    files = [name for name in re.findall(r"`(\w+/[\w/]+\.py)`", text) if "NAME" not in name]
    assert len(files) > 20
    places = [REPOSITORY, REPOSITORY / "radar_hooks"]
    assert [name for name in files if not any((place / name).exists() for place in places)] == []
