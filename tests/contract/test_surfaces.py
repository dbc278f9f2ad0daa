"""What was written against the release keeps working."""

import os

import pytest
import reference
from support.machine import CLI

from contract import outside, tour
from contract.promises import breaks, released

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the release was recorded on POSIX")


def test_commands_keep_their_arguments_and_options(tmp_path):
    machine = outside.new_machine(tmp_path / "home", "alpha", CLI)
    assert breaks(released("commands"), outside.command_tree(machine)) == []


@pytest.mark.slow
def test_a_day_of_use_keeps_its_promises_and_matches_the_reference(tmp_path):
    machine = outside.new_machine(tmp_path / "home", "alpha", CLI)
    surfaces = tour.take(machine, tmp_path / "vault")
    found = []
    for name, surface in surfaces.items():
        found += [f"{name}: {one}" for one in breaks(released(name), surface)]
    assert not found, "\n".join(found)
    page = reference.PAGE.read_text(encoding="utf-8")
    assert page == reference.render(surfaces["answers"]), "run scripts/reference.py"


def test_the_recording_holds_every_json_command_and_every_exit_code():
    answers = released("answers")
    with_json = {
        name for name, one in released("commands").items() if "--json as a flag" in one["offers"]
    }
    assert with_json <= {"radar-hooks " + name.partition(" (")[0] for name in answers}
    offers = {offer for one in answers.values() for offer in one["offers"]}
    assert {f"exit code {code}" for code in range(4)} <= offers
