import os

import pytest
from support.machine import write_notes

pytestmark = pytest.mark.slow


def click(page, selector):
    with page.expect_navigation():
        page.click(selector)
    page.wait_for_load_state()


def test_ticks_and_folders_stay_with_their_notes(vault, page):
    write_notes(vault, {f"inbox/{name}.md": f"# {name}\n" for name in "bcd"})
    page.goto("/inbox?view=many")
    page.check("[type=checkbox][value='inbox/c.md']")
    page.fill("[name='folder:inbox/c.md']", "sea")
    page.fill("[name='folder:inbox/d.md']", "later")
    click(page, ".many a.title")
    write_notes(vault, {"inbox/a.md": "# a\n"})
    os.utime(vault / "inbox/a.md", (1e9, 1e9))  # every row moves down
    page.go_back()
    click(page, "button[name=language]")
    click(page, ".batch button")
    assert os.listdir(vault / "sea") == ["c.md"]
    assert page.input_value("[name='folder:inbox/d.md']") == "later"
    page.reload()
    click(page, ".message button")
    assert (vault / "inbox/c.md").exists()
    assert page.locator(".many :checked").count() == 0


def test_typed_text_is_kept_until_it_is_saved(machine, page):
    machine.run("board", "add", "Toner", "--finding", "Empty", "--done-when", "Full")
    page.goto("/board")
    click(page, "main a:has-text('Toner')")
    page.fill("[name=result]", "Refilled")
    page.fill("[name=text]", "Ordered")
    click(page, "form[action$='/board/note'] button")
    assert page.input_value("[name=text]") == ""
    assert page.input_value("[name=result]") == "Refilled"
    page.fill("[name=text]", "Invoice is due")
    click(page, "form[action$='/board/done'] button")
    assert page.input_value(".unsent textarea") == "Invoice is due"
    click(page, ".unsent a")
    assert page.input_value("[name=text]") == "Invoice is due"
    assert "Refilled" not in page.evaluate("JSON.stringify(sessionStorage)")

    page.goto("/recall")
    page.fill("[name=prompt]", "which toner")
    click(page, "button[name=language]")
    assert page.input_value("[name=prompt]") == "which toner"


def test_a_reason_stays_with_its_item(machine, page):
    machine.run("supersede", "drucker", "--by", "api", "--reason", "Newer")
    machine.run("conflict", "sicherung", "upgrade", "--reason", "Which?")
    page.goto("/review")
    page.fill("[name=reason]", "Asked the vendor")
    click(page, "a[data-key=s]")
    assert page.input_value("[name=reason]") == ""
    page.go_back()
    click(page, "button[name=language]")
    click(page, "button[value=reject]")
    assert page.inner_text("q") == "Asked the vendor"
    assert page.locator(".unsent").count() == 0
