"""Two clones of a bare repository, each on a machine of its own."""

import os
import subprocess

import pytest
from support.machine import InProcessMachine, write_notes

from radar_hooks.handover.board import add
from radar_hooks.knowledge.git import pulling, replacing
from radar_hooks.operations import git_sync
from radar_hooks.runtime import spawn
from radar_hooks.vault.context import Context
from radar_hooks.vault.drive import renaming
from radar_hooks.vault.writing.writer import Writer

LOG = "# Log\n\nThe first entry.\n\nA middle part.\n\nThe last entry.\n"
PERSON = ("-c", "user.name=Person", "-c", "user.email=person@example.org")


def git(folder, *args, code=0):
    done = subprocess.run(["git", *PERSON, "-C", folder, *args], capture_output=True, text=True)
    assert done.returncode == code, done.stderr
    return done.stdout.strip()


class Shared:
    def __init__(self, top):
        self.top = top
        self.origin = top / "origin.git"
        self.below = ""

    def start(self, files=None, below=""):
        self.below = below
        seed = self.top / "seed"
        write_notes(seed / below, {"log.md": LOG, **(files or {})})
        git(seed, "init", "-qb", "main")
        git(seed, "add", ".")
        git(seed, "commit", "-qm", "First")
        git(self.top, "clone", "-q", "--bare", seed, self.origin)
        return self

    def machine(self, name, *settings, option="--git-sync"):
        machine = InProcessMachine(self.top / name, name)
        machine.clone = machine.home / "Meine Notizen ä"
        git(self.top, "clone", "-q", *settings, self.origin, machine.clone)
        machine.vault = machine.clone / self.below
        machine.install(machine.vault, option)
        return machine

    def pair(self, *settings):
        machines = self.machine("alpha", *settings), self.machine("beta", *settings)
        for machine in machines:
            machine.run("sync")
        return machines

    def history(self):
        return git(self.origin, "log", "--all", "-p", "--text")

    def text(self, path):
        return git(self.origin, "show", f"main:{path}")


@pytest.fixture
def shared(tmp_path, fresh_machine):
    return Shared(tmp_path)


@pytest.fixture
def only_by_hand(monkeypatch):
    """Leave out the sync that follows each write."""
    start = spawn.background
    monkeypatch.setattr(
        spawn, "background", lambda job, *args: None if job == "git" else start(job, *args)
    )


def edit(file, old, new):
    file.write_bytes(file.read_bytes().replace(old.encode(), new.encode()))


def git_checks(machine):
    checks = machine.json("doctor", code=None)["checks"]
    return [(check["ok"], check["detail"]) for check in checks if check["name"] == "git"]


def test_a_write_is_pushed_by_itself_and_recalled_after_the_next_start(shared):
    alpha, beta = shared.start().pair()
    alpha.add("Switch", "The switch QX-4411 is in rack nine.")
    beta.briefing()
    assert "rack nine" in beta.ask("which rack holds the switch QX-4411?")
    assert git(alpha.clone, "status", "--porcelain") == ""
    assert git(shared.origin, "log", "-1", "--format=%an") == "radar-hooks"
    assert git_checks(beta) == [(True, "level with its remote")]


@pytest.mark.parametrize("below", ["", "docs/my notes"])
@pytest.mark.parametrize("autocrlf", ["false", "true"])
def test_entries_of_both_stand_once_and_raise_no_alarm(shared, only_by_hand, below, autocrlf):
    alpha, beta = shared.start(below=below).pair("-c", f"core.autocrlf={autocrlf}")
    alpha.run("append", "log", stdin="From alpha.")
    beta.run("append", "log", stdin="From beta.")
    for machine in (alpha, beta, alpha):
        machine.run("sync")
    for machine in (alpha, beta):
        text = (machine.vault / "log.md").read_text()
        assert (text.count("From alpha."), text.count("From beta.")) == (1, 1)
        assert git(machine.clone, "status", "--porcelain") == ""
        assert "log.md" not in machine.briefing()


def test_an_entry_that_a_person_removed_elsewhere_is_no_clash(shared):
    alpha, beta = shared.start().pair()
    alpha.run("append", "log", stdin="Soon outdated.")
    beta.run("sync")
    (beta.vault / "log.md").write_text(LOG)
    git(beta.clone, "commit", "-qam", "Tidy")
    beta.run("sync")
    alpha.run("sync")
    assert (alpha.vault / "log.md").read_text() == LOG
    assert "clashed" not in alpha.briefing()


@pytest.mark.parametrize("place", ["The first entry.", "The last entry."])
def test_only_our_part_of_a_note_is_committed(shared, only_by_hand, place):
    alpha = shared.start().machine("alpha")
    note = alpha.vault / "log.md"
    edit(note, place, f"{place}\nDRAFT one")
    (alpha.vault / "new.md").write_text("DRAFT two\n")
    alpha.run("append", "log", stdin="Our entry.")
    alpha.run("append", "new", stdin="Ours too.")
    edit(note, "middle", "DRAFT three")
    before = note.read_bytes()
    alpha.run("sync")
    assert "Our entry." in shared.text("log.md")
    assert "DRAFT" not in shared.history()
    assert note.read_bytes() == before
    assert "uncommitted changes in 2 notes" in alpha.briefing()  # "Ours too." cannot leave


def test_a_draft_shows_in_doctor_but_not_in_the_briefing(shared):
    alpha = shared.start().machine("alpha")
    alpha.run("append", "log", stdin="Our entry.")
    edit(alpha.vault / "log.md", "middle", "DRAFT")
    (alpha.vault / "new.md").write_text("DRAFT\n")
    assert "Git:" not in alpha.briefing()
    assert git_checks(alpha) == [(True, "other machines lack the uncommitted changes in 2 notes")]


def test_staged_work_stays_staged_and_our_entry_follows_it(shared):
    alpha = shared.start().machine("alpha")
    edit(alpha.vault / "log.md", "middle", "STAGED")
    git(alpha.clone, "add", "log.md")
    alpha.run("append", "log", stdin="Our entry.")
    alpha.add("Other", "Another note.")
    assert "Another note." in shared.history()
    assert "STAGED" not in shared.history()
    assert git(alpha.clone, "diff", "--cached", "--name-only") == "log.md"
    git(alpha.clone, "commit", "-qm", "Mine")
    alpha.run("sync")
    assert shared.text("log.md").count("Our entry.") == 1


def test_a_move_takes_no_draft_along(shared):
    alpha = shared.start().machine("alpha")
    edit(alpha.vault / "log.md", "middle", "DRAFT")
    alpha.as_person("move", "log.md", "old/log.md")
    assert shared.text("old/log.md") == LOG.strip()
    assert git(alpha.clone, "status", "--porcelain") == "M old/log.md"


@pytest.mark.parametrize("autocrlf", ["false", "true"])
def test_a_pull_is_merged_into_drafts_which_stay_uncommitted(shared, only_by_hand, autocrlf):
    alpha, beta = shared.start().pair("-c", f"core.autocrlf={autocrlf}")
    alpha.run("append", "log", stdin="From alpha.")
    (alpha.vault / "today.md").write_text("# Today\n\nAlpha's day.\n")
    git(alpha.clone, "add", "today.md")
    git(alpha.clone, "commit", "-qm", "Today")
    alpha.run("sync")
    edit(beta.vault / "log.md", "middle", "DRAFT")
    (beta.vault / "today.md").write_text("# Today\n\nA DRAFT day.\n")
    beta.run("sync")
    for name, pulled in (("log.md", "From alpha."), ("today.md", "Alpha's day.")):
        text = (beta.vault / name).read_text()
        assert (text.count("DRAFT"), text.count(pulled)) == (1, 1)
    assert git(beta.clone, "diff", "--name-only", "origin/main") == "log.md\ntoday.md"
    assert git(beta.clone, "diff", "--cached") == ""
    assert "DRAFT" not in shared.history()


def test_an_editors_old_buffer_over_a_merged_draft_is_noticed(shared):
    alpha, beta = shared.start().pair()
    alpha.run("append", "log", stdin="From alpha.")
    edit(beta.vault / "log.md", "middle", "DRAFT")
    beta.run("sync")
    (beta.vault / "log.md").write_text(LOG.replace("middle", "LONGER DRAFT"))
    assert "log.md" in beta.briefing()


@pytest.mark.parametrize("is_staged", [False, True])
def test_a_pull_waits_for_a_draft_that_clashes_while_the_push_goes_on(shared, is_staged):
    alpha, beta = shared.start().pair()
    edit(alpha.vault / "log.md", "middle", "central")
    git(alpha.clone, "commit", "-qam", "Mine")
    alpha.add("Arrival", "It comes with the rest.")
    draft = LOG.replace("first" if is_staged else "middle", "DRAFT")
    (beta.vault / "log.md").write_text(draft)
    if is_staged:
        git(beta.clone, "add", "log.md")
    before = git(beta.clone, "status", "--porcelain")
    beta.add("Other", "From beta.")
    assert "uncommitted changes in log.md" in beta.run("sync", code=3).stderr
    assert "From beta." in shared.history()
    assert (beta.vault / "log.md").read_text() == draft
    assert git(beta.clone, "status", "--porcelain") == before


def test_a_pull_brings_every_kind_of_change(shared, only_by_hand):
    files = dict.fromkeys(["n/old/gone.md", "n/Case.md", "n/file", "n/run.sh", "code.py"], "Text\n")
    files["n/folder/in.md"] = "Inside\n"
    seed = shared.top / "seed"
    write_notes(seed, files)
    beta = shared.start(below="n").machine("beta")
    beta.run("sync")
    git(seed, "pull", "-q", shared.origin)
    git(seed, "rm", "-qr", "n/old", "n/file", "n/folder")
    git(seed, "mv", "n/Case.md", "n/case.md")
    write_notes(seed, {"n/file/new.md": "New\n", "n/folder": "Flat\n", "code.py": "More\n"})
    write_notes(seed, {"n/empty.md": "", "n/:ä b.md": "Odd\n"})
    (seed / "n/big.bin").write_bytes(bytes(6_000_000))
    (seed / "n/run.sh").chmod(0o755)
    (seed / "n/link.md").symlink_to("log.md")
    git(seed, "add", "-A")
    git(seed, "commit", "-qm", "All")
    git(seed, "push", "-q", shared.origin, "main")
    beta.run("sync")
    assert git(beta.clone, "rev-parse", "HEAD") == git(seed, "rev-parse", "HEAD")
    assert git(beta.clone, "status", "--porcelain") == ""
    assert not (beta.vault / "old").exists()
    assert not list((beta.vault / ".radar/recent").glob("*.old"))


def test_an_entry_follows_a_note_that_was_moved_elsewhere(shared, only_by_hand):
    alpha, beta = shared.start().pair()
    alpha.as_person("move", "log.md", "old/log.md")
    beta.run("append", "log", stdin="From beta.")
    alpha.run("sync")
    beta.run("sync")
    assert "From beta." in (beta.vault / "old/log.md").read_text()
    assert git(beta.clone, "status", "--porcelain") == ""


def test_a_pull_that_was_broken_off_is_finished_first(shared, only_by_hand, monkeypatch):
    alpha, beta = shared.start({"a.md": LOG}).pair()
    for note in ("a", "log"):
        alpha.run("append", note, stdin="Soon outdated.")
    alpha.run("sync")
    replace = replacing.replace

    def until_full(rescuer, *args):
        if rescuer.path == "log.md":
            raise OSError("the disk is full")
        return replace(rescuer, *args)

    with monkeypatch.context() as patch:
        patch.setattr(replacing, "replace", until_full)
        beta.run("sync", code=3)
    assert "Soon outdated." in (beta.vault / "a.md").read_text()
    (alpha.vault / "a.md").write_text(LOG)
    git(alpha.clone, "commit", "-qam", "Tidy")
    alpha.run("sync")
    beta.run("sync")
    assert (beta.vault / "a.md").read_text() == LOG
    assert git(beta.clone, "status", "--porcelain") == ""


def test_a_card_that_is_added_during_a_pull_is_committed(team, monkeypatch):
    alpha, beta, _ = team
    card = ("--finding", "old", "--done-when", "new")
    alpha.run("board", "add", "Of alpha", *card)
    alpha.run("sync")
    run = pulling.Pull.run

    def after_a_write(pull):
        monkeypatch.setattr(pulling.Pull, "run", run)
        add.add(Writer(Context.of(beta.vault), 1.8e9, "0123456789abcdef"), "Of beta", "old", "new")
        return run(pull)

    monkeypatch.setattr(pulling.Pull, "run", after_a_write)
    beta.run("sync")
    assert "Of beta" in git(beta.clone, "show", "origin/main:board.md")
    assert git(beta.clone, "status", "--porcelain") == ""


def test_a_real_conflict_waits_and_the_advice_ends_it(shared):
    alpha, beta = shared.start().pair()
    for machine, word in ((alpha, "left"), (beta, "right")):
        edit(machine.vault / "log.md", "middle", word)
        git(machine.clone, "commit", "-qam", word)
    alpha.run("sync")
    assert "pull --no-rebase" in beta.run("sync", code=3).stderr
    assert git(beta.clone, "status", "--porcelain") == ""
    assert "right" in (beta.vault / "log.md").read_text() and "left" in shared.text("log.md")
    assert "conflict in log.md" in beta.briefing()
    assert not git_checks(beta)[0][0]
    checks = beta.json("doctor", code=None)["checks"]
    assert all("pull --no-rebase" in one["fix"] for one in checks if one["name"] == "git")

    git(beta.clone, "pull", "--no-rebase", code=1)
    head = git(beta.clone, "rev-parse", "HEAD")
    beta.add("Meanwhile", "Written during the merge.")
    assert "merge is under way" in beta.run("sync", code=3).stderr
    assert git(beta.clone, "rev-parse", "HEAD") == head
    (beta.vault / "log.md").write_text(LOG.replace("middle", "agreed"))
    git(beta.clone, "commit", "-qam", "Mend")
    beta.run("sync")
    assert "agreed" in shared.text("log.md") and "during the merge" in shared.history()
    assert "Git:" not in beta.briefing()


def test_nothing_is_committed_on_a_detached_head(shared):
    alpha = shared.start().machine("alpha")
    git(alpha.clone, "switch", "-q", "--detach")
    alpha.add("Later", "It waits.")
    assert "no branch" in alpha.run("sync", code=3).stderr
    git(alpha.clone, "switch", "-q", "main")
    alpha.run("sync")
    assert "It waits." in shared.history()


def test_offline_writes_are_committed_and_sent_later(shared):
    alpha = shared.start().machine("alpha")
    away = shared.origin.rename(shared.top / "away")
    alpha.add("Train", "Written offline.")
    assert "unpushed" in alpha.briefing()
    away.rename(shared.origin)
    alpha.run("sync")
    assert "Written offline." in shared.history()


def test_a_branch_without_upstream_is_named(shared):
    alpha = shared.start().machine("alpha")
    git(alpha.clone, "branch", "--unset-upstream")
    assert "push -u" in alpha.run("sync", code=3).stderr


def test_a_push_that_another_overtakes_is_made_again(shared, only_by_hand):
    alpha, beta = shared.start().pair()
    git(beta.clone, "commit", "-q", "--allow-empty", "-m", "Quicker")
    hook = alpha.clone / ".git/hooks/pre-push"
    hook.write_text(f"#!/bin/sh\nunset GIT_DIR\ngit -C '{beta.clone}' push -q\nrm \"$0\"\n")
    hook.chmod(0o755)
    alpha.add("Slower", "It still arrives.")
    alpha.run("sync")
    assert "Quicker" in shared.history() and "It still arrives." in shared.history()


def test_history_that_was_cut_out_is_not_pushed_back(shared):
    alpha, beta = shared.start().pair()
    alpha.add("Leak", "The word is LEAKED.")
    beta.run("sync")
    git(alpha.clone, "push", "-qf", "origin", "HEAD~1:main")
    git(beta.clone, "fetch", "-q")
    beta.add("Later", "An honest note.")
    said = beta.run("sync", code=3).stderr
    assert "LEAKED" not in shared.history()
    git(beta.clone, "rebase", *said.partition(" rebase ")[2].partition("`")[0].split())
    beta.run("sync")
    assert "An honest note." in shared.history() and "LEAKED" not in shared.history()


def test_ignored_and_private_notes_stay_here(shared):
    settings = {".radar/vault.toml": 'format = 2\nignore = ["diary/"]\n', ".gitignore": "own/\n"}
    alpha = shared.start(settings).machine("alpha")
    paths = ("diary/HUSH.md", "own/HUSH.md", "HUSH.md")
    write_notes(alpha.vault, dict.fromkeys(paths, "# Day\n\nHUSH\n"))
    (alpha.vault / "HUSH.md").chmod(0o600)
    for path in paths:
        alpha.as_person("append", path, stdin="HUSH more")
        alpha.as_person("set", path, "status", "HUSH")
    alpha.run("set", "own/HUSH.md", "kind", "dated")
    alpha.run("correct", "own/HUSH.md", "--reason", "HUSH is wrong")
    alpha.run("janitor")
    alpha.run("sync")
    assert "HUSH" not in shared.history()
    git(alpha.clone, "add", "diary")
    git(alpha.clone, "commit", "-qm", "Mine")
    assert "ignored or private" in alpha.run("sync", code=3).stderr
    assert "HUSH" not in shared.history()


def test_a_persons_commit_outside_the_vault_is_not_pushed(shared):
    alpha = shared.start(below="notes").machine("alpha")
    (alpha.clone / "main.py").write_text("UNFINISHED\n")
    git(alpha.clone, "add", "main.py")
    git(alpha.clone, "commit", "-qm", "Code")
    assert "outside the vault" in alpha.run("sync", code=3).stderr
    assert "UNFINISHED" not in shared.history()


def test_no_password_is_asked_for(shared):
    alpha = shared.start().machine("alpha")
    asked = shared.top / "asked"
    program = shared.top / "ask"
    program.write_text(f"#!/bin/sh\ntouch '{asked}'\necho word\n")
    program.chmod(0o755)
    git(alpha.clone, "config", "core.askPass", program)
    asking = "printf 'protocol=https\\nhost=example.invalid\\n' | git credential fill >&2; false"
    git(alpha.clone, "config", "remote.origin.uploadpack", asking)
    assert "prompts disabled" in alpha.run("sync", code=3).stderr
    assert not asked.exists()


def test_without_the_option_we_only_tell(shared):
    alpha = shared.start().machine("alpha", option="--no-git-sync")
    beta = shared.machine("beta")
    assert git_checks(alpha) == [(False, "the vault is behind its remote")]
    alpha.add("Here", "It stays here.")
    assert "uncommitted changes in 1 note" in alpha.briefing()
    git(alpha.clone, "add", "inbox")
    git(alpha.clone, "commit", "-qm", "Mine")
    git(alpha.clone, "fetch", "-q")
    briefing = alpha.briefing()
    assert "1 unpushed commit" in briefing and "behind" in briefing
    alpha.run("sync")
    beta.run("sync")
    assert "It stays here." not in shared.history()


def test_an_added_vault_is_synced_too(shared, machine):
    shared.start()
    git(shared.top, "clone", "-q", shared.origin, "team")
    machine.as_person("vault", "add", "team", shared.top / "team", "--git-sync")
    machine.run("append", "team:log", stdin="For the team.")
    assert "For the team." in shared.text("log.md")
    assert len(machine.json("sync")["git"]) == 1


def test_a_folder_outside_git_is_refused(fresh_machine, vault):
    done = fresh_machine.run("install", "--vault", vault, "--host", "claude", "--git-sync", code=1)
    assert "no git repository" in done.stderr
    assert not fresh_machine.config.exists()


def test_the_briefing_learns_in_the_background_that_the_vault_is_behind(shared):
    alpha = shared.start().machine("alpha", option="--no-git-sync")
    shared.machine("beta")
    alpha.briefing()
    assert "behind its remote" in alpha.briefing()
    assert git(alpha.clone, "rev-list", "--count", "origin/main") == "1"


def test_a_secret_that_was_redacted_offline_never_leaves(shared):
    alpha = shared.start().machine("alpha")
    away = shared.origin.rename(shared.top / "away")
    alpha.run("append", "log", stdin="The door opens to SESAME-42 at night.")
    alpha.as_person("redact", "log", stdin="SESAME-42")
    away.rename(shared.origin)
    said = alpha.run("sync", code=3).stderr
    git(alpha.clone, "reset", *said.partition(" reset ")[2].partition("`")[0].split())
    git(alpha.clone, "commit", "-qm", "Notes")
    alpha.run("sync")
    assert "at night" in shared.history() and "SESAME-42" not in shared.history()


def test_a_save_by_rename_while_git_checks_out_stays_in_the_note(shared, only_by_hand):
    alpha, beta = shared.start({"a.md": LOG}).pair()
    for note in ("a", "log"):
        alpha.run("append", note, stdin="From alpha.")
    alpha.run("sync")
    saved = shared.top / "saved"
    saved.write_text(LOG.replace("middle", "SAVED"))
    # Git runs this filter after it has looked at all files, and before it writes log.md.
    with open(beta.clone / ".git/info/attributes", "a") as attributes:
        attributes.write("a.md filter=editor\n")
    editor = f"mv '{saved}' '{beta.vault}/log.md' 2>/dev/null; cat"
    git(beta.clone, "config", "filter.editor.smudge", editor)
    beta.run("sync")
    text = (beta.vault / "log.md").read_text()
    assert "SAVED" in text and "From alpha." in text


@pytest.mark.parametrize("by_rename", [False, True])
@pytest.mark.parametrize("is_removed", [False, True])
def test_a_save_in_the_last_instant_is_rescued(shared, monkeypatch, by_rename, is_removed):
    alpha, beta = shared.start().pair()
    if is_removed:
        alpha.as_person("move", "log.md", "moved.md")
    else:
        alpha.run("append", "log", stdin="From alpha.")
    note = beta.vault / "log.md"
    saved = shared.top / "saved" if by_rename else note
    module, name = (os, "rename") if is_removed else (renaming, "exchange")
    displace = getattr(module, name)

    def after_a_save(*files):
        if str(note) in files:
            monkeypatch.setattr(module, name, displace)
            saved.write_text("Saved too late.\n")
            saved.replace(note)
        return displace(*files)

    monkeypatch.setattr(module, name, after_a_save)
    beta.run("sync")
    (rescued,) = (beta.vault / ".radar/versions").rglob("*.rescued.bak")
    assert rescued.read_text() == "Saved too late.\n"
    assert "log.md" in beta.briefing()


def test_a_read_only_vault_is_only_pulled(shared, machine):
    alpha = shared.start().machine("alpha")
    team = shared.top / "team"
    git(shared.top, "clone", "-q", shared.origin, team)
    machine.as_person("vault", "add", "team", team, "--git-sync", "--read-only")
    alpha.run("append", "log", stdin="News.")
    git(team, "commit", "-q", "--allow-empty", "-m", "Mine")
    machine.run("sync")
    assert "News." in (team / "log.md").read_text()
    assert "Mine" not in shared.history()


def test_two_clones_of_an_empty_repository_meet(shared, only_by_hand):
    git(shared.top, "init", "-q", "--bare", "-b", "main", shared.origin)
    machines = [InProcessMachine(shared.top / name, name) for name in ("alpha", "beta")]
    for machine in machines:
        git(machine.home, "clone", "-q", shared.origin, "notes")
    for machine in machines:
        machine.install(machine.home / "notes", "--create", "--git-sync")
        machine.add(machine.home.name, f"Written on {machine.home.name}.")
    for machine in machines:
        machine.run("sync")
    assert "Written on alpha." in shared.history() and "Written on beta." in shared.history()


@pytest.fixture
def team(shared, only_by_hand):
    alpha, beta = shared.start().pair()
    card = alpha.json("board", "add", "Mount", "--finding", "old", "--done-when", "new")["id"]
    alpha.run("sync")
    beta.run("sync")
    return alpha, beta, card


def test_a_claim_pulls_first_and_pushes_at_once(team):
    alpha, beta, card = team
    assert not alpha.json("board", "claim", card)["warnings"]
    assert "claimed by alpha" in beta.run("board", "claim", card, code=1).stderr


def test_a_claim_that_loses_between_its_pull_and_its_push_is_refused(team, monkeypatch):
    alpha, beta, card = team
    alpha.run("board", "claim", card)
    exchanges = iter([lambda *_: "", git_sync.exchange])  # its pull came a moment too early
    monkeypatch.setattr(git_sync, "exchange", lambda *args: next(exchanges)(*args))
    assert "claimed by alpha meanwhile" in beta.run("board", "claim", card, code=1).stderr


def test_an_offline_claim_warns_and_gives_way_to_a_later_one_that_was_pushed(team):
    alpha, beta, card = team
    origin = git(alpha.clone, "remote", "get-url", "origin")
    git(alpha.clone, "remote", "set-url", "origin", f"{origin}-away")
    assert "may not see this claim" in alpha.run("board", "claim", card).stderr
    beta.run("board", "claim", card)
    git(alpha.clone, "remote", "set-url", "origin", origin)

    report = f"double claim: beta keeps {card}, and alpha must leave it"
    for machine in (alpha, beta):
        assert report in machine.run("sync").stderr
        assert machine.json("board", "list")["problems"] == [report]
    assert report in alpha.briefing()
    assert report not in beta.briefing()
    beta.run("board", "release", card)
    assert not beta.json("board", "list")["problems"]


@pytest.mark.parametrize("way", ["--rebase", "--no-rebase"])
def test_a_persons_own_pull_merges_entries_and_cards(team, way):
    alpha, beta, card = team
    for machine, name in ((alpha, "alpha"), (beta, "beta")):
        machine.run("append", "log.md", stdin=f"Entry of {name}.")
        machine.run("board", "note", card, f"Note of {name}.")
        git(machine.clone, "add", "-A")
        git(machine.clone, "commit", "-qm", "Mine")
    git(alpha.clone, "push")
    git(beta.clone, "pull", way)
    text = (beta.vault / "log.md").read_text() + (beta.vault / "board.md").read_text()
    for words in ("Entry of alpha.", "Entry of beta.", "Note of alpha.", "Note of beta."):
        assert text.count(words) == 1


def test_a_folder_that_is_ignored_on_one_clone_only_is_reported(shared):
    alpha = shared.start({"diary/monday.md": "Dear diary.\n"}).machine("alpha")
    edit(alpha.vault / ".radar/vault.toml", "ignore = []", 'ignore = ["diary/"]')
    alpha.run("sync")
    assert "vault.toml is uncommitted" in alpha.briefing()
    git(alpha.clone, "commit", "-qam", "Hide the diary")
    alpha.run("sync")
    assert git_checks(alpha) == [(True, "level with its remote")]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("committed", "saved"),
    [("utf-8", "cp1252"), ("utf-8", "utf-16"), ("cp1252", "utf-8"), ("utf-16", "utf-16")],
)
def test_entries_in_a_draft_are_committed_in_the_notes_encoding(
    shared, only_by_hand, committed, saved, newline
):
    text = "# Größe\n\nÜber Äpfel.\n\n## Log\n\nAlt.\n\n## Ende\n\nSchluss.\n"
    alpha = shared.start({"n.md": text.encode(committed)}).machine("alpha")
    draft = text.replace("Äpfel", "DRAFT").replace("\n", newline)
    (alpha.vault / "n.md").write_bytes(draft.encode(saved))
    alpha.run("append", "n", "--heading", "Log", stdin="Süß.")
    alpha.run("append", "n", stdin="Zuletzt schön.")
    alpha.run("sync")
    pushed = (shared.machine("beta").vault / "n.md").read_bytes().decode(committed)
    here = (alpha.vault / "n.md").read_text(saved)
    assert pushed == here.replace("DRAFT", "Äpfel")


@pytest.mark.parametrize("is_typing_on", [False, True])
def test_a_pull_that_is_taken_up_again_merges_a_draft_once(shared, only_by_hand, is_typing_on):
    alpha, beta = shared.start().pair()
    edit(alpha.vault / "log.md", "# Log\n", "# Log\n\n\nFrom alpha.\n")
    git(alpha.clone, "commit", "-qam", "More")
    alpha.run("sync")
    note = beta.vault / "log.md"
    edit(note, "# Log\n", "# Log\nDRAFT\n")
    (beta.clone / ".git/index.lock").touch()
    beta.run("sync", code=3)
    assert any("pull is unfinished" in detail for _, detail in git_checks(beta))
    if is_typing_on:
        edit(note, "middle", "later")
    (beta.clone / ".git/index.lock").unlink()
    beta.run("sync")
    text = note.read_text()
    assert (text.count("From alpha."), text.count("DRAFT")) == (1, 1)
    assert ("later" in text) == is_typing_on
    assert git(beta.clone, "status", "--porcelain") == "M log.md"


def test_a_draft_that_could_not_be_replaced_gets_the_pull_later(shared, only_by_hand, monkeypatch):
    alpha, beta = shared.start().pair()
    alpha.run("append", "log", stdin="From alpha.")
    alpha.run("sync")
    note = beta.vault / "log.md"
    edit(note, "middle", "DRAFT")

    def full(*args):
        raise OSError("the disk is full")

    with monkeypatch.context() as patch:
        patch.setattr(replacing, "replace", full)
        beta.run("sync", code=3)
    edit(note, "DRAFT", "LONGER DRAFT")
    beta.run("sync")
    assert (note.read_text().count("From alpha."), note.read_text().count("LONGER")) == (1, 1)
