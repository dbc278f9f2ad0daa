import json
import shutil

import pytest
from support.git import commit, git
from support.machine import snapshot


def repository(machine, name, remote=True):
    folder = machine.home / name
    folder.mkdir()
    commit(folder, {"a.py": name}, f"Begin the {name}")
    if remote:
        git(folder, "remote", "add", "origin", f"https://example.org/team/{name}.git")
    return folder


def converse(machine, folder, events=("SessionStart", "SessionEnd")):
    transcript = machine.home / "transcript.jsonl"
    turns = [("user", "Please repair the wombat feeder."), ("assistant", "The feeder works again.")]
    entries = [{"type": role, "message": {"role": role, "content": said}} for role, said in turns]
    transcript.write_text("".join(json.dumps(entry) + "\n" for entry in entries))
    for event in events:
        machine.hook(event, cwd=str(folder), transcript_path=str(transcript))
        machine.settle()


def shown(machine):
    return {point["project"] for point in machine.json("resume")["points"]}


def registered(machine):
    return {project["name"] for project in machine.json("project", "list")["projects"]}


def ask(machine, folder):
    return machine.hook("UserPromptSubmit", prompt="Where was I?", cwd=str(folder)).stdout.decode()


@pytest.mark.parametrize("remote", [True, False])
def test_a_known_repository_stays_out_of_the_vault_until_a_checkpoint(
    machine, second_machine, vault, remote
):
    machine.run("config", "share_chat", "true")
    folder = repository(machine, "aviary", remote)
    (folder / "perch.py").write_text("new")
    converse(machine, folder)
    machine.run("sync")
    machine.run("janitor")
    assert "perch.py" in ask(machine, folder) and "wombat" in ask(machine, folder)
    assert "project add" in "".join(machine.json("resume", "aviary")["unregistered"].values())
    assert not [path for path, data in snapshot(vault).items() if b"aviary" in data.lower()]
    assert not shown(second_machine)

    machine.run("checkpoint", "Perches stand", "--project", "aviary")
    assert shown(second_machine) == {"aviary"}
    assert not machine.json("resume")["unregistered"]


def test_a_session_that_never_ends_counts_and_a_deleted_clone_does_not(machine):
    folder = repository(machine, "aviary")
    converse(machine, folder, ["SessionStart"])
    assert shown(machine) == {"aviary"}
    shutil.move(folder, machine.home / "elsewhere")
    assert not shown(machine)


def test_a_worktree_that_is_gone_by_the_end_counts_for_its_repository(machine):
    folder = repository(machine, "aviary")
    worktree = machine.home / "side"
    git(folder, "worktree", "add", str(worktree))
    converse(machine, worktree, ["SessionStart"])
    git(folder, "worktree", "remove", str(worktree))
    converse(machine, worktree, ["SessionEnd"])
    assert "wombat" in ask(machine, folder)


def test_the_last_chat_outlasts_a_new_remote(machine):
    folder = repository(machine, "aviary", remote=False)
    converse(machine, folder)
    git(folder, "remote", "add", "origin", "https://example.org/team/aviary.git")
    converse(machine, folder, ["SessionStart"])
    assert "wombat" in ask(machine, folder) and "wombat" in ask(machine, machine.home)


def test_the_setting_turns_it_off(machine):
    converse(machine, repository(machine, "aviary"))
    machine.run("config", "find_projects", "false")
    converse(machine, repository(machine, "burrow"))
    assert not shown(machine)
    machine.run("config", "find_projects", "true")
    assert shown(machine) == {"aviary"}


def test_a_clone_of_a_shared_project_joins_it_unless_it_was_removed(machine, second_machine):
    machine.run("project", "add", str(repository(machine, "aviary")), "--name", "Birds")
    machine.run("sync")
    clone = repository(second_machine, "aviary")
    (clone / "perch.py").write_text("new")
    converse(second_machine, clone)
    assert registered(second_machine) == {"Birds"}
    assert "perch.py" in json.dumps(machine.json("resume"))
    second_machine.run("project", "remove", "Birds")
    converse(second_machine, clone)
    assert not registered(second_machine)


def test_a_fork_or_a_private_copy_joins_nothing(machine, second_machine):
    original = repository(machine, "aviary")
    machine.run("project", "add", str(original))
    machine.run("sync")
    fork = shutil.copytree(original, second_machine.home / "fork")
    git(fork, "remote", "set-url", "origin", "https://example.org/me/aviary.git")
    private = shutil.copytree(original, second_machine.home / "private")
    git(private, "remote", "remove", "origin")
    converse(second_machine, fork)
    converse(second_machine, private)
    assert len(second_machine.json("resume")["unregistered"]) == 2
    assert not registered(second_machine)


def test_outside_a_project_the_question_gets_the_latest_of_all_machines(machine, second_machine):
    for name in ("aviary", "burrow", "coop"):
        converse(machine, repository(machine, name))
    elsewhere = repository(second_machine, "den")
    second_machine.run("checkpoint", "Dug out", "--project", str(elsewhere))
    answer = ask(machine, machine.home)
    assert answer.index("Where den") < answer.index("Where coop") < answer.index("Where burrow")
    assert "aviary" not in answer
    assert "coop" not in ask(machine, repository(machine, "eyrie"))
