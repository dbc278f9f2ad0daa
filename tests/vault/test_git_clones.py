"""Two clones whose machines work on different notes merge without a conflict."""

import json
import time

import pytest
from support.git import commit, git
from support.machine import write_notes

from radar_hooks.core.actor import Actor
from radar_hooks.index.build import indexer
from radar_hooks.knowledge.capture.import_memory import import_memory, imported
from radar_hooks.knowledge.notes.moves.move import move_notes
from radar_hooks.knowledge.notes.mute import mute, unmute
from radar_hooks.operations.upkeep import janitor, janitor_report, status_page
from radar_hooks.vault import marker, migrating, muted, reports
from radar_hooks.vault.context import Context
from radar_hooks.vault.writing.writer import Writer

START = {
    ".gitignore": ".radar/locks/\n.radar/recent/\n.radar-*.tmp\n",
    ".radar/vault.toml": "format = 1\n",
    ".radar/muted.txt": "old.md\n",
    ".radar/janitor.json": json.dumps({"inbox": {"2020-01-01": 7}, "repairs": ["2020-01-01 r.md"]}),
    "old.md": "Old.\n",
    "alpha.md": "[[gone-a]]\n",
    "beta.md": "[[gone-b]]\n",
}


def work(folder, machine):
    writer = Writer(Context.of(folder, Actor("claude", machine)), time.time(), machine * 4)
    migrating.migrate(writer.vault)
    mute(writer, machine)
    if machine == "alpha":
        unmute(writer, "old")
        write_notes(folder, {"inbox/more.md": "More.\n"})
    move_notes(writer, [machine], ["filed"], True)
    import_memory(writer, "claude", "~/MEMORY.md", "", "Memory", f"On {machine}.", "2024-05-14")
    janitor.run(writer)
    status_page.publish(writer, {"days": []})
    reports.publish(writer, "reports/project-shop-9c937b.md", "shop", [f"- Work on {machine}"])
    writer.rewrite(indexer.REDACTIONS, lambda _: writer.id.encode(), keep=False)
    writer.put(".radar/moving.json", {"moves": {}, "update_links": False, "rewrites": {machine: 0}})
    commit(folder, {})


@pytest.mark.parametrize("how", ["--no-rebase", "--rebase"])
def test_our_files_merge_and_keep_their_meaning(tmp_path, how):
    alpha, beta = tmp_path / "alpha", tmp_path / "beta"
    commit(alpha, START)
    git(tmp_path, "clone", alpha, beta)
    work(alpha, "alpha")
    work(beta, "beta")
    git(beta, "pull", how)
    vault = marker.reach(str(beta))
    assert muted.listed(vault) == ["filed/alpha.md", "filed/beta.md"]
    assert len(reports.generated(vault)) == 3
    for machine in ("alpha", "beta"):
        assert [one["origin"] for one in imported(Context.of(beta), machine, ["claude"])] == [
            "~/MEMORY.md"
        ]
    assert janitor_report.inbox_sizes(vault)["2020-01-01"] == 7
    assert "2020-01-01 r.md" in (beta / "reports/janitor.md").read_text()
    mute(Writer(Context.of(vault.root, Actor("claude", "beta")), time.time(), "1" * 16), "old")
    assert "old.md" in muted.listed(vault)


def test_a_persons_own_rules_for_git_stay_and_win(tmp_path):
    write_notes(tmp_path, {**START, "reports/.gitattributes": "* merge=ours"})
    writer = Writer(Context.of(tmp_path, Actor("claude", "alpha")), time.time(), "0" * 16)
    for _ in range(2):
        reports.publish(writer, "reports/janitor.md", "Janitor", [])
    rules = (tmp_path / "reports/.gitattributes").read_text()
    assert rules.count("janitor.md") == 1 and rules.endswith("\n* merge=ours")
