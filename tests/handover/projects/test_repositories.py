"""Worktrees, the many URLs of one repository, wrong clocks, and odd text from git."""

import json
import os
import shutil
import time

import pytest
from support.git import commit, git
from support.machine import write_notes
from support.tools import with_tools

from radar_hooks.core.git import git as repositories
from radar_hooks.core.git import remotes
from radar_hooks.core.settings import config
from radar_hooks.core.store import local
from radar_hooks.handover.projects import identity, registry, resume_point
from radar_hooks.handover.projects.collectors import git as git_collector
from radar_hooks.handover.projects.collectors import orders
from radar_hooks.handover.projects.merge import Project
from radar_hooks.handover.projects.shared import activity, activity_files, clocks, unite
from radar_hooks.handover.projects.statements import AGENT, Statement
from radar_hooks.knowledge.sources import parse, pin
from radar_hooks.operations import projects as handover
from radar_hooks.vault import marker
from radar_hooks.vault.context import Context

DAY = 86_400
AZURE = "dev.azure.com/acme/web%20shop/_git/api"


@pytest.fixture
def home(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE", "LOCALAPPDATA"):
        monkeypatch.setenv(name, str(tmp_path / "own home"))
    return tmp_path / "own home"


@pytest.fixture
def shop(tmp_path, home):
    commit(tmp_path / "shop", {"app.py": "one\n"})
    git(tmp_path / "shop", "remote", "add", "origin", "https://example.org/team/shop.git")
    return tmp_path / "shop"


def worktree(main, place, branch="side"):
    git(main, "worktree", "add", "-b", branch, place)
    return (main / place).resolve()


def settings():
    return config.complete(config.stored())


def head_named(folder, name=""):
    project = registry.named(settings(), name, str(folder))
    return handover.checkpoint_arguments(project, "Done", "HEAD", "")["commit"]


@pytest.mark.parametrize("place", [".claude/worktrees/side", "../side"])
def test_a_worktree_is_its_repositorys_project_with_its_own_head(shop, tmp_path, place):
    side = worktree(shop, place)
    sha = commit(side, {"src/new.py": "two\n"}, "Side work")
    assert registry.add(str(side / "src"))["path"] == str(shop)
    assert (
        head_named(side / "src") == head_named(side, "shop") == head_named(shop, str(side)) == sha
    )
    assert head_named(shop) == head_named(tmp_path, "shop") != sha
    write_notes(side, {"app.py": "edited"})
    found, unreadable = git_collector.collect(str(shop), "alpha")
    assert [one.text for one in found if one.state == "running"] == [
        "1 uncommitted file on side: app.py"
    ]
    assert "Side work" in [one.text for one in found] and not unreadable
    git(shop, "worktree", "remove", "--force", side)
    assert registry.around(settings(), str(side / "src"))["name"] == "shop"
    assert registry.around(settings(), str(tmp_path / "never there")) is None


def test_a_deleted_or_broken_worktree_costs_the_others_nothing(shop):
    shutil.rmtree(worktree(shop, "../gone", "gone"))
    worktree(shop, "../broken", "broken")
    (shop / ".git/worktrees/broken/index").write_bytes(b"damaged")
    found, unreadable = git_collector.collect(str(shop), "alpha")
    assert "change" in [one.text for one in found] and unreadable == ["broken"]


def test_head_in_a_submodule_or_second_clone_is_its_own(shop, tmp_path):
    library = commit(tmp_path / "library", {"lib.py": "1"}, "Library")
    git(shop, "-c", "protocol.file.allow=always", "submodule", "add", tmp_path / "library", "lib")
    registry.add(str(shop))
    assert head_named(shop / "lib") == library
    assert registry.identify(str(shop / "lib"))["id"] == f"root-{library[:12]}"
    git(tmp_path, "clone", shop, "second")
    assert commit(tmp_path / "second", {"b": "1"}) == head_named(tmp_path / "second", "shop")


def verdict(source):
    place = parse.in_git(source["resource"])
    path = place.path(source)
    if os.path.exists(path) and parse.still_stands(source, place, path):
        return "stands"
    return "unchecked" if path == place.path() and place.is_behind(source["head"]) else "stale"


def test_cited_work_is_compared_in_its_worktree_until_it_is_merged(shop):
    (old,) = pin.prepare(Context.of("").but(folder=str(shop)), ["app.py"])
    side = worktree(shop, "../side")
    write_notes(side, {"app.py": "two\n"})
    (new,) = pin.prepare(Context.of("").but(folder=str(side)), ["app.py"])
    assert (verdict(old), verdict(new)) == ("stands", "stands")
    commit(side, {})
    commit(shop, {"other.py": "1"})
    assert (verdict(old), verdict(new)) == ("stands", "stands")
    git(shop, "merge", "side", "-m", "Merge")
    assert (verdict(old), verdict(new)) == ("stale", "stands")
    commit(shop, {"app.py": "three\n"})
    assert verdict(new) == "stale"


def test_a_source_on_a_branch_without_its_worktree_is_unchecked(shop):
    side = worktree(shop, "../side")
    commit(side, {"new.py": "two\n"})
    (source,) = pin.prepare(Context.of("").but(folder=str(side)), ["new.py"])
    commit(shop, {"other.py": "1"})
    git(shop, "worktree", "remove", side)
    assert verdict(source) == "unchecked"


def test_another_clone_does_not_take_a_registered_projects_place(shop, tmp_path):
    registry.add(str(shop))
    git(tmp_path, "clone", shop, "second")
    name = repositories.remember(str(tmp_path / "second"), config.stored()["projects"])
    assert repositories.place_of(name) == str(shop)


@pytest.mark.slow
def test_every_face_knows_a_worktree_beside_the_main_folder(machine, monkeypatch):
    main = machine.project
    commit(main, {"app.py": "one\n"})
    machine.run("project", "add", ".", "--name", "shop")
    machine.add("Fact", "It says one.", "--cite", "app.py")
    side = machine.project = worktree(main, "../side")
    sha = commit(side, {"app.py": "two\n"})
    machine.add("Newer fact", "It says two.", "--cite", "app.py")

    async def scenario(call):
        assert (await call("checkpoint", text="Half", commit="HEAD"))["reference"] == sha

    monkeypatch.chdir(side)
    with_tools(machine, scenario)
    assert "Checkpoint [confirmed]: Half" in machine.briefing()
    assert machine.json("stale") == {"items": [], "unchecked": []}
    machine.run("board", "add", "Finish", "--finding", "f", "--done-when", "d")
    machine.project = main
    monkeypatch.chdir(main)
    git(main, "worktree", "remove", side)
    machine.hook("SessionEnd", cwd=str(side))
    machine.settle()
    (point,) = machine.json("resume")["points"]
    assert point["task"]["text"] == "Finish" and not point["unreadable"]
    assert "automatic" in [one["kind"] for one in point["statements"]]


@pytest.mark.parametrize(
    ("url", "name"),
    [
        ("https://acme@dev.azure.com/acme/Web%20Shop/_git/api", AZURE),
        ("git@ssh.dev.azure.com:v3/acme/Web%20Shop/api", AZURE),
        ("ssh://git@ssh.dev.azure.com:22/v3/acme/Web Shop/api", AZURE),
        ("https://acme.visualstudio.com/DefaultCollection/Web%20Shop/_git/api", AZURE),
        ("acme@vs-ssh.visualstudio.com:v3/acme/Web%20Shop/api", AZURE),
        ("https://dev.azure.com/acme/_git/api", "dev.azure.com/acme/api/_git/api"),
        ("https://acme.visualstudio.com/_git/api", "dev.azure.com/acme/api/_git/api"),
        ("https://me@code.example.org:8443/scm/WEB/api.git", "code.example.org/web/api"),
        ("https://code.example.org/bitbucket/scm/~me/api.git", "code.example.org/~me/api"),
        ("ssh://git@code.example.org:7999/web/api.git", "code.example.org/web/api"),
        ("ssh://git@altssh.bitbucket.org:443/web/api.git", "bitbucket.org/web/api"),
        ("https://gitlab.com/scm/web/api.git", "gitlab.com/scm/web/api"),
    ],
)
def test_each_spelling_and_its_stored_id_give_one_name(home, url, name):
    assert remotes.name_of(url) == remotes.canonical(remotes.as_written(url)) == name
    assert remotes.canonical(name) == name


def test_an_ssh_alias_is_resolved_as_ssh_would(home):
    main = "Include conf.d/*\nHost *-work !not-work\n  HostName=github.com\n"
    main += "Host git.example.org nas\n HostName 10.0.0.5"
    write_notes(
        home,
        {
            ".ssh/config": main,
            ".ssh/conf.d/a": 'host Azure\r\n\thostname "ssh.dev.azure.com" # x\r\n',
        },
    )
    assert remotes.name_of("git@github.com-work:team/shop.git") == "github.com/team/shop"
    assert remotes.name_of("azure:v3/acme/Web%20Shop/api") == AZURE
    for host in ("not-work", "git.example.org", "nas"):
        assert remotes.name_of(f"ssh://git@{host}/team/shop") == f"{host}/team/shop"
    assert remotes.name_of("https://my-work/team/shop") == "my-work/team/shop"


def record(project_id, machine, **links):
    return activity.empty({"id": project_id, "name": "shop", **links}, machine)


def test_records_under_other_spellings_join_and_forks_do_not(home, vault):
    write_notes(vault, {".radar/vault.toml": ""})
    stored = [
        record("dev.azure.com/v3/acme/web%20shop/api", "a"),
        record("acme.visualstudio.com/web%20shop/_git/api", "b"),
        record("work/team/shop", "c", root="root-1"),
        record("example.org/team/shop", "d", root="root-1"),
        record("example.org/fork/shop", "e", root="root-1"),
        record("nas/team/shop", "f", root="root-2"),
    ]
    write_notes(
        vault,
        {activity.path_of(one["project"]["id"], one["machine"]): json.dumps(one) for one in stored},
    )

    def machines(own):
        return sorted(
            one["machine"] for one in activity_files.around(marker.reach(str(vault)), own)[0]
        )

    assert machines(record(AZURE, "z")) == ["a", "b", "z"]
    assert machines(record("example.org/team/shop", "z")) == ["c", "d", "z"]


def test_a_project_registered_under_an_alias_keeps_its_id_and_joins_its_host(shop, home):
    git(shop, "remote", "set-url", "origin", "git@work:team/shop.git")
    (source,) = pin.prepare(Context.of("").but(folder=str(shop)), ["app.py"])
    registry.add(str(shop))
    write_notes(home, {".ssh/config": "Host work\n HostName example.org\n"})
    assert registry.add(str(shop))["id"] == "example.org/team/shop"
    (project,) = map(identity.current, registry.registered(settings()))
    assert (project["id"], identity.latest_id(project)) == (
        "work/team/shop",
        "example.org/team/shop",
    )
    assert verdict(source) == "stands"


def test_a_shallow_clone_is_its_origins_project(home, tmp_path):
    first = commit(tmp_path / "my origin", {"a": "1"})
    last = commit(tmp_path / "my origin", {"a": "2"})
    git(tmp_path, "clone", "--depth=1", (tmp_path / "my origin").as_uri(), "shallow")
    path = str(tmp_path / "shallow")
    assert repositories.identity(path) == f"root-{first[:12]}"
    project = identity.current({"id": f"root-{last[:12]}", "name": "shop", "path": path})
    united = unite.united([record(f"root-{last[:12]}", "a"), activity.empty(project, "a")])
    assert {one["project"]["id"] for one in united} == {f"root-{first[:12]}"}
    (tmp_path / "my origin").rename(tmp_path / "away")
    assert "shallow" in registry.add(path)["warnings"][0]


def test_a_repository_that_git_distrusts_is_named_and_gets_no_other_id(machine):
    commit(machine.project, {"a.py": "1"})
    foreign = {"GIT_TEST_ASSUME_DIFFERENT_OWNER": "1"}
    assert "safe.directory" in machine.run("project", "add", ".", env=foreign, code=3).stderr
    assert machine.json("project", "list")["projects"] == []
    machine.run("project", "add", ".")
    assert "safe.directory" in machine.run("resume", env=foreign).stdout


def said(kind, text, at, **more):
    return Statement(kind, text, "agent", text, *AGENT, at, "alpha", **more)


def point_of(found, now):
    return resume_point.build(
        Project("shop", "shop", statements=sorted(found, key=lambda one: -one.at)), now, 10
    )


@pytest.mark.parametrize("now", [None, 100 * DAY, 200 * DAY])
def test_the_checkpoint_written_last_wins_whatever_the_clocks_said(now):
    ahead = said("checkpoint", "ahead", 130 * DAY)
    elsewhere = said(
        "checkpoint", "elsewhere", 100 * DAY, follows=clocks.dated_later([ahead], 100 * DAY)
    )
    point = point_of([ahead, elsewhere], now)
    assert point["checkpoint"]["text"] == point["last_activity"]["text"] == "elsewhere"
    written = [ahead.dump(), said("checkpoint", "behind", DAY).dump()]
    stored = activity.parse(json.dumps({**record("shop", "a"), "checkpoints": written}).encode())
    assert (
        point_of([Statement(**one) for one in stored["checkpoints"]], now)["checkpoint"]["text"]
        == "behind"
    )


def test_a_future_date_is_flagged_and_keeps_nothing_fresh():
    session, work = (
        said("automatic", "A session ended", 130 * DAY),
        said("work", "Edits", 70 * DAY, state="running"),
    )
    point = point_of([session, work], 100 * DAY)
    assert clocks.FLAG in point["statements"][-1]["detail"] and point["factors"]["recent"] < 0.01
    assert (point["last_activity"]["text"], point["work"]["status"]) == ("Edits", "stale")


def test_a_commit_or_receipt_from_the_future_takes_the_time_of_its_arrival(shop, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("GIT_COMMITTER_DATE", "@99999999999999 +0000")
        commit(shop, {"a": "1"}, "Misdated")
    commit(shop, {"a": "2"}, "Later")
    found, _ = git_collector.collect(str(shop), "alpha")
    assert [one.text for one in found[:2]] == ["Later", "Misdated"] and clocks.FLAG in found[
        1
    ].detail
    assert max(one.at for one in found) <= time.time()
    failed = orders.statement(
        {"id": 1, "title": "T", "status": "failed", "at": "2099-01-01"}, "a", 2e9
    )
    done = orders.statement({"id": 2, "title": "T", "status": "done", "at": "2026-01-01"}, "a", 2e9)
    assert [one.state for one in orders.kept([failed, done])] == ["cleared", "done"]


@pytest.mark.parametrize("odd", ["\u2028", "\x85", "\x0c", "\x1c", "\r"])
def test_only_git_says_where_a_commit_ends(shop, odd):
    git(shop, "config", "i18n.logOutputEncoding", "UTF-16")
    git(shop, "commit", "--quiet", "--allow-empty", "-m", f"Grüße{odd}für alle")
    found, _ = git_collector.collect(str(shop), "alpha")
    assert [one.text for one in found if one.kind == "commit"] == ["Grüße für alle", "change"]


@pytest.mark.skipif(os.name == "nt", reason="Windows allows no such names")
@pytest.mark.parametrize("name", ["a\nb.py", "a\u2028b.py", "Bu\u0308ro.py", ":(top)*.py"])
def test_a_file_with_an_odd_name_can_be_cited(shop, name):
    write_notes(shop, {name: "text\n"})
    assert verdict(pin.prepare(Context.of("").but(folder=str(shop)), [name])[0]) == "stands"


@pytest.mark.parametrize(
    "damage",
    [
        {"known_commits": None},
        {"unreadable": 5},
        {"confirmed": [[]]},
        {"seen": [{**said("x", "y", 1).dump(), "commit": []}]},
    ],
)
def test_a_damaged_record_is_named_and_the_others_are_read(home, vault, damage):
    files = {
        ".radar/vault.toml": "",
        activity.path_of("shop", "a"): json.dumps(record("shop", "a") | damage),
        activity.path_of("shop", "b"): json.dumps(record("shop", "b")),
        f"{activity.FOLDER}/{local.key('blog')}": "a file in a folder's place",
    }
    records, unreadable = activity_files.read(marker.reach(str(write_notes(vault, files))))
    assert [one["machine"] for one in records] == ["b"] and len(unreadable) == 2
