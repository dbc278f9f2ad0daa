"""Append to each note under a folder and set a key, in memory. No other byte may change."""

import sys
from collections import Counter
from pathlib import Path

from radar_hooks.core.errors import Refused
from radar_hooks.vault.markdown.headers import header
from radar_hooks.vault.markdown.note import Note
from radar_hooks.vault.writing import header_splice, splice


def is_one_insertion(old: bytes, new: bytes) -> bool:
    same = next(
        (place for place, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), len(old)
    )
    return new.endswith(old[same:])


def check(data: bytes) -> bool:
    note = Note("n.md", data)
    heading = note.headings[0].text if note.headings else "Log"
    added = [
        splice.apply(
            "n.md", data, lambda raw, newline: splice.at_end(raw, newline, "lead", "text", heading)
        ),
        splice.apply(
            "n.md",
            data,
            lambda raw, newline: header_splice.set_key(raw, newline, "next_action", "a: b"),
        ),
    ]
    appended = splice.apply(
        "n.md", data, lambda raw, newline: splice.at_end(raw, newline, "lead", "text")
    )
    changed = [header_splice.set_key(note.text, "\n", key, "new") for key in note.header.values]
    kept_body = all(text[header.parse(text).body_start :] == note.body for text in changed)
    return (
        appended.startswith(data)
        and all(is_one_insertion(data, new) for new in added)
        and kept_body
    )


def main() -> None:
    results: Counter[str] = Counter()
    for path in Path(sys.argv[1]).rglob("*.md"):
        try:
            results["intact" if check(path.read_bytes()) else f"DAMAGED {path}"] += 1
        except Refused as error:
            results[f"refused: {error.message.partition('(')[0]}"] += 1
    print(dict(results))


if __name__ == "__main__":
    main()
