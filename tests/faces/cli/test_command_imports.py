"""The commands that agents call all day import only what they use, and start Python once."""

import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="elsewhere the child is no fork")
# The command and its child each note their modules as they end, and any program that they start.
WATCHED_COMMAND = """
import os, sys
def note(*words):
    with open({report!r}, "a") as report:
        report.write(" ".join(words) + " ")
def watch(event, arguments):
    if event in ("os.exec", "os.posix_spawn", "subprocess.Popen"):
        note("another-program")
sys.addaudithook(watch)
leave = os._exit
def note_and_leave(code):
    note(*sys.modules)
    leave(code)
os._exit = note_and_leave
from radar_hooks.faces.cli.cli import main
try:
    main()
finally:
    note(*sys.modules)
"""
NEVER = {
    "another-program",
    "charset_normalizer",
    "pathspec",
    "sqlite3",
    "statistics",
    "subprocess",
    "tomllib",
    "httpx2",
    "mcp",
    "radar_hooks.hosts.spec",
    "radar_hooks.handover.board",
    "radar_hooks.handover.projects",
    "radar_hooks.knowledge.review",
    "radar_hooks.setup.install",
}


def modules_of(machine, *args):
    report = machine.project / "modules.txt"
    report.write_text("")
    code = WATCHED_COMMAND.format(report=str(report))
    subprocess.run(
        [sys.executable, "-I", "-c", code, *args],
        input=b"A finding.",
        env={**machine.env, "CLAUDE_CODE_SESSION_ID": "one"},
        cwd=machine.project,
        capture_output=True,
        check=True,
    )
    return set(report.read_text().split())


@pytest.mark.parametrize("args", [("search", "nas export"), ("index",)])
def test_looking_at_an_unchanged_vault_loads_nothing_that_writes(machine, vault, args):
    modules = modules_of(machine, *args)
    assert "tantivy" in modules
    for_writing = {
        "yaml",
        "radar_hooks.vault.writing.write",
        "radar_hooks.operations.delivery.dispatch",
    }
    if args == ("index",):
        modules.remove("radar_hooks.setup.install")  # it ends a grant that `ignore` has outdated
    assert modules & (NEVER | for_writing) == set()


def test_append_loads_no_yaml_for_a_note_without_a_header(machine, vault):
    (vault / "plain.md").write_text("# Plain\n")
    modules = modules_of(machine, "append", "plain.md")
    assert "radar_hooks.knowledge.catalog.announce" in modules  # the child was watched
    assert modules & (NEVER | {"yaml", "radar_hooks.knowledge.notes.add"}) == set()


def test_add_loads_no_other_feature(machine, vault):
    modules = modules_of(machine, "add", "A title", "--kind", "dated")
    assert "radar_hooks.knowledge.catalog.announce" in modules
    assert modules & NEVER == {"radar_hooks.handover.projects"}  # for the project's name
    assert "radar_hooks.handover.projects.identity" not in modules
