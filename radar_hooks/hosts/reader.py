"""Read a host's transcript: what was said, which tools were called, and what came of that.

A host only says what each of its records means. This is on the prompt path.
"""

from __future__ import annotations

import os
import time

from radar_hooks.hosts.transcript import parse, records

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from io import BufferedReader
    from typing import Literal

    from radar_hooks.core.fastjson import Json
    from radar_hooks.hosts.records import Ending
    from radar_hooks.hosts.wire import Wire

    Role = Literal["user", "assistant"]

ROLES: dict[str, Role] = {"user": "user", "assistant": "assistant"}
_BLOCK_BYTES = 131_072
_MAX_LINE_BYTES = 1_000_000  # nobody says so much, so only the head of a longer line is read
_HEAD_BYTES = 1000  # in which a record says what it is
_MAX_LOOK_BACK = 250_000  # bytes before the previous prompt, in which tool calls are looked for
_MAX_SAID = 20_000  # characters


class Turn:
    """One thing that the person or the agent said, without tool calls and injected text."""

    def __init__(self, role: Role, text: str) -> None:
        self.role = role
        self.text = text
        self.follows_edit = False  # a file was edited since the last prompt; `turns` sets it


class Call:
    """A tool call. Only the fields of its kind of tool are filled."""

    def __init__(self, id: str, cwd: str = "") -> None:
        self.id = id
        self.cwd = cwd  # it may be empty, or relative to the conversation's folder
        self.file = ""  # what the host's tool for reading was given
        self.note = ""  # what our MCP tool `read` was given
        self.edited: list[str] = []
        self.command = ""
        self.powershell = os.name == "nt"


class Result:
    """What a tool answered."""

    def __init__(self, call: str, values: Json, is_error: bool = False, identity: str = "") -> None:
        self.call = call  # its id
        self.values = values  # in the host's own form
        self.is_error = is_error
        self.identity = identity or call  # a forked conversation has it too


class Tail:
    """What the end of a transcript says."""

    def __init__(self, size: int = 0, written: float = 0) -> None:
        self.size = size
        self.written = written
        self.prompt = ""
        self.answer = ""
        self.looks: list[Call] = []  # those that may have opened a note, the latest first
        self.has_forgotten = False  # the conversation was compacted or cleared in the new part


class Reader:
    """One object reads one transcript.

    The byte strings mark lines, which spares parsing most of them. `unwanted`, `compacted` and
    `cleared` are looked for only in a line's head.
    """

    wanted: tuple[bytes, ...] = ()  # turns and calls
    unwanted: tuple[bytes, ...] = ()  # neither, whatever else they hold
    answers: tuple[bytes, ...] = ()  # results
    errors: tuple[bytes, ...] = ()  # results that are errors
    compacted: tuple[bytes, ...] = ()
    cleared: tuple[bytes, ...] = ()
    asked = ""  # the present prompt, which is not the previous one if the host has written it early

    def __init__(self, wire: Wire) -> None:
        self.wire = wire
        self._failed: set[str] = set()

    def turn(self, record: Json) -> Turn | None:
        return None

    def cue(self, record: Json) -> Turn | None:
        """Return what else makes the agent answer: a slash command, or without text a notice."""
        return None

    def calls(self, record: Json) -> list[Call]:
        return []

    def results(self, record: Json) -> list[Result]:
        return []

    def shell_result(self, call: Call, result: Result) -> tuple[Ending, str]:
        """Return how the call's command ended, and what it printed."""
        return "unknown", ""

    def is_of_subagent(self, record: Json) -> bool:
        return False

    def call(self, id: str, tool: str, given: Json, cwd: str = "") -> Call:
        """Describe a call of a tool that has the same name here as in the host's hooks."""
        arguments = {key: value for key, value in given.items() if isinstance(value, str)}
        call = Call(id, self.wire.working_folder(cwd, arguments))
        read = self.wire.read_paths(tool, arguments)
        if read:
            call.file = read[0]
        elif tool in self.wire.shell_tools:
            call.command = arguments.get("command", "")
            call.powershell = self.wire.is_powershell(tool)
        elif is_our_read(tool):
            call.note = arguments.get("note", "")
        else:
            call.edited = self.wire.written_paths(tool, arguments)
        return call

    def records(self, path: str, tail_bytes: int | None = None) -> Iterator[Json]:
        """Yield the records of the transcript, or of its last bytes, oldest first."""
        return records(path, tail_bytes, containing=self.wanted + self.answers)

    def turns(self, path: str, tail_bytes: int | None = None) -> Iterator[Turn]:
        """A cue counts as the person's turn, but only if the agent answers it."""
        has_edited = False
        cue = None
        for record in self.records(path, tail_bytes):
            has_edited = has_edited or any(call.edited for call in self.calls(record))
            turn = self.spoken(record)
            if turn:
                if cue and turn.role == "assistant":
                    yield cue
                cue = None
                has_edited = has_edited and turn.role == "assistant"
                turn.follows_edit = has_edited
                yield turn
            elif not self.is_of_subagent(record) and (found := self.cue(record)):
                cue = found
                has_edited = False

    def spoken(self, record: Json) -> Turn | None:
        """Return the record's turn, if it is a part of the conversation that has words."""
        turn = self.turn(record)
        if not turn or not turn.text or self.is_of_subagent(record):
            return None
        return turn

    def size(self, path: str) -> int:
        """Return the place where the transcript ends. A host without files overrides this."""
        return os.path.getsize(path)

    def raw_end(self, path: str, most_bytes: int) -> bytes:
        """Return the last records as they are stored, with tool calls and their results."""
        with _open(path) as file:
            file.seek(max(0, self.size(path) - most_bytes))
            return file.read()

    def read(self, path: str, start: int, new_from: int, give_up: float) -> Tail:
        """Return the last exchange after byte `start`, and the tool calls after `new_from`.

        It reads backwards. At the time `give_up`, it returns what has been found so far.
        """
        with _open(path) as file:
            status = os.fstat(file.fileno())
            tail = Tail(status.st_size, status.st_mtime)
            if new_from > tail.size:  # it was written anew
                start = new_from = 0
            for offset, line in _lines_backwards(file, start, tail.size, give_up):
                if tail.prompt and offset < new_from:
                    break
                had_prompt = bool(tail.prompt)
                is_new = offset >= new_from and not tail.has_forgotten
                head = line[:_HEAD_BYTES]
                if _has_any(head, self.cleared):
                    tail.has_forgotten |= is_new
                    break
                if _has_any(head, self.compacted):
                    tail.has_forgotten |= is_new
                    new_from = tail.size
                elif self._is_needed(head, line):
                    self.take(parse(line), tail, is_new)
                if tail.prompt and not had_prompt:
                    new_from = max(new_from, offset - _MAX_LOOK_BACK)
        return tail

    def _is_needed(self, head: bytes, line: bytes) -> bool:
        if _has_any(head, self.unwanted):
            return _has_any(line, self.errors)
        return _has_any(line, self.wanted) or _has_any(line, self.errors)

    def take(self, record: Json, tail: Tail, is_new: bool) -> None:
        if is_new:
            self.take_calls(record, tail)
        self.take_turn(record, tail)

    def take_calls(self, record: Json, tail: Tail) -> None:
        """Going backwards, an error comes before the call that it answers."""
        if self.is_of_subagent(record):
            return
        self._failed.update([result.call for result in self.results(record) if result.is_error])
        for call in self.calls(record):
            if call.id in self._failed:
                self._failed.remove(call.id)  # some providers use an id again
            elif call.file or call.note or call.command:
                tail.looks.append(call)

    def take_turn(self, record: Json, tail: Tail) -> None:
        if tail.prompt:
            return
        turn = self.spoken(record)
        if not turn:
            return
        if turn.role == "user":
            if tail.answer or turn.text != self.asked.strip():
                tail.prompt = turn.text[:_MAX_SAID]
        elif not tail.answer:
            tail.answer = turn.text[:_MAX_SAID]


def is_our_read(tool: str) -> bool:
    """Hosts join the names of server and tool in different ways."""
    return "radar" in tool and tool.endswith("_read")


def _open(path: str) -> BufferedReader:
    if not os.path.isfile(path):  # a pipe would keep us waiting
        raise FileNotFoundError(path)
    return open(path, "rb")


def _has_any(data: bytes, marks: tuple[bytes, ...]) -> bool:
    return any(mark in data for mark in marks)


def _lines_backwards(
    file: BufferedReader, start: int, end: int, give_up: float
) -> Iterator[tuple[int, bytes]]:
    """Yield each line with its offset. The last block is read however late it is."""
    line_end = end
    block_end = end
    while block_end > start:
        block_start = max(start, block_end - _BLOCK_BYTES)
        file.seek(block_start)
        block = file.read(block_end - block_start)
        newline = block.rfind(b"\n")
        while newline >= 0:
            offset = block_start + newline + 1
            if line_end <= block_end:
                yield offset, block[newline + 1 : line_end - block_start]
            else:
                yield offset, _line_at(file, offset, line_end)
            line_end = offset - 1
            newline = block.rfind(b"\n", 0, newline)
        if block_start == start:
            yield start, _line_at(file, start, line_end)
        if time.time() > give_up:
            return
        block_end = block_start


def _line_at(file: BufferedReader, offset: int, end: int) -> bytes:
    file.seek(offset)
    if end - offset > _MAX_LINE_BYTES:
        return file.read(_HEAD_BYTES)
    return file.read(end - offset)
