import json
import os
import re
from pathlib import Path

import pytest

import radar_hooks
from radar_hooks.core.actor import Actor
from radar_hooks.core.errors import Refused, Unreachable
from radar_hooks.knowledge.notes.read import read
from radar_hooks.vault import marker
from radar_hooks.vault.context import Context
from radar_hooks.vault.names import lookup

PACKAGE = Path(radar_hooks.__file__).parent
ENTRY_POINTS = (
    "faces/cli/",
    "faces/mcp/server.py",
    "faces/desk/state.py",
    "hooks/run.py",
    "hooks/card_watch.py",
    "index/meaning/helper.py",
)
# These change the config, so they must read what the file holds.
EDITORS = ("setup/install/", "setup/jobs/schedule.py", "handover/projects/registry.py")
# These ask about a folder that need not be a vault of ours, or whether the drive is still there.
PROBES = (
    "setup/install/machine.py",
    "setup/install/visible.py",
    "vault/create.py",
    "vault/names/outside.py",
    "vault/files/listing.py",
    "index/build/update.py",
)
PERSON = Actor("human:owner", "alpha")


@pytest.fixture
def root(tmp_path):
    folder = tmp_path / "notes"
    (folder / ".radar").mkdir(parents=True)
    (folder / ".radar/vault.toml").write_text('ignore = ["private/"]\n')
    (folder / "private").mkdir()
    (folder / "private/diary.md").write_text("# Diary\n")
    return folder


def test_only_a_person_can_name_an_ignored_note(root):
    person = Context.of(root, PERSON)
    assert person.resolve("private/diary") == "private/diary.md"
    for other in (Context.of(root), person.but(actor=Actor("claude", "alpha"))):
        with pytest.raises(lookup.Ignored):
            other.resolve("private/diary")


def test_it_survives_json_whole(root):
    sent = Context.of(root, PERSON, model="small").but(
        root=str(root), folder="/work", allow_secret=True, expected={"a.md": "0"}
    )
    assert vars(Context.unpacked(json.loads(json.dumps(sent.packed())))) == vars(sent)


def test_the_vault_is_reached_only_when_it_is_asked_for(tmp_path):
    context = Context.unpacked(Context.of(tmp_path / "unmounted").but(actor=PERSON).packed())
    with pytest.raises(Unreachable):
        context.resolve("nas")


@pytest.mark.processes
def test_a_look_carries_the_caller_and_leaves_the_drive_to_the_job(root, monkeypatch):
    caller = os.getpid()
    reach = marker.reach

    def only_in_the_job(folder):
        assert os.getpid() != caller
        return reach(folder)

    monkeypatch.delenv("RADAR_IN_PROCESS", raising=False)
    monkeypatch.setattr(marker, "reach", only_in_the_job)
    assert Context.of(root, PERSON).look(read, "private/diary")["text"] == "# Diary\n"
    with pytest.raises(Refused, match="`ignore`"):
        Context.of(root).look(read, "private/diary")


@pytest.mark.parametrize(
    ("code", "allowed"),
    [
        (
            r"\bContext\.(load|of)\(|(?<!class )(?<![\w.])Context\(",
            (*ENTRY_POINTS, "setup/install/"),
        ),
        (r"config\.stored\(|settings\.config import", (*ENTRY_POINTS, *EDITORS)),
        (
            r"""(config|settings|stored)(\(\))?(\[|\.get\()["']vault(_real)?["']""",
            ("setup/install/machine.py",),
        ),
        (r"\bmarker\.reach\b|marker import .*\breach\b", PROBES),
    ],
    ids=["build a context", "read the config", "read its vault", "reach a vault"],
)
def test_all_other_code_gets_these_from_the_context(code, allowed):
    found = [
        file.relative_to(PACKAGE).as_posix()
        for file in PACKAGE.rglob("*.py")
        if re.search(code, file.read_text(encoding="utf-8"))
    ]
    assert found
    assert [name for name in found if not name.startswith((*allowed, "vault/context.py"))] == []


def test_added_vaults_are_in_scope_unless_limited_to_other_projects():
    entry = {"real": "", "read_only": False}
    vaults = {
        "team": {**entry, "folder": "/team", "projects": []},
        "client": {**entry, "folder": "/client", "projects": ["shop"]},
    }
    context = Context.of("/own", vaults=vaults)

    def names(projects):
        return [one.full_name("a.md") for one in context.vaults(projects)]

    assert names(None) == names({"shop"}) == ["a.md", "team:a.md", "client:a.md"]
    assert names({"blog"}) == names(set()) == ["a.md", "team:a.md"]
