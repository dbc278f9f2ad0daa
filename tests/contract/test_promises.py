"""The comparison itself: additions pass, and removals, renames and new requirements fail."""

import click
import pytest

from contract.command_tree import walk
from contract.promises import breaks, key_paths, promise, schema_promise

NOTE = click.Argument(["note"])
KIND = click.Option(["--kind"], type=click.Choice(["dated", "durable"]))
TEXT = {"type": "string"}


def commands(*parameters, name="add"):
    return walk(click.Group(commands=[click.Command(name, params=list(parameters))]), "tool")


def tool(required=("note",), **properties):
    return {
        "read": schema_promise({"type": "object", "properties": properties, "required": required})
    }


@pytest.mark.parametrize(
    ("now", "expected"),
    [
        (commands(NOTE, KIND, click.Option(["--new"])) | commands(name="new"), []),
        (commands(click.Argument(["path"], required=False), KIND), []),
        (commands(NOTE, KIND, name="create"), ["tool add is gone"]),
        (commands(KIND), ["tool add lost argument 1 with a value"]),
        (
            commands(NOTE, click.Option(["--kind"], type=click.Choice(["dated"]))),
            ["tool add lost --kind = durable"],
        ),
        (
            commands(NOTE, KIND, click.Option(["--why"], required=True)),
            ["tool add now requires --why"],
        ),
        (commands(NOTE, KIND, click.Argument(["more"])), ["tool add now requires argument 2"]),
    ],
)
def test_changes_to_a_command(now, expected):
    assert breaks(commands(NOTE, KIND), now) == expected


@pytest.mark.parametrize(
    ("now", "expected"),
    [
        (tool(note=TEXT, see=TEXT, page={"type": "integer"}), []),
        (tool(note=TEXT, see={"anyOf": [TEXT, {"type": "null"}]}), []),
        (tool(note=TEXT, look=TEXT), ["read lost arguments.see: string"]),
        (
            tool(note=TEXT, see={"type": "array", "items": TEXT}),
            ["read lost arguments.see: string"],
        ),
        (tool(["note", "see"], note=TEXT, see=TEXT), ["read now requires arguments.see"]),
    ],
)
def test_changes_to_a_schema(now, expected):
    assert breaks(tool(note=TEXT, see=TEXT), now) == expected


@pytest.mark.parametrize(
    ("now", "expected"),
    [
        ({"hits": [{"path": "b", "line": 1}], "more": True}, []),
        ({"hits": [{"file": "a"}]}, ["search lost .hits[].path"]),
        ({"hits": {"path": "a"}}, ["search lost .hits[].path"]),
    ],
)
def test_changes_to_an_answer(now, expected):
    before = {"search": promise(key_paths({"hits": [{"path": "a"}]}))}
    assert breaks(before, {"search": promise(key_paths(now))}) == expected
