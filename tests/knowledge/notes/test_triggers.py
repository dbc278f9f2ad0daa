"""Giving a note its triggers, and showing them."""

import pytest
from support.machine import snapshot, write_notes

DOWN = "docker compose down -v"
ODD = ['psql -c "select a, b"', r"C:\tools\wipe.exe /all", "ansible-playbook -l a,b", "*.tf"]


def triggers(machine, note):
    return machine.json("read", note)["when"]


def test_add_takes_several_and_read_shows_them(machine, vault):
    path = machine.add("Volumes", f"---\nwhen: {DOWN}\n---\nNo.", *[f"--when={one}" for one in ODD])
    assert triggers(machine, path) == [*ODD, DOWN]
    done = machine.run("read", path)
    assert done.stdout == (vault / path).read_text() and "```" not in done.stdout
    assert DOWN in done.stderr


@pytest.mark.parametrize(
    "value, expected",
    [
        *[(one, [one]) for one in ODD],
        (f"{DOWN}, db/*", [DOWN, "db/*"]),
        (f'["{DOWN}", "a, b"]', [DOWN, "a, b"]),
        (f"{DOWN}\ndb/*", [DOWN, "db/*"]),
        ("at now", ["at now"]),
        ("[]", []),
    ],
)
def test_set_keeps_a_command_whole(machine, vault, value, expected):
    write_notes(vault, {"trap.md": "---\nwhen: [make clean]\n---\nText.\n"})
    machine.run("set", "trap", "when", value)
    assert triggers(machine, "trap") == expected


@pytest.mark.parametrize("wide", ["*", "**/*", "* *", "."])
def test_a_trigger_for_every_command_is_refused(machine, vault, wide):
    before = snapshot(vault)
    for args, text in [
        (["add", "All", "--kind", "dated", "--when", wide], "Text."),
        (["add", "All", "--kind", "dated"], f'---\nwhen: "{wide}"\n---\nText.'),
        (["set", "nas-export", "when", wide], ""),
    ]:
        assert "cannot be a trigger" in machine.run(*args, stdin=text, code=1).stderr
    assert {path for path in snapshot(vault) if str(path).endswith(".md")} <= set(before)


@pytest.mark.parametrize("own", ["2026-05-14", "next Tuesday", "{day: 3}"])
def test_the_key_stays_its_owners(machine, vault, own):
    text = f"---\nwhen: {own}\n---\nText.\n"
    write_notes(vault, {"party.md": text})
    assert triggers(machine, "party") == []
    machine.run("set", "party", "when", DOWN)
    assert f"\nwhen: {own}\n" in (vault / "party.md").read_text()
    assert triggers(machine, "party") == [DOWN]
    added = machine.add("Feast", text, "--when", DOWN)
    assert triggers(machine, added) == [DOWN] and "\nwhen: " in (vault / added).read_text()


def test_the_writer_is_told_that_a_rule_waits(machine):
    added = machine.json("add", "Tabs", "--kind", "durable", "--when", "always", stdin="Use tabs.")
    assert "review" in added["warnings"][0]
    assert "review" in machine.json("set", "nas-export", "when", "always")["warnings"][0]


def test_the_desk_changes_them_and_turns_them_off(desk, machine, vault):
    write_notes(vault, {"trap.md": f"---\nwhen: {DOWN}\n---\nText.\n"})
    page = desk.get("/note", path="trap.md")
    assert f"{DOWN}</textarea>" in page.html
    assert "cannot be a trigger" in desk.submit(page, "/note/triggers", when="*").text
    page = desk.submit(page, "/note/triggers", when="\r\n".join([*ODD, ""]))
    assert triggers(machine, "trap") == ODD
    page = desk.submit(page, "/note/triggers", off="yes")
    assert "when: []" in (vault / "trap.md").read_text()
    desk.undo(page)
    assert triggers(machine, "trap") == ODD


@pytest.mark.parametrize("choice", ["accept", "reject"])
def test_the_desk_decides_on_an_agents_rule(desk, machine, choice):
    machine.add("Tabs", "Indent with tabs.", "--when", "always")
    assert "1 proposed rule" in desk.get("/").text
    page = desk.get("/review")
    assert "Confirm the rule" in page.text
    assert "Nothing to decide" in desk.submit(page, "/review/decide", choice=choice).text
    assert ("Indent with tabs." in machine.briefing()) == (choice == "accept")
