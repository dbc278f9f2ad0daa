"""Compare two builds. A surface maps each name to what it offers and requires."""

import json
from pathlib import Path

RELEASED = Path(__file__).with_name("released")


def released(name):
    return json.loads((RELEASED / f"{name}.json").read_bytes())


def promise(offers, requires=()):
    return {"offers": sorted(set(offers)), "requires": sorted(set(requires))}


def breaks(before, now):
    """List what a caller that was written against `before` would trip over."""
    found = []
    for name, old in before.items():
        if name not in now:
            found.append(f"{name} is gone")
            continue
        for offer in old["offers"]:
            if offer not in now[name]["offers"]:
                found.append(f"{name} lost {offer}")
        for requirement in now[name]["requires"]:
            if requirement not in old["requires"]:
                found.append(f"{name} now requires {requirement}")
    return found


def key_paths(value, path=""):
    """Name every key, however deep: `.hits[].path`."""
    found = set()
    if isinstance(value, dict):
        for key, inner in value.items():
            found.add(f"{path}.{key}")
            found |= key_paths(inner, f"{path}.{key}")
    elif isinstance(value, list):
        for inner in value:
            found |= key_paths(inner, f"{path}[]")
    return found


def schema_promise(schema):
    """Say what a JSON schema accepts. Descriptions are free to change."""
    offers, requires = [], []

    def visit(node, path):
        if "$ref" in node:
            node = schema["$defs"][node["$ref"].rpartition("/")[2]]
        for alternative in node.get("anyOf", ()):
            visit(alternative, path)
        if "type" in node:
            offers.append(f"{path}: {node['type']}")
        if "default" in node:
            offers.append(f"{path} defaults to {json.dumps(node['default'])}")
        if "enum" in node:
            offers.extend(f"{path} = {choice}" for choice in node["enum"])
        if "items" in node:
            visit(node["items"], f"{path}[]")
        for name, inner in node.get("properties", {}).items():
            visit(inner, f"{path}.{name}")
        requires.extend(f"{path}.{name}" for name in node.get("required", ()))

    visit(schema, "arguments")
    return promise(offers, requires)
