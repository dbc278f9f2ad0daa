import functools

import pytest

from radar_hooks.core.actor import Actor
from radar_hooks.core.errors import Changed
from radar_hooks.knowledge.notes.append import append
from radar_hooks.operations.delivery import outbox
from radar_hooks.operations.perform import perform
from radar_hooks.vault import marker
from radar_hooks.vault.context import Context
from radar_hooks.vault.writing import shown, write
from radar_hooks.vault.writing.writer import Writer

PERSON = Actor("human:owner", "alpha")
PATH = "infra/drucker.md"


@pytest.fixture
def expected(vault):
    (vault / ".radar").mkdir()
    (vault / marker.MARKER).write_text("format = 1\n")
    return {PATH: write.sha256((vault / PATH).read_bytes())}


def test_a_save_after_the_first_check_still_stops_the_write(vault, expected, monkeypatch):
    check_all = shown.check_all

    @functools.wraps(check_all)
    def check_then_save(*args):
        check_all(*args)
        (vault / PATH).write_text("# Drucker\n\nEben gespeichert.\n")

    monkeypatch.setattr(shown, "check_all", check_then_save)
    monkeypatch.setenv("RADAR_IN_PROCESS", "1")
    with pytest.raises(Changed):
        perform(Context.of(vault, PERSON).but(expected=expected), append, PATH, "Zu spät.")
    assert (vault / PATH).read_text() == "# Drucker\n\nEben gespeichert.\n"
    assert not outbox.waiting(str(vault))


def test_a_request_may_write_the_expected_file_twice(vault, expected):
    writer = Writer(Context.of(vault, PERSON), 0, "one", expected=expected)
    writer.rewrite(PATH, lambda old: old + b"eins\n")
    writer.rewrite(PATH, lambda old: old + b"zwei\n")
    assert (vault / PATH).read_text().endswith("eins\nzwei\n")
