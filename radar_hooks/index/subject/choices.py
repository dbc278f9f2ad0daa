"""Read "7", "handle #4" or "Option B" as that row of the last answer."""

from __future__ import annotations

from radar_hooks.index.language.spelling import fold_word
from radar_hooks.index.language.stopwords import CHAT_WORDS, FUNCTION_WORDS

_MAX_WORDS = 30  # a longer prompt names its subject itself
_MAX_ROWS = 3
_MAX_ROW_CHARS = 300
_SIGNS = ".,;:!?()[]\"'*`_"
_LETTERS = frozenset("abcdef")
_ROW_NOUNS = frozenset(
    """
    alternative approach finding item items number option options point points row step
    suggestion ansatz befund moeglichkeit nr nummer optionen punkt punkte schritt variante vorschlag
    """.split()
)
# What may stand before and after a bare number that is a choice, and not a size or a version.
_BEFORE = CHAT_WORDS.union(
    """
    about address and choose do explain fix for handle implement just no now on only or pick prefer
    start tackle take then with &
    behebe dann erklaere erledige erst jetzt mit nehme nehmen nimm noch nur oder und wir zu zuerst
    """.split()
)
_AFTER = (CHAT_WORDS | FUNCTION_WORDS).union(
    "first quickly seems works passt scheint sieht umsetzen zuerst &".split()
)
_NUMBERED_ELSEWHERE = frozenset("pr mr issue ticket bug request".split())
_ORDINALS = {
    word: str(number)
    for row in (
        "first second third fourth fifth",
        "erste zweite dritte vierte fuenfte",
        "ersten zweiten dritten vierten fuenften",
    )
    for number, word in enumerate(row.split(), 1)
}


def rows(asked: str, answer: str) -> list[str]:
    """Return the text of each row of the answer that the prompt chooses."""
    labels = _chosen(asked)
    if not labels:
        return []
    listed = _listed(answer)
    return [listed[label][:_MAX_ROW_CHARS] for label in labels if label in listed][:_MAX_ROWS]


def _chosen(asked: str) -> list[str]:
    chunks = asked.replace(",", ", ").split(maxsplit=_MAX_WORDS)
    if len(chunks) > _MAX_WORDS:
        return []
    words = ["", *[fold_word(chunk.strip(_SIGNS)) for chunk in chunks], ""]
    labels: list[str] = []
    for chunk, before, word, after in zip(chunks, words, words[1:], words[2:], strict=False):
        label = word.removeprefix("#")
        if word in _ORDINALS and (after == "one" or after in _ROW_NOUNS):
            labels.append(_ORDINALS[word])
        if not _is_label(label) or before in _NUMBERED_ELSEWHERE:
            continue
        opens = not before or before in _BEFORE or before.removeprefix("#") in labels
        ends = not after or chunk[-1] in _SIGNS
        # "a" is a word too, so only a capital may have more words after it.
        goes_on = after in _AFTER and not chunk.islower()
        is_marked = word != label or before in _ROW_NOUNS
        if is_marked or (opens and (ends or goes_on)):
            labels.append(label)
    return list(dict.fromkeys(labels))


def _is_label(word: str) -> bool:
    return word in _LETTERS or (word.isdigit() and len(word) <= 2)


def _listed(answer: str) -> dict[str, str]:
    """Return the rows by their labels. Of two lists the later counts, as the one asked about."""
    found: dict[str, str] = {}
    label = ""
    indent = 0
    is_heading = False  # the row has had no text yet, so a blank line does not end it
    for line in answer.splitlines():
        depth = len(line) - len(line.lstrip())
        starts, text = _row(line)
        if starts and not (label and depth > indent + 1):
            label = starts
            indent = depth
            found[label] = text
            is_heading = line.startswith("#") or line.rstrip(": ").endswith("**")
        elif label and line.strip() and not line.startswith(("#", "|")):
            found[label] += f" {line.strip()}"
            is_heading = False
        elif line.strip() or not is_heading:
            label = ""
    return found


def _row(line: str) -> tuple[str, str]:
    """Split "4. Text", "| 4 | Text |" or "**Option B:** Text" into the label and the text."""
    bare = line.replace("*", "").replace("|", " | ").lstrip("#>-|([ \t")
    first, _, text = bare.partition(" ")
    is_marked = line.lstrip().startswith(("|", "#"))
    if fold_word(first.rstrip(".")) in _ROW_NOUNS:
        first, _, text = text.partition(" ")
        is_marked = True
    label = first.lstrip("#").rstrip(".):]").lower()
    if _is_label(label) and (is_marked or label != first.lower()):
        return label, text.replace("|", " ").strip()
    return "", ""
