"""A quick look spares most texts a slow pattern. It must pass all that the pattern finds."""

import pytest

from radar_hooks.core.secrets import secrets
from radar_hooks.index.build import answers, sections
from radar_hooks.index.triggers import wording
from radar_hooks.vault.markdown.note import Note


def guide(text):
    note = Note("note.md", text.encode())
    return answers.read(note, sections.cut(note), set())


@pytest.mark.parametrize("path", ["deploy.sh", "./configure", "/etc/fstab"])
def test_a_path_is_code_without_backticks(path):
    assert [one.code for one in wording.mentions(f"Never touch {path} here.")] == [path]


@pytest.mark.parametrize("line", ["Owner: {{name}}", "Day: <% now %>", "TODO", "TBD", "http://nas"])
def test_a_line_that_starts_with_a_letter_may_say_nothing(line):
    assert guide(f"The printer stands upstairs.\n{line}").bare == {2}


@pytest.mark.parametrize(
    "line",
    [
        "panic: bad index",
        "npm ERR! code 1",
        "FATAL boom",
        "error TS2304 here",
        "Traceback (most recent call last)",
        "It says `access denied`",
    ],
)
def test_each_form_of_a_message_is_a_certain_error(line):
    [answer] = guide(f"{line}\n\nRestart the daemon.").answers
    assert answer["certain"]


def test_the_prefix_of_a_token_must_start_a_word():
    rest = "Ab1Cd2Ef3Gh4" * 2
    assert secrets.mask(f"sk-{rest} task-{rest}") == f"[secret] task-{rest}"
