"""Merge lines with `git merge-file`, and look closer at what it calls a conflict."""

import difflib
import itertools
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from radar_hooks.core.errors import Unreachable
from radar_hooks.handover.merging import additions
from radar_hooks.handover.merging.choices import Conflict

_MOST_CONFLICTS = 127  # a higher exit code is an error


class Hunk(NamedTuple):
    """Where git has merged, all three are the same."""

    one: list[str]
    base: list[str]
    other: list[str]


class _Edit(NamedTuple):
    start: int  # of the lines that it replaces
    end: int
    lines: list[str]


def hunks(base: Sequence[str], one: Sequence[str], other: Sequence[str]) -> Iterator[Hunk]:
    """Git gets a number for each line, so no encoding and no line that looks like a mark matter."""
    texts = list(dict.fromkeys([*base, *one, *other]))
    numbers = {text: number for number, text in enumerate(texts)}
    files = ["".join(f"{numbers[line]}\n" for line in side) for side in (one, base, other)]
    parts: list[list[str]] = [[]]
    for line in _merge_file(files):
        if line.isdigit():
            parts[-1].append(texts[int(line)])
        elif line.startswith("<"):
            yield Hunk(parts[0], parts[0], parts[0])
            parts = [[]]
        elif line.startswith(">"):
            yield Hunk(*parts)
            parts = [[]]
        else:
            parts.append([])
    yield Hunk(parts[0], parts[0], parts[0])


def _merge_file(contents: list[str]) -> list[str]:
    names = ["one", "base", "other"]
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, name) for name in names]
        for path, content in zip(paths, contents, strict=True):
            path.write_bytes(content.encode())
        done = subprocess.run(
            ["git", "merge-file", "--stdout", "--diff3", *paths],
            capture_output=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    if not 0 <= done.returncode <= _MOST_CONFLICTS:
        reason = done.stderr.decode(errors="replace").strip()
        raise Unreachable(f"git merge-file failed: {reason}", "Merge the file in an editor.")
    return done.stdout.decode(errors="replace").split("\n")[:-1]


def merge(base: list[str], one: list[str], other: list[str], newline: str) -> list[str]:
    return [line for hunk in hunks(base, one, other) for line in _resolved(hunk, newline)]


def marked(base: list[str], ours: list[str], theirs: list[str], newline: str) -> list[str]:
    """Return both sides, with git's marks around what a person must decide."""
    found = []
    for hunk in hunks(base, ours, theirs):
        if hunk.one == hunk.other:
            found += hunk.one
        else:
            found += [f"<<<<<<< ours{newline}", *hunk.one, f"======={newline}"]
            found += [*hunk.other, f">>>>>>> theirs{newline}"]
    return found


def _resolved(hunk: Hunk, newline: str) -> list[str]:
    """Git gives up on changes that only touch, and on two additions in one place."""
    if hunk.one == hunk.other:
        return hunk.one
    edits = sorted([*_edits(hunk.base, hunk.one), *_edits(hunk.base, hunk.other)])
    merged: list[str] = []
    place = 0
    for (start, end), alike in itertools.groupby(edits, key=lambda edit: edit[:2]):
        lines, *rival = [edit.lines for edit in alike]
        if rival and rival[0] != lines:
            if start < end and not additions.differ_only_in_ours(lines, rival[0]):
                raise Conflict
            lines = additions.combine(lines, rival[0], newline)
        # An entry outlives the text around it, and blank lines are not worth a person's time.
        is_harmless = additions.are_entries(lines) and not "".join(hunk.base[start:end]).strip()
        if start < place and not is_harmless:
            raise Conflict
        merged += hunk.base[place:start]
        if merged and merged[-1].strip() and lines and additions.is_signed(lines[0]):
            merged.append(newline)
        merged += lines
        place = max(place, end)
    return merged + hunk.base[place:]


def _edits(base: list[str], side: list[str]) -> list[_Edit]:
    matcher = difflib.SequenceMatcher(str.isspace, base, side, autojunk=False)
    return [
        _Edit(start, end, side[first:last])
        for tag, start, end, first, last in matcher.get_opcodes()
        if tag != "equal"
    ]
