"""The instruction files of a project that a host gives its model unasked."""

from __future__ import annotations

import os

from radar_hooks.hosts.wire import Wire

_MAX_IMPORTS = 8


def loaded(wire: Wire, folder: str) -> list[bytes]:
    """Return the content of each one, from the working folder up to the top of its repository."""
    found = []
    while True:
        for alternatives in wire.instruction_files:
            found += _first_of(wire, [os.path.join(folder, name) for name in alternatives])
        parent = os.path.dirname(folder)
        if parent == folder or os.path.exists(os.path.join(folder, ".git")):
            return found
        folder = parent


def _first_of(wire: Wire, paths: list[str]) -> list[bytes]:
    for path in paths:
        content = _read(wire, path)
        if not content:
            continue
        imported = []
        if wire.instructions_import:
            imported = [line[1:].strip() for line in content.splitlines() if line.startswith(b"@")]
        names = [name.decode(errors="replace") for name in imported[:_MAX_IMPORTS]]
        files = [os.path.join(os.path.dirname(path), name) for name in names]
        return [content, *[_read(wire, file) for file in files]]
    return []


def _read(wire: Wire, path: str) -> bytes:
    """A file that is longer than the host reads is cut, and so equals no note."""
    try:
        if not os.path.isfile(path):
            return b""
        with open(path, "rb") as file:
            return file.read(wire.instruction_bytes)
    except OSError:
        return b""
