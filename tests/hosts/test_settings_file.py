import json
import random
import tomllib

import pytest

from radar_hooks.core.errors import NotWritten, Refused
from radar_hooks.hosts.settings import json_splice
from radar_hooks.hosts.settings.settings_file import SettingsFile


@pytest.mark.parametrize("ending", ["", "\n", "\n\n", "\r\n", "\n# mine\n"])
@pytest.mark.parametrize("start", ["a = 1", "[features]\na = 1", "[servers.mine]\na = 1"])
def test_a_toml_table_that_comes_and_goes_leaves_no_trace(tmp_path, start, ending):
    path = tmp_path / "config.toml"
    path.write_bytes(f"{start}{ending}".encode())
    settings = SettingsFile(path)
    settings.values.setdefault("servers", {})["radar"] = {"command": "python"}
    settings.changes()[0].apply()
    settings = SettingsFile(path)
    settings.drop("servers", "radar")
    settings.changes()[0].apply()
    assert path.read_bytes() == f"{start}{ending}".encode()


TOP = [
    'servers.docs.command = "docs"',
    'servers.docs.args = ["a"]',
    'servers.other = { command = "x" }',
    'sandbox_mode = "read-only"  # mine',
    "features.fast = true",
    'text = """\n[servers.radar]\n"""',
    "# a comment",
    "",
]
TABLES = ["[servers.far]\na = 1", "[profiles.a]\nb.c = 2", "[[rules]]\nd = 3", "[servers.z.env]"]
OURS = {"command": "python", "args": ["-I"], "env": {"A": "b"}}


def made_up_toml(seed):
    draw = random.Random(seed)
    lines = draw.sample(TOP, draw.randint(0, len(TOP))) + draw.sample(TABLES, draw.randint(0, 4))
    return ("\n".join(lines) + "\n").replace("\n", draw.choice(["\n", "\r\n"]))


@pytest.mark.parametrize(
    "text",
    [
        'servers = { docs = { command = "x" } }\nmodel = "m"\n',
        '[servers]\ndocs.command = "x"\nother.command = "y"\n',
        *map(made_up_toml, range(60)),
    ],
    ids=range(62),
)
def test_only_our_keys_differ_after_an_edit_of_toml(tmp_path, text):
    path = tmp_path / "config.toml"
    path.write_bytes(text.encode())
    expected = tomllib.loads(text)
    for ours in (OURS, {**OURS, "tools": {"add": {"mode": "approve"}}}, OURS):
        settings = SettingsFile(path)
        for values in (settings.values, expected):
            values.setdefault("servers", {})["radar"] = ours
        settings.changes()[0].apply()
        assert tomllib.loads(path.read_text()) == expected
    settings = SettingsFile(path)
    settings.drop("servers", "radar")
    settings.changes()[0].apply()
    assert tomllib.loads(path.read_text()) == tomllib.loads(text)
    assert path.read_text().count("#") == text.count("#")


def test_an_edit_that_would_change_other_values_is_refused(tmp_path, monkeypatch):
    path = tmp_path / "settings.json"
    path.write_text('{"mine": 1}')
    monkeypatch.setattr(json_splice, "rewrite", lambda *_: '{"ours": 2}')
    settings = SettingsFile(path)
    settings.values["ours"] = 2
    with pytest.raises(Refused, match="other settings"):
        settings.changes()


def test_what_a_client_saves_meanwhile_survives_our_change_and_its_undoing(tmp_path):
    path = tmp_path / "settings.json"
    path.write_text('{"starts": 1}')
    settings = SettingsFile(path)
    settings.values["ours"] = True
    path.write_text('{"starts": 2}')
    saved = settings.changes()[0].apply()
    assert json.loads(path.read_text()) == {"starts": 2, "ours": True}
    assert [copy.read_text() for copy in tmp_path.glob("*.json.*")] == ['{"starts": 2}']
    path.write_text('{"starts": 3, "ours": true}')
    saved.undo()
    assert json.loads(path.read_text()) == {"starts": 3}


def test_a_value_that_was_set_meanwhile_is_not_overwritten(tmp_path):
    path = tmp_path / "settings.json"
    settings = SettingsFile(path)
    settings.values["key"] = "ours"
    path.write_text('{"key": "theirs"}')
    with pytest.raises(NotWritten, match="meanwhile"):
        settings.changes()[0].apply()
    assert path.read_text() == '{"key": "theirs"}'


def test_a_hard_link_stays_one(tmp_path):
    path = tmp_path / "settings.json"
    path.write_text("{}")
    (tmp_path / "dotfile").hardlink_to(path)
    settings = SettingsFile(path)
    settings.values["ours"] = True
    settings.changes()[0].apply()
    assert json.loads((tmp_path / "dotfile").read_text()) == {"ours": True}
