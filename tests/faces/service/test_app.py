"""The service's routes and the checks before them, in process."""

import pytest
from starlette.testclient import TestClient
from support.tools import in_process, logged_bugs

import radar_hooks
from radar_hooks.faces.service import app, incoming, tokens
from radar_hooks.operations import registry
from radar_hooks.runtime import version

URL = "http://localhost"
PERSON = {"name": "human:owner", "machine": "x"}
APPEND = {"operation": "append", "arguments": {"note": "api", "text": "x"}}


@pytest.fixture
def stranger(vault, tmp_path, monkeypatch):
    return TestClient(app.application(in_process(vault, tmp_path, monkeypatch), [], 50), URL)


@pytest.fixture
def client(stranger):
    return TestClient(stranger.app, URL, headers={"Authorization": f"Bearer {tokens.issue('ci')}"})


def test_only_the_health_verdict_needs_no_token(stranger):
    assert stranger.get("/health").json() == {"ok": True}
    for path in ("/mcp", "/write", "/ingest"):
        assert stranger.post(path, json={}).status_code == 401


def test_other_host_names_and_web_pages_are_refused(client):
    assert client.get("/whoami", headers={"Host": "evil.example"}).status_code == 421
    for origin in ("http://evil.example", "http://[", "null"):
        assert client.get("/whoami", headers={"Origin": origin}).status_code == 403
    assert client.get("/whoami", headers={"Origin": URL}).json()["machine"] == "ci"


def test_a_large_body_is_refused_whether_it_is_announced_or_not(client):
    assert client.post("/write", headers={"Content-Length": "5000000"}).status_code == 413
    assert client.post("/write", content=iter([b" " * 5_000_000])).status_code == 413


def test_a_flood_is_slowed_down(stranger):
    assert any(stranger.get("/whoami").status_code == 429 for _ in range(300))


def test_malformed_requests_are_refused(client):
    assert client.post("/write", content=b"[").status_code == 400
    for body in (
        {},
        {"operation": "add", "arguments": {"title": 1, "text": "x", "kind": "dated"}},
        {"operation": "append", "arguments": {"nte": "api", "text": "x"}},
        {"operation": "append", "arguments": {"note": "api", "text": None}},
        {"operation": "append", "arguments": {"note": "api", "text": "x", "dry_run": None}},
        {"operation": "append", "arguments": ["api"]},
        {**APPEND, "dry_run": True},
        {**APPEND, "allow_secret": "false"},
        {**APPEND, "id": "../x"},
        {**APPEND, "now": 10**400},
    ):
        assert client.post("/write", json=body).status_code == 400, body


def test_null_leaves_out_what_is_optional(client, vault):
    arguments = {"note": "api", "text": "Wombat", "heading": None}
    body = {"operation": "append", "arguments": arguments, "id": None, "now": None, "actor": None}
    assert client.post("/write", json=body).status_code == 200
    assert "Wombat" in (vault / "dev/api.md").read_text()


def test_no_caller_is_a_person(client, vault):
    confirm = {"operation": "confirm", "arguments": {"target": "api"}, "actor": PERSON}
    assert client.post("/write", json=confirm).status_code == 400
    client.post("/write", json={**APPEND, "actor": PERSON})
    assert "agent @ ci" in (vault / "dev/api.md").read_text()


def test_the_arguments_of_every_operation_can_be_checked():
    for name in registry.every_operation():
        assert incoming.validators(name), name


@pytest.mark.parametrize(("module", "function"), [(incoming, "parse"), (registry, "run")])
def test_a_bug_leaves_a_traceback(client, monkeypatch, module, function):
    monkeypatch.setattr(module, function, lambda *_: 1 / 0)
    response = client.post("/write", json=APPEND)
    assert response.status_code == 503
    assert response.json()["outcome"] == "bug"
    assert "ZeroDivisionError" in logged_bugs()


def test_an_mcp_call_whose_client_hung_up_is_retried_by_that_machine_alone(stranger, vault):
    async def with_hang_ups(scope, receive, send):
        if (b"hang-up", b"yes") not in scope.get("headers", []):
            return await stranger.app(scope, receive, send)
        messages = [await receive()]

        async def body_and_then_nothing():
            return messages.pop() if messages else {"type": "http.disconnect"}

        return await stranger.app(scope, body_and_then_nothing, send)

    params = {"name": "append", "arguments": {"note": "api", "text": "Wombat"}}
    body = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
    issued = {machine: tokens.issue(machine) for machine in ("ci", "laptop")}
    counts = []
    with TestClient(with_hang_ups, URL, headers={"Accept": "application/json"}) as client:
        for machine, hangs_up in [("ci", "yes"), ("laptop", "no"), ("ci", "no"), ("ci", "no")]:
            headers = {"Authorization": f"Bearer {issued[machine]}", "Hang-Up": hangs_up}
            client.post("/mcp", json=body, headers=headers)
            counts.append((vault / "dev/api.md").read_text().count("Wombat"))
    assert counts == [1, 2, 2, 3]


def test_a_caller_that_names_no_project_finds_a_scoped_note_only_by_its_path(client, vault):
    (vault / "dev/rates.md").write_text("---\nproject: shop\nscope: project\n---\n# Day rate\n")
    for name, status in (("Day rate", 400), ("dev/rates.md", 200)):
        body = {"operation": "append", "arguments": {"note": name, "text": "x"}}
        assert client.post("/write", json=body).status_code == status


@pytest.mark.parametrize("file", [radar_hooks.__file__, app.__file__])
def test_an_upgraded_service_writes_nothing(client, monkeypatch, file):
    assert client.post("/write", json=APPEND).status_code == 200
    monkeypatch.setitem(version._seen, file, None)
    if file == app.__file__:  # an edit of one module is noticed in the next second
        app._check_every_module.cache_clear()
    for _ in range(2):
        assert "was upgraded" in client.post("/write", json=APPEND).json()["error"]
