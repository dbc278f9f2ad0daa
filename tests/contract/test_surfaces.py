"""What was written against the release keeps working."""

import os

import pytest
from support.machine import CLI, write_notes

from contract import outside, tour
from contract.promises import breaks, released

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the release was recorded on POSIX")


def test_commands_keep_their_arguments_and_options(tmp_path):
    machine = outside.new_machine(tmp_path / "home", "alpha", CLI)
    assert breaks(released("commands"), outside.command_tree(machine)) == []


def test_a_day_of_use_shows_the_same_exit_codes_keys_and_installed_commands(tmp_path, word_table):
    machine = outside.new_machine(tmp_path / "home", "alpha", CLI)
    write_notes(machine.cache, word_table)
    found = []
    for name, surface in tour.take(machine, tmp_path / "vault").items():
        found += [f"{name}: {one}" for one in breaks(released(name), surface)]
    assert not found, "\n".join(found)


def test_the_recording_holds_every_json_command_and_every_exit_code():
    answers = released("answers")
    with_json = {
        name for name, one in released("commands").items() if "--json as a flag" in one["offers"]
    }
    assert with_json <= {"radar-hooks " + name.partition(" (")[0] for name in answers}
    offers = {offer for one in answers.values() for offer in one["offers"]}
    assert {f"exit code {code}" for code in range(4)} <= offers
