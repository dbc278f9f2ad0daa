"""A program's name, options and operands, and the paths that they stand for."""

from __future__ import annotations

import os
import sys

from radar_hooks.hooks.guard.shell_syntax import UNKNOWN

# Stands for the files that `find` or `xargs` put into a command.
HANDED_FILES = UNKNOWN + "{}"
EDITORS = ("sed", "gsed", "perl", "ruby", "awk")
SEARCHES = ("grep", "egrep", "fgrep", "rg")
# Options whose value is the next word, which is therefore no operand.
_VALUE_OPTIONS = {
    "rsync": "-e -f -T --rsh --filter --exclude --include --exclude-from --include-from "
    "--files-from --chmod --chown --bwlimit --log-file --link-dest --backup-dir --suffix "
    "--port --timeout --max-size --min-size --rsync-path",
    "scp": "-P -i -o -F -J -l -c -S",
    "install": "-m -o -g -S",
    "truncate": "-r -s",
    "xargs": "-I -J -n -P -L -d -E -s --max-args --max-procs --delimiter",
    **dict.fromkeys(("cp", "mv", "ln"), "-S --suffix"),
    **dict.fromkeys(EDITORS, "-e -f --expression --file"),
    **dict.fromkeys(SEARCHES, "-e -f -m -g -t --glob --type --include --exclude --exclude-dir"),
}
_POWERSHELL_VALUE_OPTIONS = {
    "-value", "-encoding", "-itemtype", "-type", "-inputobject", "-width", "-erroraction",
    "-exclude",
}  # fmt: skip
# Words that come before the program that really runs.
_PREFIXES = {
    "sudo", "doas", "env", "command", "builtin", "exec", "nohup", "time", "nice", "timeout",
    "stdbuf", "do", "then", "else", "elif", "if", "while", "until", "!", "{", "export", "local",
}  # fmt: skip


class Call:
    """One program as it is called in one folder."""

    def __init__(self, words: list[str], cwd: str) -> None:
        start = _program_position(words)
        self.prefixes = words[:start]
        self.args = words[start + 1 :]
        self.cwd = cwd
        self.inputs: list[str] = []  # its here-documents
        self.file = first(words[start:]).replace("\\", "/")  # the program as it was written
        self.program = self.file.rpartition("/")[2].lower().removesuffix(".exe")

    def takes_value(self, option: str) -> bool:
        if option.lower() in _POWERSHELL_VALUE_OPTIONS:
            return True
        return option in _VALUE_OPTIONS.get(self.program, "").split()

    def operands(self) -> list[str]:
        found: list[str] = []
        is_value = False
        for position, arg in enumerate(self.args):
            if arg == "--":
                return found + self.args[position + 1 :]
            is_option = arg.startswith("-")
            if arg and not is_option and not is_value:
                found.append(arg)
            is_value = is_option and self.takes_value(arg)
        return found

    def has_flag(self, letters: str, *long_options: str) -> bool:
        for arg in self.args:
            if arg in long_options:
                return True
            if arg.startswith("-") and arg[1:].isalnum() and set(letters) & set(arg):
                return True
        return False

    def values(self, *options: str, any_case: bool = False) -> list[str]:
        found = []
        for position, arg in enumerate(self.args):
            option, equals, value = arg.partition("=")
            if any_case:
                option = option.lower()
            if option not in options:
                continue
            if equals:
                found.append(value)
            elif position + 1 < len(self.args):
                found.append(self.args[position + 1])
        return found

    def value(self, *options: str, any_case: bool = False) -> str:
        return first(self.values(*options, any_case=any_case))

    def path(self, word: str) -> str:
        return absolute(self.cwd, word)


def first(words: list[str]) -> str:
    if words:
        return words[0]
    return ""


def is_assignment(word: str) -> bool:
    name, equals, _ = word.partition("=")
    return bool(equals) and name.isidentifier()


def absolute(cwd: str, path: str) -> str:
    if path == HANDED_FILES:
        return path
    if path.startswith(UNKNOWN):
        return UNKNOWN
    if sys.platform == "win32" and path[:1] == "/" and path[2:3] == "/" and path[1].isalpha():
        path = f"{path[1]}:{path[2:]}"  # Git Bash writes C:/ as /c/
    # What a substitution gives is unknown, but within a name it does not change the folder.
    return os.path.join(cwd, path.replace(UNKNOWN, "*"))


def _program_position(words: list[str]) -> int:
    """Skip assignments, and prefixes such as `sudo -u me` or `timeout 5`."""
    after_prefix = False
    for position, word in enumerate(words):
        if word == "command" and words[position + 1 : position + 2] in (["-v"], ["-V"]):
            break  # this only looks the program up
        if word in _PREFIXES:
            after_prefix = True
            continue
        if is_assignment(word):
            continue
        if not after_prefix:
            return position
        is_option_or_number = word[:1] in "-0123456789"
        if not is_option_or_number and words[position - 1] not in ("-u", "-g"):
            return position
    return len(words)
