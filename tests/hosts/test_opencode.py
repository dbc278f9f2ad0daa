"""The traps of OpenCode and Kilo that need no client."""

import json
import math
import sqlite3
import subprocess
import time

import pytest
from support.machine import NAS_PROMPT, snapshot, write_notes

from radar_hooks import hosts
from radar_hooks.hosts import command, past
from radar_hooks.hosts.opencode import places
from radar_hooks.hosts.opencode.settings import open_settings

SCHEMA = """
PRAGMA journal_mode = WAL;
CREATE TABLE session (id text PRIMARY KEY, parent_id text);
CREATE TABLE message (id text PRIMARY KEY, session_id text, time_created integer, data text);
CREATE TABLE part (id text PRIMARY KEY, message_id text, time_updated integer, data text);
INSERT INTO session VALUES ('one', NULL), ('other', NULL), ('child', 'one');
"""
SETTINGS = '{\n  // mine\n  "mcp": {\n    "a": {"enabled": false},\n  },\n  "model": "x",\n}\n'


class Store:
    def __init__(self, path):
        path.parent.mkdir(parents=True)
        self.path = path
        self.address = places.address(str(path), "one")
        self.connection = sqlite3.connect(path, isolation_level=None)
        self.connection.executescript(SCHEMA)
        self.now = 1_700_000_000_000

    def add(self, role, *parts, session="one", **more):
        self.now += 1000
        name = f"msg{self.now}"
        row = (name, session, self.now, json.dumps({"role": role, **more}))
        self.connection.execute("INSERT INTO message VALUES (?, ?, ?, ?)", row)
        for number, part in enumerate(parts):
            row = (f"{name}-{number}", name, self.now, json.dumps(part))
            self.connection.execute("INSERT INTO part VALUES (?, ?, ?, ?)", row)

    def tail(self, new_from=0):
        return hosts.reader_for("opencode").read(self.address, 0, new_from, math.inf)


def text(words, **more):
    return {"type": "text", "text": words, **more}


def call(tool, given, status="completed", **more):
    return {"type": "tool", "tool": tool, "state": {"status": status, "input": given, **more}}


@pytest.fixture
def store(tmp_path, monkeypatch):
    data = tmp_path / "data #1 100%41"
    monkeypatch.setenv("XDG_DATA_HOME", str(data))
    made = Store(data / "opencode" / "opencode.db")
    yield made
    made.connection.close()


def test_the_tail_is_the_last_exchange_of_this_session_without_added_text(store):
    store.add("user", text("older"))
    store.add("user", text('"wie groß ist \\"es\\"?"'), text("a note", synthetic=True))
    store.add("assistant", call("read", {"filePath": "/v/a.md"}), call("read", {}, "error"))
    store.add("assistant", call("radar_read", {"note": "b"}), text("4 TB"))
    store.add("user", text("elsewhere"), session="other")
    tail = store.tail()
    assert (tail.prompt, tail.answer) == ('wie groß ist "es"?', "4 TB")
    assert [look.file or look.note for look in tail.looks] == ["b", "/v/a.md"]
    assert store.tail(new_from=tail.size).looks == []
    assert hosts.reader_for("opencode").size(store.address) == tail.size
    assert b"/v/a.md" in hosts.reader_for("opencode").raw_end(store.address, 10_000)


def test_a_compaction_forgets_once_and_its_summary_is_no_answer(store):
    store.add("user", text("asked"), summary={"diffs": []})
    store.add("assistant", call("read", {"filePath": "/v/a.md"}), text("answered"))
    store.add("user", {"type": "compaction"})
    store.add("assistant", text("summary"), summary=True)
    tail = store.tail()
    assert (tail.prompt, tail.answer, tail.looks) == ("asked", "answered", [])
    assert tail.has_forgotten
    assert not store.tail(new_from=tail.size).has_forgotten


def test_a_long_session_is_read_in_order_and_a_short_tail_is_its_end(store):
    for number in range(120):
        store.add("user", text(f"n{number}"))
    said = [turn.text for turn in hosts.reader_for("opencode").turns(store.address)]
    assert said == [f"n{number}" for number in range(120)]
    assert [turn.text for turn in hosts.reader_for("opencode").turns(store.address, 1)] == ["n119"]


def test_a_write_under_way_is_neither_seen_nor_waited_for(store):
    store.add("user", text("saved"))
    store.connection.execute("BEGIN IMMEDIATE")
    store.add("user", text("not yet"))
    assert store.tail().prompt == "saved"


def test_a_closed_database_stays_as_it_was(store):
    store.add("user", text("saved"))
    store.connection.close()
    before = snapshot(store.path.parent)
    assert store.tail().prompt == "saved"
    assert snapshot(store.path.parent) == before


@pytest.mark.parametrize(
    "statements",
    [
        "ALTER TABLE part RENAME TO piece",
        "PRAGMA locking_mode = EXCLUSIVE; DELETE FROM session",
    ],
)
def test_an_unknown_or_locked_database_costs_only_the_context(store, machine, statements):
    store.add("user", text("saved"))
    store.connection.executescript(statements)
    with pytest.raises(OSError, match=r"no such table|locked"):
        store.tail()
    machine.env["XDG_DATA_HOME"] = str(store.path.parents[1])
    context = machine.hook_of("opencode", "chat.message", parts=[text(NAS_PROMPT)])
    assert "infra/nas-export.md" in context


def test_a_compaction_in_the_database_lets_a_note_be_shown_again(store, machine):
    machine.env["XDG_DATA_HOME"] = str(store.path.parents[1])
    store.add("user", text("hello"))
    assert machine.hook_of("opencode", "chat.message", parts=[text(NAS_PROMPT)])
    assert not machine.hook_of("opencode", "chat.message", parts=[text(NAS_PROMPT)])
    store.add("user", {"type": "compaction"})
    assert machine.hook_of("opencode", "chat.message", parts=[text(NAS_PROMPT)])


def test_rows_of_another_form_are_left_out(store):
    store.add("user", text("saved"), [], {"type": "text", "text": 3}, {"type": "tool", "state": 1})
    store.connection.execute("INSERT INTO message VALUES ('x', 'one', 'soon', '{}')")
    store.connection.execute("INSERT INTO message VALUES ('y', 'one', ?, '{')", [time.time_ns()])
    assert [turn.text for turn in hosts.reader_for("opencode").turns(store.address)] == ["saved"]


def test_history_has_ended_commands_without_our_text(store):
    failed = {"output": "no\n\n<hook_context>\nours\n</hook_context>", "metadata": {"exit": 2}}
    store.add(
        "assistant",
        call("bash", {"command": "make"}, **failed),
        call("bash", {"command": "sleep 999"}, metadata={"exit": None}),
        call("apply_patch", {"patchText": "*** Update File: a.c\n"}),
    )
    host = hosts.load("opencode")
    one, other = past.transcripts(host)
    ran, edited = past.steps(host, one)
    assert (ran.command, ran.output, ran.failed) == ("make", "no", True)
    assert edited == past.Edited("a.c")
    assert past.steps(host, other) == []
    assert past.transcripts(hosts.load("kilo")) == []


def test_the_guard_reads_patches_and_the_working_folder(machine, vault):
    patch = f"*** Begin Patch\n*** Update File: a.md\n*** Move to: {vault}/a.md\n*** End Patch"
    for tool, given in [
        ("apply_patch", {"patchText": patch}),
        ("edit", {"filePath": str(vault / "a.md")}),
        ("bash", {"command": "echo x > a.md", "workdir": str(vault)}),
    ]:
        payload = {"cwd": str(machine.project), "tool_name": tool, "tool_input": given}
        argv = command.hook("opencode", "tool.execute.before")[:6]
        printed = subprocess.check_output(argv, input=json.dumps(payload).encode(), env=machine.env)
        assert b'"deny"' in printed


@pytest.mark.parametrize("name", ["opencode.json", "opencode.jsonc"])
def test_install_uses_the_persons_file_and_uninstall_restores_it(fresh_machine, vault, name):
    machine = fresh_machine
    machine.env["XDG_CONFIG_HOME"] = str(machine.home / "moved")
    folder = machine.home / "moved" / "opencode"
    write_notes(folder, {name: SETTINGS})
    machine.run("install", "--vault", vault, "--host", "opencode")
    values = open_settings(folder / name).values
    assert values["mcp"]["radar"]["environment"]["XDG_CONFIG_HOME"] == str(folder.parent)
    assert values["permission"]["radar_search"] == "allow"
    assert [path.name for path in folder.glob("*.json*") if "backup" not in path.name] == [name]
    machine.run("uninstall")
    assert (folder / name).read_text() == SETTINGS
    assert not list(folder.glob("plugins/*"))


@pytest.mark.parametrize(
    ("settings", "is_granted"),
    [
        ({"permission": {"*": "ask"}}, True),
        ({"permission": {"radar_*": "ask"}}, False),
        ({"permission": {"*": "deny"}}, False),
        ({"permission": "ask"}, False),
        ({"tools": {"radar*": False}}, False),
    ],
)
def test_our_rules_beat_only_the_persons_default(fresh_machine, vault, settings, is_granted):
    folder = fresh_machine.home / ".config" / "opencode"
    write_notes(folder, {"opencode.json": json.dumps(settings)})
    done = fresh_machine.run("install", "--vault", vault, "--host", "opencode")
    assert ("radar_search" in (folder / "opencode.json").read_text()) == is_granted
    assert ("leave your own" in done.stdout) != is_granted


@pytest.mark.parametrize(
    ("rules", "ours", "in_the_digest"),
    [
        ({}, "ask", "allow"),
        ({"*": "allow"}, "ask", "allow"),
        ({"*": "deny"}, None, None),
        ({"radar_*": "allow"}, None, None),
        ({"radar_*": "ask"}, None, None),
        ({"radar_move": "allow"}, "allow", "allow"),
        ({"radar_move": "deny"}, "deny", None),
    ],
)
def test_it_asks_before_a_move_unless_the_person_has_decided(
    fresh_machine, vault, monkeypatch, rules, ours, in_the_digest
):
    folder = fresh_machine.home / ".config" / "opencode"
    write_notes(folder, {"opencode.json": json.dumps({"permission": rules})})
    fresh_machine.run("install", "--vault", vault, "--host", "opencode")
    assert open_settings(folder / "opencode.json").values["permission"].get("radar_move") == ours
    monkeypatch.setenv("XDG_CONFIG_HOME", str(folder.parent))
    host = hosts.load("opencode")
    overlay = json.loads(host.headless_variables(host)["OPENCODE_PERMISSION"])
    assert overlay.get("radar_move") == in_the_digest


def test_allow_writes_takes_the_questions_away_and_they_come_back(fresh_machine, vault):
    settings = fresh_machine.home / ".config/opencode/opencode.json"
    extension = fresh_machine.home / ".pi/agent/extensions/radar-hooks-ask.js"
    install = ["install", "--vault", vault, "--host", "opencode", "--host", "pi"]
    for option, rule in [
        ("--permissions", "ask"),
        ("--allow-writes", "allow"),
        ("--no-permissions", "ask"),
    ]:
        fresh_machine.run(*install, option)
        assert open_settings(settings).values["permission"]["radar_move"] == rule
        assert extension.exists() == (rule == "ask")
    fresh_machine.run("install", "--host", "claude")
    assert open_settings(settings).values["permission"]["radar_move"] == "ask"
    assert extension.exists()


def test_doctor_names_what_turns_us_off(store, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    write_notes(tmp_path, {"opencode/opencode.json": SETTINGS})
    host = hosts.load("opencode")
    assert all(check.ok for check in host.checks(host, tmp_path))
    monkeypatch.setenv("OPENCODE_PURE", "1")
    write_notes(tmp_path, {"opencode.jsonc": '{"mcp": {"radar": {"enabled": false}}}'})
    store.connection.execute("DROP TABLE part")
    pure, server, database = [one.detail for one in host.checks(host, tmp_path) if not one.ok]
    assert "OPENCODE_PURE" in pure
    assert "mcp.radar.enabled" in server
    assert "no such table" in database


@pytest.mark.parametrize(("settings", "is_marked"), [({}, True), ({"kilo.json": SETTINGS}, False)])
def test_our_settings_do_not_make_kilo_allow_all_commands(
    fresh_machine, vault, settings, is_marked
):
    folder = fresh_machine.home / ".config" / "kilo"
    write_notes(folder, settings)
    fresh_machine.run("install", "--vault", vault, "--host", "kilo")
    assert (folder / ".bash-permission-migrated").exists() == is_marked


def test_import_brings_what_kilo_remembers_of_a_project(fresh_machine, vault):
    fresh_machine.install(vault)
    remembered = {
        "project.md": "# Project Memory\n\n## Facts\n- port :: The shop listens on 8443.\n",
        "corrections.md": "# Corrective Memory\n\n## Corrections\n",
        "sessions/one.md": "A summary.\n",
    }
    folder = fresh_machine.home / ".local/share/kilo/memory/web-shop-0123456789ab"
    write_notes(folder, remembered)
    fresh_machine.run("import", "--yes")
    (note,) = vault.glob("inbox/*.md")
    assert "listens on 8443" in note.read_text()
    assert "project: web-shop\n" in note.read_text()
    assert "Kilo's memory of web-shop" in note.read_text()


def test_two_sessions_of_one_day_are_told_apart(machine):
    machine.run("project", "add", ".")
    path = machine.home / "transcript.jsonl"
    path.write_text(json.dumps({"message": {"role": "user", "content": "Fix the login"}}) + "\n")
    for session in ("ses_d3fe1a2b3c4dXyZabcdefghijk", "ses_d3fe9f8e7d6cXyZabcdefghijk"):
        machine.hook("SessionEnd", session_id=session, transcript_path=str(path))
        machine.settle()
        assert f"session {session[:16]}" in machine.run("resume").stdout
