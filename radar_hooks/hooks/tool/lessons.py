"""Tell when two commands try the same thing, and whether a failure could teach anything."""

from __future__ import annotations

from radar_hooks.hooks.guard.shell_syntax import Scanner
from radar_hooks.index.language import failures
from radar_hooks.index.traps import wording

_MAX_COMMAND_CHARS = 20_000
_MAX_ERROR_LINES = 5
# These look around, move about or belong to the shell. Nobody struggles with them.
_INCIDENTAL = frozenset(
    "( ) { } [ [[ ! awk cat cd cut diff done echo exit export false fi find for grep head ls popd "
    "printf pushd pwd radar-hooks rg sed set sleep sort tail tee test tr true type uniq unset wc "
    "which".split()
)
# These run the program that follows.
_LAUNCHERS = frozenset(
    "bash bunx command do else env exec if nice node nohup npx py python python3 sh sudo then time "
    "timeout uvx zsh".split()
)
_RUNNERS = frozenset("bun bundle mise npm pdm pipenv pnpm poetry uv yarn".split())  # with `run`
_ONLY_ASKING = frozenset({"--help", "--version", "--dry-run"})
# Programs and targets whose ordinary job is to be red until the code is right.
_CHECKS = frozenset(
    "check clippy ctest eslint flake8 jest lint mocha mypy nextest nox phpunit prettier pylint "
    "pyright pytest rspec rubocop ruff shellcheck spec test tests tox tsc typecheck unittest vet "
    "vitest".split()
)
_MISTAKES_IN_CODE = (
    "assertionerror",
    "assertion failed",
    "--- fail:",
    "test result: failed",
    "syntaxerror",
    "syntax error",
    "indentationerror",
    "nameerror",
    "referenceerror",
    "error ts",
    "error[e",
    "error cs",
    "cannot find symbol",
    "undeclared",
    ": undefined: ",
)
# With one of these, even a test run has failed because of the machine.
_TROUBLE_AROUND_CODE = (
    "address already in use",
    "cannot open shared object",
    "certificate verify failed",
    "command not found",
    "connection refused",
    "eaddrinuse",
    "econnrefused",
    "no space left",
    "out of memory",
    "too many open files",
)
_AROUND_WORD = "-'\"`‘’„“»«:;,.()[]"


class Step:
    """One program that a command runs. Its gist stays the same when options or variables change."""

    def __init__(self, words: list[str]) -> None:
        self.words = [word.strip(_AROUND_WORD) for word in words]
        operands = [word for word in words[1:] if not word.startswith("-")]
        self.gist = " ".join([_base_name(word) for word in [words[0], *operands[:1]]])


def steps(command: str, powershell: bool) -> list[Step]:
    found: list[Step] = []
    reads_pipe = False
    for part in Scanner(command[:_MAX_COMMAND_CHARS], {}, "~", powershell):
        words = _without_launchers(part.words)
        is_incidental = not words or _base_name(words[0]) in _INCIDENTAL
        is_filter = reads_pipe and bool(found)
        if not is_incidental and not is_filter and _ONLY_ASKING.isdisjoint(words):
            found.append(Step(words))
        reads_pipe = part.piped
    return found


def is_routine(step: Step, output: str) -> bool:
    """Say whether the failure is a red test or a slip in the code that is being written."""
    said = failures.ends(output).lower()
    if _has_any(said, _MISTAKES_IN_CODE):
        return True
    if _has_any(said, _TROUBLE_AROUND_CODE):
        return False
    names = "".join([char if char.isalpha() else " " for char in step.gist.lower()])
    return not _CHECKS.isdisjoint(names.split())


def error_lines(output: str) -> list[str]:
    """Return the last lines that report a failure, without what varies between runs."""
    errors: list[str] = []
    for line in reversed(failures.ends(output).splitlines()):
        counts_none = " 0 " in f" {line}"
        if failures.is_reported(line) and not failures.is_warning(line) and not counts_none:
            errors.append(wording.signature(line))
        if len(errors) == _MAX_ERROR_LINES:
            break
    return errors


def doubted_words(step: Step, output: str) -> list[str]:
    """Return the command's words that the output calls unknown. If they go, they were typos."""
    quoted: set[str] = set()
    for line in failures.ends(output).splitlines():
        if failures.calls_unknown(line):
            quoted.update([word.strip(_AROUND_WORD) for word in line.split()])
    return [word for word in step.words if word and word in quoted]


def _without_launchers(words: list[str]) -> list[str]:
    for position, word in enumerate(words):
        name = _base_name(word)
        if word in ("-c", "-e"):
            return []  # a script that was written for this one call
        if name in _LAUNCHERS or name.startswith("python3."):
            continue
        if "=" in word or word.startswith("-") or word.rstrip("sm").isdigit():
            continue  # a variable, or what a launcher is given
        following = words[position + 1 :]
        if name in _RUNNERS and following[:1] in (["run"], ["exec"]):
            return _without_launchers(following[1:])
        return words[position:]
    return []


def _base_name(word: str) -> str:
    return word.replace("\\", "/").rstrip("/").rpartition("/")[2].removesuffix(".exe")


def _has_any(text: str, phrases: tuple[str, ...]) -> bool:
    return any(phrase in text for phrase in phrases)
