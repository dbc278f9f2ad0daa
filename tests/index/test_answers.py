"""A hit shows the fix or the answer, and not what the prompt has just said."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from radar_hooks.index.build import answers, sections
from radar_hooks.vault.markdown.note import Note

ERROR = "fatal: Unable to lock the zebra spool, quota exceeded"
FIX = "Empty the folder with `purge --all`."


def shown(searcher, text, asked):
    searcher.add({"trap.md": text})
    (hit,) = [hit for hit in searcher.hits(asked) if hit["path"] == "trap.md"]
    return hit["snippet"], text.split("\n")[hit["line"] - 1]


@pytest.mark.parametrize(
    "body",
    [
        f"```\n$ lp a.pdf\n{ERROR}\n  at main\n```\n\n{FIX}",
        f"> {ERROR}\n> and more of it\n\n{FIX}",
        f"{ERROR}\n\n---\n\nhttps://example.org/a\n\n{{{{cause}}}}\n\n{FIX}",
        f"## {ERROR}\n\n```sh\n{FIX}\n```",
        f"- Error: `{ERROR}`\n- Cause: old jobs.\n- Fix: {FIX}",
        f"## Fehler\n\n{ERROR}\n\n## Ursache\n\nAlte Jobs.\n\n## Lösung\n\n{FIX}",
        f"{FIX}\n\n```\n{ERROR}\n```",
        f"Unable to lock the zebra spool\n\n{FIX}",
        f"Printing gives `{ERROR}`. {FIX}",
        f"{ERROR}\n\n{FIX}\n\nerror: no paper\n\nFix: buy some.",
    ],
)
def test_an_error_shows_its_fix(searcher, body):
    snippet, line = shown(searcher, f"# Printing\n\n{body}\n", ERROR)
    assert snippet.removeprefix("- Fix: ") == FIX
    assert FIX in line


@pytest.mark.parametrize(
    "question", ["## {}?", "Q: {}", "**Frage:** {}?", "**{}?**", "{}?", "F: {}?", "{}?\n---"]
)
def test_a_question_shows_its_answer(searcher, question):
    asked = "Wie oft wird der Zebrafilter getauscht"
    text = f"# FAQ\n\n{question.format(asked)}\n\nIm Mai.\n\n{question.format('Wer zahlt')}\n\nWir."
    assert shown(searcher, text, asked) == ("Im Mai.", "Im Mai.")


@pytest.mark.parametrize(
    "line",
    [
        "On `zebra spool not found`, restart the daemon.",
        "The zebra spool logs each error to a file.",
        "| error: zebra spool is full | purge it |",
        "Warning: never purge the zebra spool at night.",
        "> We cannot move the zebra spool.",
        "- Who empties the zebra spool?",
    ],
)
def test_a_line_that_is_no_echo_stays(searcher, line):
    assert shown(searcher, f"# Printing\n\n{line}\n- Buy toner.\n", "zebra spool") == (
        line.removeprefix("> "),
        line,
    )


def test_the_answer_to_another_question_is_not_shown(searcher):
    text = "# FAQ\n\n## Who feeds the zebra?\n\n## Who pays?\n\nWe do.\n"
    assert shown(searcher, text, "who feeds the zebra")[0] == "Who feeds the zebra?"


def test_unknown_output_is_an_echo_only_if_the_prompt_repeats_it(searcher):
    output = "zebra spool overflow near tray seven"
    text = f"# Printing\n\n```\n{output}\n```\n\n{FIX}\n"
    assert shown(searcher, text, output)[0] == FIX
    assert shown(searcher, text, "zebra")[0] == output
    assert shown(searcher, text, f'"{output}"')[0] == output


@pytest.mark.parametrize(
    "bare",
    [
        "https://example.org/zebra",
        "- [Zebra](zebra.md)",
        "![[zebra.png]]",
        "Author: {{zebra}}",
        "<% tp.zebra %>",
        "```zebra\n```",
    ],
)
def test_a_bare_line_is_not_shown(searcher, bare):
    text = f"# Zebra\n\n{bare}\n\n|---|---|\n\nIt has stripes.\n"
    assert shown(searcher, text, "zebra")[0] == "It has stripes."


def test_a_wrapped_sentence_holds_no_label(searcher):
    text = (
        f"# Printing\n\nA full disk gives this\nerror.\n\n```rb\nLp::LockError: {ERROR[7:]}\n```\n"
    )
    assert shown(searcher, text, ERROR)[0] == "A full disk gives this error."


def test_a_fix_in_the_next_ranked_section_is_found(searcher):
    text = f"# Printing\n\n{'Some filler. ' * 130}\n\n{ERROR}\n\n## Fix\n\n{FIX * 20}\n"
    assert len(sections.cut(Note("trap.md", text.encode()))) == 2
    assert shown(searcher, text, ERROR)[0].startswith(FIX)


PIECES = ["```", "> ```", "", "# Why?", "Fix:", "Q: a", ERROR, f"> {ERROR}", FIX, "---", "{{a}}"]


@given(st.lists(st.sampled_from(PIECES), max_size=12))
def test_an_answer_stands_where_it_says(lines):
    note = Note("a.md", "\n".join(lines).encode())
    guide = answers.read(note, sections.cut(note), set())
    for answer in guide.answers:
        assert not answer["first"] < answer["number"] <= answer["last"]
        assert answer["number"] not in guide.bare
        assert answer["lines"][0] in lines[answer["number"] - 1]
