"""A vault and a home folder as the release wrote them, kept as one file without any real path."""

import zlib

from support.machine import write_notes

from contract.outside import python_of
from contract.promises import released

# Caches are left out, and so is state that the product may drop at any time.
_KEPT_IN_HOME = (".claude", ".codex", ".gemini", ".config", ".local/state/radar-hooks/outbox")
_KEPT_IN_HOME += (".local/state/radar-hooks/landmarks",)


def key(text):
    """Return the release's short name for a text, as outbox and state files have it."""
    return f"{zlib.crc32(text.encode()):08x}{zlib.adler32(text.encode()):08x}"


def _placeholders(machine, vault):
    return {
        "<PYTHON>": python_of(machine),
        "<VAULT>": str(vault),
        "<HOME>": str(machine.home),
        "<VAULT-KEY>": key(str(vault)),
    }


def pack(machine, vault, kept_in_home=_KEPT_IN_HOME):
    """Return each file's lines by its path."""
    paths = list(vault.rglob("*"))
    for path in machine.home.rglob("*"):
        if path.relative_to(machine.home).as_posix().startswith(kept_in_home):
            paths.append(path)
    packed = {}
    for path in paths:
        if path.is_file():
            name, text = str(path), path.read_bytes().decode()
            for placeholder, value in _placeholders(machine, vault).items():
                name, text = name.replace(value, placeholder), text.replace(value, placeholder)
            packed[name] = text.split("\n")
    return packed


def unpack(machine, vault, sample="stored"):
    for name, lines in released(sample).items():
        text = "\n".join(lines)
        for placeholder, value in _placeholders(machine, vault).items():
            name, text = name.replace(placeholder, value), text.replace(placeholder, value)
        write_notes(vault, {name: text})  # the name is absolute by now
