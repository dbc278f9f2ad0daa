"""Hooks and search over several vaults."""

import json

import pytest
from support.machine import context_of, wait_for
from support.tools import with_tools

from radar_hooks.index.rank import chance
from radar_hooks.index.recall import Recall
from radar_hooks.index.store import Index
from radar_hooks.knowledge.catalog import index
from radar_hooks.vault.context import Context

BOTH = "when does the zebrafish backup run, and which bucket does it write to?"
OWN = "# Zebrafish backup schedule\n\nThe zebrafish backup runs every night at three.\n"
TEAM = "# Zebrafish backup target\n\nThe zebrafish backup writes to the bucket in Oslo.\n"
ERROR = "error: upload of dist/app-1.4.zip to depot refused: quota ledger locked"
DEPOT = f"# Uploads to the depot are refused\n\n```\n{ERROR}\n```\n\nRun `depot unlock` first.\n"
PURGE = "---\nwhen: [quokkactl purge, ledger.toml]\n---\n# Purging\n\nAsk {} before a purge.\n"
RULE = "---\nwhen: always\n---\n# Rule\n\n{}\n"


def folder_with(folder, notes):
    folder.mkdir()
    for name, text in notes.items():
        (folder / name).write_text(text)
    return folder


@pytest.fixture
def own(tmp_path):
    notes = {"backup.md": OWN, "purge.md": PURGE.format("Ada"), "r.md": RULE.format("Use tabs.")}
    return folder_with(tmp_path / "own", notes)


@pytest.fixture
def team(tmp_path):
    notes = {"backup.md": TEAM, "purge.md": PURGE.format("Bo"), "r.md": RULE.format("Sign tags.")}
    return folder_with(tmp_path / "team", notes | {"depot.md": DEPOT})


def set_up(machine, own, team, *options):
    machine.install(own)
    machine.as_person("vault", "add", "team", team, *options)
    machine.run("search", "zebrafish")
    return machine


@pytest.fixture
def both(fresh_machine, own, team):
    return set_up(fresh_machine, own, team)


def before_tool(machine, **fields):
    command = {"command": "quokkactl purge"}
    return machine.hook(
        "PreToolUse", tool_name="Bash", tool_input=command, **fields
    ).stdout.decode()


def after_failure(machine, **fields):
    call = {"tool_name": "Bash", "tool_input": {"command": "./publish.sh"}}
    error = f"Exit code 1\n{ERROR}"
    return context_of(machine.hook("PostToolUseFailure", **call, error=error, **fields))


def test_a_prompt_is_answered_from_both_and_each_line_opens(both, own, team):
    opening, *lines = both.ask(BOTH).splitlines()
    assert f"{own}, {team} (team:PATH)" in opening
    names = sorted(line.split()[1].rpartition(":")[0] for line in lines)
    assert names == ["backup.md", "team:backup.md"]
    assert "Oslo" in both.run("read", "team:backup.md").stdout


def test_all_vaults_share_five_lines_and_the_bytes(fresh_machine, own, team):
    for folder in (own, team):
        for number in range(5):
            filler = " ".join(f"{folder.name}{number}x{word}" for word in range(60))
            text = f"# Wombat mirror\n\nThe wombat mirror syncs {filler}.\n"
            (folder / f"{number}.md").write_text(text)
    set_up(fresh_machine, own, team).run("config", "recall", "eager")
    shown = fresh_machine.ask("how does the wombat mirror sync?")
    assert shown.count("\n- ") == 5
    assert len(shown.encode()) <= 2000


def test_the_likelier_note_comes_first_whichever_vault_has_it(both):
    assert both.search("zebrafish bucket Oslo")[:2] == ["team:backup.md", "backup.md"]
    assert both.search("zebrafish night schedule")[:2] == ["backup.md", "team:backup.md"]
    assert both.search("zebrafish", "--path", "team:") == ["team:backup.md"]
    assert both.search("zebrafish", "--vault", "team") == ["team:backup.md"]
    verdict = both.json("search", BOTH, "--explain")["explain"]["gate"]
    assert verdict["paths"] == ["backup.md", "team:backup.md"]


def test_the_search_tool_covers_both_and_names_one_that_is_gone(both, team):
    async def scenario(call):
        hits = (await call("search", query="zebrafish bucket"))["hits"]
        assert [hit["path"] for hit in hits] == ["team:backup.md", "backup.md"]
        team.rename(team.with_name("away"))
        found = await call("search", query="zebrafish bucket")
        assert [hit["path"] for hit in found["hits"]] == ["backup.md"]
        assert [one["path"] for one in found["not_searched"]] == ["the vault `team`"]

    with_tools(both, scenario)


def test_more_vaults_raise_only_the_first_bar():
    normal = chance.MODELS["normal"]
    assert normal.among(1) is normal
    assert normal.first < normal.among(2).first < normal.among(3).first
    assert normal.among(3).further == normal.further


def test_a_vault_without_a_chance_is_not_ranked(fresh_machine, tmp_path):
    notes = {
        f"{number}.md": f"# Day {number}\n\nWe ran late in room {number}.\n" for number in range(30)
    }
    folder = folder_with(tmp_path / "days", notes | {"backup.md": OWN})
    fresh_machine.install(folder)
    vault = Context.of(folder).vault
    index.refresh(vault)

    def recalled(asked, vaults):
        return Recall(vault, Index(vault.root), asked, vaults=vaults)

    unrelated = (
        "why does the compiler reject this template so late, after linking the kernel module?"
    )
    assert recalled(unrelated, 1).ranked and not recalled(unrelated, 1).hits
    assert not recalled(unrelated, 3).ranked
    assert recalled("did the zebrafish backup run late?", 3).hits[0]["path"] == "backup.md"


def test_what_was_shown_is_kept_by_vault_until_compaction(both):
    assert "Oslo" in both.ask(BOTH, session_id="one")
    assert both.ask(BOTH, session_id="one") == ""
    both.briefing(session_id="one", source="compact")
    again = both.ask(BOTH, session_id="one")
    assert "Oslo" in again and "at three" in again


@pytest.mark.parametrize(
    ("name", "left", "gone"),
    [("team:backup.md", "at three", "Oslo"), ("backup.md", "Oslo", "at three")],
)
def test_an_opened_note_does_not_hide_its_namesake(both, tmp_path, name, left, gone):
    call = {"type": "tool_use", "id": "1", "name": "mcp__radar__read", "input": {"note": name}}
    result = {"type": "tool_result", "tool_use_id": "1", "content": "text"}
    records = [
        {"type": kind, "message": {"role": kind, "content": [part]}}
        for kind, part in (("assistant", call), ("user", result))
    ]
    transcript = tmp_path / "talk.jsonl"
    transcript.write_text("".join(json.dumps(one, separators=(",", ":")) + "\n" for one in records))
    shown = both.ask(BOTH, transcript_path=str(transcript))
    assert left in shown and gone not in shown


def test_triggers_and_failures_reach_every_vault_once(both):
    held = before_tool(both, session_id="one")
    assert "- purge.md:" in held and "- team:purge.md:" in held
    assert before_tool(both, session_id="one") == ""
    read = both.hook("PostToolUse", tool_name="Read", tool_input={"file_path": "ledger.toml"})
    assert "Ask Ada" in context_of(read) and "Ask Bo" in context_of(read)
    assert "- team:depot.md:" in after_failure(both, session_id="one")
    assert after_failure(both, session_id="one") == ""


def test_a_subagents_task_gets_the_note_of_an_added_vault(both):
    task = {"prompt": "Find out which bucket in Oslo is the zebrafish backup target."}
    assert (
        "team:backup.md"
        in both.hook("PreToolUse", tool_name="Agent", tool_input=task).stdout.decode()
    )


def test_the_briefing_and_a_subagent_get_the_rules_of_both(both, team):
    card = ("Renew the router", "--finding", "It is old.", "--done-when", "It routes.")
    both.run("board", "add", *card, "--vault", "team")
    briefing = both.briefing()
    assert "In the vault team: Cards" in briefing and "Renew the router" in briefing
    for text in (briefing, context_of(both.hook("SubagentStart", agent_id="a"))):
        assert "Use tabs. [r.md" in text and "Sign tags. [team:r.md" in text
        assert str(team) in text


def test_a_vault_of_other_projects_stays_out(fresh_machine, own, team):
    machine = set_up(fresh_machine, own, team, "--project", "warehouse")
    said = [machine.ask(BOTH), machine.briefing(), before_tool(machine), after_failure(machine)]
    assert "at three" in said[0]
    assert not any("team:" in text for text in said)
    assert machine.search("zebrafish") == ["backup.md"]


def test_an_added_vault_is_refreshed_in_the_background(both, team):
    (team / "printer.md").write_text("# Quokka printer\n\nThe quokka printer needs brlaser.\n")
    both.briefing()
    assert "team:printer.md" in both.ask("which driver does the quokka printer need?")


@pytest.mark.parametrize("gone", ["own", "team"])
def test_a_vault_that_is_gone_silences_no_other(both, tmp_path, gone):
    (tmp_path / gone).rename(tmp_path / "away")
    text, rule, title = {
        "own": ("Oslo", "Sign tags.", "the first vault"),
        "team": ("at three", "Use tabs.", "the vault `team`"),
    }[gone]
    assert text in both.ask(BOTH)
    assert "Purging" in before_tool(both)
    briefing = both.briefing()
    assert rule in briefing and "there is no such folder" in briefing
    found = both.run("search", "zebrafish")
    assert text in found.stdout and f"Could not look at {title}" in found.stderr


@pytest.mark.slow
@pytest.mark.parametrize("is_warm", [False, True])
@pytest.mark.parametrize("stalled", ["own", "team"])
def test_a_vault_that_stalls_silences_no_other(fresh_machine, own, team, drives, stalled, is_warm):
    machine = fresh_machine
    folders = {"own": own, "team": team}
    drive = drives.mount(folders[stalled])
    set_up(machine, **(folders | {stalled: drive.path}))
    machine.run("config", "deadline_ms", 2500)
    if is_warm:
        del machine.env["RADAR_COLD"]
        wait_for(
            lambda: machine.ask(BOTH) and machine.json("log")["entries"][-1]["worker"] == "warm"
        )
    text, rule = ("Oslo", "Sign tags.") if stalled == "own" else ("at three", "Use tabs.")
    drive.set("stall")
    touching = {"command": f"python3 edit.py {drive.path}/backup.md"}
    machine.hook("PreToolUse", tool_name="Bash", tool_input=touching)  # the guard hangs here
    for _ in range(3):
        shown = machine.ask(BOTH)
        assert text in shown and shown.count("\n- ") == 1
        assert "Purging" in before_tool(machine)
        assert rule in machine.briefing()
        assert ("depot unlock" in after_failure(machine)) == (stalled == "own")
    prompts = [one for one in machine.json("log")["entries"] if one["event"] == "prompt"]
    errors = [one["error"] for one in prompts[-3:]]
    assert errors == [f"{drive.path}: {why}" for why in ("timeout", "stalled", "stalled")]
    found = machine.run("search", "zebrafish")
    assert text in found.stdout and "does not answer" in found.stderr
    drive.set("stall", False)
    wait_for(lambda: machine.ask(BOTH).count("\n- ") == 2)
    machine.settle()


@pytest.mark.slow
@pytest.mark.parametrize("stalled", ["own", "team"])
def test_a_vault_that_stalls_lays_no_other_open(fresh_machine, own, team, drives, stalled):
    machine = fresh_machine
    folders = {"own": own, "team": team}
    drive = drives.mount(folders.pop(stalled))
    set_up(machine, **folders, **{stalled: drive.path})
    (well,) = folders.values()
    (machine.project / "far").symlink_to(drive.path)
    (machine.project / "near").symlink_to(well)
    machine.run("config", "deadline_ms", 4000)

    def told(command, event="PreToolUse"):
        call = {"tool_name": "Bash", "tool_input": {"command": command}, "tool_use_id": "t"}
        return machine.hook(event, session_id="s", **call).stdout.decode()

    drive.set("stall")
    for _ in range(2):  # the first waits for the drive, and the second skips it
        assert "deny" in told(f"rm '{drive.path}/r.md' '{well}/r.md'")
    assert "deny" in told("rm near/r.md")
    told("rm far/r.md")  # only the drive could tell where this leads
    assert "deny" in told(f"rm '{well}/r.md'")
    script = f"python3 edit.py '{drive.path}/r.md' '{well}/r.md'"
    assert "deny" not in told(script)
    (well / "r.md").write_text("")
    assert "r.md lost" in told(script, "PostToolUse")
    drive.set("stall", False)
    wait_for(lambda: "deny" in told("rm far/r.md") and "deny" in told(f"rm '{drive.path}/r.md'"))
    machine.settle()


def test_a_link_from_one_vault_into_another_is_guarded(both, own, team):
    (own / "theirs").symlink_to(team)
    for command in (f"rm '{own}/theirs/r.md'", f"cp '{own}/r.md' '{team}'"):
        done = both.hook("PreToolUse", tool_name="Bash", tool_input={"command": command})
        assert "team:r.md" in done.stdout.decode()
