"""What is said to be on this machine alone."""

import pytest
from support.git import commit, git

from radar_hooks.handover.projects import resume_point, rows
from radar_hooks.handover.projects.collectors.git import collect
from radar_hooks.handover.projects.merge import Project, merge
from radar_hooks.vault import create
from radar_hooks.vault.context import Context

LINES = "".join(f"line {number}\n" for number in range(9))


@pytest.fixture
def seed(tmp_path, monkeypatch):
    """Someone else's clone of the server."""
    for name in ("HOME", "USERPROFILE", "LOCALAPPDATA"):
        monkeypatch.setenv(name, str(tmp_path / "own home"))
    commit(tmp_path / "seed", {"app.py": LINES})
    git(tmp_path, "clone", "--bare", "seed", "server.git")
    git(tmp_path / "seed", "remote", "add", "origin", tmp_path / "server.git")
    return tmp_path / "seed"


def clone(seed, *options):
    git(seed.parent, "clone", *options, (seed.parent / "server.git").as_uri(), "work")
    return seed.parent / "work"


def said(folder):
    found, _ = collect(str(folder), "alpha")
    return [(one.status, one.text.partition(":")[0]) for one in found if one.state == "open"]


def test_every_branch_counts_and_a_detached_head(seed):
    work = clone(seed)
    git(work, "checkout", "-b", "refunds")
    commit(work, {"form.py": "1"})
    git(work, "checkout", "--detach", "main")
    commit(work, {"mail.py": "1"})
    assert sorted(said(work)) == [
        ("confirmed", "1 unpushed commit on HEAD (no branch), only on alpha"),
        ("confirmed", "1 unpushed commit on refunds, only on alpha"),
    ]


def test_a_fetched_pull_request_is_not_ours(seed):
    work = clone(seed)
    commit(seed, {"form.py": "1"})
    git(seed, "push", "origin", "HEAD:refs/pull/1/head")
    git(work, "fetch", "origin", "pull/1/head:review")
    git(work, "fetch")
    assert said(work) == []


@pytest.mark.parametrize("option", ["--bare", "--single-branch", "--depth=1"])
def test_a_clone_that_records_no_pushes_confirms_none_missing(seed, option):
    work = clone(seed, option)
    git(work, "worktree", "add", "-b", "refunds", "../refunds")
    tree = seed.parent / "refunds"
    assert said(work) == said(tree) == []
    commit(tree, {"form.py": "1"})
    assert said(work) == [("unverified", "1 commit on refunds, possibly unpushed")]
    git(tree, "push", (seed.parent / "server.git").as_uri(), "refunds")
    git(tree, "fetch", "origin", "refunds")
    assert said(work) == []


@pytest.mark.parametrize("how", ["squash", "rebase", "squash after an update"])
def test_work_that_was_merged_under_other_hashes_is_pushed(seed, how):
    work = clone(seed)
    git(work, "checkout", "-b", "refunds")
    commit(work, {"app.py": LINES + "form\n"})
    commit(work, {"mail ü.py": "1", "logo.bin": "\0one"})
    commit(seed, {"app.py": "first\n" + LINES})
    git(seed, "push", "origin", "main")
    if how == "squash after an update":
        git(work, "pull", "--no-rebase", "--no-edit", "origin", "main")
    git(work, "push", "-u", "origin", "refunds")
    git(seed, "fetch")
    if how == "rebase":
        git(seed, "cherry-pick", "main..origin/refunds")
    else:
        git(seed, "merge", "--squash", "origin/refunds")
        git(seed, "commit", "-m", "Refunds")
    commit(seed, {"mail ü.py": "2"})
    git(seed, "push", "origin", "main", ":refunds")
    git(work, "fetch", "--prune")
    assert said(work) == []
    commit(work, {"logo.bin": "\0two"})
    assert said(work) == [("confirmed", "1 unpushed commit on refunds, only on alpha")]


def test_uncommitted_work_of_every_machine_has_a_row(seed):
    found = []
    for machine in ("alpha", "beta"):
        (seed / f"{machine}.py").write_text("1")
        found += [one for one in collect(str(seed), machine)[0] if one.state == "running"]
    point = resume_point.build(Project("shop", "shop", statements=found), None, 60)
    assert {row.statement["machine"] for row in rows.rows(point)} == {"alpha", "beta"}
    assert len(point["uncommitted"]) == len(rows.rows(point)) == 2


def test_a_commit_that_two_machines_hold_is_not_confirmed_as_only_on_each(seed, vault):
    work = clone(seed)
    commit(work, {"form.py": "1"})
    records = [
        {
            "project": {"id": "shop", "name": "shop"},
            "seen": [one.dump() for one in collect(str(work), machine)[0]],
            **{key: [] for key in ("checkpoints", "ingested", "unreadable", "known_commits")},
            "confirmed": [],
        }
        for machine in ("alpha", "beta")
    ]
    create.prepare(str(vault), create=False, dry_run=False)
    [project], _ = merge(Context.of(vault).vault, records, {})
    unpushed = [one for one in project.statements if one.state == "open"]
    assert [(one.status, one.detail) for one in unpushed] == [
        ("conflicted", "the same commit is on beta too"),
        ("conflicted", "the same commit is on alpha too"),
    ]
