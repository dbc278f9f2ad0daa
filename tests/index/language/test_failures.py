"""The one idea of what a failure looks like, which recall, reminders and `import` share."""

import pytest

from radar_hooks.core.text import uncoloured
from radar_hooks.hooks.tool import lessons
from radar_hooks.index.language import failures, prompt
from radar_hooks.index.traps import wording
from radar_hooks.knowledge.capture import error_line

REPORTS = [
    "ssh: connect to host nas port 22: Connection timed out",
    "mount: /srv/media: Operation not permitted by the server",
    "java.net.BindException: the port is taken",
    "\x1b[1;31mnpm ERR!\x1b[0m the peer is too old",
    "page.goto: net::ERR_NAME_NOT_RESOLVED while loading the page",
    "nginx: [emerg] the bind() call went wrong",
    "tar: Ungültige Option beim Entpacken",
    "a/b.go:3:1: undefined: os.Foo",
    "ld: couldn't open the output file",
]


@pytest.mark.parametrize("line", REPORTS)
def test_every_reader_finds_the_same_failure(line):
    output = f"reading the settings\n{line}\ncleaning up the build folder"
    plain = uncoloured(line)
    assert error_line.of(output) == plain
    assert lessons.error_lines(output) == [wording.signature(plain)]
    assert wording.tells_of_trouble(wording.words(plain))
    own, _ = prompt.passages(f"what now?\n```\none\ntwo\n{output}\n```")[0]
    assert own == f"what now?\n{plain}"


@pytest.mark.parametrize("line", ["wrote /var/log/error.log", "started fail2ban", "3 criteria met"])
def test_a_name_is_no_failure(line):
    assert not failures.is_reported(line)


def test_the_source_line_that_node_prints_is_not_the_error():
    said = "Error [ERR_STREAM_DESTROYED]: the stream is gone"
    assert error_line.of(f"  throw new ERR_STREAM_DESTROYED('write');\n  ^\n\n{said}") == said


def test_code_that_handles_a_failure_names_none():
    assert not failures.is_named("except ValueError: return err")


@pytest.mark.parametrize(
    "code",
    ["\x1b[38:5:1m", "\x1b[?25l", "\x1b[2 q", "\x9b0m", "\x1b(B", "\x1b]0;t\a", "\x1b]8;;u\x1b\\"],
)
def test_a_terminal_code_goes_whole(code):
    assert uncoloured(f"be{code}fore\nafter") == "before\nafter"
