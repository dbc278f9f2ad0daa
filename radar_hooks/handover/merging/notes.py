"""Merge a note: its header key by key, and its text with each entry and notice once."""

from collections.abc import Callable

from radar_hooks.handover.merging import additions, choices, keys, lines, sections
from radar_hooks.vault.markdown import blocks, entries, marks
from radar_hooks.vault.markdown.headers import header
from radar_hooks.vault.markdown.note import Note

Merge = Callable[[str, str, str, str], str]  # from the base, both sides and the line end


def merge(base: str, one: str, other: str, newline: str, body: Merge) -> str:
    texts = (base, one, other)
    found = [header.parse(text) for text in texts]
    heads = [text[: head.body_start] for text, head in zip(texts, found, strict=True)]
    head = choices.pick(*heads)
    if choices.clash(*heads):
        old, first, second = (
            text[head.start : head.end] for text, head in zip(texts, found, strict=True)
        )
        block = keys.header_block(old, first, second, newline, is_new=not base)
        frame, fences = (one, found[1]) if heads[1] else (other, found[2])
        head = frame[: fences.start] + block + frame[fences.end : fences.body_start]
        if header.parse(head).problem and not (found[1].problem or found[2].problem):
            raise choices.Conflict
    old, first, second = (text[len(head) :] for text, head in zip(texts, heads, strict=True))
    return head + body(old, first, second, newline)


def prose(base: str, one: str, other: str, newline: str) -> str:
    def by_lines(old: list[str], *sides: list[str]) -> list[str]:
        first, second = (additions.whole(side, old) for side in sides)
        return blocks.split_lines("".join(lines.merge(old, first, second, newline)))

    old, first, second = map(blocks.split_lines, (base, one, other))
    merged = "".join(by_lines(*sections.gathered(old, first, second, by_lines)))
    return _without_repeats(merged, one, other)


def _without_repeats(merged: str, one: str, other: str) -> str:
    """`append --id` on two machines makes one entry twice, each with its own byline."""
    found = blocks.split_lines(merged)
    seen = set()
    repeats: set[int] = set()
    for entry in entries.read(Note("", merged.encode(errors="replace"))):
        start = entry.lines.start
        text = "".join(found[start + 1 : entry.lines.stop]).rstrip()
        key = (entry.id, text)
        mark = marks.mark(marks.ENTRY, entry.id)
        if key in seen and one.count(mark) == other.count(mark) == 1:
            first = start if found[start - 1].strip() else start - 1
            repeats.update(range(first, start + 1 + len(blocks.split_lines(text))))
        seen.add(key)
    return "".join(line for number, line in enumerate(found) if number not in repeats)
