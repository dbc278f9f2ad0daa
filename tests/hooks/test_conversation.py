"""What the prompt hook learns of a conversation from the transcript and its own record."""

import json
import os
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.machine import NAS_PROMPT, paths_in, snapshot

from radar_hooks import hosts
from radar_hooks.core.store import usage
from radar_hooks.hooks import seen, stats
from radar_hooks.hosts import reader
from radar_hooks.index.rank.conversation import Mention
from radar_hooks.knowledge.notes.read import read
from radar_hooks.vault.context import Context

NEVER = float("inf")
NAS = "infra/nas-export.md"
OURS = "radar-hooks: notes in /vault that may bear on this."


class Claude:
    name = "claude"

    def compaction(self):
        return {"type": "system", "subtype": "compact_boundary"}

    def say(self, role, content):
        return {"type": role, "message": {"role": role, "content": content}}

    def injected(self):
        return {"type": "attachment", "attachment": {"role": "user", "content": [OURS]}}

    def call(self, name, **given):
        return self.say(
            "assistant", [{"type": "tool_use", "id": "1", "name": name, "input": given}]
        )

    def result(self, text, **more):
        return self.say("user", [{"type": "tool_result", "content": text, **more}])

    def shell(self, command):
        return self.call("Bash", command=command)

    def file(self, path):
        return self.call("Read", file_path=path)

    def mcp(self, note):
        return self.call("mcp__plugin_radar-hooks_radar__read", note=note)


class Codex:
    name = "codex"

    def compaction(self):
        return {"type": "compacted", "payload": {"message": "A summary"}}

    def item(self, kind, **fields):
        return {"type": "response_item", "payload": {"type": kind, **fields}}

    def say(self, role, text):
        return self.item("message", role=role, content=[{"text": text}])

    def injected(self):
        return self.say("developer", OURS)

    def result(self, text):
        return self.item("function_call_output", output=text)

    def shell(self, command):
        return self.item(
            "function_call", name="exec_command", arguments=json.dumps({"cmd": command})
        )

    def file(self, path):
        item = {"type": "CommandExecution", "command": ["/bin/bash", "-lc", f"cat '{path}'"]}
        return {"type": "event_msg", "payload": {"type": "item_completed", "item": item}}

    def mcp(self, note):
        given = json.dumps({"note": note})
        return self.item("function_call", namespace="mcp__radar", name="read", arguments=given)


class Gemini:
    name = "gemini"

    def compaction(self):
        return {"type": "user", "content": [{"text": "<state_snapshot>x</state_snapshot>"}]}

    def say(self, role, text):
        return {"type": role.replace("assistant", "gemini"), "content": text}

    def injected(self):
        return self.say("user", [{"text": f"<hook_context>{OURS}</hook_context>"}])

    def call(self, name, status="success", **given):
        calls = [{"name": name, "args": given, "status": status}]
        return {"type": "gemini", "content": "", "toolCalls": calls}

    def result(self, text):
        return self.say("user", [{"functionResponse": {"response": {"output": text}}}])

    def shell(self, command):
        return self.call("run_shell_command", command=command)

    def file(self, path):
        return self.call("read_file", file_path=path)

    def mcp(self, note):
        return self.call("mcp_radar_read", note=note)


CLAUDE = Claude()
every_host = pytest.mark.parametrize("host", [CLAUDE, Codex(), Gemini()], ids=lambda one: one.name)


class Talk:
    def __init__(self, vault):
        self.vault = vault
        self.context = Context.of(vault)
        self.path = vault.parent / "session.jsonl"
        self.path.touch()

    def write(self, *records):
        with self.path.open("a") as file:
            file.writelines(json.dumps(one, separators=(",", ":")) + "\n" for one in records)

    def event(self, **fields):
        payload = {"session_id": "one", "cwd": str(self.vault.parent)}
        return hosts.find("claude").parse({**payload, "transcript_path": str(self.path), **fields})

    def prompt(self, host=CLAUDE, show=(), **fields):
        """Do as the prompt hook does, and return the exchange and the opened and shown notes."""
        history = seen.history(self.context, host.name, self.event(**fields))
        found = history.catch_up(NEVER)
        known = (found.prompt, found.answer), history.still_opened(NEVER), history.shown_paths()
        history.add([Mention(path, "1", "1") for path in show])
        history.save()
        return known


@pytest.fixture
def talk(vault, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    return Talk(vault)


@every_host
def test_the_last_exchange_is_found_behind_huge_tool_results(talk, host):
    talk.write(host.say("user", "Older"), host.say("assistant", "Old"))
    talk.write(host.say("user", "Wieso 💥?"), host.injected(), host.say("assistant", "Looking."))
    talk.write(host.result("x" * 300_000), host.say("assistant", "The port."))
    talk.write(host.result("x" * 3_000_000), host.injected())
    with talk.path.open("a") as file:
        file.write('{"type":"user","mess')
    assert talk.prompt(host)[0] == ("Wieso 💥?", "The port.")
    assert talk.prompt(host)[0] == ("Wieso 💥?", "The port.")


def test_the_present_prompt_is_not_the_previous_one(talk):
    talk.write(CLAUDE.say("user", "Go"), CLAUDE.say("assistant", "So."), CLAUDE.say("user", "Go"))
    found = seen.history(talk.context, "claude", talk.event()).catch_up(NEVER, asked="Go\n")
    assert (found.prompt, found.answer) == ("Go", "So.")


def test_reading_stops_when_time_is_up(talk):
    talk.write(CLAUDE.say("user", "Why?"), CLAUDE.result("x" * 300_000))
    talk.write(CLAUDE.say("assistant", "The port."))
    found = hosts.reader_for("claude").read(str(talk.path), 0, 0, give_up=0)
    assert (found.prompt, found.answer) == ("", "The port.")


@given(st.lists(st.binary(max_size=20).filter(lambda line: b"\n" not in line), min_size=2))
def test_lines_come_backwards_whatever_the_blocks(tmp_path_factory, lines):
    data = b"\n".join(lines)
    path = tmp_path_factory.getbasetemp() / "lines"
    path.write_bytes(data)
    with pytest.MonkeyPatch.context() as patch, path.open("rb") as file:
        patch.setattr(reader, "_BLOCK_BYTES", 7)
        found = list(reader._lines_backwards(file, 0, len(data), NEVER))
    assert [line for _, line in reversed(found)] == lines
    assert all(data.startswith(line, offset) for offset, line in found)


@every_host
def test_a_missing_or_unknown_transcript_is_no_context(talk, host):
    talk.path.write_bytes(b'\xff\0"user"\n["message"]\n{"type":"user","message":3,"payload":[]}\n')
    for path in (talk.path, talk.vault, talk.vault / "none", "", "\0"):
        assert talk.prompt(host, transcript_path=str(path)) == (("", ""), set(), set())


def test_a_subagent_gets_only_its_own_transcript(talk):
    talk.write(CLAUDE.say("user", "Why?"), CLAUDE.file(str(talk.vault / NAS)))
    talk.prompt(show=[NAS])
    assert talk.prompt(agent_id="a7") == (("", ""), set(), set())
    own = talk.path.rename(talk.path.with_name("rollout-a7.jsonl"))
    assert talk.prompt(agent_id="a7", transcript_path=str(own))[0] == ("Why?", "")


@pytest.mark.parametrize(("after", "said"), [("clear", ("", "")), ("compact", ("Why?", "So."))])
def test_clearing_and_compacting_forget_what_was_shown_and_opened(talk, after, said):
    talk.prompt(show=[NAS])
    talk.write(CLAUDE.say("user", "Why?"), CLAUDE.file(str(talk.vault / NAS)))
    talk.write(CLAUDE.say("assistant", "So."))
    seen.settle(talk.context, "claude", talk.event(), time.time() + 60, after)
    assert talk.prompt() == (said, set(), set())


@every_host
def test_a_compaction_in_the_transcript_counts_once(talk, host):
    talk.prompt(host, show=[NAS])
    talk.write(host.say("user", "Why?"), host.file(str(talk.vault / NAS)), host.compaction())
    talk.write(host.mcp("dev/api.md"))
    assert talk.prompt(host, show=[NAS]) == (("Why?", ""), {"dev/api.md"}, set())
    assert talk.prompt(host)[2] == {NAS}


@every_host
def test_each_way_of_opening_a_note_is_known(talk, host):
    talk.prompt(host, show=["dev/upgrade.md"])
    talk.write(
        host.say("user", "Look"),
        host.file(str(talk.vault / NAS)),
        host.shell(f"cd '{talk.vault}/infra' && sed -n 1,40p drucker.md | head"),
        host.shell("/opt/bin/radar-hooks read upgrade --json"),
        host.mcp("dev/api"),
        host.shell(f"ls '{talk.vault}/infra/sicherung.md'; cat infra/sicherung.md"),
        host.file(str(talk.vault / "missing.md")),
    )
    opened = {NAS, "infra/drucker.md", "dev/upgrade.md", "dev/api.md"}
    assert talk.prompt(host)[1] == opened
    talk.write(host.say("user", "Go on"))
    assert talk.prompt(host)[1] == opened


def test_a_note_that_was_read_by_its_title_is_known(talk):
    (talk.vault / ".radar").mkdir()
    (talk.vault / ".radar/vault.toml").write_text("format = 1\n")
    read(Context.of(talk.vault), "User API")
    talk.write(CLAUDE.mcp("User API"))
    assert talk.prompt()[1] == {"dev/api.md"}


def test_a_refused_call_opens_nothing(talk):
    path = str(talk.vault / NAS)
    talk.write(CLAUDE.file(path), CLAUDE.result("Denied", is_error=True, tool_use_id="1"))
    talk.write(Gemini().call("read_file", status="error", file_path=path))
    assert talk.prompt()[1] == set()
    assert talk.prompt(Gemini(), session_id="two")[1] == set()


def test_an_opened_note_counts_as_new_once_it_changes(talk):
    talk.write(CLAUDE.mcp(NAS), CLAUDE.mcp("dev/api.md"))
    for file, age in ((talk.vault / NAS, 30), (talk.path, 20), (talk.vault / "dev/api.md", 10)):
        os.utime(file, (time.time() - age,) * 2)
    assert talk.prompt()[1] == {NAS}
    (talk.vault / NAS).write_text("# NAS export\n\nIt is SMB now.\n")
    assert talk.prompt()[1] == set()


def test_the_usage_log_is_bounded(talk, monkeypatch):
    monkeypatch.setattr(usage, "MAX_BYTES", 200)
    for at in range(50):
        usage.record("/vault", {"at": at, "conversation": "one", "shown": []})
    sizes = [os.path.getsize(file) for file in usage.files("/vault") if os.path.exists(file)]
    assert 200 < sum(sizes) < 500


def test_stats_count_what_was_opened_after_it_was_shown(talk):
    def prompt(session, *show, at=100):
        talk.prompt(show=show, session_id=session)
        key = seen.history(talk.context, "claude", talk.event(session_id=session)).key
        use = {"at": at, "conversation": key, "shown": list(show), "bytes": 200 * len(show)}
        usage.record(talk.context.root, use)

    prompt("too old", NAS, at=1)
    talk.write(CLAUDE.say("user", "Secret words"), CLAUDE.mcp("dev/api.md"))
    prompt("one", NAS, "dev/api.md")
    talk.write(CLAUDE.mcp(NAS), CLAUDE.mcp(NAS), CLAUDE.mcp("infra/drucker.md"))
    prompt("one", "dev/upgrade.md")
    talk.write(CLAUDE.mcp("dev/upgrade.md"))  # in the last turn
    prompt("two", "dev/api.md")
    prompt("three", "dev/api.md")
    prompt("three")

    found = stats.stats(talk.context, since=50)
    assert (found["prompts"], found["spoke"], found["tokens"], found["opened"]) == (5, 4, 250, 2)
    assert [note["path"] for note in found["notes"] if note["opened"]] == ["dev/upgrade.md", NAS]
    assert found["never_opened"] == [{"path": "dev/api.md", "shown": 3, "opened": 0}]
    seen.settle(talk.context, "claude", talk.event(), time.time() + 60)
    talk.path.unlink()
    assert stats.stats(talk.context, since=50) == found
    assert stats.stats(Context.of("/another"), since=0)["prompts"] == 0
    assert b"Secret" not in b"".join(snapshot(talk.vault.parent / "state").values())


@pytest.mark.slow
def test_the_installed_hook_says_a_thing_once(machine, vault):
    talk = Talk(vault)
    fields = {"session_id": "one", "transcript_path": str(talk.path)}
    assert paths_in(machine.ask(NAS_PROMPT, **fields)) == [NAS]
    assert machine.ask(NAS_PROMPT, **fields) == ""
    machine.hook("PreCompact", trigger="manual", **fields)
    assert paths_in(machine.ask(NAS_PROMPT, **fields)) == [NAS]
    machine.briefing(source="clear", **fields)
    talk.write(CLAUDE.file(str(vault / NAS)))
    assert machine.ask(NAS_PROMPT, **fields) == ""
