"""Every stored file is declared, and what becomes of it follows from that alone."""

import os
import re
import time
import zlib
from pathlib import Path

import files_page
import pytest
from contract import tour
from support.machine import NAS_PROMPT, REPOSITORY, snapshot, write_notes

from radar_hooks.core.store import kind, kinds, local, survey, tidying
from radar_hooks.core.store.kind import Kind
from radar_hooks.runtime import client
from radar_hooks.vault.context import Context

SECRET = "opensesame77"
DAY = 86_400


@pytest.fixture
def enter(monkeypatch):
    """Make a machine's folders those of this process."""

    def enter(machine):
        for name in ("HOME", "LOCALAPPDATA", *local.FOLDER_VARIABLES):
            monkeypatch.setenv(name, machine.env.get(name, ""))

    return enter


@pytest.fixture
def home(fresh_machine, enter):
    enter(fresh_machine)


def declare(monkeypatch, *arguments, **options):
    declared = Kind(*arguments, "It is a trial.", **options)
    monkeypatch.setattr(kinds, "TRIAL", declared, raising=False)
    return declared


def put(path, age=0):
    local.write_bytes(path, SECRET.encode())
    os.utime(path, (time.time() - age, time.time() - age))
    return Path(path)


class WatchedTour(tour.Tour):
    """It looks at our folders after each step."""

    def __init__(self, machine, vault):
        super().__init__(machine, vault)
        self.found = {}

    def _note(self, *answer):
        self.look()
        return super()._note(*answer)

    def look(self):
        for file in survey.on_machine():
            self.found[file.path] = None if file.is_outdated else file.kind
        for name in snapshot(self.vault):
            if name.startswith("reports/") or not name.endswith(".md") or "/." in f"/{name}":
                self.found[name] = survey.in_vault(name)

    def converse(self):
        call = {"tool_name": "Bash", "tool_input": {"command": f"cat '{self.vault}/board.md'"}}
        for event, fields in [
            ("SessionStart", {"source": "startup"}),
            ("UserPromptSubmit", {"prompt": NAS_PROMPT}),
            ("PreToolUse", call),
            ("PostToolUseFailure", {**call, "error": "Exit code 1\ncat: permission denied"}),
            ("PreCompact", {"trigger": "auto"}),
            ("SessionEnd", {}),
        ]:
            self.machine.hook(event, **fields)
            self.look()


def test_a_day_of_use_leaves_no_file_that_is_not_declared(fresh_machine, home, tmp_path):
    day = WatchedTour(fresh_machine, tmp_path / "vault")
    for part in "set_up write review hand_over converse look_after use_later_commands fail".split():
        getattr(day, part)()
    day.take_down()
    assert [name for name, declared in day.found.items() if declared is None] == []
    met = set(day.found.values())
    assert {kinds.OUTBOX, kinds.CONVERSATION, kinds.SNAPSHOT, kinds.ACTIVITY} <= met
    assert len(met) > len(kinds.every()) / 2
    assert [file.path for file in survey.on_machine() if not file.kind.kept] == []


def test_only_the_store_knows_where_our_folders_are():
    by_hand = re.compile(
        r"""folders\.(config|state|cache)\(|(CONFIG|STATE|CACHE)\.(top|folder\(\), )"""
        r"""|(put|rewrite|path)\((vault, )?f?"(\.radar|reports)/"""
    )
    package = REPOSITORY / "radar_hooks"
    outside = set(package.rglob("*.py")) - set(package.glob("core/store/*.py"))
    found = [file for file in outside if by_hand.search(file.read_text("utf-8"))]
    assert found == [package / "runtime/client.py"]
    assert client.folder() == kinds.SERVER.folder()


def test_each_path_leads_back_to_its_declaration(home):
    for declared in kinds.every():
        path = declared.path(*["0a"] * declared.pattern.count("{"))
        if declared.pattern.endswith("/"):
            path = f"{path}/file"
        if declared.place.top:
            put(path)
            (found,) = survey.on_machine()
            assert found.kind is declared, path
            os.unlink(path)
        else:
            assert survey.in_vault(path) is declared, path


def test_a_path_needs_all_its_parts():
    with pytest.raises(TypeError):
        kinds.CONVERSATION.path("vault")
    assert kinds.USAGE.path("one vault") != kinds.USAGE.path("another")


def test_the_page_on_files_is_up_to_date():
    page = files_page.PAGE.read_text(encoding="utf-8")
    assert page == files_page.render(page), "Run `.venv/bin/python scripts/files_page.py`."
    assert all(f"`{declared.pattern}`" in page for declared in kinds.every())


def redact_on_first(machines, vault, tmp_path):
    """Return the files that held the secret before, and those that do once all have refreshed."""

    def holders():
        spellings = (SECRET.encode(), zlib.compress(SECRET.encode()))
        files = snapshot(tmp_path)
        return [name for name, data in files.items() if any(one in data for one in spellings)]

    before = holders()
    write_notes(vault, {"shop.md": f"The login is {SECRET}.\n"})
    machines[0].as_person("redact", "shop", stdin=SECRET)
    machines[1].run("index")
    return before, holders()


def test_redact_covers_a_file_that_is_added_as_the_guide_for_contributors_says(
    machine, second_machine, vault, tmp_path, enter, monkeypatch
):
    guide = (REPOSITORY / "CONTRIBUTING.md").read_text(encoding="utf-8")
    section = guide.partition("## Adding a stored file")[2].partition("\n## ")[0]
    assert (REPOSITORY / re.search(r"`(\S+\.py)`", section)[1]).samefile(kinds.__file__)
    declaration, use = re.findall(r"```python\n(.*?)```", section, re.DOTALL)
    added = {}
    exec(declaration, vars(kinds), added)
    ((name, declared),) = added.items()
    monkeypatch.setattr(kinds, name, declared, raising=False)
    for one in (machine, second_machine):
        enter(one)
        exec(use, {"context": Context.of(vault), "text": f"The login is {SECRET}."})
    before, after = redact_on_first((machine, second_machine), vault, tmp_path)
    assert (len(before), after) == (2, [])


def test_redact_covers_text_in_any_place_and_any_format(
    machine, second_machine, vault, tmp_path, enter, monkeypatch
):
    for name in ("CONFIG", "STATE", "CACHE", "INDEX", "RADAR"):
        declared = Kind(getattr(kind, name), "trial.zip", kind.TEXT, "It is a trial.")
        monkeypatch.setattr(kinds, f"IN_{name}", declared, raising=False)
        for one in (machine, second_machine):
            enter(one)
            path = declared.path(*[str(vault)] * declared.pattern.count("{"))
            local.write_bytes(os.path.join(vault, path), zlib.compress(SECRET.encode()))
    before, after = redact_on_first((machine, second_machine), vault, tmp_path)
    assert (len(before), after) == (9, [])


def test_files_go_when_their_time_is_over(home, monkeypatch):
    declared = declare(monkeypatch, kind.STATE, "trial/{name}.json", kind.TEXT, days=7)
    staying = [
        put(declared.path("young"), age=6 * DAY),
        put(declared.path("from the future"), age=-9 * DAY),
        put(declared.path("being written") + ".1.tmp"),
        put(kinds.OUTBOX.path("vault", "text", "note"), age=999 * DAY),
        put(os.path.join(kind.STATE.folder(), "of a later release"), age=999 * DAY),
        put(os.path.join(kind.CONFIG.folder(), "my notes.txt"), age=999 * DAY),
    ]
    going = [
        put(declared.path("old"), age=8 * DAY),
        put(declared.path("abandoned") + ".1.tmp", age=3600),
        put(os.path.join(kind.CACHE.folder(), "of an earlier release")),
    ]
    tidying.tidy_if_due(time.time())
    assert [path for path in staying + going if path.exists()] == staying


def test_tidying_runs_once_an_hour(home):
    now = time.time()
    tidying.tidy_if_due(now)
    old = put(kinds.PROBE.path("old"), age=2 * DAY)
    tidying.tidy_if_due(now + 60)
    assert old.exists()
    tidying.tidy_if_due(now + 3601)
    assert not old.exists()


@pytest.mark.parametrize("kept", [False, True])
def test_an_earlier_version_goes_unless_it_is_kept(home, monkeypatch, kept):
    first = put(declare(monkeypatch, kind.STATE, "trial/{name}.json", kind.TEXT).path("a"))
    later = declare(monkeypatch, kind.STATE, "trial/{vault}.txt", kind.TEXT, version=2, kept=kept)
    second = put(later.path("a"))
    tidying.tidy(time.time())
    assert (first.parent.exists(), second.exists()) == (kept, True)
