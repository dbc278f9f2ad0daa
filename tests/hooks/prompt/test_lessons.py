"""A correction, a rule, a decision and "remember this" each bring a line that asks for a note."""

import random

import pytest
from support.machine import write_notes

from radar_hooks.hooks.prompt import lessons, typed
from radar_hooks.index.language import prompt

RULE = "Never edit the invoice templates by hand"


def read(said):
    return lessons.Lesson(typed.text(said))


@pytest.mark.parametrize(
    "said",
    [
        "Remember this: 10.0.0.1:8080",
        "The port is 81. Please remember that.",
        "Could you remember this for next time?",
        "Keep in mind that staging is shared",
        "save that to your memory",
        "Merk dir das!",
        "bitte merke dir, dass der Port 81 ist",
        "Kannst du dir das bitte merken?",
        "Halte das bitte mal fest",
        "Denk daran, dass die NAS nachts schläft",
        "Schreib das ins Gedächtnis",
        "Behalt das im Hinterkopf",
    ],
)
def test_requests_to_remember(said):
    assert read(said).is_requested


@pytest.mark.parametrize(
    "said",
    [
        RULE,
        "No, use pnpm",
        "Don\u2019t use `git push -f` here",
        "From now on the changelog is in English",
        "You're working in the wrong checkout",
        "We decided on SQLite",
        "Nein, nimm uv statt pip",
        "Ab jetzt werden Migrationen zuerst getestet",
        "Wir haben uns für Postgres entschieden",
        "Du sollst nicht auf main pushen",
        "Next time run the linter first",
        "Okay, we'll go with Caddy",
        "Option 2 it is",
        "Frag immer nach, bevor du etwas löschst",
        "Du hättest vorher sichern müssen",
        "Lass uns Caddy nehmen",
        "Ok dann bitte nie ohne Backup migrieren",
        "```\nboom\n```\nYou should never run that on production",
        "Some words first. " * 200 + RULE,
    ],
)
def test_corrections_rules_and_decisions(said):
    assert read(said).is_taught


@pytest.mark.parametrize(
    "said",
    [
        "Do you remember this bug?",
        "I can't remember that port",
        "Remember that bug from May?",
        "Can you remember that bug from May?",
        "add a remember me checkbox",
        "Ich kann mir das nicht merken",
        "Speichere die Liste als CSV",
        "Never mind, go on",
        "No, thanks",
        "The upload never finishes",
        "Change the restart policy to always",
        "Don't commit yet",
        "You're right in that case",
        "Should we always use tabs?",
        "Haben wir uns schon entschieden?",
        "Lass uns die Logs ansehen",
        "I hate to say it, the build is red",
        "Ok never mind",
        f'Translate "Stop. {RULE}" into French',
        f"Was heißt „Achtung, {RULE}“",
        f"> {RULE}",
        f"```\n{RULE}\n```",
        "```\nRemember this\n```",
        f"warning: {RULE}",
        f"12:00:01 sync: {RULE}",
        f"Implement this plan:\n\n# Plan\n\n{RULE}",
        f"<system-reminder>\n{RULE}\n</system-reminder> go on",
    ],
)
def test_questions_tasks_and_pasted_text_bring_nothing(said):
    lesson = read(said)
    assert not lesson.is_taught
    assert not lesson.is_requested


def test_no_text_inside_a_fence_counts():
    chance = random.Random(1)
    pieces = [RULE, "merk dir das", "\n", ". ", '"', "?", "^", "$", "„", "x" * 700]
    for _ in range(200):
        noise = "".join(chance.choices(pieces, k=8))
        read(noise)
        assert not read(f"look:\n```\n{noise}\n```").sentences


def test_the_setting_silences_reminders_but_not_an_answer_to_a_request(machine):
    line = machine.ask(RULE)
    assert "`add`" in line and "`when`" in line and "\n" not in line
    assert not machine.ask(line)
    machine.run("config", "reminders", "false")
    assert not machine.ask(RULE)
    assert "`add`" in machine.ask("Halt das fest")


def test_a_note_that_says_it_is_shown_once_each_time_and_gets_a_trigger(machine, vault):
    note = "# Invoices\n\nThe invoice templates are generated, so never edit them by hand.\n"
    write_notes(vault, {"invoices.md": note})
    machine.run("index")
    for _ in range(2):
        answer = machine.ask(f"No! {RULE}", session_id="one")
        assert answer.count("- invoices.md:") == 1
        assert "radar-hooks set" in answer
        assert not prompt.passages(answer)[0][0].strip()
    other = machine.ask("Never send an invoice to Portugal without the customs form")
    assert "radar-hooks set" not in other
    assert "`when`" in other


def test_a_note_that_has_a_trigger_is_not_asked_for_one(machine, vault):
    note = "# Invoices\n\nThe invoice templates are generated, so never edit them by hand.\n"
    write_notes(vault, {"invoices.md": f"---\nwhen: [templates/**]\n---\n{note}"})
    machine.run("index")
    answer = machine.ask(f"No! {RULE}")
    assert "It has a trigger" in answer and "radar-hooks set" not in answer
