"""Which programs a shell command runs and which files it touches, and whether a trigger fits."""

from __future__ import annotations

import os

from radar_hooks.hooks.guard import shell_script
from radar_hooks.hooks.guard.arguments import EDITORS, SEARCHES, Call, is_assignment

_MAX_DEPTH = 4  # programs that start programs
_INTERPRETERS = frozenset(
    "bash sh zsh dash pwsh powershell python py node tsx ts-node ruby perl php".split()
)
# These start the program that follows them. The number counts their own operands before it.
_STARTERS = {
    **dict.fromkeys(_INTERPRETERS, 0),
    **dict.fromkeys("npx bunx uvx xargs watch".split(), 0),
    **{f"{name} run": 0 for name in "uv poetry pipenv pdm hatch pipx conda pixi bun deno".split()},
    **{f"{name} exec": 0 for name in "bundle npm pnpm yarn".split()},
    **{f"{name} exec": 1 for name in ("docker", "podman", "kubectl", "docker compose")},
    **{f"{name} run": 1 for name in ("docker", "podman", "docker compose")},
    "pnpm dlx": 0,
    "ssh": 1,
}
# Options of those whose value is the next word.
_VALUE_OPTIONS = {
    "ssh": "-p -i -o -l -F -J -L -R -D -E -b -c -S",
    "docker": "-e -u -w -f -p -v --env --user --workdir --file --profile --project-name --name "
    "--network --env-file --volume",
    "kubectl": "-n -c --namespace --container --context",
    "bash": "-o -euo -eo",
    "pwsh": "-ExecutionPolicy",
    "powershell": "-ExecutionPolicy",
    "python": "-W -X",
    "": "-n -p -I -P --with --python --project --directory --env-file --extra --group --from "
    "--package --name --filter",
}
_ONLY_ASKING = frozenset({"--help", "-help", "--version", "--dry-run", "-WhatIf"})
_DRY_WITH_N = frozenset({"make", "rsync", "git clean", "git push"})
_SHORT_FORMS = {
    "--force": "-f", "--volumes": "-v", "--recursive": "-r", "-R": "-r", "--all": "-a",
    "--yes": "-y", "--global": "-g", "--upgrade": "-U",
}  # fmt: skip
_MAX_CLUSTER = len("-xvzf")  # a longer word is one option, as in -delete
# Their first operand is no subcommand.
_TAKE_LISTS = frozenset("make just rake gradle gradlew mvn rm chmod chown cp mv rsync scp".split())
# With these, `sudo` is the mistake itself.
_FOR_USERS = frozenset("pip npm yarn pnpm gem brew composer cargo".split())
_TAKE_PATTERN_FIRST = frozenset({*SEARCHES, *EDITORS, "jq", "yq"})
_READERS = _TAKE_PATTERN_FIRST | frozenset(
    "cat head tail less more bat nl tac diff cut source . tee vi vim nano get-content gc".split()
)


class Run:
    """One program with its arguments. `around` holds what starts it: variables, sudo, a host."""

    def __init__(self, call: Call, around: list[str]) -> None:
        self.around = around + call.prefixes
        self.call = call
        self.program = call.program.partition("@")[0]  # as in `npx prisma@5`
        self.args = call.args
        self.folder = os.path.basename(os.path.dirname(call.file)).strip(".")
        if self.program.rstrip("0123456789.") in ("python", "pip"):
            self.program = self.program.rstrip("0123456789.")
        elif self.program == "docker-compose":
            self.program = "docker"
            self.args = ["compose", *call.args]
        self.options: set[str] = set()
        self.operands: list[str] = []
        self.sure: list[str] = []  # the operands that cannot be an option's value
        may_be_value = False
        for arg in self.args:
            if arg.startswith("-"):
                option, equals, value = arg.partition("=")
                self.options |= _spelled_out(option.rstrip("*"))
                self.operands += [_operand(value)] if value.strip("*") else []
                may_be_value = not equals
                continue
            if arg == "*" and self.program not in _TAKE_LISTS:
                continue  # as in `terraform apply *`, it means "whatever follows"
            self.operands.append(_operand(arg))
            self.sure += [] if may_be_value else [_operand(arg)]
            may_be_value = False

    def is_like(self, wanted: Run) -> bool:
        """Say whether this does at least what the other names."""
        is_among_scripts = wanted.program.endswith(".sh") and _is_among(
            wanted.program, [self.program]
        )
        if self.program != wanted.program and not is_among_scripts:
            return False
        if not wanted.options <= self.options:
            return False
        if self.folder and wanted.folder and self.folder != wanted.folder:
            return False
        if not all(_is_among(word, self.operands) for word in wanted.operands):
            return False
        if self.program in _TAKE_LISTS or not wanted.sure or not self.sure:
            return True
        # `git stash push` is no `git push`.
        leading = self.operands[: self.operands.index(self.sure[0]) + 1]
        return any(_is_among(word, leading) for word in wanted.operands)

    def only_asks(self) -> bool:
        names = {self.program, " ".join([self.program, *self.sure[:1]])}
        if "-n" in self.options and names & _DRY_WITH_N:
            return True
        return bool(self.options & _ONLY_ASKING)


def runs_of(calls: list[Call], depth: int = 0, around: list[str] | None = None) -> list[Run]:
    """Return each program that runs, followed by those that it starts."""
    around = list(around or [])
    found = []
    for call in calls:
        if not call.program:
            around += filter(is_assignment, call.prefixes)
            continue
        run = Run(call, around)
        found.append(run)
        own, words = _started_by(run)
        if run.program == "ssh" and words[:1] in ([], ["bash"], ["sh"]) and call.inputs:
            words = call.inputs
        if not words or depth == _MAX_DEPTH:
            continue
        inner = [Call(words, "")]
        if run.program == "ssh":
            inner = _calls(" ".join(words))
        elif inner[0].program in ("sh", "bash") and inner[0].has_flag("c"):
            inner = _calls(inner[0].operands()[0]) if inner[0].operands() else []
        found += runs_of(inner, depth + 1, [*run.around, run.program, *own])
    return found


def meets(runs: list[Run], trigger: str, remedies: list[str], precautions: list[str]) -> bool:
    """Say whether the trigger's commands run, other than in a way that its note advises."""
    named = _named(trigger)
    # Only advice that adds to the trigger spares a call, and not the same without an option.
    safe = [one for text in remedies for one in _named(text) if not _follows(named, one)]
    safe = [one for one in safe if any(map(one.is_like, named))]
    first = [one for text in precautions for one in _named(text) if not _follows(named, one)]
    runs = [one for run in runs for one in (run, *_without_run(run))]
    risky = []
    for place, run in enumerate(runs):
        if not any(map(run.is_like, named)) or any(_follows([run], one) for one in safe):
            continue
        if not any(_follows(runs[:place], one) for one in first):
            risky.append(run)
    return bool(named) and all(any(_fits(run, one) for run in risky) for one in named)


def files_read(calls: list[Call]) -> list[str]:
    """Return the files that are read, also on another machine or in a container."""
    found: list[str] = []
    for call in [run.call for run in runs_of(calls)]:
        if call.program not in _READERS:
            continue
        operands = call.operands()
        if call.program in _TAKE_PATTERN_FIRST and not call.values("-e", "-f"):
            operands = operands[1:]
        found += map(call.path, operands)
    return found


def _calls(text: str) -> list[Call]:
    return shell_script.effects_of(text, "", {"HOME": "~", "USERPROFILE": "~"}).calls


def _named(text: str) -> list[Run]:
    """Return the programs that a note means, without those that only start them."""
    runs = runs_of(_calls(text.replace("\\", "/")))
    return [run for run in runs if run.program not in ("cd", "(", ")") and not _started_by(run)[1]]


def _without_run(run: Run) -> list[Run]:
    """These start a program or script also without the word `run`, so any subcommand may be one."""
    if run.program not in ("pnpm", "yarn"):
        return []
    return [Run(Call(words, ""), run.around) for words in (run.args, ["npm", "run", *run.args])]


def _fits(run: Run, wanted: Run) -> bool:
    needed = list(filter(is_assignment, wanted.around))
    if "sudo" in wanted.around and wanted.program in _FOR_USERS:
        needed.append("sudo")
    if "ssh" in wanted.around:
        host = wanted.around.index("ssh") + 1
        needed += wanted.around[host : host + 1]
    if run.only_asks() and not wanted.only_asks():
        return False
    return run.is_like(wanted) and set(needed) <= set(run.around)


def _follows(runs: list[Run], advice: Run) -> bool:
    return any(run.is_like(advice) and set(advice.around) <= set(run.around) for run in runs)


def _started_by(run: Run) -> tuple[list[str], list[str]]:
    """Return a starter's own operands, and the words of the command that it starts."""
    if run.program in ("source", ".") and run.args[:1] and run.args[0].endswith("sh"):
        return [], run.args
    takes_value = _VALUE_OPTIONS.get(run.program, _VALUE_OPTIONS[""]).split()
    name = run.program
    own: list[str] = []
    is_value = False
    for place, arg in enumerate(run.args):
        if name in _INTERPRETERS and arg.lower() in ("-c", "-command", "-n", "--check"):
            break  # it is given code, or only checks the script
        if is_value or arg.startswith("-"):
            is_value = not is_value and arg in takes_value
        elif name not in _STARTERS:
            name += f" {arg}"
            if name not in _STARTERS and name != "docker compose":
                break
        elif len(own) < _STARTERS[name]:
            own.append(arg.rpartition("@")[2])
        else:
            return own, run.args[place:]
    return own, []


def _spelled_out(option: str) -> set[str]:
    options = [option]
    if option[1:].isalpha() and option not in _ONLY_ASKING and len(option) <= _MAX_CLUSTER:
        options = [f"-{letter}" for letter in option[1:]]
    return {_SHORT_FORMS.get(one, one) for one in options}


def _operand(word: str) -> str:
    word = word.lower().replace("\\", "/").removeprefix("./").removesuffix(".service")
    return word.rstrip("/") or word


def _is_among(wanted: str, operands: list[str]) -> bool:
    wanted = wanted.removeprefix("~/")
    if "*" in wanted.strip("/*") or (wanted.strip("/*") and wanted.endswith("*")):
        from fnmatch import fnmatchcase  # only here, since it imports `re`

        return any(fnmatchcase(f"/{one}", f"*/{wanted.lstrip('/')}") for one in operands)
    return any(one == wanted or one.endswith((f"/{wanted}", f"@{wanted}")) for one in operands)
