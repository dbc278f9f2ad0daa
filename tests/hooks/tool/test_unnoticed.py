"""What exit code 0 can hide: an error, a query that could not look, and a task to work on."""

import pytest
from support.machine import NAS_PROMPT, context_of, paths_in, write_notes

from radar_hooks.hooks.prompt import fresh
from radar_hooks.hooks.tool import unnoticed
from radar_hooks.index.language import failures

ERROR = 'ERROR:  column "ledger_digest" does not exist'
NOTE = f"# Renamed\n\n```\n{ERROR}\n```\n\nFix: query `digest` instead.\n"


def told(machine, command, output, session="s", code=0):
    call = {"session_id": session, "tool_name": "Bash", "tool_input": {"command": command}}
    if code:
        error = f"Exit code {code}\n{output}"
        return context_of(machine.hook("PostToolUseFailure", **call, error=error))
    return context_of(machine.hook("PostToolUse", **call, tool_response={"stdout": output}))


@pytest.mark.parametrize(
    "line",
    [
        ERROR,
        "bash: ./run: Text file busy",
        "<head><title>502 Bad Gateway</title></head>",
        '{"error":"token has expired"}',
        "ModuleNotFoundError: No module named 'yaml'",
        "failed to parse the expression",
        "npm error code ERESOLVE",
        "Cannot connect to the Docker daemon",
        "rm: Zugriff verweigert",
        "error: expected 0 arguments",
    ],
)
def test_an_error_is_known_by_its_form(line):
    assert failures.error_messages("fine\n" * 500 + line) == [line]


@pytest.mark.parametrize(
    "line",
    [
        "tests/test_errors.py::test_missing_file PASSED",
        "Tests: 12 passed, 0 failed",
        "Errors: 0",
        "  ✓ rejects invalid input",
        "warning: missing newline",
        "Requirement already satisfied: click",
        "-rw-r--r-- 1 me me 413 Jan 1 error.log",
    ],
)
def test_a_good_run_holds_no_error(line):
    assert failures.error_messages(line) == []


@pytest.mark.parametrize(
    ("command", "is_own"),
    [
        ("psql -c 'select 1' 2>&1 | head", True),
        ("cd db && cat q.sql | sudo -u pg psql | grep -i error || true", True),
        ("./migrate.sh > out.log 2>&1; tail out.log", True),
        ("ssh db 'psql -f q.sql 2>&1 | tail'", True),
        ("cat db.log | jq .message", False),
        ("git status && tail -n 5 db.log", False),
        ("git -C app show HEAD", False),
        ("docker compose -f a.yml logs db 2>&1 | tail", False),
        ("ssh db 'grep ERROR db.log'", False),
        ("find . -name '*.log' | xargs grep ERROR", False),
        ("Get-Content db.log | Select-String ERROR", False),
        ("cat db.json | python3 -m json.tool", False),
        ("python -c \"print(open('db.log').read())\"", False),
        ("while read line; do echo $line; done < db.log", False),
        ("echo 'ERROR: x'", False),
    ],
)
def test_whose_text_a_command_prints(command, is_own):
    assert unnoticed.are_own_errors([ERROR], command, False) == is_own


def test_a_program_that_reads_can_fail_too():
    errors = ["sed: unknown option to `s'"]
    assert unnoticed.are_own_errors(errors, "sed s/a/b/c/ file 2>&1 | head", False)
    assert not unnoticed.are_own_errors(errors, "cat build.log", False)


@pytest.mark.parametrize(
    ("command", "hides"),
    [
        ("mysql -e 'select 1' 2> /dev/null", True),
        ("cd app && grep -r delete src 2>/dev/null", True),
        ("kubectl -n web get pods 2>&-", True),
        ("./report.sh 2>/dev/null | head", True),
        ("curl -s localhost/users | jq '.[]'", True),
        ("ssh nas 'ls /srv 2>/dev/null'", True),
        ("Get-ChildItem x -ErrorAction SilentlyContinue", True),
        ("Get-ChildItem x 2>$null", True),
        ("curl -sS localhost/users", False),
        ("curl -s -o page localhost", False),
        ("psql -c 'select 1' 2>&1 | head", False),
        ("psql -qc 'DROP TABLE a' 2>/dev/null", False),
        ("ls x >/dev/null 2>/dev/null", False),
        ("grep -q x y 2>/dev/null", False),
        ("find . -name '*.tmp' -delete 2>/dev/null", False),
        ("lsof -ti :80 2>/dev/null | xargs kill", False),
        ("rm x 2>/dev/null; ls", False),
        ("grep '2>/dev/null' run.sh", False),
    ],
)
def test_which_commands_are_queries_that_hide_errors(command, hides):
    assert unnoticed.hides_errors_of_query(command, "Get-" in command) == hides


def test_an_error_behind_exit_code_0_brings_its_note_once(fresh_machine, vault):
    write_notes(vault, {"renamed.md": NOTE})
    fresh_machine.install(vault)
    assert told(fresh_machine, "cat db.log", ERROR) == ""
    assert told(fresh_machine, f"git commit -m 'Fix {ERROR}'", f"[main 1a2b] Fix {ERROR}") == ""
    assert paths_in(told(fresh_machine, "psql -f q.sql 2>&1 | head", ERROR)) == ["renamed.md"]
    assert told(fresh_machine, "psql -f q.sql", ERROR, code=1) == ""


def test_short_errors_are_found_and_their_neighbours_are_not(fresh_machine, vault):
    errors = ["413 Request Entity Too Large", "502 Bad Gateway", "Argument list too long"]
    for number, error in enumerate(errors):
        write_notes(vault, {f"{number}.md": f"# Seen\n\nOn `{error}`, restart the widget.\n"})
    fresh_machine.install(vault)
    for other in ("400 Bad Request", "429 Too Many Requests", "504 Gateway Timeout"):
        assert told(fresh_machine, "./send.sh", other, code=1) == ""
    for number, error in enumerate(errors):
        assert paths_in(told(fresh_machine, "./send.sh", error, code=1)) == [f"{number}.md"]


def test_an_ordinary_command_opens_no_index(machine, monkeypatch):
    opened = []
    index = fresh.index
    monkeypatch.setattr(fresh, "index", lambda *given: opened.append(1) or index(*given))
    told(machine, "pytest 2>&1 | tail", "test_errors.py ..\nTests: 2 passed, 0 failed")
    told(machine, "grep -r ERROR tasks", ERROR)
    assert not opened
    told(machine, "pytest 2>&1 | tail", ERROR)
    assert opened


def test_an_empty_answer_is_doubted_once(machine):
    query = "grep -r wombat /srv 2>/dev/null"
    assert told(machine, query, "/srv/a: wombat") == ""
    assert "no proof of absence" in told(machine, query, "")
    assert told(machine, query, "") == ""
    assert "no proof of absence" in told(machine, query, "", session="other", code=2)


@pytest.mark.parametrize(
    "command",
    ["gh issue view 7", "cd app && jira issue view A-7 | head", "gh api repos/a/b/issues/7"],
)
def test_a_fetched_issue_brings_one_note_once(machine, command):
    issue = f"title:\t{NAS_PROMPT}\nstate:\tOPEN"
    assert told(machine, "gh issue list", issue) == ""
    assert told(machine, "gh api repos/a/b/issues/7/comments -f body=x", issue) == ""
    assert told(machine, command, "title:\tPaint the wombats purple") == ""
    (path,) = paths_in(told(machine, command, issue))
    assert path.endswith("nas-export.md")
    assert told(machine, command, issue) == ""
