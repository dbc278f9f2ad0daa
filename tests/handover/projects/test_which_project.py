"""Work lands in the project that it belongs to."""

import shutil

import pytest
from support.git import commit, git
from support.machine import write_notes

from radar_hooks.core.errors import Refused
from radar_hooks.core.settings import config
from radar_hooks.handover.projects import identity, registry
from radar_hooks.handover.projects.collectors.git import collect


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    home = tmp_path / "own home"
    home.mkdir()
    for name in ("HOME", "USERPROFILE", "LOCALAPPDATA"):
        monkeypatch.setenv(name, str(home))
    return home


def settings():
    return config.complete(config.stored())


def name_at(folder):
    return (registry.around(settings(), str(folder)) or {}).get("name")


def add(folder, name=""):
    folder.mkdir(parents=True, exist_ok=True)
    return registry.add(str(folder), name)


def test_a_clone_inside_a_project_is_its_own(home):
    commit(home / "shop", {"app.py": "1"})
    commit(home / "shop/parser", {"src/lexer.py": "1"})
    add(home / "shop")
    assert name_at(home / "shop/parser/src") is None
    assert registry.named_or_added(settings(), "", str(home / "shop/parser"))["name"] == "parser"
    assert name_at(home / "shop") == "shop"


def test_a_home_under_git_holds_only_its_hidden_folders(home):
    commit(home, {".vim/vimrc": "1", "letters/one.md": "1"})
    assert add(home / "thesis")["id"] == "folder-thesis"
    add(home, "dotfiles")
    found = [name_at(home / folder) for folder in ("", ".vim", "letters", "thesis")]
    assert found == ["dotfiles", "dotfiles", None, "thesis"]


def test_packages_have_their_own_work_in_every_worktree(home):
    mono = home / "mono"
    commit(mono, {"packages/api/app.py": "1"}, "Api")
    commit(mono, {"web/package.json": "{}"}, "Web")
    api = add(mono / "packages/api")
    assert len({api["id"], add(mono / "web")["id"], add(mono)["id"]}) == 3
    git(mono, "worktree", "add", "../side")
    for top in (mono, home / "side"):
        found = [name_at(top / folder) for folder in ("packages/api", "web", "packages")]
        assert found == ["api", "web", "mono"]
    write_notes(mono, {"web/new.js": "1"})
    assert [one.text for one in collect(api["path"], "alpha")[0]] == ["Api"]
    git(mono, "remote", "add", "origin", "https://example.org/team/mono.git")
    grown = identity.current(api)
    assert (grown["id"], grown["formerly"]) == ("example.org/team/mono::packages::api", api["id"])
    assert collect(api["path"], "alpha")[0][-1].text.startswith("1 unpushed commit on main")


def test_folders_with_one_name_are_told_apart_and_stay_so(home):
    folders = [home / "work/notes", home / "club/notes", home / "old/club/Notes"]
    ids = ["folder-notes", "folder-club-notes", "folder-old-club-notes"]
    assert [add(folder)["id"] for folder in folders] == ids
    assert [add(folder)["id"] for folder in folders] == ids
    shutil.rmtree(folders[0])
    assert add(home / "moved/notes")["id"] == "folder-notes"


def test_adding_again_splits_two_folders_that_share_an_id(home):
    folders = [home / "work/notes", home / "club/notes"]
    entries = {str(folder): {"id": "folder-notes", "name": "notes"} for folder in folders}
    for folder in folders:
        folder.mkdir(parents=True)
    config.save({"projects": entries})
    assert [add(folder)["name"] for folder in folders] == ["notes", "club-notes"]


def test_a_name_that_two_repositories_have_is_refused(home):
    for owner in ("ours", "theirs"):
        (home / owner).mkdir()
        commit(home / owner / "api", {"app.py": owner})
    assert [add(home / owner / "api")["name"] for owner in ("ours", "theirs")] == [
        "api",
        "theirs-api",
    ]
    add(home / "theirs/api", "api")
    with pytest.raises(Refused, match="several"):
        registry.named(settings(), "api", str(home))


@pytest.mark.parametrize("place", ["shop/.bare", "shop/.git", "shop.git"])
def test_a_bare_clone_outlives_its_first_worktree(home, place):
    commit(home / "seed", {"app.py": "1"})
    git(home, "clone", "--bare", "seed", place)
    git(home / place, "worktree", "add", home / "first")
    project = add(home / "first")
    git(home / place, "worktree", "remove", home / "first")
    git(home / place, "worktree", "add", home / "second")
    commit(home / "second", {"app.py": "2"}, "Raise the limit")
    assert name_at(home / "second") == "shop"
    assert "Raise the limit" in [one.text for one in collect(project["path"], "alpha")[0]]
