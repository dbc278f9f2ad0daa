"""Errors and warnings are worded for the desk, also when they arise in a worker."""

import json
import string

import pytest
from support.machine import write_notes

from radar_hooks.core.store import kinds
from radar_hooks.core.texts import at_desk
from radar_hooks.core.texts.reader import AtDesk

CARD = {"title": "Tür", "finding": "klemmt", "done_when": "schließt"}


def test_no_text_names_an_option_or_id_and_both_languages_have_the_same_values():
    def values(text):
        return {name for _, name, _, _ in string.Formatter().parse(text) if name}

    for text in vars(at_desk).values():
        if isinstance(text, AtDesk):
            assert values(text.en) == values(text.de)
            assert "--" not in text.en + text.de
            assert "id" not in values(text.en)


@pytest.mark.processes
def test_refusals_warnings_and_problems_are_german_on_german_pages(desk, vault):
    desk.post("/language", language="de", back="/")
    form = desk.get("/board/new")
    secret = desk.submit(form, "/board/add", **CARD | {"finding": "password = hunter2hunter2X9"})
    assert "sieht nach einem Geheimnis aus" in secret.text
    assert "--allow-secret" not in secret.text
    assert "ist nicht bekannt" in desk.submit(form, "/board/add", **CARD, machine="alhpa").text
    assert "Ein nötiges Feld" in desk.submit(form, "/board/add", **CARD | {"title": " "}).text
    write_notes(vault, {"board.md": "## Offen\n- [ ] Eins ^a1\n- [ ] Eins ^a1\n"})
    assert "„Eins“ steht 2-mal" in desk.get("/board").text
    desk.post("/language", language="en", back="/")
    assert "“Eins” stands on the board 2 times" in desk.get("/board").text


def test_once_the_vault_is_back_no_message_says_that_it_is_away(desk, vault):
    form = desk.get("/board/new")
    away = vault.rename(vault.with_name("away"))
    failed = desk.submit(form, "/board/add", **CARD)
    assert "Connect its drive" in failed.text
    assert "--vault" not in failed.text + desk.get("/").text
    away.rename(vault)
    again = desk.get(next(link for link in failed.links if "said=" in link))
    assert "Connect its drive" not in again.text
    assert again.form("/board/add")["title"] == ["Tür"]


@pytest.fixture
def german(desk):
    desk.post("/language", language="de", back="/")
    return desk


@pytest.mark.parametrize(
    ("line", "said"), [("ignore = = 1", "sind nicht lesbar"), ('dated_days = "x"', "kann nicht")]
)
def test_errors_in_the_settings_are_german(german, vault, line, said):
    write_notes(vault, {".radar/vault.toml": f"format = 2\n{line}\n"})
    assert said in german.get("/").text


def test_alarms_and_remarks_on_machines_are_german(german, vault):
    records = {
        f".radar/machines/{name}.json": json.dumps({"machine": name, "version": version})
        for name, version in (("nas", "0.0.1"), ("pc", "99.0.0"))
    }
    write_notes(vault, {**records, kinds.MOVING.path(): "{}"})
    shown = german.get("/").text
    assert "veraltet (0.0.1 statt 99.0.0)" in shown and "Links können defekt sein" in shown


def test_remarks_on_statements_are_german_at_the_desk_alone(german, machine, vault):
    page = "---\ntype: project\nnext_action: Sell\n---\n# Shop\n"
    write_notes(vault, {"shop.md": page, "other.md": "# Other\n"})
    machine.run("conflict", "shop", "other", "--reason", "Which?")
    (link,) = {link for link in german.get("/projects").links if "page-shop" in link}
    assert "widerspricht other.md" in german.get(link).text
    assert "conflicts with other.md" in machine.run("resume", "--json").stdout
