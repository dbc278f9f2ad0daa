import json
import shutil
from pathlib import Path

import pytest
from support.machine import snapshot, write_notes

from radar_hooks.digest import error_line, memories, memory_text, recurring
from radar_hooks.jobs import run, schedule
from radar_hooks.markdown.note import Note
from radar_hooks.operations import importing
from radar_hooks.search import search
from radar_hooks.vault import create, marker

TOKEN = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
FOLDER = ".claude/projects/-srv-my-shop/memory"
FACT = "---\nname: Staging\ndescription: Der Zugang\nverified: me\n---\n\nDie Tür klemmt.\n"


@pytest.fixture
def home(tmp_path, monkeypatch):
    home = tmp_path / "home"
    for name in ("HOME", "USERPROFILE", "LOCALAPPDATA"):
        monkeypatch.setenv(name, str(home))
    monkeypatch.setenv("RADAR_IN_PROCESS", "1")
    return home


@pytest.fixture
def config(home, vault):
    create.prepare(str(vault), create=False, dry_run=False)
    return {"vault": str(vault), "service": "", "machine": "alpha", "schedule": {}}


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_memory_reads_the_same_however_it_was_saved(home, encoding):
    files = {
        f"{FOLDER}/staging.MD": FACT.replace("\n", "\r\n").encode(encoding),
        f"{FOLDER}/MEMORY.md": "# Index\n\n- [Staging](staging.MD) — the way in\n",
        f"{FOLDER}/../one.jsonl": lines({"cwd": "/srv/my-shop"}),
    }
    write_notes(home, files)
    (memory,) = memories.find().memories
    assert (memory["title"], memory["project"]) == ("Staging", "my-shop")
    assert memory["text"] == "Der Zugang\n\nDie Tür klemmt."


def test_each_host_is_read_and_a_bad_file_is_named(home):
    files = {
        ".claude/settings.json": '{"autoMemoryDirectory": "~/moved"}',
        "moved/MEMORY.md": "- [A](a.md) - hook\n- [[broken]]\n- README.md: use pnpm.\n",
        "moved/broken.md": b"\0\1\2\xff" * 50,
        ".codex/memories/memory_summary.md": "Deploy on Mondays.",
        ".gemini/tmp/shop/memory/port.md": "The port is 81.",
        ".gemini/GEMINI.md": "Be brief.\n## Gemini Added Memories\n- Likes tabs.\n## Mine\nNo.\n",
    }
    write_notes(home, files)
    found = memories.find()
    texts = [memory["text"] for memory in found.memories]
    assert texts == [
        "- README.md: use pnpm.",
        "Deploy on Mondays.",
        "The port is 81.",
        "- Likes tabs.",
    ]
    (problem,) = found.problems
    assert problem["origin"] == "~/moved/broken.md" and "binary" in problem["cause"]


def test_a_change_keeps_its_headings_and_whole_code():
    old = "# A\nport 1\n\n# B\nold\n```\nx\n```"
    known = {piece.key for piece in memory_text.pieces(old)}
    new = "# A\nport 1\n\n# B\nold\n```\nx\ny\n```\nport 1"
    assert memory_text.change(new, known) == "# B\n\n```\nx\ny\n```\nport 1"
    assert memory_text.change(old.replace("\n\n", "\n  \n\n"), known) == ""


def test_a_replaced_value_is_flagged_and_the_origin_is_no_content(home, config):
    def imported(text):
        write_notes(home, {f"{FOLDER}/deploy.md": f"# Steps\n\n{text}\n"})
        importing.run(config, write=True)
        (hit,) = search.search(marker.reach(config["vault"]), "staging")["hits"]
        return hit["flags"]

    assert "corrected" not in imported("- Staging has port 8080")
    assert "corrected" not in imported("- Staging has port 8080\n- It is slow")
    assert "corrected" in imported("- Staging has port 9090\n- It is slow")
    assert search.search(marker.reach(config["vault"]), "claude")["hits"] == []


@pytest.mark.slow
def test_a_memory_is_imported_once_and_then_only_its_changes(home, vault, config):
    source = home / FOLDER / "staging.md"
    write_notes(home, {f"{FOLDER}/staging.md": f"{FACT}Use {TOKEN} there.\n"})
    before = snapshot(vault)
    assert len(importing.run(config, write=False)["items"]) == 1
    assert snapshot(vault) == before

    (item,) = importing.run(config, write=True)["items"]
    note = Note(item["path"], (vault / item["path"]).read_bytes())
    assert note.header.text("origin") == f"~/{FOLDER}/staging.md"
    assert "verified" not in note.header.values
    assert TOKEN not in note.text and TOKEN in source.read_text(encoding="utf-8")

    filed = (vault / item["path"]).rename(vault / "filed.md")
    shutil.rmtree(home / ".cache", ignore_errors=True)
    assert importing.run(config, write=True)["items"] == []
    source.write_bytes(source.read_bytes() + b"Oil helps.\n")
    assert run.run(config, "import") == (True, "1 imported, 0 unchanged")
    text = filed.read_text(encoding="utf-8")
    assert (text.count("klemmt"), text.count("Oil helps.")) == (1, 1)

    shutil.rmtree(vault / ".radar" / "imported")
    assert importing.run(config, write=True)["items"] == []
    filed.unlink()
    assert importing.run(config, write=True)["items"] == []


@pytest.mark.slow
def test_it_is_an_agents_note_even_when_a_person_imports_it(machine, vault):
    write_notes(machine.home, {".codex/memories/plotter.md": "The plotter needs A1 paper."})
    assert "Wrote inbox/plotter" in machine.as_person("import", "--yes")
    (path,) = vault.glob("inbox/plotter*")
    assert Note(path.name, path.read_bytes()).header.mappings("generated")[0]["by"] == "codex"


def test_the_import_is_scheduled_only_on_request(config):
    settings = {**config, "watchdog_url": ""}
    assert "import" not in schedule.install(settings, (), "", "cron", True)["jobs"]
    asked = schedule.install(settings, (), "", "cron", True, with_import=True)
    assert asked["jobs"] == ["index", "sync", "janitor", "import"]


def claude(call_id, command, output):
    call = {"type": "tool_use", "id": call_id, "name": "Bash", "input": {"command": command}}
    result = {"type": "tool_result", "tool_use_id": call_id, "content": output}
    result["is_error"] = output.startswith("Exit code")
    return lines(
        {"type": "assistant", "message": {"content": [call]}},
        {"type": "user", "message": {"content": [result]}},
    )


def test_a_failure_is_listed_when_it_recurs_across_conversations(home):
    error = "error: lock {} is held by process {}"
    item = {"type": "CommandExecution", "command": ["sh", "-c", "deploy"], "exit_code": 2}
    item["aggregated_output"] = error.format("/b/y", 22)
    output = f"Output: {error.format('/c', 3)}\nExit Code: 2\nProcess Group PGID: 5"
    call = {"name": "run_shell_command", "status": "success", "args": {"command": "deploy"}}
    call["result"] = [{"functionResponse": {"response": {"output": output}}}]
    first = claude("a" * 24, "deploy", "Exit code 2\n" + error.format("/a/x", 1))
    first += claude("b", f"unlock {TOKEN}", "") + claude("c", "deploy", "ok")
    files = {
        ".claude/projects/p/one.jsonl": first + '{"type": "assistant", "cut',
        ".claude/projects/p/one-forked.jsonl": first,
        ".claude/projects/p/two.jsonl": claude("d", "x", "Exit code 1\nfatal: only seen here") * 2,
        ".codex/sessions/2026/01/02/rollout-1.jsonl": lines(
            {"payload": {"type": "item_completed", "item": item}}
        ),
        ".gemini/tmp/p/chats/session-1.jsonl": lines({"type": "gemini", "toolCalls": [call]}),
    }
    write_notes(home, files)
    before = snapshot(Path.home())
    (trap,) = recurring.traps()["traps"]
    assert trap["conversations"] == 3
    best = trap["examples"][0]
    assert best["resolved"] and best["followed"][0].startswith("ran: unlock ")
    assert TOKEN not in json.dumps(trap)
    assert snapshot(Path.home()) == before


@pytest.mark.parametrize(
    ("output", "line"),
    [
        ("Traceback (most recent call last):\n  raise OSError(a, b)\nOSError: disk is full", -1),
        ("gcc -c a.c\nld: cannot find -lssl\nmake: *** [all] Error 1", 1),
        ("FAILED tests/a.py::test_b - assert 1 == 2\n1 failed, 3 passed in 0.1s", None),
        ("cat: a.txt: No such file or directory", None),
        ("", None),
    ],
)
def test_the_error_line_names_the_cause(output, line):
    expected = "" if line is None else output.split("\n")[line]
    assert error_line.of(output) == expected
