"""Every argument and result knows the notes of an added vault as `team:path`.

`vault/choice.py` finds them by the names of arguments and keys. So each name that holds text must
stand in one of its lists, or in one here.
"""

import importlib
import inspect
import json
import pkgutil
import re
import typing

import click
from support.machine import write_notes

from contract import tour
from radar_hooks.faces.cli import cli
from radar_hooks.faces.mcp import server
from radar_hooks.knowledge.notes.comparing.mentions import Mention
from radar_hooks.knowledge.notes.contradictions import Queued
from radar_hooks.operations import registry
from radar_hooks.vault import choice

OTHER_ARGUMENTS = """
address as_of cite cites commit destination done_when expect_sha expect_version expires file
finding heading hosts id key kind lane machine measured model name next next_step path paths
project query reason result said scope source tag tags text title to topic topics type type_ until
url value vault version when
"""
OTHER_KEYS = """
address as_of at before board box by change claimed_as claimed_at claimed_by commit confirmable
confirmed contradicted decision decision_reason detail differs done_when doubts earlier_ids
earlier_results editor_problems factors fallback file finding finished_at first_item flags folder
follows for formerly host id ignore key kind known_commits lane lanes link links machine machines
marks matches mode name names not_repaired note_ids oldest_since origin other_claims place
problems project proposed reason redacted remark remote result review role root saved scoped
section sections seen sha256 signals snippet source_type state statement statements status steps
suggestion taken_back temp_files term terms text tie title topic typos unread_sources unreadable
unregistered vault version vouched warnings was when whole why
"""
# Sentences, users' own words and a link as it is written. They are not passed on as names.
MAY_QUOTE = {"warnings", "unreadable", "review", "snippet", "link"}
LOADED_LATE = {"Mention": Mention, "Queued": Queued}
STARTS_BARE = re.compile(r"[\w/-]+\.md")
MORE_NOTES = {
    "shop.md": "---\ntype: project\nnext_action: Sell\n---\n# Shop\n",
    "broken.md": "---\na: [\n---\n# Broken\n\n%% never closed\n",
    "binary.md": "\0\0",
}


def arguments_of(command):
    """A command can take --vault only if it works on a vault."""
    names = {one.name for one in command.params if one.type.name in ("text", "path", "file")}
    if "vault" in names:
        yield from names
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            yield from arguments_of(command.get_command(context, name))


def test_every_argument_is_known_to_hold_notes_or_not():
    names = set(arguments_of(cli.cli))
    for tool in server.server(server.ThisMachine()).every_tool():
        for name, schema in tool["inputSchema"]["properties"].items():
            if schema.get("type") not in ("boolean", "integer"):
                names.add(name)
    assert names >= set(choice.NOTE_ARGUMENTS)
    assert sorted(names - {*choice.NOTE_ARGUMENTS, *OTHER_ARGUMENTS.split()}) == []
    for operation in registry.every_operation().values():
        assert set(operation.notes) <= set(choice.NOTE_ARGUMENTS)


def results():
    """Yield the type of what each operation returns, and each function that `look` can call."""
    for package in ("knowledge", "handover", "operations.upkeep"):
        top = importlib.import_module(f"radar_hooks.{package}")
        for found in pkgutil.walk_packages(top.__path__, f"{top.__name__}."):
            for name, one in vars(importlib.import_module(found.name)).items():
                is_public = inspect.isfunction(one) and not name.startswith("_")
                if is_public and one.__code__.co_varnames[:1] == ("context",):
                    yield one.__annotations__["return"]
    for operation in registry.every_operation().values():
        yield operation.function.__annotations__["return"]


def text_keys(kind, key=""):
    if typing.is_typeddict(kind):
        for name, inner in typing.get_type_hints(kind, localns=LOADED_LATE).items():
            yield from text_keys(inner, name)
    elif kind is str and key:
        yield key
    for inner in typing.get_args(kind):
        yield from text_keys(inner, key)


def test_every_key_of_a_result_is_known_to_hold_notes_or_not():
    keys = {key for kind in results() for key in text_keys(kind)}
    assert {"path", "better_sourced", "like"} <= keys
    assert sorted(keys - {*choice.NOTE_KEYS, *OTHER_KEYS.split()}) == []


class InTeam(tour.Tour):
    """It takes the same steps in an added vault, and keeps the whole answers."""

    def run(self, command, *args, **more):
        option = [] if command.startswith("project") else ["--vault", "team"]
        return super().run(command, *args, *option, **more)

    def as_person(self, command, *args, **more):
        return super().as_person(command, *args, "--vault", "team", **more)

    def _note(self, command, case, code, output):
        self.answers[command] = json.loads(output)
        return self.answers[command]


def texts(value, key=""):
    if isinstance(value, dict):
        for name, inner in value.items():
            yield key, name
            yield from texts(inner, name)
    elif isinstance(value, list):
        for inner in value:
            yield from texts(inner, key)
    elif isinstance(value, str):
        yield key, value


def test_a_day_in_an_added_vault_gives_no_bare_name(machine, tmp_path):
    team = write_notes(tmp_path / "team", tour.NOTES | MORE_NOTES)
    tour.make_repository(machine.project)
    machine.run("project", "add", ".", "--name", "shop")
    machine.as_person("vault", "add", "team", team, "--project", "shop")
    day = InTeam(machine, team)
    day.write()
    day.review()
    day.hand_over()
    for command in ("janitor", "review decided"):
        day.run(command)
    found = [(command, *one) for command, answer in day.answers.items() for one in texts(answer)]
    assert [one for one in found if one[1] not in MAY_QUOTE and STARTS_BARE.match(one[2])] == []
    assert "`radar-hooks versions team:infra/nas.md`" in day.answers["confirm"]["warnings"][0]


def test_a_source_can_be_passed_back_as_stale_names_it(machine, tmp_path):
    team = write_notes(tmp_path / "team", {"rates.md": "# Rates\n\nIt is 900.\n"})
    machine.as_person("vault", "add", "team", team)
    machine.add("Bill", "We bill 900.", "--cite", "rates", "--vault", "team")
    write_notes(team, {"rates.md": "# Rates\n\nIt is 950.\n"})
    (row,) = machine.json("stale", "--vault", "team")["items"]
    assert "950" in machine.run("read", row["source"]).stdout
    machine.run("recite", row["path"], row["source"], "--drop")
    assert machine.json("stale", "--vault", "team")["items"] == []
