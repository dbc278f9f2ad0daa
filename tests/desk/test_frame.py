import re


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
