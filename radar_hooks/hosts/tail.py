"""Read a transcript backwards, and only as far as needed. This is on the prompt path."""

from __future__ import annotations

import os
import time

from radar_hooks.hosts.transcript import parse

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from io import BufferedReader

    from radar_hooks.core.fastjson import Json
    from radar_hooks.hosts.transcript import Turn

_BLOCK_BYTES = 131_072
_MAX_LINE_BYTES = 1_000_000  # nobody says so much, so only the head of a longer line is read
_HEAD_BYTES = 1000  # in which a record says what it is
_MAX_LOOK_BACK = 250_000  # bytes before the previous prompt, in which tool calls are looked for
_MAX_SAID = 20_000  # characters


class Look:
    """A tool call by which the agent may have opened a note."""

    def __init__(self, cwd: str = "", file: str = "", command: str = "", note: str = "") -> None:
        self.cwd = cwd  # it may be empty, or relative to the conversation's folder
        self.file = file  # what the host's file tool was given
        self.command = command
        self.note = note  # what our MCP tool `read` was given
        self.powershell: bool | None = None  # known only where the tool's name tells


class Tail:
    """What the end of a transcript says."""

    def __init__(self, size: int = 0, written: float = 0) -> None:
        self.size = size
        self.written = written
        self.prompt = ""
        self.answer = ""
        self.looks: list[Look] = []  # the latest first
        self.has_forgotten = False  # the conversation was compacted or cleared in the new part


class Reader:
    """A host's part of the work. One object reads one transcript, the latest record first.

    The byte strings are looked for in the head of a line, which spares parsing most lines.
    """

    wanted: tuple[bytes, ...] = ()
    unwanted: tuple[bytes, ...] = ()
    compacted: tuple[bytes, ...] = ()
    cleared: tuple[bytes, ...] = ()
    asked = ""  # the present prompt, which is not the previous one if the host has written it early

    def wants(self, head: bytes, line: bytes) -> bool:
        return not _has_any(head, self.unwanted) and _has_any(line, self.wanted)

    def turn(self, record: Json) -> Turn | None:
        return None

    def looks(self, record: Json) -> list[Look]:
        return []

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

        At the time `give_up`, return what has been found so far.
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
                elif self.wants(head, line):
                    self.take(parse(line), tail, is_new)
                if tail.prompt and not had_prompt:
                    new_from = max(new_from, offset - _MAX_LOOK_BACK)
        return tail

    def take(self, record: Json, tail: Tail, is_new: bool) -> None:
        if is_new:
            tail.looks += self.looks(record)
        if not tail.prompt:
            self.take_turn(self.turn(record), tail)

    def take_turn(self, turn: Turn | None, tail: Tail) -> None:
        if tail.prompt or turn is None or not turn.text:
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
