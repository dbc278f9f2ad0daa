"""Which paths a shell command plainly changes, and which notes it names."""

from __future__ import annotations

import os
import sys

from radar_hooks.guard.find_expression import CHANGE, Selection, terms
from radar_hooks.guard.shell_syntax import UNKNOWN, Command, Scanner

_PREFIXES = {
    "sudo",
    "doas",
    "env",
    "command",
    "builtin",
    "exec",
    "nohup",
    "time",
    "nice",
    "timeout",
    "stdbuf",
}
_PREFIXES |= {"do", "then", "else", "elif", "if", "while", "until", "!", "{", "export", "local"}
_SHELLS = {"sh", "bash", "zsh", "dash", "pwsh", "powershell"}
_ENTER = {"cd", "pushd", "set-location", "sl", "chdir"}
_REMOVE = {"rm", "unlink", "shred", "trash", "del", "erase", "remove-item", "ri", "rd"}
_WRITE = {"tee", "sponge", "truncate", "dos2unix", "unix2dos", "tee-object"}
_WRITE_FIRST = {"set-content", "add-content", "clear-content", "out-file", "new-item", "ac", "ni"}
_COPY = {"cp", "install", "ln", "copy", "copy-item", "cpi"}
_MOVE = {"mv", "move", "move-item", "mi", "rename-item", "ren"}
_OUTPUT_OPTIONS = {
    "curl": ("-o", "--output"),
    "wget": ("-O", "--output-document"),
    "sort": ("-o", "--output"),
}
_OUTPUT_OPTIONS["pandoc"] = _OUTPUT_OPTIONS["curl"]
_PASSING = {"git", "radar-hooks"}
_EDITORS = {"sed", "gsed", "perl", "ruby", "awk"}
_SEARCHES = {"grep", "egrep", "fgrep", "rg"}
_FILTERS = {
    "sort",
    "uniq",
    "head",
    "tail",
    "tr",
    "cat",
    "tee",
}  # a list of files is still one after them
# Options whose value is the next word, and so no operand.
_VALUED = {
    "rsync": "-e -f -T --rsh --filter --exclude --include --exclude-from --include-from --files-from --chmod --chown "
    "--bwlimit --log-file --link-dest --backup-dir --suffix --port --timeout --max-size --min-size --rsync-path",
    "scp": "-P -i -o -F -J -l -c -S",
    "install": "-m -o -g -S",
    "truncate": "-r -s",
    "xargs": "-I -J -n -P -L -d -E -s --max-args --max-procs --delimiter",
    **dict.fromkeys(("cp", "mv", "ln"), "-S --suffix"),
    **dict.fromkeys(_EDITORS, "-e -f --expression --file"),
    **dict.fromkeys(_SEARCHES, "-e -f -m -g -t --glob --type --include --exclude --exclude-dir"),
}
# The same for PowerShell's commands, in lower case.
_PARAMETERS = (
    "-value",
    "-encoding",
    "-itemtype",
    "-type",
    "-inputobject",
    "-width",
    "-erroraction",
    "-exclude",
)
_FED = UNKNOWN + "{}"  # stands for the files that `find` or `xargs` put into a command
_MAX_DEPTH = 4
_MAX_QUOTED = 200
_MAX_REREAD = 20_000  # characters of loop bodies


class Effects:
    def __init__(self, text: str, cwd: str, powershell: bool = False) -> None:
        self.written: list[str] = []
        self.removed: list[str] = []  # files, or folders with all that is in them
        self.copied: list[tuple[str, str]] = []  # source and destination, which may be a folder
        self.selected: list[Selection] = []  # searches whose finds are changed
        self.named: list[str] = []
        self.ours = False  # whether it calls radar-hooks
        self._powershell = powershell
        self._others = False
        self._reread = 0
        self._folders = [cwd]
        self._variables = {**os.environ, "PWD": cwd}
        if (
            sys.platform == "win32"
        ):  # both shells make up a HOME, which the hook's environment lacks
            self._variables.setdefault("HOME", os.environ.get("USERPROFILE", UNKNOWN))
        self._read(text, cwd, 0)
        if self._others and ".md" in text.lower():
            self._name_quoted(text)

    def _read(self, text: str, cwd: str, depth: int) -> None:
        scanner = Scanner(text, self._variables, self._powershell)
        outer: list[str] = []
        loops: list[
            tuple[int, str, list[str]]
        ] = []  # where the body starts, the variable, and its further values
        scripts: list[tuple[Command, str]] = []
        previous, listed = Command(), None
        for command in scanner:
            if not command.words and not command.outputs:
                continue
            while scanner.nested and depth < _MAX_DEPTH:
                self._read(scanner.nested.pop(), cwd, depth + 1)
            words = self._without_prefixes(command.words)
            name = _program(words)
            self.written += [_absolute(cwd, target) for target in command.outputs if name != "[["]
            if {"while", "until"} & set(command.words[: len(command.words) - len(words)]):
                loops.append((0, "", []))
            fed, listed = listed if previous.piped else None, None
            if name == "(":
                outer.append(cwd)
            elif name in (")", "popd"):
                cwd = outer.pop() if outer else cwd
            elif name in _ENTER and not command.piped:
                outer += [cwd] * (name == "pushd")
                cwd = _absolute(cwd, (_operands(words[1:]) or [os.path.expanduser("~")])[-1])
                cwd = UNKNOWN if words[-1] == "-" else cwd
                self._folders.append(cwd)
            elif name == "for":
                loops.append((scanner.at, "".join(words[1:2]), words[4:]))
                self._variables[loops[-1][1]] = words[3] if len(words) > 3 else UNKNOWN
            elif name == "done" and loops:
                start, variable, values = loops.pop()
                if values and self._reread < _MAX_REREAD:
                    self._reread += scanner.at - start
                    scanner.at, self._variables[variable] = start, values[0]
                    loops.append((start, variable, values[1:]))
            elif name in _SHELLS or name == "eval":
                self._others = True
                if (script := _script(name, words[1:])) is None:
                    scripts += [(command, cwd)] + [(previous, cwd)] * (
                        previous.piped and previous.words == ["cat"]
                    )
                elif depth < _MAX_DEPTH:
                    self._read(script, cwd, depth + 1)
            elif name in _PASSING or "radar_hooks" in words[:4]:
                self.ours |= name != "git"
            elif name:
                self._others |= name not in ("echo", "printf") and not (
                    name == "cat" and len(words) == 1
                )
                self._command(name, words[1:], cwd)
                if name == "find":
                    listed = self._find(words[1:], cwd)
                elif name == "xargs":
                    listed = self._xargs(words[1:], cwd, fed)
                elif command.piped:
                    listed = fed if name in _FILTERS else _listing(name, words[1:], cwd)
            previous, self._variables["PWD"] = command, cwd
        for command, folder in scripts if depth < _MAX_DEPTH else []:
            self._variables["PWD"] = folder
            self._read("\n".join(command.inputs), folder, depth + 1)

    def _without_prefixes(self, words: list[str]) -> list[str]:
        after_prefix = False
        for place, word in enumerate(words):
            name, equals, value = word.partition("=")
            if equals and name.isidentifier():
                self._variables[name] = value
            elif word == "command" and words[place + 1 : place + 2] in (["-v"], ["-V"]):
                return []  # only looks the program up
            elif word in _PREFIXES:
                after_prefix = True
            elif not (
                after_prefix and (word[:1] in "-0123456789" or words[place - 1] in ("-u", "-g"))
            ):
                return words[place:]
        return []

    def _command(self, name: str, args: list[str], cwd: str) -> None:
        paths = [_absolute(cwd, operand) for operand in _operands(args, name)]
        self.named += [path for path in paths if path.lower().endswith((".md", "*"))]
        if name in _REMOVE:
            self.removed += paths
        elif name in _WRITE:
            self.written += paths
        elif name in _EDITORS and any(map(_in_place, args)):
            # Unless an option gives the script, it is the first operand.
            self.written += (
                paths if len(paths) < 2 or _values_of(args, _VALUED[name].split()) else paths[1:]
            )
        elif name in ("scp", "rsync"):
            self._transfer(name, args, cwd)
        elif name in _WRITE_FIRST:
            given = _value_of(args, ("-path", "-filepath", "-literalpath"), fold=True)
            self.written += [_absolute(cwd, given)] if given else paths[:1]
        elif name in _COPY or name in _MOVE:
            given = _value_of(args, ("-t", "--target-directory")) or _value_of(
                args, ("-destination",), fold=True
            )
            destination = (
                _absolute(cwd, given) + os.sep if given else paths[-1] if len(paths) > 1 else ""
            )
            sources = [path for path in paths if path.rstrip(os.sep) != destination.rstrip(os.sep)]
            self.copied += [(source, destination) for source in sources if destination]
            self.removed += sources if name in _MOVE else []
        elif name == "dd":
            self.written += [_absolute(cwd, arg[3:]) for arg in args if arg.startswith("of=")]
        elif given := _value_of(args, _OUTPUT_OPTIONS.get(name, ())):
            self.written.append(_absolute(cwd, given))

    def _transfer(self, name: str, args: list[str], cwd: str) -> None:
        operands = _operands(args, name)
        excluded = _values_of(args, ["--exclude"])
        spared = "*.md" in excluded or (
            "*" in excluded and "*.md" not in _values_of(args, ["--include"])
        )
        if (
            len(operands) < 2
            or spared
            or (name == "rsync" and _has_flag(args, "n", "--dry-run", "--list-only"))
        ):
            return
        *sources, destination = [
            UNKNOWN + os.path.basename(path.partition(":")[2])
            if _is_remote(path)
            else _absolute(cwd, path)
            for path in operands
        ]
        self.removed += sources if "--remove-source-files" in args else []
        # With a slash at its end, rsync copies what is in a folder and not the folder.
        self.copied += [
            (path + "." * (name == "rsync" and path.endswith("/")), destination) for path in sources
        ]

    def _find(self, args: list[str], cwd: str) -> Selection:
        """Returns what it prints."""
        start = next(
            (place for place, arg in enumerate(args) if arg not in ("-H", "-L", "-P", "-E", "-x")),
            0,
        )
        end = next(
            (place for place in range(start, len(args)) if args[place][:1] in "-(!"), len(args)
        )
        roots = [(_absolute(cwd, root), root) for root in args[start:end] or ["."]]
        follow = "-L" in args[:start] or "-H" in args[:start]
        changed = Selection(roots, [], follow)
        expression: list[str] = []
        rest = iter(args[end:])
        for arg in rest:
            if arg in ("-exec", "-execdir"):
                words = []
                while (word := next(rest, ";")) not in (";", "+"):
                    words.append(word.replace("{}", _FED))
                changes = self._changes(changed, words, cwd if arg == "-exec" else UNKNOWN)
                expression += [CHANGE] if changes else ["-exec", ""]
            else:
                changed.removes |= arg == "-delete"
                expression.append(CHANGE if arg == "-delete" else arg)
        if CHANGE in expression:
            changed.tests = terms(expression)
            self.selected.append(changed)
        printing = [
            CHANGE if arg in ("-print", "-print0") else arg for arg in expression if arg != CHANGE
        ]
        return Selection(
            roots, terms(printing if CHANGE in printing else ["(", *printing, ")", CHANGE]), follow
        )

    def _xargs(self, args: list[str], cwd: str, fed: Selection | None) -> Selection | None:
        """Returns what it prints."""
        start = 0
        while start < len(args) and args[start].startswith("-"):
            start += 1 + (args[start] in _VALUED["xargs"].split())
        attached = [arg[2:] or "{}" for arg in args[:start] if arg.startswith(("-I", "-i"))]
        mark = _value_of(args[:start], ("-I", "-J")) or "".join(attached[:1])
        words = (
            [word.replace(mark, _FED) for word in args[start:]] if mark else [*args[start:], _FED]
        )
        if self._changes(fed or Selection([], []), words, cwd) and fed:
            self.selected.append(fed)
        return fed if _program(words) in _SEARCHES else None

    def _changes(self, selection: Selection, words: list[str], cwd: str) -> bool:
        """Whether this command changes the files that it is handed. How it does is noted in the selection."""
        words = self._without_prefixes(words)
        name, written, removed = _program(words), len(self.written), len(self.removed)
        self._command(name, words[1:], cwd)
        gone = _FED in self.removed[removed:]
        selection.removes |= gone
        selection.whole_folders |= gone and (name != "rm" or _has_flag(words, "rR", "--recursive"))
        return gone or _FED in self.written[written:]

    def _name_quoted(self, text: str) -> None:
        """Notes named inside a script, as in python -c "open('a.md', 'w')"."""
        pieces = text.replace('\\"', "'").replace('"', "'").replace("\n", "'").split("'")
        names = [piece for piece in pieces if len(piece) < 500 and piece.lower().endswith(".md")]
        for piece in list(dict.fromkeys(names))[:_MAX_QUOTED]:
            self.named += [
                _absolute(folder, os.path.expanduser(piece)) for folder in self._folders[-3:]
            ]


def _program(words: list[str]) -> str:
    return (
        words[0].replace("\\", "/").rpartition("/")[2].lower().removesuffix(".exe") if words else ""
    )


def _script(shell: str, args: list[str]) -> str | None:
    """What a shell is told to run: "" for a file, and None for its standard input."""
    if shell == "eval":
        return " ".join(args)
    # As in `-euo pipefail`.
    named = {
        place + 1
        for place, arg in enumerate(args)
        if arg[:1] in "-+" and arg[-1:] in "oO" and arg[1:].isalpha()
    }
    if shell in ("pwsh", "powershell"):
        return _value_of(args, ("-c", "-command"), fold=True) or "".join(_operands(args)[:1])
    operands = _operands(
        [arg for place, arg in enumerate(args) if place not in named and arg[:1] != "+"]
    )
    if _has_flag(args, "c"):
        return "".join(operands[:1])
    return "" if operands and not _has_flag(args, "s") else None


def _listing(name: str, args: list[str], cwd: str) -> Selection | None:
    """The files whose names this command prints."""
    operands = _operands(args, name)
    if name in ("ls", "echo", "printf"):
        # Of a folder, `ls` prints bare names, which mean nothing from elsewhere.
        files = ["-type", "f"] * (name == "ls" and bool(operands) and not _has_flag(args, "d"))
        roots = [(_absolute(cwd, root), root) for root in operands or ["*"] * (name == "ls")]
        return Selection(roots, terms(["-maxdepth", "0", *files, CHANGE]), follow=False)
    if name not in _SEARCHES or not _has_flag(
        args, "lL", "--files-with-matches", "--files-without-match"
    ):
        return None
    globs = _values_of(args, ["--include", "-g", "--glob"])
    globs += [f"*.{kind.replace('markdown', 'md')}" for kind in _values_of(args, ["-t", "--type"])]
    globs += [f"!{glob}" for glob in _values_of(args, ["--exclude", "--exclude-dir"])]
    tests = [
        word for glob in globs if glob[:1] == "!" for word in ("-name", glob[1:], "-prune", "-o")
    ]
    wanted = [word for glob in globs if glob[:1] != "!" for word in ("-o", "-name", glob)]
    recursive = name == "rg" or _has_flag(args, "rR", "--recursive")
    tests += ["-maxdepth", "0"] * (not recursive) + ["-type", "f", "(", *wanted[1:], ")", CHANGE]
    given = operands if _values_of(args, ["-e", "-f"]) else operands[1:]
    found = Selection([(_absolute(cwd, root), root) for root in given or ["."]], terms(tests))
    # Which files match is unknown, so a search of a whole home folder is not plainly one for notes.
    found.from_above = "*.md" in wanted
    return found


def _is_remote(path: str) -> bool:
    host, colon, _ = path.partition(":")
    return bool(colon) and "/" not in host and not (sys.platform == "win32" and len(host) == 1)


def _absolute(cwd: str, path: str) -> str:
    if path == _FED:
        return path
    if sys.platform == "win32" and path[:1] == "/" and path[2:3] == "/" and path[1].isalpha():
        path = f"{path[1]}:{path[2:]}"  # Git Bash
    # What a substitution gives is unknown, but in the middle of a name it does not change the folder.
    return (
        os.path.join(cwd, path[:1] + path[1:].replace(UNKNOWN, "*"))
        if path[:1] != UNKNOWN
        else UNKNOWN
    )


def _operands(args: list[str], program: str = "") -> list[str]:
    end = args.index("--") if "--" in args else len(args)
    valued = _VALUED.get(program, "").split()
    values = {
        place + 1 for place, arg in enumerate(args) if arg in valued or arg.lower() in _PARAMETERS
    }
    return [
        arg for at, arg in enumerate(args[:end]) if arg[:1] not in "-" and at not in values
    ] + args[end + 1 :]


def _has_flag(args: list[str], letters: str, *long: str) -> bool:
    short = "".join(arg[1:] for arg in args if arg[:1] == "-" and arg[1:].isalnum())
    return any(letter in short for letter in letters) or any(option in args for option in long)


def _in_place(arg: str) -> bool:
    short = arg.startswith("-") and arg[1:].lstrip("nErszuplaw0123456789").startswith("i")
    return short or arg.startswith("--in-place")


def _values_of(args: list[str], options: list[str], fold: bool = False) -> list[str]:
    found = []
    for place, arg in enumerate(args):
        option, equals, value = arg.partition("=")
        if (option.lower() if fold else option) in options:
            found.append(value if equals else "".join(args[place + 1 : place + 2]))
    return found


def _value_of(args: list[str], options: tuple[str, ...], fold: bool = False) -> str:
    return "".join(_values_of(args, list(options), fold)[:1])
