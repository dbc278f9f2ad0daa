"""A tool's parameters, as its signature declares them, and the check of what an agent gives."""

import contextlib
import inspect
import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, get_args, get_origin

from radar_hooks import hosts
from radar_hooks.core.errors import Refused
from radar_hooks.faces.mcp.toolset import TOOLS, Json

_TEXT = {"type": "string"}
# Every type that a tool may take, apart from a `Literal` of texts.
_SCHEMAS: dict[object, Json] = {
    str: _TEXT,
    int: {"type": "integer"},
    bool: {"type": "boolean"},
    list[str] | None: {"items": _TEXT, "type": "array"},
    dict[str, str]: {"additionalProperties": _TEXT, "type": "object"},
}
_TYPES = {"string": str, "integer": int, "boolean": bool, "array": list, "object": dict}
_HALF_A_CHARACTER = re.compile("[\ud800-\udfff]")  # JSON can say it, and no file can hold it
# A host offers these to its model for every tool, and passes them on although they are its own.
_ADDED_BY_HOSTS = {name for host in hosts.NAMES for name in hosts.find(host).added_tool_arguments}


@dataclass(frozen=True)
class Parameter:
    schema: Json
    is_required: bool
    default: object


def parameters(tool: Callable[..., object]) -> dict[str, Parameter]:
    _self, *declared = inspect.signature(tool).parameters.values()
    found = {
        one.name: Parameter(_schema(one.annotation), one.default is one.empty, one.default)
        for one in declared
    }
    operation = TOOLS[tool.__name__]
    if operation and operation.takes_text:  # the tool finds it in its context
        found["allow_secret"] = Parameter(_SCHEMAS[bool], is_required=False, default=False)
    return found


def _schema(annotation: object) -> Json:
    if get_origin(annotation) is Literal:
        return {"enum": list(get_args(annotation)), **_TEXT}
    return _SCHEMAS[annotation]


def accepted(tool: Callable[..., object], given: Json) -> Json:
    """Null leaves an argument out. An unknown one is refused, since it may have been a guard."""
    known = parameters(tool)
    refusal = f"Nothing was done: `{tool.__name__}`"
    unknown = [name for name in given if name not in known and name not in _ADDED_BY_HOSTS]
    if unknown:
        takes = ", ".join(known) or "none"
        raise Refused(f"{refusal} has no argument {', '.join(unknown)}. It takes {takes}.")
    values = {}
    for name, parameter in known.items():
        if given.get(name) is None and not parameter.is_required:
            continue
        value = _as_meant(given.get(name), parameter.schema)
        if value is None and not parameter.is_required:
            continue
        if not _fits(value, parameter.schema):
            raise Refused(f"{refusal} needs {name} as {json.dumps(parameter.schema)}.")
        values[name] = value
    return values


def _as_meant(value: object, schema: Json) -> object:
    """Models put quotes around numbers and lists, and write 5.0 for 5 and 1 for true."""
    wanted = _TYPES[schema["type"]]
    if isinstance(value, str) and wanted is not str:
        with contextlib.suppress(ValueError, RecursionError):
            value = json.loads(value.lower() if wanted is bool else value)
    if wanted is int and isinstance(value, float) and value.is_integer():
        return int(value)
    if wanted is bool and value in (0, 1):
        return bool(value)
    return value


def _fits(value: Any, schema: Json) -> bool:
    if type(value) is not _TYPES[schema["type"]]:
        return False
    if isinstance(value, list):
        return all(_fits(item, schema["items"]) for item in value)
    if isinstance(value, dict):
        return all(_fits(item, schema["additionalProperties"]) for item in value.values())
    if isinstance(value, str) and _HALF_A_CHARACTER.search(value):
        return False
    return "enum" not in schema or value in schema["enum"]
