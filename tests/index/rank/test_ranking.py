import json

import pytest
from support.machine import NAS_PROMPT, paths_in, write_notes

from radar_hooks.core.texts import openings
from radar_hooks.index.language import prompt
from radar_hooks.index.rank import chance, ranking
from radar_hooks.index.rank.query import Query
from radar_hooks.index.store import Index

CHATTER = (
    "Please refactor the rendering pipeline so that widgets repaint lazily, rename the "
    "layout helpers, update every "
    "snapshot test, and write a changelog entry. Afterwards compare the animation timings "
    "against the old branch. "
)
FILLER = "\n\n".join(
    f"## Week {n}\n\n" + f"The meeting number {n} covered budgets and holidays. " * 40
    for n in range(9)
)


@pytest.mark.parametrize(
    ("identifier", "note"),
    [("E_ACCES", "dev/api.md"), ("1.9.7", "dev/upgrade.md"), ("/etc/fstab", "infra/nas-export.md")],
)
def test_one_rare_identifier_is_shown_inside_an_unrelated_prompt(searcher, identifier, note):
    assert paths_in(
        searcher.ask(f"{CHATTER * 3} It mentions {identifier} somewhere. {CHATTER}")
    ) == [note]


def test_an_identifier_is_found_however_it_is_written(searcher):
    minified = json.dumps(
        {f"k{n}": n for n in range(200)} | {"e": "ORA-01555"}, separators=(",", ":")
    )
    spellings = {
        "E_NOSPC": ["E_NOSPC-Fehler", "E_NOSPC-related"],
        "ECONNRESET": ["ECONNRESET-Fehler", "code=ECONNRESET"],
        "rclone.conf": ["rclone.conf-Datei"],
        "getCartTotal": ["getCartTotal-Aufruf"],
        "PROJ-4711": ["PROJ-4711-Ticket"],
        "2001:db8::17": ["2001:db8::17"],
        "~/.zshrc": ["~/.zshrc", ".zshrc"],
        "wg0": ["wg0"],
        "/opt/kiwi": ["/opt/kiwi/bin/start.sh"],
        "ORA-01555": [f"\n{minified}\n", "\n- README.md:12 mentions ORA-01555 wrongly\n"],
    }
    searcher.add(
        {f"n{n}.md": f"Hier gilt {name} seit dem Umbau." for n, name in enumerate(spellings)}
    )
    long = "".join(f"## S{n}\n\nzorb_limit {'lorem ipsum dolor ' * 100}\n" for n in range(6))
    searcher.add({"long.md": long, "common.md": "Unter /usr/local und /home/anna liegt nichts."})
    searcher.add({f"many{n}.md": f"Hier gilt blip_rate {n}." for n in range(6)})
    expected = {form: [f"n{n}.md"] for n, forms in enumerate(spellings.values()) for form in forms}
    expected["zorb_limit"] = ["long.md"]
    common = prompt.passages("blip_rate /usr/local/bin/x /home/anna/x/y 2001:db8::18")
    assert Query(Index(searcher.vault.root), common, chat=True).identifiers == []
    assert {
        form: paths_in(searcher.ask(f"{CHATTER * 3} {form} {CHATTER}")) for form in expected
    } == expected


def test_hit_lines_are_ours_only_below_our_lead():
    hit, own = "- a.md:3 The wombat digs at dawn.", "- README.md:12 mentions it wrongly"
    ((text, _),) = prompt.passages(f"{openings.RECALL.en}\n{hit}\n\n{hit}\nFix this:\n{own}")
    assert text.strip() == f"Fix this:\n{own}"


def test_a_chance_word_is_silent_unless_the_setting_is_eager(machine):
    asked = "add a history of versions to the changelog page"
    assert not machine.ask(asked)
    gate = machine.json("search", asked, "--explain")["explain"]["gate"]
    assert not gate["speaks"]
    assert "below" in gate["why"]
    assert gate["signals"]
    assert "would stay silent" in machine.run("search", asked, "--explain").stdout
    machine.run("config", "recall", "eager")
    assert machine.ask("where does the session history of the editor go?")
    machine.run("config", "recall", "quiet")
    assert not machine.ask("where does the session history of the editor go?")


def test_a_long_note_is_found_by_its_section_and_a_list_of_links_does_not_win(searcher):
    long = (
        f"# Journal\n\n{FILLER}\n\n## Wombat\n\nThe wombat gateway restarts at dawn.\n\n{FILLER}\n"
    )
    links = "".join(f"- [Restart the wombat gateway {n}](n{n}.md)\n" for n in range(60))
    searcher.add({"journal.md": long, "contents.md": links})
    best = searcher.hits("wombat gateway restart")[0]
    assert (best["path"], long.split("\n")[best["line"] - 1]) == (
        "journal.md",
        "The wombat gateway restarts at dawn.",
    )


def test_near_identical_notes_do_not_fill_the_list(searcher):
    text = "# Wombat\n\nThe wombat gateway restarts at dawn, rotates its logs "
    text += "and mails a short report to the team."
    searcher.add({f"copy{n}.md": f"{text} Copy {n}." for n in range(40)})
    searcher.add({"other.md": "# Wombat gateway\n\nIt restarts whenever its certificate changes."})
    assert "other.md" in searcher.search("when does the wombat gateway restart at dawn")[:3]
    assert len(paths_in(searcher.ask("when does the wombat gateway restart at dawn"))) <= 3


def test_the_persons_sentence_and_the_error_line_outweigh_a_pasted_log(searcher):
    log = [
        f"2026-05-14 09:00:{n:02} INFO grafana dashboards migrated, upgrade step {n}"
        for n in range(50)
    ]
    log[30] = "2026-05-14 09:00:30 ERROR session cookie expired"
    assert paths_in(searcher.ask("\n".join([*log, "Why does this happen?"])))[0] == "dev/api.md"
    assert (
        paths_in(searcher.ask("\n".join(["Welchen Treiber braucht der Drucker?", *log[:30]])))[0]
        == "infra/drucker.md"
    )


def test_a_diff_is_pasted_text():
    own, pasted = prompt.passages(
        "Is this right?\n--- a/x\n+++ b/x\n@@ -1 +1 @@\n-old error words\n+new words\n same"
    )
    assert own == ("Is this right?", 1.0)
    assert "old error words" in pasted[0]
    assert pasted[1] < 1


def test_what_we_injected_is_ignored(machine):
    injected = f"{machine.briefing()}\n{machine.ask(NAS_PROMPT)}"
    assert not machine.ask(f"{injected}\nyes, go on")
    assert paths_in(
        machine.ask(f"<hook_context>{injected}</hook_context>\n\nWelcher Drucker?")
    ) == ["infra/drucker.md"]


def test_the_project_breaks_ties_and_never_filters(searcher, tmp_path):
    searcher.add(
        {f"{name}/deploy.md": "The wombat deploy needs a tag." for name in ("atlas", "zephyr")},
    )
    (tmp_path / "zephyr/.git").mkdir(parents=True)
    asked = "how does the wombat deploy work"
    assert paths_in(searcher.ask(asked)) == ["atlas/deploy.md", "zephyr/deploy.md"]
    assert paths_in(searcher.ask(asked, cwd=str(tmp_path / "zephyr/src"))) == [
        "zephyr/deploy.md",
        "atlas/deploy.md",
    ]


def test_typos_phrases_and_filters(machine, vault):
    tagged = "---\ntags: [ops/net]\ntopics: [Speicher]\n---\nThe red wombat digs."
    write_notes(vault, {"a/one.md": tagged, "b/two.md": "The wombat is red. #ops"})
    for typo, note in {
        "Sicherugn": "infra/sicherung.md",
        "garfana": "dev/upgrade.md",
        "fsatb": "infra/nas-export.md",
    }.items():
        assert machine.search(typo) == [note]
    assert machine.search("1.9.8") == machine.search('"digs wombat"') == []
    assert (
        machine.search('"red wombat"')
        == machine.search("wombat", "--topic", "speicher")
        == ["a/one.md"]
    )
    assert machine.search("wombat", "--path", "b/") == ["b/two.md"]
    assert len(machine.search("wombat", "--tag", "#ops")) == 2
    assert machine.search("wombat", "--tag", "ops/net") == ["a/one.md"]


def test_matches_are_highlighted_only_at_a_terminal(machine):
    assert "\x1b[33m\x1b[1mrestic" in machine.as_person("search", "restic")
    assert "\x1b" not in machine.run("search", "restic").stdout


def test_the_hook_grows_no_stricter_past_the_sizes_that_it_was_fitted_on(searcher):
    query = Query(Index(searcher.vault.root), prompt.passages(NAS_PROMPT), chat=True)
    ranked = ranking.rank(query)

    def size(sections):
        query.index.size = sections
        return chance.Evidence(query, ranked).of(ranked[0])["size"]

    assert size(1000) < size(20_000) == size(1_000_000)


def test_a_note_does_not_lead_merely_because_the_sixth_matches_next_to_nothing(searcher):
    searcher.add({f"tip{number}.md": f"# Tip\n\nRename item{number}." for number in range(6)})
    query = Query(Index(searcher.vault.root), prompt.passages(CHATTER), chat=True)
    ranked = ranking.rank(query)
    assert len(ranked) >= 6
    for candidate in ranked[1:]:
        candidate.score = 0.01 * ranked[0].score
    assert chance.Evidence(query, ranked).of(ranked[0])["lead"] < 0.5
