"""What a shell command's exit code does not tell: a hidden error, or that it fetched a task."""

from __future__ import annotations

from itertools import pairwise

from radar_hooks.hooks.guard.arguments import SEARCHES, Call
from radar_hooks.hooks.guard.shell_syntax import Command, Scanner

_MAX_COMMAND_CHARS = 20_000
_NOWHERE = ("/dev/null", "nul", "-")
# These print text that was stored earlier, in which an error may stand.
_READERS = frozenset(
    "ack ag awk bat bzcat cat comm cut diff dmesg find findstr gc get-content gunzip head iconv "
    "journalctl jq less more nl paste radar-hooks read sed select-string sls sort strings tac "
    "tail type uniq xzcat yq zcat zgrep".split()
).union(SEARCHES)
_READING_VERBS = frozenset("blame cat-file diff grep log logs show view".split())
# By these, a one-line script reads a file or a pipe.
_READING_CODE = ("open(", "read_text(", "readFile", "sys.stdin", "json.tool")
_VERB_WORDS = 4  # the first operands, among which a verb such as `logs` stands
# These print nothing of their own that could be an error.
_PLUMBING = frozenset(
    "( ) } [ [[ cd column done echo false fi for ls printf pwd select-object set sleep tee test "
    "tr true wc".split()
) | {""}
# These run the command that their arguments give.
_CARRIERS = frozenset("bash docker kubectl podman powershell pwsh sh ssh xargs zsh".split())
_QUERIES = _READERS | frozenset(
    "curl dig get-childitem getent ldapsearch locate ls lsof mariadb mongosh mysql pgrep psql "
    "redis-cli sqlcmd sqlite3".split()
)
_QUERY_VERBS = _READING_VERBS | frozenset("describe get inspect list ls ps query search".split())
_CHANGES = frozenset(
    "--output -delete -exec alter create delete drop insert kill post put rm truncate "
    "update".split()
)
_WRITING_FLAGS = {"curl": "oOT", "sed": "i", "sort": "o", "yq": "i"}

Pipeline = list[tuple[Call, Command]]


def are_own_errors(errors: list[str], command: str, powershell: bool) -> bool:
    """Say whether the errors have just happened, and cannot be text that was stored earlier."""
    pipelines = _pipelines(command, powershell)
    if any(_has_signed(call, errors) for pipeline in pipelines for call, _ in pipeline):
        return True
    written: set[str] = set()
    has_run = False
    for pipeline in pipelines:
        calls = [call for call, _ in pipeline if call.program not in _PLUMBING]
        if not all(map(_reads, calls)):
            has_run = True
        elif calls and written.isdisjoint(calls[0].args):
            return False
        for call, part in pipeline:
            written.update(part.outputs)
            if call.program == "tee":
                written.update(call.operands())
    return has_run


def hides_errors_of_query(command: str, powershell: bool) -> bool:
    """Say whether the command asks for something, and would print nothing if that failed."""
    for pipeline in _pipelines(command, powershell):
        if any(part.redirects_output or _changes(call) for call, part in pipeline):
            continue
        if any(_is_query(call, part) and _hides_errors(call, part) for call, part in pipeline):
            return True
    return False


def fetches_task(command: str, powershell: bool, nouns: tuple[str, ...]) -> bool:
    """Know `gh issue view 7`, `glab issue show 7` and their like in other trackers."""
    for pipeline in _pipelines(command, powershell):
        call = pipeline[0][0]
        if call.program in _PLUMBING or call.program in _READERS:
            continue
        words = [call.program, *call.operands()]
        for noun, verb in pairwise(words):
            if noun.removesuffix("s") in nouns and verb in ("view", "show", "get"):
                return True
        asks_api = words[1:2] == ["api"] and not call.has_flag("XfF", "--method", "--input")
        if asks_api and any(word.partition("/issues/")[2][:1].isdigit() for word in words):
            return True
    return False


def _pipelines(command: str, powershell: bool) -> list[Pipeline]:
    found: list[Pipeline] = [[]]
    for part in Scanner(command[:_MAX_COMMAND_CHARS], {"null": "nul"}, "~", powershell):
        found[-1].append((Call(part.words, ""), part))
        if not part.piped:
            found.append([])
    return [pipeline for pipeline in found if pipeline]


def _carried_words(call: Call) -> list[str]:
    """Return the words up to the first pipe of what `ssh` and its like are told to run."""
    if call.program not in _CARRIERS:
        return []
    return " ".join(call.args).partition("|")[0].split()


def _has_signed(call: Call, errors: list[str]) -> bool:
    """A program that reads can fail too, as in "sed: unknown option"."""
    if call.program in _CARRIERS:
        return False  # a log may hold a shell's errors
    return any(error.startswith(f"{call.program}: ") for error in errors)


def _reads(call: Call) -> bool:
    if any(code in arg for arg in call.args for code in _READING_CODE):
        return True
    if not _READERS.isdisjoint([call.program, *_carried_words(call)]):
        return True
    if call.program in _CARRIERS:
        return not _READING_VERBS.isdisjoint(_carried_words(call))
    return not _READING_VERBS.isdisjoint(call.operands()[:_VERB_WORDS])


def _changes(call: Call) -> bool:
    if call.program in SEARCHES:
        return False
    if call.has_flag(_WRITING_FLAGS.get(call.program, "")):
        return True
    return not _CHANGES.isdisjoint([arg.lower().partition(" ")[0] for arg in call.args])


def _is_query(call: Call, part: Command) -> bool:
    if call.program in SEARCHES:
        return not call.has_flag("q", "--quiet")
    if part.piped or not _QUERIES.isdisjoint([call.program, *_carried_words(call)]):
        return True
    return not _QUERY_VERBS.isdisjoint(call.operands()[:_VERB_WORDS])


def _hides_errors(call: Call, part: Command) -> bool:
    if part.error_output.lower() in _NOWHERE:
        return True
    if call.program == "curl":
        return call.has_flag("s", "--silent") and not call.has_flag("S", "--show-error")
    if call.program in _CARRIERS:
        return "2>/dev/null" in "".join(call.args).replace(" ", "")
    return call.value("-erroraction", "-ea", any_case=True).lower() == "silentlycontinue"
