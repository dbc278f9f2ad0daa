"""What an agent is told of the tools. Every byte of it is paid for in every conversation."""

import inspect

from mcp.types import Tool

from radar_hooks.faces.mcp.toolset import Json
from radar_hooks.vault import choice

# Listed by default. The others can still be called by name.
EVERYDAY = (
    "search",
    "read",
    "add",
    "append",
    "correct",
    "supersede",
    "recheck",
    "board_list",
    "board_add",
    "board_claim",
    "board_release",
    "board_done",
    "checkpoint",
    "resume",
)
# Parameters that mean the same in every tool, and so stand in no docstring.
_SHARED = {
    "note": "Path or title",
    "cite": "Sources: note#Heading, file.py:10-20, commit or URL. ID=REF backs only [^ID]",
    "allow_secret": "Skip the secret check",
    "take_over": "Even if another's claim",
    "expect_version": "Only at this card version",
}


def described(tool: Tool) -> Tool:
    """Move each line under the docstring's `Args:` to its parameter."""
    summary, _, lines = inspect.cleandoc(tool.description or "").partition("Args:")
    meanings = dict(_SHARED)
    for line in lines.strip().splitlines():
        name, _, meaning = line.strip().partition(": ")
        meanings[name] = meaning
    properties = {
        name: {**_without_title(schema), "description": meanings[name]}
        for name, schema in tool.input_schema["properties"].items()
    }
    schema = {
        **_without_title(tool.input_schema),
        "properties": properties,
        "additionalProperties": False,
    }
    # The output schema would only say that the result is an object.
    changes = {"description": " ".join(summary.split()), "input_schema": schema}
    return tool.model_copy(update={**changes, "output_schema": None})


def brief(tool: Tool) -> Tool:
    """Leave out that an optional parameter is empty by default, and that it may be null."""
    properties = {}
    for name, schema in tool.input_schema["properties"].items():
        short = dict(schema)
        if "anyOf" in short:
            short.update(short.pop("anyOf")[0])
        if not short.get("default"):
            short.pop("default", None)
        properties[name] = short
    return tool.model_copy(update={"input_schema": {**tool.input_schema, "properties": properties}})


def with_vaults(tool: Tool, added: list[str]) -> Tool:
    """Offer `vault` only where there is a choice, and no note's name that could make it."""
    properties = tool.input_schema["properties"]
    if not added or any(name in choice.NOTE_ARGUMENTS for name in properties):
        return tool
    vault = {"enum": added, "type": "string", "description": "Only if this vault is meant"}
    schema = {**tool.input_schema, "properties": {**properties, "vault": vault}}
    return tool.model_copy(update={"input_schema": schema})


def _without_title(schema: Json) -> Json:
    """A title only repeats the name."""
    return {key: value for key, value in schema.items() if key != "title"}
