"""Split a shell command into simple commands, as far as that is plain from its text.

It runs before every tool call, so it does without `shlex`, which imports `re`.
"""

from __future__ import annotations

import os

UNKNOWN = "\0"  # stands for what only running the command would tell
_WORD_ENDS = " \t\r\n;&|()<>"
_SPECIAL_IN_QUOTES = '"$`\\'
_LOOK_AHEAD = 500
_VALUE_STARTS = ("'", '"', "$")


class Command:
    def __init__(self) -> None:
        self.words: list[str] = []
        self.outputs: list[str] = []  # the targets of its redirects
        self.inputs: list[
            str
        ] = []  # its here-documents, which are filled in once their line has ended
        self.piped = False  # whether the next command reads its output


class Scanner:
    """Yields commands one by one, so that the reader can set a variable before the next one is expanded.

    `(` and `)` are yielded as commands of one word, since a `cd` between them does not last.
    """

    def __init__(self, text: str, variables: dict[str, str], powershell: bool = False) -> None:
        self.text = text
        self.variables = variables
        self.powershell = powershell
        self.escape = "`" if powershell else "\\"
        self.at = 0
        self.nested: list[str] = []  # command substitutions met so far
        self._here_documents: list[tuple[str, Command]] = []

    def __iter__(self) -> Scanner:
        return self

    def __next__(self) -> Command:
        text, command = self.text, Command()
        if self.at >= len(text):
            raise StopIteration
        while self.at < len(text):
            char = text[self.at]
            if char in " \t\r":
                self.at += 1
            elif char == "#":
                self.at = self._find("\n")
            elif char in "<>" or text.startswith("&>", self.at):
                self._redirect(command)
            elif char in "()":
                if not command.words and not command.outputs:
                    command.words.append(char)
                    self.at += 1
                break
            elif char in ";&|\n":
                command.piped = char == "|" and not text.startswith("||", self.at)
                self.at += 1 + text.startswith(("||", "|&"), self.at)
                if char == "\n":
                    self._read_here_documents()
                break
            elif (
                self.powershell
                and char == "$"
                and not command.words
                and (assignment := self._assignment())
            ):
                command.words.append(assignment)
            elif (word := self._word()) and not (
                word.isdigit() and text[self.at : self.at + 1] in ("<", ">")
            ):
                command.words.append(word)
            elif text[self.at - 1] in "'\"":
                command.words.append("")
        return command

    def _assignment(self) -> str:
        """PowerShell's `$name = value` as the word NAME=value. A command in the value's place is left to be read."""
        left, equals, right = self.text[self.at + 1 : self.at + 200].partition("=")
        name = left.rstrip(" \t").upper().removeprefix("ENV:")
        if not equals or not name.isidentifier():
            return ""
        value = right.lstrip(" \t")
        self.at += 2 + len(left) + len(right) - len(value)
        return f"{name}={self._word() if value[:1] in _VALUE_STARTS else UNKNOWN}"

    def _find(self, end: str) -> int:
        found = self.text.find(end, self.at)
        return found if found >= 0 else len(self.text)

    def _redirect(self, command: Command) -> None:
        start = self.at
        while self.text[self.at : self.at + 1] in ("<", ">", "&", "|") and self.at < start + 3:
            self.at += 1
        operator = self.text[start : self.at]
        self.at += operator == "<<" and self.text.startswith("-", self.at)
        while self.text[self.at : self.at + 1] in (" ", "\t"):
            self.at += 1
        target = self._word()
        if operator == "<<":
            self._here_documents.append((target, command))
        elif operator == "<<<":
            command.inputs.append(target)
        elif (
            ">" in operator
            and target
            and not (operator.endswith("&") and (target.isdigit() or target == "-"))
        ):
            command.outputs.append(target)

    def _read_here_documents(self) -> None:
        for delimiter, command in self._here_documents:
            start = stop = self.at
            while self.at < len(self.text):
                end = self._find("\n")
                line, self.at = self.text[self.at : end], end + 1
                if line.strip() == delimiter:
                    break
                stop = end
            command.inputs.append(self.text[start:stop])
        self._here_documents.clear()

    def _home(self) -> str:
        """`~`, `~name` or `~-` at the start of a word."""
        end = self.at + 1
        while end < len(self.text) and (self.text[end].isalnum() or self.text[end] in "_+-"):
            end += 1
        if self.text[end : end + 1] not in "/\\ \t\r\n;&|)<>":
            return ""
        word, self.at = self.text[self.at : end], end
        return UNKNOWN if word in ("~-", "~+") else os.path.expanduser(word)

    def _substitution(self, script: str) -> str:
        if script.strip() in ("pwd", "pwd -P", "pwd -L"):
            return self.variables.get("PWD", UNKNOWN)
        self.nested.append(script)
        return UNKNOWN

    def _plain_stretch(self) -> str:
        """Reads quoted text in large steps, so that a long argument does not use up the deadline."""
        stretch = self.text[self.at : self.at + _LOOK_AHEAD]
        for special in _SPECIAL_IN_QUOTES:
            stretch = stretch.partition(special)[0]
        self.at += len(stretch)
        return stretch

    def _word(self) -> str:
        text, quoted = self.text, False
        parts = [self._home()] if text.startswith("~", self.at) else []
        while self.at < len(text) and (quoted or text[self.at] not in _WORD_ENDS):
            if quoted and text[self.at] not in _SPECIAL_IN_QUOTES:
                parts.append(self._plain_stretch())
                continue
            char = text[self.at]
            self.at += 1
            if char == self.escape:
                following = text[self.at : self.at + 1]
                parts.append(
                    ""
                    if following == "\n"
                    else char * (quoted and following not in '"$`\\') + following
                )
                self.at += 1
            elif char == '"':
                quoted = not quoted
            elif char == "'" and not quoted:
                parts.append(text[self.at : self._find("'")])
                self.at = self._find("'") + 1
            elif char == "`":
                parts.append(self._substitution(text[self.at : self._find("`")]))
                self.at = self._find("`") + 1
            elif char == "~" and parts[-1:] == ["="] and text.startswith("/", self.at):
                parts.append(os.path.expanduser("~"))
            else:
                parts.append(self._expansion() if char == "$" else char)
        self.at = min(self.at, len(text))
        return "".join(parts)

    def _expansion(self) -> str:
        text, start = self.text, self.at
        if text.startswith("(", start):
            inner = Scanner("", {})
            inner.text, inner.at, depth = text, start + 1, 1
            for command in inner:
                depth += (command.words == ["("]) - (command.words == [")"])
                if not depth:
                    break
            self.at = inner.at
            return (
                UNKNOWN
                if text.startswith("((", start)
                else self._substitution(text[start + 1 : self.at - 1])
            )
        if text.startswith("{", start):
            self.at = self._find("}") + 1
            name = text[start + 1 : self.at - 1]
        else:
            self.at += 4 * (text[start : start + 4].lower() == "env:")
            while text[self.at : self.at + 1].isalnum() or text[self.at : self.at + 1] == "_":
                self.at += 1
            name = text[start : self.at].rpartition(":")[2]
        if self.powershell:  # its names ignore case, and Windows' environment comes in capitals
            name = name if name in self.variables else name.upper().removeprefix("ENV:")
        return self.variables.get(name, UNKNOWN) if name else "$"
