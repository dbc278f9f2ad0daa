import json

import pytest

from radar_hooks.core.actor import Actor
from radar_hooks.core.errors import Unreachable
from radar_hooks.vault.context import Context
from radar_hooks.vault.names import lookup

PERSON = Actor("human:owner", "alpha")


@pytest.fixture
def root(tmp_path):
    folder = tmp_path / "notes"
    (folder / ".radar").mkdir(parents=True)
    (folder / ".radar/vault.toml").write_text('ignore = ["private/"]\n')
    (folder / "private").mkdir()
    (folder / "private/diary.md").write_text("# Diary\n")
    return folder


def test_only_a_person_can_name_an_ignored_note(root):
    person = Context.of(root, PERSON)
    assert person.resolve("private/diary") == "private/diary.md"
    for other in (Context.of(root), person.but(actor=Actor("claude", "alpha"))):
        with pytest.raises(lookup.Ignored):
            other.resolve("private/diary")


def test_it_survives_json_whole(root):
    sent = Context.of(root, PERSON, model="small").but(
        roots=[str(root), "/team"], folder="/work", allow_secret=True, expected={"a.md": "0"}
    )
    assert vars(Context.unpacked(json.loads(json.dumps(sent.packed())))) == vars(sent)


def test_the_vault_is_reached_only_when_it_is_asked_for(tmp_path):
    context = Context.unpacked(Context.of(tmp_path / "unmounted").but(actor=PERSON).packed())
    with pytest.raises(Unreachable):
        context.resolve("nas")
