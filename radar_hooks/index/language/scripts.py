"""Scripts in which spaces do not mark off words, or in which particles cling to them.

There is no dictionary. A run of such letters is cut into overlapping *groups*, which then stand
for words: 数据库 is 数据 and 据库. A note also yields the shorter groups, for shorter words.
"""

from __future__ import annotations

_FIRST = "\u0590"  # Latin, Greek and Cyrillic lie below this
# The first and last character of a block, and how many of its characters make a group.
_BLOCKS = (
    ("\u0590", "\u0dff", 3),  # Hebrew, Arabic and the scripts of India
    ("\u0e00", "\u109f", 4),  # Thai, Lao, Tibetan and Burmese
    ("\u1780", "\u17ff", 4),  # Khmer
    ("\u3005", "\u9fff", 2),  # kana and Chinese characters
    ("\uac00", "\ud7af", 2),  # Korean
    ("\uf900", "\ufaff", 2),  # rare Chinese characters
    ("\U00020000", "\U0003ffff", 2),
)
# Longer ones come first. Many nouns of two syllables end like a particle, but not like these.
_KOREAN_PARTICLES = "에서는 에서 에는 으로 에게 까지 부터 은 는 을 를 에".split()
_KOREAN_DOUBTFUL_PARTICLES = tuple("이가의로와과도만")
# A group with one of these is mostly grammar, or spans two words.
_GRAMMAR = frozenset(
    "的了吗嗎呢吧是在我你他她它们們这這那哪什么麼怎请請和与與把被给給个個也都就很"
    "은는을를습니까요하합했해할한되됩됐있없었나떻"
)
_GRAMMAR_WORTH = 0.08
_KATAKANA_WORTH = 0.2  # these spell sounds, so a word has several groups
_WORTH = {2: 0.5, 3: 0.17, 4: 0.17}  # by the group's size


class _Sizes(dict[str, int]):
    def __missing__(self, character: str) -> int:
        import unicodedata

        self[character] = 0
        # Vowel signs and tone marks are not letters to `str.isalpha`.
        if unicodedata.category(character)[0] in "LM":
            for first, last, size in _BLOCKS:
                if first <= character <= last:
                    self[character] = size
        return self[character]


_SIZES = _Sizes()


def is_grouped(text: str) -> bool:
    """Say whether the text starts in such a script."""
    return text >= _FIRST and _SIZES[text[0]] > 0


def separate(chunk: str) -> list[str]:
    """Cut a text without spaces wherever a run in such a script starts or ends."""
    if max(chunk) < _FIRST:
        return [chunk]
    parts = []
    start = 0
    for place in range(1, len(chunk)):
        if _SIZES[chunk[place]] != _SIZES[chunk[place - 1]]:
            parts.append(chunk[start:place])
            start = place
    parts.append(chunk[start:])
    return parts


def groups(run: str) -> list[str]:
    run = _without_particle(run)
    return _windows(run, _SIZES[run[0]]) or [run]


def inner_groups(run: str) -> list[str]:
    """Return what else a word inside the run may yield, beside the run's own groups."""
    size = _SIZES[run[0]]
    shortest = 2
    if size == 2:
        shortest = 1  # one Chinese character or Korean syllable can be a word
    own = set(groups(run))
    found = []
    for length in range(shortest, size + 1):
        found += [group for group in _windows(run, length) if group not in own]
    return found


def worth(group: str) -> float:
    """Say how much of a telling word the group is, from 0 to 1."""
    if is_grammar(group):
        return _GRAMMAR_WORTH
    if _is_katakana(group[0]):
        return _KATAKANA_WORTH
    return _WORTH[_SIZES[group[0]]]


def is_grammar(group: str) -> bool:
    if group.isascii():
        return False
    return any(character in _GRAMMAR or _is_hiragana(character) for character in group)


def _is_hiragana(character: str) -> bool:
    return "\u3041" <= character <= "\u309f"


def _is_katakana(character: str) -> bool:
    return "\u30a0" <= character <= "\u30ff"


def _windows(run: str, size: int) -> list[str]:
    return [run[start : start + size] for start in range(len(run) - size + 1)]


def _without_particle(run: str) -> str:
    for particle in _KOREAN_PARTICLES:
        if run.endswith(particle) and run != particle:
            return run.removesuffix(particle)
    if len(run) > 2 and run.endswith(_KOREAN_DOUBTFUL_PARTICLES):
        return run[:-1]
    return run
