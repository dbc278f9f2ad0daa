"""Which paths a shell command plainly changes, and which notes it names."""

from __future__ import annotations

import os
import sys

from radar_hooks.events.shell import UNKNOWN, Scanner

_PREFIXES = {"sudo", "doas", "env", "command", "builtin", "exec", "nohup", "time", "nice", "timeout", "stdbuf"}
_PREFIXES |= {"do", "then", "else", "elif", "if", "while", "until", "!", "{", "export", "local"}
_SHELLS = {"sh", "bash", "zsh", "dash", "pwsh", "powershell"}
_ENTER = {"cd", "pushd", "set-location", "sl", "chdir"}
_REMOVE = {"rm", "unlink", "shred", "trash", "del", "erase", "remove-item", "ri", "rd"}
_WRITE = {"tee", "sponge", "truncate", "dos2unix", "unix2dos", "tee-object"}
_WRITE_FIRST = {"set-content", "add-content", "clear-content", "out-file", "new-item", "ac", "ni"}
_COPY = {"cp", "install", "rsync", "scp", "ln", "copy", "copy-item", "cpi"}
_MOVE = {"mv", "move", "move-item", "mi", "rename-item", "ren"}
_OUTPUT_OPTIONS = {"curl": ("-o", "--output"), "wget": ("-O", "--output-document"), "sort": ("-o", "--output")}
_OUTPUT_OPTIONS["pandoc"] = _OUTPUT_OPTIONS["curl"]
_PASSING = {"git", "radar-hooks"}
_MAX_DEPTH = 4


class Effects:
    def __init__(self, text: str, cwd: str, powershell: bool = False) -> None:
        self.written: list[str] = []
        self.removed: list[str] = []  # files, or folders with all that is in them
        self.copied: list[tuple[str, str]] = []  # source and destination, which may be a folder
        self.named: list[str] = []
        self.ours = False  # whether it calls radar-hooks
        self._powershell = powershell
        self._others = False
        self._folders = [cwd]
        self._variables = {**os.environ, "PWD": cwd}
        self._read(text, cwd, 0)
        if self._others and ".md" in text.lower():
            self._name_quoted(text)

    def _read(self, text: str, cwd: str, depth: int) -> None:
        scanner = Scanner(text, self._variables, self._powershell)
        outer: list[str] = []
        for command in scanner:
            while scanner.nested and depth < _MAX_DEPTH:
                self._read(scanner.nested.pop(), cwd, depth + 1)
            self.written += [_absolute(cwd, target) for target in command.outputs]
            words = self._without_prefixes(command.words)
            name = words[0].replace("\\", "/").rpartition("/")[2].lower().removesuffix(".exe") if words else ""
            if name == "(":
                outer.append(cwd)
            elif name in (")", "popd"):
                cwd = outer.pop() if outer else cwd
            elif name in _ENTER:
                outer += [cwd] * (name == "pushd")
                cwd = _absolute(cwd, (_operands(words[1:]) or [os.path.expanduser("~")])[-1])
                cwd = UNKNOWN if words[-1] == "-" else cwd
                self._variables["PWD"] = cwd
                self._folders.append(cwd)
            elif name == "for" and len(words) > 3:
                self._variables[words[1]] = words[3]
            elif name in _SHELLS or name == "eval":
                self._others = True
                for script in _operands(words[1:])[:1] if depth < _MAX_DEPTH else []:
                    self._read(script, cwd, depth + 1)
            elif name in _PASSING or "radar_hooks" in words[:4]:
                self.ours |= name != "git"
            elif name:
                self._others |= name not in ("echo", "printf") and not (name == "cat" and len(words) == 1)
                self._command(name, words[1:], cwd)

    def _without_prefixes(self, words: list[str]) -> list[str]:
        after_prefix = False
        for place, word in enumerate(words):
            name, equals, value = word.partition("=")
            if equals and name.isidentifier():
                self._variables[name] = value
            elif word in _PREFIXES:
                after_prefix = True
            elif not (after_prefix and (word[:1] in "-0123456789" or words[place - 1] in ("-u", "-g"))):
                return words[place:]
        return []

    def _command(self, name: str, args: list[str], cwd: str) -> None:
        paths = [_absolute(cwd, operand) for operand in _operands(args)]
        self.named += [path for path in paths if path.lower().endswith((".md", "*"))]
        if name in _REMOVE:
            self.removed += paths
        elif name in _WRITE or (name in ("sed", "gsed", "perl", "ruby", "awk") and any(map(_in_place, args))):
            # Without -e the first operand is the script; where it comes as an option's value, it is one too.
            self.written += paths if name in _WRITE or len(paths) < 2 else paths[1:]
        elif name in _WRITE_FIRST:
            given = _value_of(args, ("-path", "-filepath", "-literalpath"), fold=True)
            self.written += [_absolute(cwd, given)] if given else paths[:1]
        elif name in _COPY or name in _MOVE:
            given = _value_of(args, ("-t", "--target-directory") * (name != "rsync") + ("-Destination",))
            destination = _absolute(cwd, given) + os.sep if given else paths[-1] if len(paths) > 1 else ""
            sources = [path for path in paths if path.rstrip(os.sep) != destination.rstrip(os.sep)]
            self.copied += [(source, destination) for source in sources if destination]
            self.removed += sources if name in _MOVE else []
        elif name == "dd":
            self.written += [_absolute(cwd, arg[3:]) for arg in args if arg.startswith("of=")]
        elif name == "find" and _find_changes(args):
            pattern = _value_of(args, ("-name", "-iname")) or "*"
            if pattern.lower().endswith((".md", "*")):
                self.removed.append(_absolute(cwd, args[0] if not args[0].startswith("-") else "."))
        elif given := _value_of(args, _OUTPUT_OPTIONS.get(name, ())):
            self.written.append(_absolute(cwd, given))

    def _name_quoted(self, text: str) -> None:
        """Notes named inside a script, as in python -c "open('a.md', 'w')"."""
        pieces = text[:50_000].replace('\\"', "'").replace('"', "'").replace("\n", "'").split("'")
        for piece in [piece for piece in pieces if piece.lower().endswith(".md") and len(piece) < 500][:50]:
            self.named += [_absolute(folder, os.path.expanduser(piece)) for folder in self._folders[-3:]]


def _absolute(cwd: str, path: str) -> str:
    if sys.platform == "win32" and path[:1] == "/" and path[2:3] == "/" and path[1].isalpha():
        path = f"{path[1]}:{path[2:]}"  # Git Bash
    # What a substitution gives is unknown, but in the middle of a name it does not change the folder.
    return os.path.join(cwd, path[:1] + path[1:].replace(UNKNOWN, "*")) if path[:1] != UNKNOWN else UNKNOWN


def _operands(args: list[str]) -> list[str]:
    end = args.index("--") if "--" in args else len(args)
    return [arg for arg in args[:end] if arg and not arg.startswith("-")] + args[end + 1 :]


def _in_place(arg: str) -> bool:
    short = arg.startswith("-") and arg[1:].lstrip("nErszupl0aw").startswith("i")
    return short or arg.startswith("--in-place")


def _value_of(args: list[str], options: tuple[str, ...], fold: bool = False) -> str:
    for place, arg in enumerate(args):
        option, equals, value = arg.partition("=")
        if (option.lower() if fold else option) in options:
            return value if equals else "".join(args[place + 1 : place + 2])
    return ""


def _find_changes(args: list[str]) -> bool:
    program = _value_of(args, ("-exec", "-execdir"))
    return "-delete" in args or program in _REMOVE or (program in ("sed", "perl") and any(map(_in_place, args)))
