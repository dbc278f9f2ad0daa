"""Pi's own ways."""

import json
import sys
import time

import pytest
from support.clients import Client
from support.machine import NAS_PROMPT, write_notes
from support.trap import NOTE, write_publish_script

from radar_hooks import hosts
from radar_hooks.hosts import past
from radar_hooks.hosts.client_setup import ToolCall
from radar_hooks.hosts.pi import checks, wire

SKILL = '<skill name="remember" location="/s/SKILL.md">\nWrite a note.\n</skill>'
SCRIPT = "extensions/radar-hooks.js"


@pytest.fixture
def host(tmp_path, monkeypatch):
    monkeypatch.setenv("PI_CODING_AGENT_DIR", str(tmp_path / "agent"))
    return hosts.load("pi")


def install(host):
    for change in host.layout.register(host):
        change.apply()


def blocks(*texts):
    return [{"type": "text", "text": text} for text in texts]


@pytest.mark.parametrize(
    ("text", "is_error", "expected"),
    [
        ("no\n\n\nCommand exited with code 3", True, ("failed", "no\n")),
        ("(no output)\n\nCommand exited with code 1", True, ("failed", "")),
        ("no\n\n[Showing lines 2-9 of 9. x]\n\nCommand exited with code 1", True, ("failed", "no")),
        (
            "a\n\nCommand exited with code 1",
            False,
            ("succeeded", "a\n\nCommand exited with code 1"),
        ),
        ("no\n\nCommand exited with code 130", True, ("unknown", "no")),
        ("no\n\nCommand aborted", True, ("unknown", "")),
        ("Command timed out after 5 seconds", True, ("unknown", "")),
        (None, False, ("unknown", "")),
    ],
)
def test_how_a_command_ended(text, is_error, expected):
    response = {"content": blocks(text, "from an extension"), "isError": is_error}
    event = wire.WIRE.parse({"tool_name": "bash", "tool_response": response})
    assert (event["ending"], event["output"]) == expected


@pytest.mark.parametrize(
    ("given", "windows", "expected"),
    [
        ("@/vault/a.md", False, "/vault/a.md"),
        ("/my\u00a0vault/a.md", False, "/my vault/a.md"),
        ("file:///my%20vault/%C3%A4.md", False, "/my vault/ä.md"),
        ("/c/vault/a.md", False, "/c/vault/a.md"),
        ("/c/vault/a.md", True, "C:/vault/a.md"),
        ("/mnt/c/vault/a.md", True, "C:/vault/a.md"),
        ("file:///C:/vault/a.md", True, "C:/vault/a.md"),
        ("file://nas/vault/a.md", True, "//nas/vault/a.md"),
    ],
)
def test_a_path_means_what_it_means_to_pi(given, windows, expected):
    assert wire.file_path(given, windows) == expected


@pytest.mark.parametrize("path", ["@notes/a.md", "/my\u00a0vault/a.md"])
def test_a_later_pi_takes_the_path_as_it_is(path):
    assert path in wire.WIRE.parse({"tool_name": "write", "tool_input": {"path": path}})["paths"]


def test_the_text_of_a_skill_is_not_the_prompt():
    assert wire.WIRE.prompt({"prompt": f"{SKILL}\n\nthe port is 8080"}) == "the port is 8080"
    assert wire.WIRE.prompt({"prompt": SKILL}) == ""


def message(role, content, **more):
    return {"type": "message", "id": "a1", "message": {"role": role, "content": content, **more}}


def call(tool, arguments, output="ok", is_error=False):
    """All calls have one id, as with some local models."""
    asking = [{"type": "toolCall", "id": "call_0", "name": tool, "arguments": arguments}]
    result = {"toolCallId": "call_0", "toolName": tool, "isError": is_error}
    return [message("assistant", asking), message("toolResult", blocks(output, "ours"), **result)]


def write_session(path, *later):
    records = [
        {"type": "session", "version": 3, "cwd": "/project"},
        message("user", blocks(f"{SKILL}\n\nWarum geht es nicht?")),
        {"type": "custom_message", "customType": "radar-hooks", "content": "user"},
        *call("read", {"path": "@/vault/a.md"}),
        *call("read", {"path": "/vault/gone.md"}, "ENOENT", is_error=True),
        *call("bash", {"command": "make"}, "no port\n\nCommand exited with code 2", is_error=True),
        *call("edit", {"path": "config.ini"}),
        message("assistant", [{"type": "thinking", "thinking": "hm"}, *blocks("Der Port fehlte.")]),
        *later,
    ]
    lines = [json.dumps(record, separators=(",", ":")) + "\n" for record in records]
    write_notes(path.parent, {path.name: "".join(lines) + '{"type":"message","message":{"role'})
    return str(path)


def test_a_session_file(host):
    path = write_session(host.folder / "sessions/--project--/one.jsonl")
    assert [(turn.role, turn.text) for turn in hosts.reader_for("pi").turns(path)] == [
        ("user", "Warum geht es nicht?"),
        ("assistant", "Der Port fehlte."),
    ]
    tail = hosts.reader_for("pi").read(path, 0, 0, time.time() + 60)
    assert (tail.prompt, tail.answer) == ("Warum geht es nicht?", "Der Port fehlte.")
    assert [look.file for look in tail.looks if look.file] == ["/vault/a.md"]
    assert not tail.has_forgotten
    (transcript,) = past.transcripts(host)
    ran, *others = past.steps(host, transcript)
    assert (ran.command, ran.output, ran.failed) == ("make", "no port", True)
    assert others == [past.Edited("config.ini"), past.Said("Der Port fehlte.")]


def test_a_compaction_makes_the_model_forget(tmp_path):
    path = write_session(tmp_path / "one.jsonl", {"type": "compaction", "summary": "user"})
    tail = hosts.reader_for("pi").read(path, 0, 0, time.time() + 60)
    assert tail.has_forgotten
    assert tail.looks == []


def test_sessions_are_found_where_the_person_keeps_them(host, tmp_path, monkeypatch):
    paths = [write_session(tmp_path / name / "one.jsonl") for name in ("a", "b")]
    monkeypatch.setenv("PI_CODING_AGENT_SESSION_DIR", str(tmp_path / "a"))
    write_notes(host.folder, {"settings.json": json.dumps({"sessionDir": str(tmp_path / "b")})})
    assert [str(path) for path in past.transcripts(host)] == paths


def extensions(*entries):
    return json.dumps({"extensions": entries})


def override(**fields):
    return json.dumps({"mcpServers": {"radar": fields}})


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({}, None),
        ({"agent/settings.json": extensions(f"-./{SCRIPT}", f"+{SCRIPT}")}, "turns our script off"),
        ({"agent/settings.json": "\ufeff" + extensions("!radar-*")}, "turns our script off"),
        ({"agent/settings.json": extensions("!*.js", f"+{SCRIPT}", "-other.js", 3)}, None),
        ({"agent/settings.json": extensions("-builtin:mcp")}, "all MCP servers"),
        (
            {
                "agent/settings.json": extensions("-builtin:mcp"),
                ".pi/settings.json": extensions("+builtin:mcp"),
            },
            None,
        ),
        ({"agent/extensions/index.ts": ""}, "index.ts makes Pi skip"),
        ({"agent/extensions/package.json": '{"dependencies": {}}'}, None),
        (
            {
                "agent/extensions/package.json": '{"pi": {"extensions": ["./a.ts"]}}',
                "agent/extensions/a.ts": "",
            },
            "does not list",
        ),
        ({"agent/extensions/.gitignore": "*.JS\r\n"}, ".gitignore in"),
        ({"agent/extensions/.gitignore": "*.js\n!radar-hooks.js\n"}, None),
        ({".pi/mcp.json": override(enabled=False)}, "not enabled"),
        ({".pi/mcp.json": override(exposure="hidden")}, "`exposure`"),
        ({".pi/mcp.json": override(enabled=True)}, None),
    ],
)
def test_doctor_names_what_makes_pi_skip_us(host, tmp_path, files, expected):
    install(host)
    write_notes(tmp_path, files)
    (check,) = checks.check_settings(host, tmp_path)
    assert check.ok == (expected is None)
    assert check.ok or expected in check.detail


def test_the_digest_gets_our_tools_where_another_server_has_our_name(host):
    write_notes(host.folder, {"mcp.json": override(url="http://127.0.0.1:1")})
    install(host)
    assert host.headless_arguments()[-1] == "mcp__radar_hooks__*"


def test_doctor_starts_pi_without_the_persons_providers(host, tmp_path):
    install(host)
    write_notes(host.folder, dict.fromkeys(["auth.json", "settings.json", "extensions/a.js"], "{}"))
    own = tmp_path / "probe" / "pi"
    launch = host.client.launch(host, "http://127.0.0.1:1", str(own.parent))
    assert launch.variables["PI_CODING_AGENT_DIR"] == str(own)
    assert sorted(path.name for path in own.rglob("*.*")) == ["models.json", "radar-hooks.js"]


TYPES_DURING_THE_RUN = f"""
export default (pi) => pi.on("tool_call", (event) => {{
  if (event.toolName === "codemode") pi.sendUserMessage({NAS_PROMPT!r}, {{deliverAs: "steer"}});
}});
"""


@pytest.mark.clients
def test_notes_arrive_for_a_command_in_a_script_and_a_prompt_during_a_run(fresh_machine, vault):
    client = Client(fresh_machine, "pi")
    write_notes(vault, {"dev/publish.md": f"# Rejected\n\n{NOTE}"})
    client.install(vault)
    write_publish_script(fresh_machine.project)
    write_notes(fresh_machine.home, {".pi/agent/extensions/person.js": TYPES_DURING_THE_RUN})
    code = 'text("it gave " + (await tools.bash({command: "./publish.sh"})).exit_code)'
    script = [ToolCall("codemode", {"code": code})]
    after = client.requests("go", script, ["--no-mcp", "--tools", "+codemode"])[-1]
    assert after.count("- infra/nas-export.md:5 ") == 1
    assert "it gave 1" in after
    assert "- dev/publish.md:" in after


@pytest.mark.clients
def test_briefing_and_notes_come_again_after_a_compaction(fresh_machine, vault):
    client = Client(fresh_machine, "pi")
    write_notes(vault, {"rule.md": "---\nwhen: always\n---\nCommit messages are in German.\n"})
    client.install(vault)
    no_room = {"compaction": {"reserveTokens": 127_999, "keepRecentTokens": 1}}
    write_notes(fresh_machine.home, {".pi/agent/settings.json": json.dumps(no_room)})
    requests = client.requests("", options=["--no-mcp", NAS_PROMPT, NAS_PROMPT])
    before, after = [request for request in requests if json.loads(request).get("tools")]
    assert "was compacted" in after
    for request in (before, after):
        assert "Commit messages are in German." in request
        assert "the measurement wins" in request
        assert request.count("- infra/nas-export.md:5 ") == 1


ANSWERS_THE_QUESTIONS = """
import json, subprocess, sys
from pathlib import Path
from radar_hooks.setup.doctor.mock_model import MockModel
from radar_hooks.hosts.client_setup import ToolCall
from radar_hooks.hosts.pi import client

moves = [{"note": note, "destination": "old"} for note in ("api", "drucker")]
answers = [False, True]
script = [ToolCall("mcp__radar__move", one) for one in moves]
with MockModel(client.SETUP, script) as mock:
    models = Path.home() / ".pi/agent/models.json"
    models.write_text(json.dumps(client.mock_models(mock.url)))
    argv = ["pi", "--mode", "rpc", *client.MOCK_ARGUMENTS]
    with subprocess.Popen(argv, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as pi:
        print(json.dumps({"type": "prompt", "message": "go"}), file=pi.stdin, flush=True)
        for event in map(json.loads, pi.stdout):
            if event.get("method") == "confirm":
                print(event["message"])
                answer = {"type": "extension_ui_response", "id": event["id"]}
                print(json.dumps(answer | {"confirmed": answers.pop(0)}), file=pi.stdin, flush=True)
            if event["type"] == "agent_end":
                break
"""


@pytest.mark.clients
def test_a_move_is_done_only_if_the_person_agrees(fresh_machine, vault):
    client = Client(fresh_machine, "pi")
    client.install(vault)
    fresh_machine.run("config", "tools", "all")  # the everyday tools lack `move`
    done = client.offline(sys.executable, "-c", ANSWERS_THE_QUESTIONS)
    assert '"note": "api"' in done.stdout, done.stderr
    assert [path.name for path in (vault / "old").iterdir()] == ["drucker.md"]
