"""How common a word is in everyday German or English: all that a vault of ten notes can go by.

The indexer turns wordfreq's lists into a small hash table, so that the prompt path reads one file.
"""

from __future__ import annotations

import zlib

from radar_hooks.base import local
from radar_hooks.base.errors import BadIndex

RARE = 2.5  # the Zipf frequency that stands for every word below the lists' cut-off of 3
_SLOTS = 1 << 18  # two bytes each: a check byte, and ten times the Zipf frequency


def _path() -> str:
    return local.cache_path("lexicon-1.bin")


def _find(table: bytes | bytearray, word: str) -> tuple[int, int]:
    code = zlib.crc32(word.encode())
    slot, check = code % _SLOTS * 2, code >> 24
    while table[slot + 1] and table[slot] != check:
        slot = (slot + 2) % len(table)
    return slot, check


class Lexicon:
    def __init__(self) -> None:
        try:
            data = local.read_bytes(_path())
        except OSError:
            data = b""
        self._table = data[:-4]
        if len(self._table) != 2 * _SLOTS or zlib.crc32(self._table).to_bytes(4) != data[-4:]:
            raise BadIndex(
                f"the word table {_path()} is missing or damaged", "Run `radar-hooks index`."
            )

    def zipf(self, word: str) -> float:
        """Of a folded word: 6 is once in a thousand words, 3 once in a million."""
        return self._table[_find(self._table, word)[0] + 1] / 10 or RARE


def ensure() -> None:
    try:
        Lexicon()
    except BadIndex:
        import wordfreq

        from radar_hooks.search.analysis import fold

        table = bytearray(2 * _SLOTS)
        for language in ("en", "de"):
            for centibels, words in enumerate(wordfreq.get_frequency_list(language, "small")):
                for word in words:
                    slot, check = _find(table, fold(word))
                    table[slot], table[slot + 1] = (
                        check,
                        max(table[slot + 1], (900 - centibels) // 10),
                    )
        local.write_bytes(_path(), bytes(table) + zlib.crc32(table).to_bytes(4))
