"""The briefing and `resume` agree, and an observation keeps what it could not read."""

import json
import shutil
import time

import pytest
from support.git import commit, git
from support.machine import write_notes

from radar_hooks.core.settings import config
from radar_hooks.handover.projects import collect, registry, resume, rows
from radar_hooks.handover.projects.shared import activity
from radar_hooks.hooks.briefing import sections
from radar_hooks.index.store import Index
from radar_hooks.vault.context import Context


@pytest.fixture
def shop(tmp_path, vault, monkeypatch):
    for name in ("HOME", "USERPROFILE", "LOCALAPPDATA"):
        monkeypatch.setenv(name, str(tmp_path / "own home"))
    write_notes(vault, {".radar/vault.toml": ""})
    commit(tmp_path / "shop", {"app.py": "one\n"})
    git(tmp_path / "shop", "remote", "add", "origin", "https://example.org/team/shop.git")
    return registry.add(str(tmp_path / "shop"))


def settings():
    return {**config.complete(config.stored()), "machine": "alpha"}


def observe(vault):
    (observation,) = collect.observe(Context(settings(), str(vault))).values()
    return observation


def end_session(shop, at):
    event = {"host": "claude", "kind": "end", "conversation": "one", "transcript": ""}
    collect.note_session(shop, "alpha", event, at)


def test_a_template_is_no_project(shop, vault):
    page = "---\ntype: project\nnext_action: Fill this in\n---\n# Blank"
    write_notes(vault, {"Forms/project.md": page})
    assert "Fill this in" in str(
        resume.resume(Context(settings(), str(vault), folder=shop["path"]))
    )
    write_notes(vault, {".obsidian/templates.json": '{"folder": "Forms"}'})
    assert "Fill this in" not in str(
        resume.resume(Context(settings(), str(vault), folder=shop["path"]))
    )


def test_the_briefing_and_resume_give_the_same_statements(shop, vault):
    notes = {f"d{n}.md": f"---\ntype: decision\nproject: shop\n---\n# Use {n}" for n in range(15)}
    notes["shop.md"] = "---\ntype: project\nnext_action: Ship\n---\n# Shop\n- [ ] Manual"
    notes["board.md"] = "## Open\n- [ ] Pay #shop ^a1\n"
    end_session(shop, time.time() - 60)
    for machine in ("alpha", "beta"):  # both have seen the same commits
        notes[activity.path_of(shop["id"], machine)] = json.dumps(
            {**observe(vault), "machine": machine}
        )
    write_notes(vault, notes)
    end_session(shop, time.time())

    (resumed,) = resume.resume(Context(settings(), str(vault), folder=shop["path"]))["points"]
    context = Context(settings(), str(vault))
    relations = Index(context.root).relations
    briefed = sections.quick_point(context, shop, relations)
    kinds = [one["kind"] for one in resumed["statements"]]
    assert [kinds.count(kind) for kind in ("decision", "task", "work")] == [15, 2, 1]
    assert briefed["statements"] == resumed["statements"]
    lines = sections.section(context, shop["path"], relations)
    assert lines[1:] == [rows.line(*row) for row in rows.rows(resumed)]


def test_what_could_not_be_read_stays_as_it_was_last_seen(shop, vault, tmp_path):
    published = observe(vault)
    shutil.move(shop["path"], tmp_path / "away")
    sent = observe(vault)
    assert sent["unreadable"] == ["the folder of shop on alpha: it is gone"]
    sent["unreadable"] = ["any other words"]
    observation = activity.parse(json.dumps(sent).encode())
    assert published["seen"]
    assert activity.updated(published, observation)["seen"] == published["seen"]
