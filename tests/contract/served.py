"""What the MCP server and the write service offer."""

import hashlib
import json

from support.machine import write_notes

from contract.outside import mcp_session
from contract.promises import key_paths, promise, schema_promise

_ORDER = {"id": "order-1", "title": "Build the image", "status": "done"}
# A value for every parameter of every operation that /write offers, in a workable order.
# CARD, SHA and VERSION stand for values that are known only then.
WRITES = {
    "add": {"title": "Ports", "text": "The proxy has 8080.", "kind": "dated", "type": "note"}
    | {"as_of": "2024-01-02", "topics": ["network"], "cites": []},
    "append": {"note": "wire/old.md", "text": "An entry.", "heading": "Log", "id": "entry-1"},
    "correct": {
        "note": "wire/old.md",
        "reason": "Outdated",
        "see": "wire/new.md",
        "measured": "ss -l",
    },
    "set": {"note": "wire/draft.md", "key": "status", "value": "active"},
    "revise": {
        "note": "wire/draft.md",
        "text": "# Draft\n\nSecond.\n",
        "expect_sha": "SHA",
        "cites": [],
    },
    "restore": {"note": "wire/draft.md", "version": "VERSION"},
    "move": {"note": "wire/draft.md", "destination": "wire/moved.md"},
    "supersede": {"old": "wire/old.md", "by": "wire/new.md", "reason": "Newer"},
    "conflict": {"a": "wire/new.md", "b": "wire/other.md", "reason": "They differ"},
    "recheck": {"note": "wire/other.md", "until": "2099-01-01"},
    "capture": {
        "title": "Leases",
        "text": "Leases expire.",
        "url": "https://example.org/a",
        "date": "2024-01-02",
    },
    "board_add": {
        "title": "Card",
        "finding": "Found",
        "done_when": "Done",
        "machine": "laptop",
        "project": "shop",
    },
    "board_claim": {"id": "CARD", "take_over": True, "any_machine": True},
    "board_release": {"id": "CARD", "take_over": True},
    "board_move": {"id": "CARD", "lane": "Doing", "take_over": True},
    "board_done": {"id": "CARD", "result": "It works", "take_over": True},
    "publish": {"observed": {}, "pages": True},
    "checkpoint": {
        "project": {"id": "example.org/team/shop", "name": "shop"},
        "text": "Logout works",
    }
    | {"commit": "a" * 40, "known": True, "next": "Ship it"},
    "ingest": {"project": "shop", "orders": [_ORDER]},
    "janitor": {"dry_run": True},
    "machine_status": {"version": "0.1.0", "mode": "plain", "failed": []},
    "report": {"hooks": {"days": []}},
}
_NOTES = {
    "wire/old.md": "# Old\n\nThe proxy has port 80.\n",
    "wire/new.md": "# New\n\nThe proxy has port 8080.\n",
    "wire/other.md": "---\nkind: dated\nas_of: 2024-01-02\n---\n# Other\n\nThere is no proxy.\n",
    "wire/draft.md": "---\ntype: draft\n---\n# Draft\n\nFirst.\n",
}


def _answer(status, body):
    return promise([f"status {status}", *key_paths(body)])


def tools(machine, argv):
    """Start the MCP server as a host does, and describe each tool."""
    with mcp_session(machine, argv) as ask:
        found = {
            tool["name"]: schema_promise(tool["inputSchema"]) for tool in ask("tools/list")["tools"]
        }
        result = ask("tools/call", name="search", arguments={"query": "Drucker"})
    found["the answer of search"] = promise(key_paths(json.loads(result["content"][0]["text"])))
    return found


def writes(service, vault, parameters):
    """Send each operation twice: with every released parameter, and with the required ones alone.

    The service refuses a parameter that it does not know, so a rename shows as a changed status,
    and so does a new required parameter.
    """
    found = {}
    for case, names in (("every parameter", "offers"), ("required parameters", "requires")):
        folder = f"wire-{names}/"
        write_notes(vault, {path.replace("wire/", folder): text for path, text in _NOTES.items()})
        known = {"wire/": folder, "Leases": f"Leases with {case}", "Card": f"Card with {case}"}
        for operation, values in WRITES.items():
            if operation == "revise":
                known["SHA"] = hashlib.sha256(
                    (vault / folder / "draft.md").read_bytes()
                ).hexdigest()
                known["VERSION"] = known["SHA"][:12]
            arguments = json.dumps({name: values[name] for name in parameters[operation][names]})
            for placeholder, value in known.items():
                arguments = arguments.replace(placeholder, value)
            status, answer = service.call(
                "/write", {"operation": operation, "arguments": json.loads(arguments)}
            )
            assert status == 200, f"/write {operation} with {case}: {answer}"
            found[f"/write {operation} with {case}"] = _answer(status, answer)
            if operation == "board_add":
                known["CARD"] = answer["result"]["id"]
    for operation in parameters.keys() - WRITES.keys():
        request = {
            "operation": operation,
            "arguments": dict.fromkeys(parameters[operation]["requires"], "x"),
        }
        found[f"/write {operation}, which is for people"] = _answer(
            *service.call("/write", request)
        )
    unknown = {"operation": "janitor", "arguments": {"dry_run": True, "no_such_parameter": True}}
    found["/write with an unknown parameter"] = _answer(*service.call("/write", unknown))
    return found


def routes(service):
    call = {"name": "read", "arguments": {"note": "infra/drucker.md"}}
    status, answer = service.call(
        "/mcp", {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}
    )
    return {
        "/mcp": _answer(status, json.loads(answer["result"]["content"][0]["text"])),
        "/health": _answer(*service.call("/health")),
        "/health without a token": _answer(*service.call("/health", with_token=False)),
        "/whoami": _answer(*service.call("/whoami")),
        "/ingest": _answer(*service.call("/ingest", WRITES["ingest"])),
        "/write without a token": _answer(*service.call("/write", {}, with_token=False)),
    }
