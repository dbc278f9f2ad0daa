import importlib
import json
import pkgutil
import re
import string

import filelock
import pytest
from support.machine import NAS_PROMPT, wait_for, write_notes

from radar_hooks.core import texts
from radar_hooks.faces.desk import texts as desk_texts


@pytest.mark.processes
def test_it_prints_only_its_address_and_ends_with_ctrl_c(desk):
    assert re.fullmatch(r"http://127\.0\.0\.1:\d+/\?token=[\w-]{40,}", desk.address)
    assert desk.get("/").status == 200
    assert desk.close() == ("", "")
    assert desk.process.returncode == 0


def test_the_language_can_be_switched_on_any_page(desk):
    missing = desk.get("/nowhere", x="ä")
    assert missing.status == 404 and "There is no such page" in missing.text
    german = desk.submit(missing, "/language", language="de")
    assert "Diese Seite gibt es nicht" in german.text
    assert german.response.url == missing.response.url


def test_each_text_has_the_same_placeholders_in_both_languages():
    def placeholders(wording):
        return {name for _, name, _, _ in string.Formatter().parse(wording) if name}

    checked = 0
    for found in pkgutil.iter_modules(desk_texts.__path__, f"{desk_texts.__name__}."):
        for value in vars(importlib.import_module(found.name)).values():
            for text in value.values() if isinstance(value, dict) else [value]:
                if isinstance(text, texts.Text):
                    assert placeholders(text.en) == placeholders(text.de), text.en
                    checked += 1
    assert checked > 100


def test_typed_text_is_shown_even_when_its_form_and_the_vault_are_gone(desk, vault):
    vault.rename(vault.with_name("away"))
    page = desk.post("/language", back="/board", language="xx", reason="weil <b>das</b> gilt")
    assert page.status == 503 and "What you typed weil <b>das</b> gilt" in page.text


def test_changed_settings_apply_at_once_but_another_vault_does_not(machine, desk, tmp_path):
    stored = json.loads(machine.config.read_bytes())
    machine.config.write_text(json.dumps({**stored, "recall": "eager"}))
    assert "“eager”" in desk.get("/recall", prompt=NAS_PROMPT).text
    machine.config.write_text("{")
    assert "Mend the file" in desk.get("/").text
    machine.config.write_text(json.dumps({**stored, "vault": str(tmp_path)}))
    assert "start it again" in desk.get("/inbox").text
    machine.config.write_text(json.dumps(stored))
    assert desk.get("/").status == 200


@pytest.mark.slow
@pytest.mark.processes
def test_a_vault_that_is_slow_to_list_is_refreshed_in_the_background(machine, vault, desks):
    write_notes(vault, {f"many/{number}.md": f"# Note {number}\n" for number in range(201)})
    machine.run("index")
    (record,) = machine.cache.glob("index-*/refresh.json")
    record.write_text('{"at": 0, "seconds": 60}')
    write_notes(vault, {"inbox/new.md": "# New\n"})
    # While no refresh can start, the page must come from the index as it stands.
    with filelock.FileLock(record.with_name("scan.lock")):
        desk = desks(machine)
        assert "206 notes" in desk.get("/").text
    wait_for(lambda: '"seconds": 60' not in record.read_text())
    assert "207 notes" in desk.get("/").text
