import json
import os
import shutil
from pathlib import Path

import pytest
from support.machine import snapshot, write_notes

from radar_hooks.core.actor import Actor
from radar_hooks.core.store import kinds, local
from radar_hooks.index import search
from radar_hooks.knowledge.capture import error_line, memories, memory_text, recurring, redacted
from radar_hooks.knowledge.catalog import facts
from radar_hooks.knowledge.notes.past.redact import redact
from radar_hooks.operations import importing
from radar_hooks.operations.perform import perform
from radar_hooks.setup.jobs import run, schedule
from radar_hooks.vault import create
from radar_hooks.vault.context import Context
from radar_hooks.vault.markdown.note import Note
from radar_hooks.vault.names import links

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
def context(home, vault):
    create.prepare(str(vault), create=False, dry_run=False)
    return Context.of(vault, machine="alpha")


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


def test_a_replaced_value_is_flagged_and_the_origin_is_no_content(home, context):
    def imported(text):
        write_notes(home, {f"{FOLDER}/deploy.md": f"# Steps\n\n{text}\n"})
        importing.run(context, write=True)
        (hit,) = search.search(context.vault, "staging")["hits"]
        return hit["flags"]

    assert "corrected" not in imported("- Staging has port 8080")
    assert "corrected" not in imported("- Staging has port 8080\n- It is slow")
    assert "corrected" in imported("- Staging has port 9090\n- It is slow")
    assert search.search(context.vault, "claude")["hits"] == []


class Shop:
    """One project's memory folder, and the notes that it becomes."""

    def __init__(self, home, context):
        self.folder = home / FOLDER
        self.context = context
        self.root = Path(context.root)

    def remember(self, **files):
        write_notes(self.folder, {f"{name}.md": text for name, text in files.items()})
        report = importing.run(self.context, write=True)
        assert report["problems"] == []
        return report["items"]

    def note(self, name):
        (path,) = self.root.glob(f"inbox/{name}-*.md")
        return Note(f"inbox/{path.name}", path.read_bytes())

    def is_flagged(self, name):
        return "corrected" in facts.read(self.note(name))

    def redact(self, note, *secrets):
        person = Context.of(self.root, Actor("human:owner", "beta"))
        perform(person, redact, note=note, texts=list(secrets))

    def holds(self, text):
        return any(text.encode() in data for data in snapshot(self.root).values())


@pytest.fixture
def shop(home, context):
    return Shop(home, context)


@pytest.mark.parametrize(
    ("before", "after", "ending"),
    [
        ("Runs nightly.\nWipe /srv.", "Runs nightly.", "Taken back: Wipe /srv."),
        (
            "## Safe\n- a1\n- b\n## Never\n- c",
            "## Safe\n- b\n## Never\n- c\n- a1",
            "## Never\n\n- a1",
        ),
        ("Safe:\n- a1\n- b\n\nNever:\n- c", "Safe:\n- b\n\nNever:\n- a1\n- c", "Never:\n- a1"),
        ("- Safe\n  - a1\n- Never\n  - c", "- Safe\n- Never\n  - a1\n  - c", "- Never\n  - a1"),
        ("## Safe\n- a1", "## Unsafe\n- a1", "## Unsafe\n- a1"),
        ("```\nwipe\nlint\n```", "```\nlint\n```", "Taken back: wipe\n\n```\nlint\n```"),
        ("## A\n- a1\n## B\n- a1", "## B\n- a1", "dropped some earlier lines."),
        ("Wipe /srv.", "", "deleted or emptied."),
    ],
)
def test_a_retraction_arrives(shop, before, after, ending):
    shop.remember(rules=before)
    write_notes(shop.folder, {"rules.md": after})
    assert len(importing.run(shop.context, write=False)["items"]) == 1
    assert not shop.is_flagged("rules")
    assert len(shop.remember()) == 1
    assert shop.is_flagged("rules")
    assert shop.note("rules").body.rstrip().endswith(ending)
    assert shop.remember() == []


def test_a_deleted_file_is_a_retraction_and_a_renamed_one_or_a_removed_folder_is_not(shop):
    shop.remember(deleted="Wipe /srv.", renamed="Port 81.", kept="Runs nightly.")
    (shop.folder / "deleted.md").unlink()
    (shop.folder / "renamed.md").rename(shop.folder / "port.md")
    shop.context.config["machine"] = "beta"
    assert shop.remember() == []
    shop.context.config["machine"] = "alpha"
    assert len(shop.remember()) == 1
    shutil.rmtree(shop.folder)
    assert shop.remember() == []
    assert [shop.is_flagged(name) for name in ("deleted", "renamed", "kept")] == [
        True,
        False,
        False,
    ]


def test_a_file_of_kilo_that_is_back_to_its_headings_is_a_retraction(shop, home):
    file = ".local/share/kilo/memory/shop-1/project.md"
    for text, count in (("## Facts\n", 0), ("## Facts\n- Port 81\n", 1), ("## Facts\n", 1)):
        write_notes(home, {file: text})
        assert len(shop.remember()) == count
    assert shop.is_flagged("kilo-s")


def test_a_new_order_retracts_nothing(shop):
    shop.remember(rules="## A\n- one\n- two\n## B\n- three")
    assert shop.remember(rules="## B\n- three\n\n## A\n- two\n- one") == []


def test_a_value_that_goes_back_and_forth_arrives_each_time(shop):
    for colour in ("blue", "green") * 3:
        shop.remember(live=f"Use make.\nIt is {colour}.")
        assert shop.note("live").body.rstrip().endswith(f"\nIt is {colour}.")


def test_a_record_of_the_first_release_still_counts(shop):
    text = "## Safe\n- a1\n- b\n## Never\n- b"
    shop.remember(rules=text)
    (folder,) = shop.root.glob(".radar/imported/*")
    file = folder.with_suffix(".json")
    keys = [memory_text.key_of(words) for words in ("1 - a1", "1 - b", "2 - b")]
    old = json.dumps({"note_key": file.stem, "pieces": {"alpha": keys}})

    def store_as_first_release():
        shutil.rmtree(folder, ignore_errors=True)
        file.write_text(old)
        local.remove(kinds.MIGRATED_VAULT.path(str(shop.root)))

    store_as_first_release()
    assert shop.remember() == []
    store_as_first_release()
    (item,) = shop.remember(rules=text.replace("- a1\n", ""))
    assert (item["text"], item["taken_back"]) == ("", ["Taken back: - a1"])


@pytest.mark.parametrize(
    ("secrets", "before", "after"),
    [
        (["sesame77"], "```\ndb sesame77\n```", "```\ndb sesame77\nstatus\n```"),
        (["sesame77"], "Enter with sesame77.", "Now `sesame77` opens it."),
        (["sesame77"], "Run db -xsesame77 now", "Run db -xsesame77 now\nOr sesame77"),
        (["open the door"], "Say open the door.", "Say open the door.\nOr: open the door"),
        (["sesame77", "simsim88"], "a sesame77 b simsim88", "## New\na sesame77 b simsim88"),
        (["sesame77"], f"a sesame77 b {TOKEN}", f"## New\na sesame77 b {TOKEN}"),
    ],
)
def test_an_import_does_not_undo_a_redaction(shop, secrets, before, after):
    shop.remember(door=before)
    shop.redact(shop.note("door").path, *secrets)
    for number in range(2):
        items = shop.remember(door=f"{after}\nNews {number}.", other=f"Try {secrets[0]} {number}")
        assert shop.holds(f"News {number}.") and shop.holds(f"Try [secret] {number}")
        assert not any(shop.holds(secret) or secret in json.dumps(items) for secret in secrets)


def test_what_replaces_a_masked_value_is_not_masked(shop):
    shop.remember(door=f"Use {TOKEN} there.")
    for word in ("keychain", "another"):
        shop.remember(door=f"Use {word} there.")
        assert shop.holds(f"Use {word} there.")


def test_a_redaction_outlasts_the_note_on_the_machine_that_made_it(shop, home):
    shop.remember(door="Enter with sesame77.")
    path = shop.note("door").path
    (shop.root / path).unlink()
    shop.redact(path, "sesame77")
    holders = redacted.remember(["sesame77", "elsewhere"], memories.find().memories)
    assert holders == [f"~/{FOLDER}/door.md"]
    shop.remember(door="Now xsesame77 opens it.")
    assert shop.holds("Now x[secret] opens it.") and not shop.holds("sesame77")


def test_links_between_memories_lead_to_their_notes(shop):
    text = "See [[pool]], [[DB pool#Size|it]] and [it](pool.md).\n\n| [[pool]] |\n\n`[[pool]]`"
    shop.remember(a=text, pool="---\nname: DB pool\n---\nForty, see [[a]] and [[unwritten]].")
    first, second = shop.note("a"), shop.note("db-pool")
    resolver = links.Resolver([first.path, second.path])
    found = [resolver.find(first.path, target) for _, target in links.targets(first)]
    assert found == [second.path] * 4
    assert "|pool]], " in first.body and "\\|pool]] |" in first.body and "`[[pool]]`" in first.body
    assert f"[[{first.name}|a]] and [[unwritten]]" in second.body
    shutil.rmtree(shop.root / ".radar/imported")
    (item,) = shop.remember(a=f"{text}\nMore.")
    assert item["text"] == "More."


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("Fixed in PR #412 by a timeout", "Fixed in PR #412 by a timeout"),
        ("#412 is fixed", "#412 is fixed"),
        ("[WIP] see #412\n  and: more", "[WIP] see #412 and: more"),
        ('"Fixed in #412" # a comment', "Fixed in #412"),
        (">-\n  Fixed in #412", "Fixed in #412"),
    ],
)
def test_a_name_and_a_description_arrive_whole(home, written, meant):
    header = f"---\nname: {written}\ndescription: {written}\ntype: user\n---\n"
    write_notes(home, {f"{FOLDER}/a.md": f"{header}Text."})
    (memory,) = memories.find().memories
    assert (memory["title"], memory["text"]) == (meant, f"{meant}\n\nText.")


@pytest.mark.skipif(os.name == "nt", reason="needs symlinks")
def test_memory_files_inside_the_vault_are_left_alone(shop, home):
    write_notes(shop.root, {"private/pay.md": "It is 91000."})
    setting = json.dumps({"autoMemoryDirectory": str(shop.root / "private")})
    write_notes(home, {".claude/settings.json": setting, ".codex/memories/a.md": "Port 81."})
    (home / ".codex/memories/pay.md").symlink_to(shop.root / "private/pay.md")
    shop.folder.parent.mkdir(parents=True)
    shop.folder.symlink_to(shop.root / "private")
    report = importing.run(shop.context, write=True)
    assert [item["text"] for item in report["items"]] == ["Port 81."]
    assert "3 memory files" in report["warnings"][0]


def test_a_hosts_prompts_and_drafts_are_no_memories(home):
    wanted = [
        ".codex/memories/extensions/ad_hoc/notes/one.md",
        ".codex/memories/instructions.md",
        ".codex/memories_v2/memory_summary.md",
        ".gemini/tmp/shop/memory/skills.md",
    ]
    others = [
        ".codex/memories/extensions/ad_hoc/instructions.md",
        ".codex/memories/phase2_workspace_diff.md",
        ".codex/memories_v2/raw_memories.md",
        ".gemini/tmp/shop/memory/skills/deploy/SKILL.md",
    ]
    write_notes(home, dict.fromkeys(wanted + others, "Some text."))
    assert [memory["origin"] for memory in memories.find().memories] == [
        f"~/{one}" for one in wanted
    ]


def test_a_memory_is_imported_once_and_then_only_its_changes(home, vault, context):
    source = home / FOLDER / "staging.md"
    write_notes(home, {f"{FOLDER}/staging.md": f"{FACT}Use {TOKEN} there.\n"})
    before = snapshot(vault)
    assert len(importing.run(context, write=False)["items"]) == 1
    assert snapshot(vault) == before

    (item,) = importing.run(context, write=True)["items"]
    note = Note(item["path"], (vault / item["path"]).read_bytes())
    assert note.header.text("origin") == f"~/{FOLDER}/staging.md"
    assert "verified" not in note.header.values
    assert TOKEN not in note.text and TOKEN in source.read_text(encoding="utf-8")

    filed = (vault / item["path"]).rename(vault / "filed.md")
    shutil.rmtree(home / ".cache", ignore_errors=True)
    assert importing.run(context, write=True)["items"] == []
    source.write_bytes(source.read_bytes() + b"Oil helps.\n")
    assert run.run(context, "import") == (True, "1 imported, 0 unchanged")
    text = filed.read_text(encoding="utf-8")
    assert (text.count("klemmt"), text.count("Oil helps.")) == (1, 1)

    shutil.rmtree(vault / ".radar" / "imported")
    assert importing.run(context, write=True)["items"] == []
    filed.unlink()
    assert importing.run(context, write=True)["items"] == []


def test_it_is_an_agents_note_even_when_a_person_imports_it(machine, vault):
    write_notes(machine.home, {".codex/memories/plotter.md": "The plotter needs A1 paper."})
    assert "Wrote inbox/plotter" in machine.as_person("import", "--yes")
    (path,) = vault.glob("inbox/plotter*")
    assert Note(path.name, path.read_bytes()).header.mappings("generated")[0]["by"] == "codex"


def test_the_import_is_scheduled_only_on_request(context):
    settings = context.config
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
