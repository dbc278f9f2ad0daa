"""How common a word is in everyday German or English: all that a vault of ten notes can go by.

hatch_build.py turns wordfreq's lists into a small hash table when the package is built, so that
the prompt path reads one file. The table is followed by its CRC-32.
"""

from __future__ import annotations

import os
import zlib

from radar_hooks.core.errors import RadarError

PATH = os.path.join(os.path.dirname(__file__), "words", "frequencies.bin")
RARE = 2.5  # the Zipf frequency that stands for every word below the lists' cut-off of 3
_SLOTS = 1 << 18  # two bytes each: a check byte, and ten times the Zipf frequency
_CHECKSUM_BYTES = 4
_tables: dict[str, bytes] = {}  # by path; the file is part of the package, and is kept like code


class Lexicon:
    def __init__(self, path: str = PATH) -> None:
        if path not in _tables:
            _tables[path] = _read(path)
        self._table = _tables[path]

    def zipf(self, word: str) -> float:
        """Rate a folded word: 6 is once in a thousand words, and 3 is once in a million."""
        slot, _ = _find(self._table, word)
        return self._table[slot + 1] / 10 or RARE


def _read(path: str) -> bytes:
    try:
        with open(path, "rb") as file:
            data = file.read()
    except OSError:
        data = b""
    table = data[:-_CHECKSUM_BYTES]
    if len(table) != 2 * _SLOTS or _checksum(table) != data[-_CHECKSUM_BYTES:]:
        problem = f"the word table {path} is missing or damaged"
        raise RadarError(problem, "Install the radar-hooks package again.")
    return table


def pack(frequencies: list[tuple[str, int]]) -> bytes:
    """Make the file from folded words, each with ten times its Zipf frequency."""
    table = bytearray(2 * _SLOTS)
    for word, frequency in frequencies:
        slot, check = _find(table, word)
        table[slot] = check
        table[slot + 1] = max(table[slot + 1], frequency)
    return bytes(table) + _checksum(table)


def _find(table: bytes | bytearray, word: str) -> tuple[int, int]:
    """Return the word's slot, or else the free one where it belongs, and its check byte."""
    code = zlib.crc32(word.encode())
    slot = code % _SLOTS * 2
    check = code >> 24
    while table[slot + 1] and table[slot] != check:
        slot = (slot + 2) % len(table)
    return slot, check


def _checksum(table: bytes | bytearray) -> bytes:
    return zlib.crc32(table).to_bytes(_CHECKSUM_BYTES)
