"""Follow a shell script through its variables, folders, loops and inner shells."""

from __future__ import annotations

import sys

from radar_hooks.hooks.guard.arguments import Call, absolute, first, is_assignment
from radar_hooks.hooks.guard.shell_effects import Effects
from radar_hooks.hooks.guard.shell_syntax import UNKNOWN, Command, Scanner, expand_home

_POWERSHELLS = {"pwsh", "powershell"}
_SHELLS = {"sh", "bash", "zsh", "dash", "eval", *_POWERSHELLS}
_CHANGE_FOLDER = {"cd", "pushd", "set-location", "sl", "chdir"}
_MAX_DEPTH = 4  # scripts within scripts
_MAX_REREAD = 20_000  # characters of loop bodies
_MAX_QUOTED_NAMES = 200
_MAX_QUOTED_LENGTH = 500
_LAST_FOLDERS = 3


def home_folder(environment: dict[str, str]) -> str:
    if sys.platform == "win32":
        return environment.get("USERPROFILE", UNKNOWN)
    return environment.get("HOME", UNKNOWN)


def effects_of(
    text: str, cwd: str, environment: dict[str, str], powershell: bool = False
) -> Effects:
    shell = _Shell(cwd, environment, powershell)
    _Script(shell, text, cwd, depth=0).read()
    if shell.runs_other_programs and ".md" in text.lower():
        for name in _quoted_note_names(text):
            for folder in shell.folders[-_LAST_FOLDERS:]:
                shell.effects.named.append(absolute(folder, expand_home(name, shell.home)))
    return shell.effects


class _Shell:
    """What a script shares with the scripts within it."""

    def __init__(self, cwd: str, environment: dict[str, str], powershell: bool) -> None:
        self.effects = Effects()
        self.powershell = powershell
        self.home = home_folder(environment)
        # On Windows both shells make up a HOME, which the hook's environment lacks.
        self.variables = {"HOME": self.home, **environment}
        self.folders = [cwd]
        self.runs_other_programs = False  # which could open any note that the text names
        self.reread = 0


class _Loop:
    def __init__(self, body: int, variable: str, values: list[str]) -> None:
        self.body = body  # where it starts in the text
        self.variable = variable
        self.values = values  # those still to come


class _Script:
    def __init__(self, shell: _Shell, text: str, cwd: str, depth: int) -> None:
        self._shell = shell
        self._scanner = Scanner(text, shell.variables, shell.home, shell.powershell)
        self._cwd = cwd
        self._depth = depth
        self._outer_folders: list[str] = []
        self._loops: list[_Loop] = []
        self._pipeline: list[Call] = []  # the calls whose output leads to the present one
        self._previous = Command()
        # Here-documents that a shell runs. Their text is known only once their line has ended.
        self._fed_to_shells: list[tuple[Command, str]] = []

    def read(self) -> None:
        self._shell.variables["PWD"] = self._cwd
        for command in self._scanner:
            if command.words or command.outputs:
                self._read_command(command)
        for command, cwd in self._fed_to_shells:
            self._read_inner("\n".join(command.inputs), cwd)

    def _read_inner(self, text: str, cwd: str) -> None:
        if self._depth < _MAX_DEPTH:
            _Script(self._shell, text, cwd, self._depth + 1).read()

    def _read_command(self, command: Command) -> None:
        while self._scanner.substitutions:
            self._read_inner(self._scanner.substitutions.pop(), self._cwd)
        call = Call(command.words, self._cwd)
        call.inputs = command.inputs
        self._shell.effects.calls.append(call)
        for word in call.prefixes:
            if is_assignment(word):
                name, _, value = word.partition("=")
                self._shell.variables[name] = value
            elif word in ("while", "until"):
                self._loops.append(_Loop(0, "", []))  # so that its `done` ends no `for`
        if call.program != "[[":  # there, > compares
            self._shell.effects.written += [call.path(output) for output in command.outputs]
        self._follow(call, command)
        if command.piped:
            self._pipeline.append(call)
        else:
            self._pipeline = []
        self._previous = command
        self._shell.variables["PWD"] = self._cwd

    def _follow(self, call: Call, command: Command) -> None:
        if call.program == "(":
            self._outer_folders.append(self._cwd)
        elif call.program in (")", "popd"):
            if self._outer_folders:
                self._cwd = self._outer_folders.pop()
        elif call.program in _CHANGE_FOLDER and not command.piped:
            self._change_folder(call)
        elif call.program == "for":
            self._start_loop(call)
        elif call.program == "done" and self._loops:
            self._repeat_or_end_loop()
        elif call.program in _SHELLS:
            self._run_shell(call, command)
        elif call.program == "radar-hooks" or "radar_hooks" in call.args[:3]:  # python -I -m
            self._shell.effects.calls_radar_hooks = True
        elif call.program not in ("", "git"):
            self._run_program(call)

    def _change_folder(self, call: Call) -> None:
        if call.program == "pushd":
            self._outer_folders.append(self._cwd)
        operands = call.operands()
        if call.args[-1:] == ["-"]:
            self._cwd = UNKNOWN
        elif operands:
            self._cwd = call.path(operands[-1])
        else:
            self._cwd = self._shell.home
        self._shell.folders.append(self._cwd)

    def _start_loop(self, call: Call) -> None:
        variable = first(call.args)
        values = call.args[2:] or [UNKNOWN]  # they follow NAME and `in`
        self._shell.variables[variable] = values[0]
        self._loops.append(_Loop(self._scanner.position, variable, values[1:]))

    def _repeat_or_end_loop(self) -> None:
        loop = self._loops[-1]
        if not loop.values or self._shell.reread >= _MAX_REREAD:
            self._loops.pop()
            return
        self._shell.reread += self._scanner.position - loop.body
        self._shell.variables[loop.variable] = loop.values.pop(0)
        self._scanner.position = loop.body

    def _run_shell(self, call: Call, command: Command) -> None:
        self._shell.runs_other_programs = True
        script = _given_script(call)
        if script is not None:
            self._read_inner(script, self._cwd)
            return
        self._fed_to_shells.append((command, self._cwd))
        if self._previous.piped and self._previous.words == ["cat"]:
            self._fed_to_shells.append((self._previous, self._cwd))

    def _run_program(self, call: Call) -> None:
        passes_input_on = call.program == "cat" and not call.args
        if call.program not in ("echo", "printf") and not passes_input_on:
            self._shell.runs_other_programs = True
        self._shell.effects.add(call)
        if call.program in ("find", "xargs"):
            from radar_hooks.hooks.guard import file_lists

            file_lists.add_changes(self._shell.effects, call, self._pipeline)


def _given_script(call: Call) -> str | None:
    """Return what a shell is told to run: "" for a file, and None for its standard input."""
    if call.program == "eval":
        return " ".join(call.args)
    if call.program in _POWERSHELLS:
        return call.value("-c", "-command", any_case=True) or first(call.operands())
    operands = []
    is_setting = False
    for arg in call.args:
        is_option = arg.startswith(("-", "+"))
        if arg and not is_option and not is_setting:
            operands.append(arg)
        is_setting = is_option and arg[1:].isalpha() and arg[-1] in "oO"  # as in -euo pipefail
    if call.has_flag("c"):
        return first(operands)
    if operands and not call.has_flag("s"):
        return ""
    return None


def _quoted_note_names(text: str) -> list[str]:
    """Find the notes named inside a script, as in python -c "open('a.md', 'w')"."""
    for boundary in ('\\"', '"', "\n"):
        text = text.replace(boundary, "'")
    names = []
    for piece in dict.fromkeys(text.split("'")):
        if len(piece) < _MAX_QUOTED_LENGTH and piece.lower().endswith(".md"):
            names.append(piece)
    return names[:_MAX_QUOTED_NAMES]
