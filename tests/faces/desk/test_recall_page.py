import datetime
import html
import re

import pytest
from support.machine import write_notes

from radar_hooks.faces.desk.texts import recall
from radar_hooks.faces.desk.views import chart
from radar_hooks.index import explanation
from radar_hooks.index.language import chores
from radar_hooks.index.rank import decision, novelty

NAS = "infra/nas-export.md"
ASKED = "How is /srv/media mounted by NFS?"


def context(page):
    found = re.search(r'id="context">(.*?)</pre>', page.html, re.DOTALL)
    return found and html.unescape(found[1])


def test_it_shows_what_the_hook_gives_and_is_not_counted(machine, desk):
    assert "No prompts in this period" in desk.get("/recall").text
    given = machine.ask(ASKED)
    assert NAS in given and not machine.ask("Which zeppelin flies to Paraguay?")
    tried = desk.get("/recall", prompt=ASKED)
    assert context(tried) == given
    silent = {
        "Which zeppelin flies to Paraguay?": "None of the indexed notes holds any",
        "/clear": "A bare slash command",
        "yes, go on": "No word of the prompt names a subject",
    }
    for prompt, why in silent.items():
        page = desk.get("/recall", prompt=prompt)
        assert "would stay silent" in page.text and why in page.text and not context(page)
    assert machine.json("stats")["prompts"] == 2
    assert f"{datetime.date.today()}: notes for 1 of 2" in page.text

    muted = desk.submit(tried, "/mute")
    assert not machine.ask(ASKED)
    assert "It is muted." in muted.text and not context(muted)
    unmuted = desk.submit(muted, "/unmute")
    assert context(unmuted) == given
    desk.undo(unmuted)
    assert machine.json("mute")["muted"] == [NAS]


def test_words_in_excluded_notes_are_owned_up_to_but_not_those_in_ignored_ones(
    fresh_machine, vault, desks
):
    write_notes(vault, {"Forms/a.md": "The zeppelin.\n", "private/b.md": "The quokka.\n"})
    write_notes(vault, {".obsidian/templates.json": '{"folder": "Forms"}'})
    fresh_machine.install(vault)
    settings = vault / ".radar/vault.toml"
    kept = re.sub(r"(?m)^ignore =.*", "", settings.read_text("utf-8"))
    settings.write_text(f'ignore = ["private"]\n{kept}', "utf-8")
    fresh_machine.run("index")
    desk = desks(fresh_machine)

    def said(asked):
        explained = fresh_machine.run("search", asked, "--explain").stdout
        return desk.get("/recall", prompt=asked).text, explained

    for text in said("zeppelin"):
        assert "only in notes that" in text and "0, and 1 in excluded notes" in text
    for text in said("zeppelin NFS"):
        assert "only in notes that" not in text and "0, and 1 in excluded notes" in text
    for ignored, unknown in zip(said("quokka"), said("wombat"), strict=True):
        assert ignored.replace("quokka", "wombat") == unknown


def test_a_match_for_which_there_is_no_room_is_not_called_good(machine, desk, monkeypatch):
    monkeypatch.setattr("radar_hooks.index.recall.MAX_BYTES", 10)
    shown = desk.get("/recall", prompt=ASKED).text
    assert "would stay silent" in shown and "too long" in shown and "well enough" not in shown
    assert "stay silent: the paths" in machine.run("search", ASKED, "--explain").stdout


def test_every_reason_has_words():
    def names(module):
        return {
            value
            for name, value in vars(module).items()
            if name[0].isupper() and isinstance(value, str)
        }

    assert names(explanation) | names(chores) == set(recall.OUTCOMES)
    assert names(novelty) | names(decision) == set(recall.WITHHELD)


@pytest.mark.parametrize(
    ("highest", "top"), [(0, 2), (1, 2), (7, 8), (19, 20), (45, 60), (200, 200)]
)
def test_the_chart_ends_at_a_round_number(highest, top):
    drawn = chart.of_days([{"day": "2026-01-01", "prompts": highest, "spoke": 0}])
    assert drawn.top == top
    assert drawn.bars[0].prompts == 100 * highest / top


@pytest.mark.slow
def test_try_a_prompt_and_mute_by_keyboard(page, vault):
    page.goto("/recall")
    page.keyboard.press("/")
    page.keyboard.insert_text(ASKED)
    page.wait_for_selector("#context")
    page.keyboard.press("Escape")
    page.keyboard.type("jm")
    page.wait_for_selector(".message.good")
    assert (vault / ".radar/muted.txt").read_text() == f"{NAS}\n"
    assert page.input_value("textarea") == ASKED


def test_it_counts_holds_and_offers_no_warning_for_muting(machine, desk):
    machine.add("Deploying", "Never run `./deploy.sh`, it deletes the uploads.")
    assert "deploying" in machine.ask("Does deploy.sh delete the uploads?")
    assert machine.hook(
        "PreToolUse", tool_name="Bash", tool_input={"command": "./deploy.sh"}
    ).stdout
    page = desk.get("/recall")
    assert "Commands held: 1. The agent did something else 1×" in page.text
    assert "Shown most" not in page.text
