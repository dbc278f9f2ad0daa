import pytest

from radar_hooks.index.triggers import when
from radar_hooks.vault.markdown.note import Note


def note(header, body="Text."):
    return Note("a.md", f"---\n{header}\n---\n{body}\n".encode())


@pytest.mark.parametrize(
    "entry",
    ["docker compose down -v", "db/migrations/*", "terraform apply", "next build", "Makefile",
     "./deploy.sh", ".env", "Remove-Item -Recurse", "7z x", "make nightly-build.zip", "reboot",
     "cut -d, -f1", "*.lock", "make nightly"],
)  # fmt: skip
def test_a_command_or_path_is_a_trigger_alone_or_in_a_list(entry):
    assert when.of(note(f'when: "{entry}"')) == when.Triggers([entry])
    assert when.of(note(f'when: ["{entry}", a/b]')).entries == [entry, "a/b"]


@pytest.mark.parametrize(
    "value",
    ["2026-03-01", "2026-03-01T10:00", "1.3.2026", "03/01/2026", "next Tuesday", "tomorrow", "9am",
     "nächste Woche", "after lunch", "[Monday, Friday]", "{from: 1, to: 2}", '"[[2026-03-01]]"',
     "March 2026", "Q3 2026", "1990s", "wenn es regnet", "[[a day]]", "true", "14:30"],
)  # fmt: skip
def test_the_key_stays_its_owners(value):
    assert when.of(note(f"when: {value}")) == when.Triggers([])
    assert when.key_for(note(f"when: {value}").header) == "radar_when"
    assert when.of(note(f"when: {value}\nradar_when: [make x]")).entries == ["make x"]


def test_one_odd_entry_does_not_turn_a_list_off():
    assert "make reset" in when.of(note("when: [make reset, DROP TABLE]")).entries


def test_always_is_no_command():
    assert when.of(note("when: Always")) == when.Triggers([], is_always=True)
    assert when.of(note("when: [always, make x]")) == when.Triggers(["make x"], is_always=True)


def test_an_empty_list_says_something_and_an_empty_key_does_not():
    assert when.declared(note("when: []").header) == []
    assert when.declared(note("when:").header) is None


@pytest.mark.parametrize(
    "entry", ["*", "**/*", "* -v", "*.*", "-", "a* b", "<a>/<b>", "$X", "x" * 201]
)
def test_no_trigger_matches_everything(entry):
    assert when.of(note(f'radar_when: ["{entry}", make x]')).entries == ["make x"]


@pytest.mark.parametrize(
    ("text", "entries"),
    [
        ("Nie ohne `./backup.sh` deployen, sonst sind die Daten weg.", []),
        ("Never deploy before running `./check.sh`.", []),
        ("Do not release until you have run `make verify`.", []),
        ("Never run `./deploy.sh` before `./check.sh`.", ["./deploy.sh"]),
        ("Never run `./deploy.sh` without `./backup.sh`.", ["./deploy.sh"]),
        ("Nie ohne Backup `./deploy.sh` starten.", ["./deploy.sh"]),
        ("Run `./check.sh` before `./deploy.sh`.", ["./deploy.sh"]),
    ],
)
def test_a_step_that_must_come_first_is_not_warned_against(text, entries):
    assert when.of(note("title: A", text)).entries == entries
