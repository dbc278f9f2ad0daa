"""Split a shell command into simple commands, as far as that is plain from its text.

It runs before every tool call, so it does without `shlex`, which imports `re`.
"""

from __future__ import annotations

import os

UNKNOWN = "\0"  # stands for what only running the command would tell
_WORD_ENDS = " \t\r\n;&|()<>"
_SPECIAL_IN_QUOTES = '"$`\\'
_LOOK_AHEAD = 500  # characters
_LONGEST_OPERATOR = len("<<<")


def expand_home(path: str, home: str) -> str:
    if path == "~" or path.startswith(("~/", "~" + os.sep)):
        return home + path[1:]
    return os.path.expanduser(path)  # ~name


class Command:
    def __init__(self) -> None:
        self.words: list[str] = []
        self.outputs: list[str] = []  # the targets of its redirects
        self.inputs: list[str] = []  # its here-documents, filled in once their line has ended
        self.error_output = ""  # the target of `2>`
        self.redirects_output = False  # the standard one
        self.piped = False  # whether the next command reads its output


class Scanner:
    """Yields commands one by one, so that a variable can be set before the next is expanded.

    `(` and `)` are yielded as commands of one word, since a `cd` between them does not last.
    """

    def __init__(
        self, text: str, variables: dict[str, str], home: str, powershell: bool = False
    ) -> None:
        self.text = text
        self.position = 0
        self.substitutions: list[str] = []  # the scripts met so far in $(...) or backticks
        self._variables = variables
        self._home = home
        self._powershell = powershell
        self._escape = "`" if powershell else "\\"
        self._here_documents: list[tuple[str, Command]] = []

    def __iter__(self) -> Scanner:
        return self

    def __next__(self) -> Command:
        if not self._peek():
            raise StopIteration
        command = Command()
        while self._peek():
            char = self._peek()
            if char in " \t\r":
                self.position += 1
            elif char == "#":
                self.position = self._find("\n")
            elif char in "<>" or self._sees("&>"):
                self._read_redirect(command)
            elif char in "()":
                if not command.words and not command.outputs:
                    command.words.append(self._take())
                break
            elif char in ";&|\n":
                self._read_separator(command)
                break
            elif not command.words and self._sees_powershell_assignment():
                command.words.append(self._read_powershell_assignment())
            else:
                self._add_word(command)
        return command

    def _peek(self) -> str:
        """Return the next character, or nothing at the end."""
        return self.text[self.position : self.position + 1]

    def _sees(self, *starts: str) -> bool:
        return self.text.startswith(starts, self.position)

    def _take(self) -> str:
        char = self._peek()
        self.position += len(char)
        return char

    def _find(self, end: str) -> int:
        found = self.text.find(end, self.position)
        if found < 0:
            return len(self.text)
        return found

    def _take_until(self, end: str) -> str:
        """Return the text before `end`, and go on after it."""
        start = self.position
        stop = self._find(end)
        self.position = min(stop + 1, len(self.text))
        return self.text[start:stop]

    def _take_name(self, also: str) -> str:
        start = self.position
        while self._peek().isalnum() or self._sees(*also):
            self.position += 1
        return self.text[start : self.position]

    def _skip_blanks(self) -> None:
        while self._sees(" ", "\t"):
            self.position += 1

    def _read_separator(self, command: Command) -> None:
        command.piped = self._sees("|") and not self._sees("||")
        if self._sees("||", "|&"):
            self.position += 1
        if self._take() == "\n":
            self._read_here_documents()

    def _read_redirect(self, command: Command) -> None:
        is_of_errors = self.text.endswith((" 2", "\t2"), 0, self.position)
        operator = ""
        while self._sees("<", ">", "&", "|") and len(operator) < _LONGEST_OPERATOR:
            operator += self._take()
        if operator == "<<" and self._sees("-"):
            self.position += 1
        self._skip_blanks()
        target = self._read_word()
        names_a_stream = operator.endswith("&") and (target.isdigit() or target == "-")
        if operator == "<<":
            self._here_documents.append((target, command))
        elif operator == "<<<":
            command.inputs.append(target)
        elif ">" in operator and target and not names_a_stream:
            command.outputs.append(target)
        if is_of_errors:
            command.error_output = target
        elif ">" in operator:
            command.redirects_output = True

    def _read_here_documents(self) -> None:
        for delimiter, command in self._here_documents:
            lines = []
            while self._peek():
                line = self._take_until("\n")
                if line.strip() == delimiter:
                    break
                lines.append(line)
            command.inputs.append("\n".join(lines))
        self._here_documents.clear()

    def _sees_powershell_assignment(self) -> bool:
        if not self._powershell or not self._sees("$"):
            return False
        left, equals, _ = self.text[self.position + 1 : self.position + _LOOK_AHEAD].partition("=")
        return bool(equals) and _powershell_name(left).isidentifier()

    def _read_powershell_assignment(self) -> str:
        """Return `$name = value` as NAME=value. A command in the value's place is left unread."""
        self.position += len("$")
        name = _powershell_name(self._take_until("="))
        self._skip_blanks()
        if self._sees("'", '"', "$"):
            return f"{name}={self._read_word()}"
        return f"{name}={UNKNOWN}"

    def _add_word(self, command: Command) -> None:
        word = self._read_word()
        if word.isdigit() and self._sees("<", ">"):
            return  # the number of a stream, as in 2>
        was_quoted = self.text[self.position - 1] in "'\""
        if word or was_quoted:
            command.words.append(word)

    def _read_word(self) -> str:
        parts = []
        if self._sees("~"):
            parts.append(self._read_home())
        while self._peek() and self._peek() not in _WORD_ENDS:
            char = self._take()
            if char == '"':
                parts.append(self._read_double_quoted())
            elif char == "'":
                parts.append(self._take_until("'"))
            elif char == "=" and self._sees("~/"):
                parts.append(char + self._read_home())
            else:
                parts.append(self._expand(char, quoted=False))
        return "".join(parts)

    def _read_double_quoted(self) -> str:
        parts = []
        while self._peek() and not self._sees('"'):
            if self._peek() in _SPECIAL_IN_QUOTES:
                parts.append(self._expand(self._take(), quoted=True))
            else:
                parts.append(self._read_plain_stretch())
        self._take()
        return "".join(parts)

    def _read_plain_stretch(self) -> str:
        """Read in large steps, so that a long argument does not use up the deadline."""
        stretch = self.text[self.position : self.position + _LOOK_AHEAD]
        for special in _SPECIAL_IN_QUOTES:
            stretch = stretch.partition(special)[0]
        self.position += len(stretch)
        return stretch

    def _read_home(self) -> str:
        word = self._take() + self._take_name(also="_+-")
        if word in ("~-", "~+"):
            return UNKNOWN
        if self._peek() not in "/\\" + _WORD_ENDS:
            return word
        return expand_home(word, self._home)

    def _expand(self, char: str, quoted: bool) -> str:
        """Return what a character that was just taken stands for, with all that it introduces."""
        if char == self._escape:
            escaped = self._take()
            if escaped == "\n":
                return ""
            if quoted and escaped not in _SPECIAL_IN_QUOTES:
                return char + escaped
            return escaped
        if char == "`":
            return self._substitute(self._take_until("`"))
        if char == "$" and self._sees("("):
            return self._read_substitution()
        if char == "$":
            return self._read_variable()
        return char

    def _read_substitution(self) -> str:
        is_arithmetic = self._sees("((")
        start = self.position + len("(")
        inner = Scanner(self.text, {}, self._home)
        inner.position = start
        depth = 1
        for command in inner:
            if command.words == ["("]:
                depth += 1
            elif command.words == [")"]:
                depth -= 1
            if depth == 0:
                break
        self.position = inner.position
        if is_arithmetic:
            return UNKNOWN
        return self._substitute(self.text[start : self.position - len(")")])

    def _substitute(self, script: str) -> str:
        if script.strip() in ("pwd", "pwd -P", "pwd -L"):
            return self._variables.get("PWD", UNKNOWN)
        self.substitutions.append(script)
        return UNKNOWN

    def _read_variable(self) -> str:
        if self._sees("{"):
            self.position += 1
            name = self._take_until("}")
        else:
            if self.text[self.position : self.position + len("env:")].lower() == "env:":
                self.position += len("env:")
            name = self._take_name(also="_")
        if not name:
            return "$"
        if self._powershell and name not in self._variables:
            name = _powershell_name(name)
        return self._variables.get(name, UNKNOWN)


def _powershell_name(name: str) -> str:
    """PowerShell's names ignore case, and Windows' environment comes in capitals."""
    return name.rstrip(" \t").upper().removeprefix("ENV:")
