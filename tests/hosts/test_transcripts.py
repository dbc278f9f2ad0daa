import json
import subprocess
import sys

import pytest

from radar_hooks import hosts

AT = "2026-03-01T10:00:00.000Z"


def claude(role, content, **more):
    message = {"role": role, "content": content}
    return {"type": role, "message": message, "timestamp": AT, "cwd": "/shop", **more}


def codex(role, text, kind="user.text"):
    message = {"type": "message", "role": role, "content": [{"text": text}]}
    message["internal_chat_message_metadata_passthrough"] = {"content_item_kinds": [kind]}
    return {"type": "response_item", "timestamp": AT, "payload": message}


def gemini(role, content, message_id):
    return {"id": message_id, "type": role, "timestamp": AT, "content": content}


# Each holds the same exchange, amid what its host writes besides.
TRANSCRIPTS = {
    "claude": [
        claude("user", "<command-name>/clear</command-name>"),
        claude("user", "What came before", isCompactSummary=True),
        claude("user", "Wieso 💥?<system-reminder>Be brief.</system-reminder>"),
        claude("user", [{"type": "tool_result", "content": "noise"}]),
        claude("assistant", "A subagent speaks.", isSidechain=True),
        {"type": "api-request", "message": {"role": "user", "content": "Wieso 💥?"}},
        claude("assistant", [{"type": "text", "text": "The port."}]),
    ],
    "codex": [
        {"type": "turn_context", "payload": {"cwd": "/shop"}},
        codex("user", "# AGENTS.md instructions", kind="agents_md.instructions"),
        codex("user", "Wieso 💥?"),
        codex("developer", "A related note"),
        codex("assistant", "The port.", kind="unknown"),
    ],
    "gemini": [
        gemini("user", [{"text": "<session_context>x</session_context>"}], "0"),
        gemini("user", [{"text": "Wieso 💥?"}, {"text": "<hook_context>x</hook_context>"}], "1"),
        {"$set": {"lastUpdated": AT}},
        gemini("gemini", "The", "2"),
        gemini("gemini", "The port.", "2"),
    ],
}
EXCHANGE = [("user", "Wieso 💥?"), ("assistant", "The port.")]


def lines(name):
    text = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in TRANSCRIPTS[name])
    return text.encode()


def said(name, path, tail_bytes=None):
    return [(turn.role, turn.text) for turn in hosts.reader_for(name).turns(str(path), tail_bytes)]


@pytest.mark.parametrize("name", TRANSCRIPTS)
def test_only_the_conversation_is_read(tmp_path, name):
    path = tmp_path / "session.jsonl"
    path.write_bytes(b'["user"]\n\xff "user"}\n' + lines(name) + b'{"type": "user", "mess')
    assert said(name, path) == EXCHANGE


@pytest.mark.parametrize("name", TRANSCRIPTS)
def test_a_tail_gives_the_whole_lines_in_it(tmp_path, name):
    path = tmp_path / "session.jsonl"
    path.write_bytes(lines(name))
    last_line = len(lines(name).splitlines(keepends=True)[-1])
    assert said(name, path, last_line) == EXCHANGE[1:]
    assert said(name, path, last_line - 1) == []
    assert said(name, path, len(lines(name))) == EXCHANGE


def test_an_older_gemini_transcript_is_one_document(tmp_path):
    path = tmp_path / "session.json"
    path.write_text(json.dumps({"messages": TRANSCRIPTS["gemini"]}, indent=2))
    assert said("gemini", path) == EXCHANGE


@pytest.mark.parametrize("name", TRANSCRIPTS)
def test_a_hook_loads_one_host_and_nothing_slow(tmp_path, name):
    path = tmp_path / "session.jsonl"
    path.write_bytes(lines(name) + b'{"type": "user", "mess')
    script = f"""
import sys
before = set(sys.modules)
from radar_hooks import hosts
wire = hosts.find({name!r})
wire.render("Event", {{"context": wire.parse({{"prompt": "x"}})["prompt"]}})
list(hosts.reader_for({name!r}).turns(sys.argv[1], 10_000))
print(*set(sys.modules) - before)
"""
    printed = subprocess.check_output([sys.executable, "-I", "-c", script, path], text=True)
    loaded = set(printed.split())
    others = {f"radar_hooks.hosts.{other}" for other in hosts.NAMES if other != name}
    assert f"radar_hooks.hosts.{name}.transcript" in loaded
    assert not loaded & {"dataclasses", "pathlib", "typing", "re", "json", *others}
